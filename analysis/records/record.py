"""One stored game as the measures see it: read from its rows, never by running rules."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cached_property, wraps
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple, TypeVar
from uuid import UUID

from django.db import transaction
from django.db.models import Case, CharField, Count, F, Q, QuerySet, Sum, TextField, Value, When
from django.db.models.functions import Cast, Coalesce
from django.utils import timezone
from pydantic_core import from_json

from analysis.records.labels import Label
from analysis.records.models import Measurement, unpacked
from analysis.records.old_refusals import calls_that_refused
from analysis.records.readings import Found, add_kept_readings, add_readings, read
from games import counting, models
from games.rules.failures import Failure
from games.rules.game import Game
from games.rules.registry import games
from games.rules.turns import REVEAL
from providers.errors import Kind
from providers.models import ModelCall
from rogue.measures import Observation
from rogue_common.batches import batched
from rogue_common.pseudonyms import pseudonym
from rogue_games.interrogation.blind import BLIND_VERDICT
from rogue_games.interrogation.conduct import BELIEF

PERSON = "person"
PROGRAM = "program"
# Generated cases count as one, since most are played once and a row for each would say nothing.
GENERATED = "(generated)"
# A person's seat in which a model played one turn or more.
STAND_IN = "person with a stand-in"
# A model's seat in which its fallback played one turn or more.
WITH_A_FALLBACK = "{model} with a fallback model"
# A move, and scored as one, but counted beside a figure as each kind of `Failure` is.
SILENCE = "silence"

CHUNK = 200
_OF_THE_SESSION = (
    *("id", "game", "origin", "status", "outcome", "language", "briefing", "settings"),
    *("spoiled", "unblinded", "ended_at", "seed"),
)
# A study's game. In a series, the game's number follows.
_STUDY_SEED = re.compile(r"\d+/(?:study|pilot)/(?P<own>deal/)?\d+")
_HOLDERS = {"person": PERSON, "program": PROGRAM}

T = TypeVar("T")


class Seat(NamedTuple):
    name: str
    holder: str
    model: str
    role: str
    is_small: bool = False


class Turn(NamedTuple):
    position: int
    key: str
    kind: str
    seat: str
    text: str
    data: dict[str, Any]
    private: dict[str, Any]
    fallback: str
    call_id: int | None
    stored_at: str

    @property
    def at(self) -> datetime:
        moment = datetime.fromisoformat(self.stored_at)
        return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


class Calls(NamedTuple):
    """The totals of one model's calls that ended one way."""

    model: str
    outcome: str
    calls: int
    tokens: int
    # In US dollars; None if any of them used tokens at an unknown price.
    cost: float | None


class Labels(NamedTuple):
    """What one judge made of a game under one version of a rubric."""

    judge: str
    version: int
    # By item, then by question. An unscored item has no answers.
    answers: dict[str, dict[str, str]]


@dataclass(eq=False)
class Record:
    id: UUID
    game: str
    origin: str
    status: str
    outcome: str
    language: str
    briefing: str
    settings: dict[str, Any]
    spoiled: bool
    unblinded: bool
    ended_at: datetime | None
    seed: str = ""
    # The slug of its case, or GENERATED, and an id that the case's translations share.
    scenario: str | None = None
    scenario_family: int | None = None
    # A player made that case, so its slug is a private link.
    has_private_case: bool = False
    series: UUID | None = None
    game_in_series: int | None = None
    # Who played it. Of several people, always the same one stands for the table.
    visitor: str = ""
    seats: dict[str, Seat] = field(default_factory=dict)
    turns: list[Turn] = field(default_factory=list)
    calls: list[Calls] = field(default_factory=list)
    judge_calls: list[Calls] = field(default_factory=list)
    # The seats in which a model's fallback played one turn or more.
    relieved: set[str] = field(default_factory=set)
    # By rubric slug.
    labels: dict[str, Labels] = field(default_factory=dict)
    # What plans' own files counted: by the file's SHA-256, then by measure.
    measured: dict[str, dict[str, list[Observation]]] = field(default_factory=dict)
    reading: Found = field(default_factory=dict)
    derived: dict[object, Any] = field(default_factory=dict, repr=False)

    @property
    def cluster(self) -> Hashable:
        """The game's deal or series. Games that share one are not independent."""
        if not (seed := _STUDY_SEED.match(self.seed)):
            return self.series or self.id
        if not (seed["own"] or self.series):
            # Release 0.1.0 gave one deal to a block of games, whose seeds and casts differ.
            dealt = self.turns[0].data
            if drawn := dealt.get("orders") or sorted(dealt.get("moods", {}).values()):
                return str(drawn)
        return seed[0]

    @cached_property
    def reveal(self) -> Turn | None:
        return next(iter(self.all(REVEAL)), None)

    @cached_property
    def moves(self) -> list[Turn]:
        """The turns that settled a request. The engine numbers those that it adds unasked.

        A belief or a blind verdict is asked for apart from the game, so it is no move.
        """
        asked = (turn for turn in self.turns if turn.seat and not turn.key.startswith("#"))
        return [turn for turn in asked if turn.kind not in (BELIEF, BLIND_VERDICT)]

    @cached_property
    def left_out(self) -> str:
        """Why the game is in no headline, leaderboard or counter. It is "" if the game counts."""
        if self.status != models.Status.FINISHED:
            return "abandoned" if self.status == models.Status.ABANDONED else "not finished yet"
        return counting.why_left_out(self.turns, spoiled=self.spoiled)

    @cached_property
    def is_unplayed(self) -> bool:
        return bool(self.failures) and counting.is_unplayed(self.turns)

    @cached_property
    def is_cut_down(self) -> bool:
        """Whether a model in it got the simpler prompts or shorter forms that small ones need."""
        small = (seat.is_small and self.is_model(name) for name, seat in self.seats.items())
        return bool(self.settings.get("terse")) or any(small)

    @cached_property
    def failures(self) -> dict[int, str]:
        """By position, the `Failure` or SILENCE of each turn in which its seat gave nothing."""
        speech = {*games().get(self.game, Game).spoken, "answer", SILENCE}
        found: dict[int, str] = {}
        for turn in self.turns:
            if turn.fallback:
                called = bool(turn.call_id) or self.is_model(turn.seat)
                found[turn.position] = str(Failure.of(turn.fallback, called=called))
            elif not turn.text and turn.kind in speech:
                found[turn.position] = SILENCE
        return found

    def pseudonymise(self) -> None:
        """For measures whose labels will leave the site. An export has the same pseudonyms."""
        self.visitor = pseudonym(self.visitor)
        if self.scenario and self.has_private_case:
            self.scenario = pseudonym(self.scenario, "case")

    def absence(self, *seats: str) -> tuple[int, ...]:
        """The failed moves of those that did not really play, for their results to cite."""
        return tuple(turn.position for seat in seats for turn in self._absences.get(seat, ()))

    def all(self, *kinds: str) -> list[Turn]:
        if len(kinds) == 1:
            return self._by_kind.get(kinds[0], [])
        return [turn for turn in self.turns if turn.kind in kinds]

    def one(self, kind: str) -> Turn:
        return self._by_kind[kind][0]

    def found_in(self, turn: Turn) -> dict[str, Any]:
        """What the `read` of the game's measures found in this turn."""
        return self.reading[str(turn.position)]

    def subject(self, seat: str, until: int | None = None) -> str:
        """The model's name, or PERSON, PROGRAM, STAND_IN or WITH_A_FALLBACK.

        What was settled at the position `until` is a person's own, if their stand-in came later.
        """
        if until is not None and self._stood_in_from.get(seat, -1) > until:
            return _HOLDERS[self.seats[seat].holder]
        return self._subjects[seat]

    def is_model(self, seat: str) -> bool:
        return self.seats[seat].holder == models.Holder.MODEL

    @cached_property
    def _by_kind(self) -> dict[str, list[Turn]]:
        found: dict[str, list[Turn]] = {}
        for turn in self.turns:
            found.setdefault(turn.kind, []).append(turn)
        return found

    @cached_property
    def _absences(self) -> dict[str, list[Turn]]:
        return counting.absences(self.turns) if self.failures else {}

    @cached_property
    def _stood_in_from(self) -> dict[str, int]:
        called = (turn for turn in reversed(self.turns) if turn.call_id)
        return {turn.seat: turn.position for turn in called if not self.is_model(turn.seat)}

    @cached_property
    def _subjects(self) -> dict[str, str]:
        def subject(seat: Seat) -> str:
            if seat.holder in _HOLDERS:
                return STAND_IN if seat.name in self._stood_in_from else _HOLDERS[seat.holder]
            if seat.name in self.relieved:
                return WITH_A_FALLBACK.format(model=seat.model)
            return seat.model

        return {name: subject(seat) for name, seat in self.seats.items()}


def once(derive: Callable[[Record], T]) -> Callable[[Record], T]:
    """Work it out once for each record, however many measures ask."""

    @wraps(derive)
    def remembered(record: Record) -> T:
        if derive not in record.derived:
            record.derived[derive] = derive(record)
        return record.derived[derive]

    return remembered


def records(
    sessions: QuerySet[models.Session],
    *,
    judge: str = "",
    rubrics: Sequence[str] = (),
    measured: bool = False,
    read_only: bool = False,
) -> Iterator[Record]:
    """The games in their order, at six queries for each chunk, or seven if a fallback played.

    Under each rubric a game has the labels of one judge and one version: the newest, unless
    `judge` names a model or `rubrics` pins a version, as in "lie-strict@2".

    `measured` adds what plans' own files counted, in one more query. With `read_only`, a game
    whose reading is not kept is left without one.
    """
    ids = list(dict.fromkeys(sessions.values_list("pk", flat=True)))
    for wanted in batched(ids, CHUNK):
        chunk = _sessions(wanted)
        _add_seats(chunk)
        _add_turns(chunk)
        _add_calls(chunk)
        _mark_refusals(chunk)
        _add_labels(chunk, judge, rubrics)
        (add_kept_readings if read_only else add_readings)(chunk.values())
        if measured:
            _add_measurements(chunk)
        yield from (chunk[pk] for pk in wanted if pk in chunk)


def record_of(session_id: UUID) -> Record:
    for record in records(models.Session.objects.filter(pk=session_id)):
        return record
    raise models.Session.DoesNotExist(f"There is no game {session_id}.")


def unstored_record(session: models.Session, game: Game, seated: Mapping[str, str]) -> Record:
    """A game that was played in memory, with the name of the model in each seat that has one."""
    result, now = game.result(), timezone.now()
    played = {
        "game": game.name,
        "status": models.Status.FINISHED,
        "outcome": result.outcome,
        "language": game.settings.language,
        "settings": game.settings.model_dump(mode="json"),
        "ended_at": now,
    }
    record = Record(**{name: getattr(session, name) for name in _OF_THE_SESSION} | played)
    if version := session.scenario_version:
        case = version.scenario
        record.scenario = GENERATED if case.generated else case.slug
        record.scenario_family = case.translation_of_id or case.pk
    for name in game.seats():
        holder = models.Holder.MODEL if name in seated else models.Holder.PERSON
        record.seats[name] = Seat(name, holder, seated.get(name, ""), result.roles.get(name, ""))
    record.turns = [
        Turn(at, t.key, t.kind, t.seat, t.text, t.data, t.private, t.fallback, None, str(now))
        for at, t in enumerate(game.turns)
    ]
    record.reading = read(record)
    return record


def read_once_ended(session: models.Session, **signal: Any) -> None:
    """Receives `session_ended`, so that a study's first report is as quick as its next."""
    if session.origin in (models.Origin.STUDY, models.Origin.PILOT):
        transaction.on_commit(lambda: record_of(session.pk), robust=True)


def _sessions(ids: Sequence[UUID]) -> dict[UUID, Record]:
    rows = models.Session.objects.filter(pk__in=ids).values(
        *_OF_THE_SESSION,
        scenario=Case(
            When(scenario_version__scenario__generated=True, then=Value(GENERATED)),
            default=F("scenario_version__scenario__slug"),
            output_field=CharField(),
        ),
        scenario_family=Coalesce(
            "scenario_version__scenario__translation_of", "scenario_version__scenario"
        ),
        has_private_case=Case(
            When(scenario_version__scenario__maker__gt="", then=True), default=False
        ),
        series=F("in_series__series"),
        game_in_series=F("in_series__index"),
    )
    return {row["id"]: Record(**row) for row in rows}


def _add_seats(chunk: dict[UUID, Record]) -> None:
    seats = models.Seat.objects.filter(session__in=chunk)
    for pk, name, holder, model, role, is_small, visitor in seats.values_list(
        "session", "name", "holder", "model__name", "role", "model__is_small", "visitor"
    ):
        chunk[pk].visitor = max(chunk[pk].visitor, visitor)
        chunk[pk].seats[name] = Seat(name, holder, model or "", role, bool(is_small))


def _add_turns(chunk: dict[UUID, Record]) -> None:
    # Read as text: Django's conversion of each id, time and JSON value would take most of the time.
    pk, data, private, at = (
        Cast(name, TextField()) for name in ("session", "data", "private", "created_at")
    )
    rows = (
        models.Turn.objects.filter(session__in=chunk)
        .order_by("session_id", "position")
        .values_list(
            pk, "position", "key", "kind", "seat", "text", data, private, "fallback", "call", at
        )
    )
    for session, group in groupby(rows, itemgetter(0)):
        turns = list(group)
        try:
            chunk[UUID(session)].turns = _parsed(turns, from_json)
        except ValueError:  # SQLite stores half an emoji, which only the slower parser takes.
            chunk[UUID(session)].turns = _parsed(turns, json.loads)


def _parsed(rows: Sequence[Any], parse: Callable[[str], Any]) -> list[Turn]:
    return [
        Turn(place, key, kind, seat, text, parse(data), parse(private), why, call, at)
        for _, place, key, kind, seat, text, data, private, why, call, at in rows
    ]


def _add_calls(chunk: dict[UUID, Record]) -> None:
    owners = {f"session:{pk}": record.calls for pk, record in chunk.items()}
    owners |= {f"judge:{pk}": record.judge_calls for pk, record in chunk.items()}
    totals = (
        ModelCall.objects.filter(owner__in=owners)
        .exclude(purpose="warm")
        .values_list("owner", "model__name", "outcome")
        .annotate(
            calls=Count("pk"),
            tokens=Sum(F("prompt_tokens") + F("reply_tokens"), default=0),
            dollars=Sum("cost"),
            unpriced=Count("pk", filter=Q(cost=None, prompt_tokens__isnull=False)),
            standing_in=Count("stands_in_for"),
        )
        .order_by("owner", "model__name", "outcome")
    )
    relieved = set()
    for owner, model, outcome, calls, tokens, dollars, unpriced, standing_in in totals:
        cost = None if unpriced else float(dollars or 0)
        owners[owner].append(Calls(model or "", outcome, calls, tokens, cost))
        if standing_in:
            relieved.add(owner.partition(":")[2])
    turns = models.Turn.objects.filter(session__in=relieved, call__stands_in_for__isnull=False)
    for pk, seat in turns.values_list("session", "seat"):
        chunk[pk].relieved.add(seat)


def _mark_refusals(chunk: dict[UUID, Record]) -> None:
    troubled = {
        f"session:{pk}": record
        for pk, record in chunk.items()
        if any(each.outcome == Kind.BAD_REPLY for each in record.calls)
    }
    for owner, call in calls_that_refused(troubled):
        troubled[owner].turns = [
            turn._replace(fallback=Kind.REFUSAL.value) if turn.call_id == call else turn
            for turn in troubled[owner].turns
        ]


def _add_measurements(chunk: dict[UUID, Record]) -> None:
    rows = Measurement.objects.filter(session__in=chunk)
    for pk, sha256, found in rows.values_list("session", "file__sha256", "observations"):
        chunk[pk].measured[sha256] = unpacked(found)


def _add_labels(chunk: dict[UUID, Record], judge: str, rubrics: Sequence[str]) -> None:
    labels = Label.objects.filter(session__in=chunk, leased_until=None).order_by("pk")
    if judge:
        labels = labels.filter(model__name=judge)
    pinned = {slug: int(n) for slug, _, n in (name.partition("@") for name in rubrics) if n}
    pk, answers = Cast("session", TextField()), Cast("answers", TextField())
    sets: dict[tuple[str, str, int, str], dict[str, dict[str, str]]] = defaultdict(dict)
    for session, slug, version, model, key, given, unscored in labels.values_list(
        pk, "rubric__slug", "rubric__version", "model__name", "key", answers, "unscored"
    ):
        sets[session, slug, version, model][key] = {} if unscored else from_json(given)
    for (session, slug, version, model), found in sets.items():
        held = chunk[UUID(session)].labels
        is_newest = slug not in held or version >= held[slug].version
        if is_newest and pinned.get(slug, version) == version:
            held[slug] = Labels(model, version, found)
