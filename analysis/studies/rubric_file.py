"""Reads a rubric beside a plan, and says of any fault where it is."""

import re
from pathlib import PurePosixPath

from pydantic import ValidationError

from analysis.judges.own_rubrics import SCOPE, SLUG, OwnRubric, Question
from analysis.judges.rubrics import WORDING
from analysis.records.labels import Rubric
from analysis.studies.errors import PlanError, unknown
from analysis.studies.plan_file import faults_in, misplaced, worded
from scenarios.files.case_file import parse_toml
from scenarios.files.text import TextFile

SUFFIX = ".toml"
LOCATION = ("rubrics",)


def slug_of(name: str) -> str:
    return PurePosixPath(name).stem


def rubric_in(file: TextFile, game: str, pinned_version: int | None) -> Rubric:
    """The version that has the file's wording. If none has, it is the next one, unsaved."""
    slug = slug_of(file.name)
    if not re.fullmatch(SLUG, slug):
        cause = "needs a name of up to 40 small letters, digits, - and _"
        raise PlanError(LOCATION, f"“{file.name}” {cause}")
    rubric, versions = _read(file).unsaved(slug, game), list(Rubric.objects.filter(slug=slug))
    if any(each.game != game for each in versions):
        whose = f"a rubric of {versions[0].game}" if versions[0].game else "a shipped rubric"
        raise PlanError(LOCATION, f"“{slug}” is already {whose}. Give “{file.name}” another name")
    parts = (*WORDING, *SCOPE)
    same = [v for v in versions if all(getattr(v, part) == getattr(rubric, part) for part in parts)]
    rubric.version = versions[0].version + 1 if versions else 1
    return next((each for each in same if each.version == pinned_version), [*same, rubric][0])


def _read(file: TextFile) -> OwnRubric:
    with faults_in(file):
        try:
            return OwnRubric.model_validate(parse_toml(file))
        except ValidationError as error:
            raise _explained(error) from None


def _explained(error: ValidationError) -> PlanError:
    # A misspelt key also makes a required one missing; the spelling is the cause.
    for problem in error.errors():
        if problem["type"] == "extra_forbidden":
            *above, key = location = problem["loc"]
            if above and key in OwnRubric.model_fields:
                return misplaced(location)
            return unknown(
                location, "key", str(key), (Question if above else OwnRubric).model_fields
            )
    location, cause = worded(error)
    is_missing = error.errors()[0]["type"] == "missing"
    location = tuple(part for part in location if part != "[key]")
    return PlanError(location, "it is missing" if is_missing else cause)
