"""A Python file of measures beside a plan: what it declares, and running it on a game."""

import traceback
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from inspect import getdoc, isfunction
from math import inf, isfinite
from operator import index
from typing import Any

from pydantic import ValidationError

from analysis.measures.catalogue import measures_of
from analysis.measures.measure import GAME_IN_SERIES
from analysis.measures.own import DEFINITIONS, MOST_MEASURES, Definition, File
from analysis.records.models import MeasureFile, Measurement, packed
from analysis.records.record import Record
from analysis.studies.errors import CannotRun, PlanError
from analysis.studies.plan import Plan
from analysis.studies.plan_file import worded
from analysis.studies.plan_files import PlanFiles
from providers.text import storable
from rogue.measures import Declared, Observation
from scenarios.files.text import BadFile

LOCATION = ("measures",)
# Of one measure, in one game.
MOST_OBSERVATIONS = 10_000
LABEL_LENGTH = 200
# Reports give every observation these labels themselves.
_TAKEN = {"briefing", "condition", "excluded", "judge", "registration", "subject", GAME_IN_SERIES}


class MeasureFailed(CannotRun):
    """It names the file, the line and the cause, and then gives any traceback."""


@dataclass(frozen=True)
class OwnFile(File):
    # By name. Empty unless the plan was given on this process's command line.
    functions: Mapping[str, Declared] = field(default_factory=dict)

    @property
    def declared(self) -> list[dict[str, Any]]:
        return [each.model_dump(mode="json") for each in self.definitions]

    def observe(self, record: Record, game: str) -> dict[str, list[Observation]]:
        """`game` says in words which game it is, for an error."""
        record.pseudonymise()
        return {name: self._run(each, record, game) for name, each in self.functions.items()}

    def store(self, record: Record, found: dict[str, list[Observation]]) -> None:
        declared = {"name": self.name[-200:], "measures": self.declared}
        file, _ = MeasureFile.objects.get_or_create(declared, sha256=self.sha256)
        Measurement.objects.update_or_create(
            {"observations": packed(found)}, session_id=record.id, file=file
        )

    def _run(self, declared: Declared, record: Record, game: str) -> list[Observation]:
        code, found = declared.observe.__code__, list[Observation]()
        given: Iterator[object] = iter(())
        try:
            for each in (given := _iterable(declared(record))):
                found.append(_checked(each, declared, record))
                if len(found) > MOST_OBSERVATIONS:
                    raise _Unfit(f"it gave more than {MOST_OBSERVATIONS:,} observations")
        except _Unfit as error:
            # A generator waits at the line that gave the observation.
            frame = getattr(given, "gi_frame", None)
            line = frame.f_lineno if frame else code.co_firstlineno
            cause = f"“{declared.observe.__name__}” failed on {game}: {error}."
            raise MeasureFailed(str(BadFile(self.name, cause, line))) from None
        except (Exception, SystemExit) as error:
            frames = traceback.extract_tb(error.__traceback__)
            frames = traceback.StackSummary.from_list([f for f in frames if f.filename != __file__])
            lines = [frame.lineno for frame in frames if frame.filename == code.co_filename]
            said = storable(f"{type(error).__name__}: {error}"[:500])
            cause = f"“{declared.observe.__name__}” failed on {game}: {said}"
            fault = BadFile(self.name, cause, lines[-1] if lines else code.co_firstlineno)
            raise MeasureFailed(f"{fault}\n{''.join(frames.format()[-10:])}".strip()) from None
        return found


def own_files(plan: Plan, files: PlanFiles, pinned: Mapping[str, Any]) -> list[OwnFile]:
    """From their code where that may be run, and otherwise from the snapshot."""
    found = []
    for name in dict.fromkeys(plan.measures):
        if not files.are_here and name in (pinned.get("measures") or {}):
            files.pin(name, LOCATION)
            definitions = DEFINITIONS.validate_python(pinned["measures"][name])
            found.append(OwnFile(name, files.used[name]["sha256"], definitions))
            continue
        marked = (v for v in vars(files.module(name, LOCATION)).values() if type(v) is Declared)
        declared = {_name_of(name, each): each for each in marked}
        if not 1 <= len(declared) <= MOST_MEASURES:
            cause = f"“{name}” must mark 1 to {MOST_MEASURES} functions with @measure"
            raise PlanError(LOCATION, f"{cause}, and has {len(declared)}")
        definitions = [_definition(name, plan.game, each) for each in declared.values()]
        found.append(OwnFile(name, files.used[name]["sha256"], definitions, declared))
    return found


def _name_of(file: str, declared: Declared) -> str:
    if not isfunction(declared.observe):
        raise CannotRun(f"{file}: “{declared.title}” must be a function, written with def.")
    return declared.observe.__name__


def _definition(file: str, game: str, declared: Declared) -> Definition:
    function = declared.observe
    name, text = function.__name__, " ".join((getdoc(function) or "").split())
    if not text:
        cause = "needs a docstring, which reports print as its definition"
    elif name in measures_of(game):
        cause = "is already a measure of this game. Choose another name"
    elif not (name.isascii() and name.isidentifier() and len(name) <= 60):
        cause = "needs a name of up to 60 plain letters, digits and _"
    else:
        try:
            return Definition(
                name=name,
                title=declared.title,
                definition=text,
                kind=declared.kind,
                most=None if declared.most == inf else declared.most,
                breakdowns=tuple(key for key in declared.breakdowns if key not in _TAKEN),
            )
        except ValidationError as error:
            location, why = worded(error)
            cause = f"has a faulty {location[0]}: {why}"
    raise CannotRun(str(BadFile(file, f"“{name}” {cause}.", function.__code__.co_firstlineno)))


class _Unfit(Exception):
    """What a measure gave is not an observation that a report could count."""


def _iterable(given: object) -> Iterator[object]:
    if not isinstance(given, Iterable):
        raise _Unfit(f"it must yield each Observation, and returned {type(given).__name__}")
    return iter(given)


def _checked(given: object, declared: Declared, record: Record) -> Observation:
    """A copy in plain types, so that NumPy's numbers will do."""
    if not isinstance(given, Observation):
        raise _Unfit(f"it must yield each value as Observation(value), not as {given!r:.60}")
    value, chance = _number(given.value, "value"), _number(given.chance, "chance")
    if declared.kind == "rate" and value not in (None, 0, 1):
        raise _Unfit(f'a rate is true or false, not {value:g}. For a number, add kind="mean"')
    top = 1 if declared.kind == "rate" else declared.most
    for number in (value, chance):
        if number is not None and not 0 <= number <= top:
            raise _Unfit(f"{number:g} is outside its scale, which runs from 0 to {top:g}")
    subjects = ["", *(record.subject(seat, until) for seat in record.seats for until in (None, -1))]
    if given.subject not in (*subjects, *(seat.model for seat in record.seats.values())):
        raise _Unfit(
            f"a subject comes from record.subject(seat), and {given.subject!r:.60} is none"
        )
    return Observation(value, given.subject, _turns(given, record), _labels(given), chance)


def _number(given: Any, name: str) -> float | None:
    if given is None:
        return None
    try:
        if not isinstance(given, str) and isfinite(number := float(given)):
            return number
    except (TypeError, ValueError, OverflowError):
        pass
    raise _Unfit(f"a {name} is a number, true, false or None, not {given!r:.60}")


def _turns(given: Observation, record: Record) -> tuple[int, ...]:
    try:
        turns = tuple(map(index, given.turns))
        if all(0 <= at < len(record.turns) for at in turns):
            return turns
    except TypeError:
        pass
    raise _Unfit(f"turns are positions, as in (turn.position,), not {given.turns!r:.60}")


def _labels(given: Observation) -> dict[str, str]:
    """Exports mask a label's value, so a player's words may be nowhere else."""
    if not isinstance(given.by, Mapping) or len(given.by) > 10:
        raise _Unfit('by holds up to 10 labels, as in {"round": 2}')
    for key, label in given.by.items():
        if not (isinstance(key, str) and key.isidentifier() and len(key) <= 40):
            raise _Unfit(f"a label's name has up to 40 letters, digits and _, unlike {key!r:.60}")
        if key in _TAKEN:
            raise _Unfit(f"Rogue adds the label “{key}” itself. Leave it out, or rename it")
        if len(str(label)) > LABEL_LENGTH:
            raise _Unfit(f"the label “{key}” has more than {LABEL_LENGTH} characters")
    return {key: storable(str(label)) for key, label in given.by.items()}
