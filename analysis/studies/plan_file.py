"""Reads a plan's file, and says of any fault where it is and how to mend it."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from pydantic import BaseModel, ValidationError

from analysis.studies.definition import Definition
from analysis.studies.errors import CannotRun, Location, PlanError, unknown
from analysis.studies.hypothesis import Hypothesis
from analysis.studies.people.plan import People
from analysis.studies.people.questions import Question
from analysis.studies.plan import Condition, Exclusions, Plan, PlannedEdit, crossed
from scenarios.files.case_file import parse_toml
from scenarios.files.text import BadFile, TextFile

MOST_CHARACTERS = 100_000

_PARTS: dict[str, type[BaseModel]] = {
    "exclusions": Exclusions,
    "hypotheses": Hypothesis,
    "conditions": Condition,
    "people": People,
    "define": Definition,
    "edits": PlannedEdit,
}
_MISSING = {
    "name": 'add a line such as name = "my-study"',
    "game": 'add a line such as game = "interrogation"',
    "games": "add a line such as games = 20, the number for each condition",
}
_IN_PLAIN_WORDS = {
    "string_pattern_mismatch": "use small letters, digits, - and _, as in my-study",
    "string_type": "it must be text in quotes",
    "int_parsing": "it must be a whole number",
    "int_type": "it must be a whole number",
    "float_parsing": "it must be a number with no unit, as in 2.50",
    "bool_parsing": "it must be true or false",
    "tuple_type": "it must be a list in [brackets]",
    "dict_type": "it must be a table, under a heading in [brackets]",
    "model_type": "it must be a table, under a heading in [brackets]",
}


def read_plan(file: TextFile) -> Plan:
    if len(file.text) > MOST_CHARACTERS:
        raise CannotRun(f"{file.name}: a plan has at most {MOST_CHARACTERS:,} characters.")
    with faults_in(file):
        values = parse_toml(file)
        try:
            return Plan.model_validate(values)
        except ValidationError as error:
            raise _by_label(_explained(error), values) from None


@contextmanager
def faults_in(file: TextFile) -> Iterator[None]:
    """Gives a fault its file and line."""
    try:
        yield
    except PlanError as error:
        line = _line_of(file.text, error.location)
        raise CannotRun(str(BadFile(file.name, str(error), line))) from error
    except BadFile as error:
        raise CannotRun(str(error)) from None


def worded(error: ValidationError) -> tuple[Location, str]:
    problem = error.errors()[0]
    message = problem["msg"].removeprefix("Value error, ").replace("Input should", "it must")
    message = re.sub(r"^(Tuple|String|Value) should", "it must", message)
    return problem["loc"], _IN_PLAIN_WORDS.get(problem["type"], message).split(" after valid")[0]


def misplaced(location: Location) -> PlanError:
    return PlanError(location, "this key belongs at the top, above the first [heading]")


def _by_label(error: PlanError, values: dict[str, Any]) -> PlanError:
    """A condition is found by the key that the file gives it, not by its number once crossed."""
    match error.location, values.get("conditions"):
        case ("conditions", int(at), str(key), *rest), dict(table) if key != "name":
            name = crossed(table)[at]["name"]
            labels = [each for each in table if f"{name}, ".startswith(f"{each}, ")]
            inside = [] if key in table else [max(labels, key=len, default=name)]
            return PlanError(("conditions", *inside, key, *rest), error.cause)
    return error


def _explained(error: ValidationError) -> PlanError:
    # A misspelt key also makes a required one missing; the spelling is the cause.
    for problem in error.errors():
        location = problem["loc"]
        if problem["type"] == "extra_forbidden":
            if location[0] == "people" and location[2:] and location[-1] not in People.model_fields:
                return unknown(location, "key", str(location[-1]), Question.model_fields)
            if location[0] == "people" and location[2:]:
                return PlanError(location, "this key belongs under [people], above its questions")
            if "edits" in location[:-1] and location[-1] not in Plan.model_fields:
                keys = (field.alias or name for name, field in PlannedEdit.model_fields.items())
                return unknown(location, "key", str(location[-1]), keys)
            if location[0] == "define" and location[-1] in ("key", "api_key"):
                cause = "put the key in an environment variable, and name that in “key_variable”"
                return PlanError(location, cause)
            if len(location) > 1 and location[-1] in Plan.model_fields:
                return misplaced(location)
            part = _PARTS[str(location[0])] if len(location) > 1 else Plan
            return unknown(location, "key", str(location[-1]), part.model_fields)
        if location[:1] == ("models",) and location[-1] in Plan.model_fields and location[1:]:
            return misplaced(location)
    location, cause = worded(error)
    location = tuple(part for part in location if part != "[key]")
    if error.errors()[0]["type"] == "missing":
        cause = "it is missing"
        if isinstance(location[-1], int):
            location, cause = location[:-1], "it must name two"
        elif len(location) == 1:
            cause += f": {_MISSING[str(location[0])]}, above the first [heading]"
    return PlanError(location, cause)


def _inline_table(text: str, start: int, key: str, index: int) -> int | None:
    """Where the line of one table begins, if the key holds a list of them: [{ … }, { … }]."""
    opening = re.compile(rf"[^\n]*?{re.escape(key)}\s*=\s*(?=\[\s*\{{)").match(text, start)
    tables = list(re.compile(r"[\[,]\s*\{").finditer(text, opening.end())) if opening else []
    return text.rfind("\n", 0, tables[index].end()) + 1 if index < len(tables) else None


def _line_of(text: str, location: Location) -> int | None:
    position = None
    for part, following in zip(location, (*location[1:], 0), strict=False):
        # An empty key would be found before every space.
        if isinstance(part, str) and part.strip():
            key = re.compile(rf"^[^#\n]*?(?<![\w-])[\"']?{re.escape(part)}[\"']?\s*[=\].]", re.M)
            starts = [found.start() for found in key.finditer(text, position or 0)]
            index = following if isinstance(following, int) else 0
            if starts and (row := _inline_table(text, starts[0], part, index)) is not None:
                position = row
            elif starts:
                position = starts[index if index < len(starts) else 0]
    return None if position is None else text.count("\n", 0, position) + 1
