"""Reads a plan's file, and says of any fault where it is and how to mend it."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from pydantic import BaseModel, ValidationError

from analysis.studies.errors import CannotRun, Location, PlanError, unknown
from analysis.studies.hypothesis import Hypothesis
from analysis.studies.people.plan import People
from analysis.studies.people.questions import Question
from analysis.studies.plan import Condition, Exclusions, Plan
from scenarios.files.case_file import parse_toml
from scenarios.files.text import BadFile, TextFile

MOST_CHARACTERS = 100_000

_PARTS: dict[str, type[BaseModel]] = {
    "exclusions": Exclusions,
    "hypotheses": Hypothesis,
    "conditions": Condition,
    "people": People,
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
            raise _explained(error) from None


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


def _explained(error: ValidationError) -> PlanError:
    # A misspelt key also makes a required one missing; the spelling is the cause.
    for problem in error.errors():
        location = problem["loc"]
        if problem["type"] == "extra_forbidden":
            if location[0] == "people" and location[2:] and location[-1] not in People.model_fields:
                return unknown(location, "key", str(location[-1]), Question.model_fields)
            if location[0] == "people" and location[2:]:
                return PlanError(location, "this key belongs under [people], above its questions")
            if len(location) > 1 and location[-1] in Plan.model_fields:
                return misplaced(location)
            part = _PARTS[str(location[0])] if len(location) > 1 else Plan
            return unknown(location, "key", str(location[-1]), part.model_fields)
        if location[:1] == ("models",) and location[-1] in Plan.model_fields and location[1:]:
            return misplaced(location)
    location, cause = worded(error)
    if error.errors()[0]["type"] == "missing":
        cause = "it is missing"
        if isinstance(location[-1], int):
            location, cause = location[:-1], "it must name two"
        elif len(location) == 1:
            cause += f": {_MISSING[str(location[0])]}, above the first [heading]"
    return PlanError(location, cause)


def _line_of(text: str, location: Location) -> int | None:
    position = None
    for part, following in zip(location, (*location[1:], 0), strict=False):
        # An empty key would be found before every space.
        if isinstance(part, str) and part.strip():
            key = re.compile(rf"^[^#\n]*?(?<![\w-])[\"']?{re.escape(part)}[\"']?\s*[=\].]", re.M)
            starts = [found.start() for found in key.finditer(text, position or 0)]
            nth = following if isinstance(following, int) and following < len(starts) else 0
            position = starts[nth] if starts else position
    return None if position is None else text.count("\n", 0, position) + 1
