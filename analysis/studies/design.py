"""A plan with its models, cases and rubrics found, and the order in which it is played."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from random import Random
from typing import Any, NamedTuple

from django.core.exceptions import ImproperlyConfigured

from analysis.judges.rubrics import UnknownRubric, rubrics_for
from analysis.measures import own
from analysis.measures.catalogue import measures_of
from analysis.measures.measure import Measure
from analysis.records.labels import Rubric
from analysis.studies import defined_models, rubric_file
from analysis.studies.errors import Location, PlanError, unknown
from analysis.studies.game_study import studied_games, study_of
from analysis.studies.measure_file import OwnFile, own_files
from analysis.studies.own_cases import version_from_file
from analysis.studies.plan import DEFAULT_MODEL, EVERY_SEAT, Condition, Plan
from analysis.studies.plan_files import PlanFiles
from providers.models import LanguageModel
from providers.selection import default_model
from scenarios import generator
from scenarios.checks import check
from scenarios.models import Scenario, ScenarioVersion, Status


def kinds_for_models(plan: Plan) -> tuple[str, ...]:
    study = study_of(plan.game)
    taken = study.persons_kind if plan.people else ""
    return tuple(kind for kind in study.kinds_of_seat if kind != taken)


class Place(NamedTuple):
    """One game to play, or one series."""

    condition: str
    # Of its first game, within the condition.
    first: int
    length: int
    pilot: bool


def schedule(plan: Plan, pilot: int = 0) -> Iterator[Place]:
    """Each condition once, in a fresh order, and then each again."""
    games, names = pilot or plan.games, list(plan.condition_named)
    for first in range(0, games, plan.series):
        for name in Random(f"{plan.seed}/order/{first}").sample(names, len(names)):
            yield Place(name, first, min(plan.series, games - first), bool(pilot))


@dataclass(frozen=True)
class Design:
    plan: Plan
    # By the plan's names for them.
    models: dict[str, LanguageModel]
    # By condition. One whose cases are generated has none.
    cases: dict[str, list[ScenarioVersion]]
    # One that a file gives is unsaved until the plan is.
    rubric_rows: list[Rubric]
    own_files: list[OwnFile]
    files: PlanFiles

    @classmethod
    def of(cls, plan: Plan, pinned: Mapping[str, Any] | None = None) -> "Design":
        """`pinned` is a snapshot, whose default model, cases and rubrics stay as they were."""
        pinned = pinned or {}
        if plan.game not in studied_games():
            raise unknown(("game",), "game", plan.game, studied_games())
        files = PlanFiles(plan.name, pinned)
        models = _models(plan, pinned.get("default", ""), files)
        asks_questions = plan.game == "interrogation"
        cases = {c.name: _cases(plan, c, pinned, files) for c in plan.conditions if asks_questions}
        rubrics = _rubrics(plan, files, pinned.get("rubrics", {}))
        return cls(plan, models, cases, rubrics, own_files(plan, files, pinned), files)

    @property
    def rubric_pins(self) -> list[str]:
        """As "slug@version"."""
        return [*map(str, self.rubric_rows)]

    def save_rubrics(self) -> None:
        for rubric in self.rubric_rows:
            if rubric.pk is None:
                rubric.save()

    @cached_property
    def measures(self) -> dict[str, Measure]:
        """The game's, and then the plan's own."""
        found = dict(measures_of(self.plan.game))
        for each in own.measures_in(self.plan.game, self.own_files, self.rubric_rows):
            if found.setdefault(each.name, each) is not each:
                location = ("rubrics" if each.rubric else "measures",)
                raise PlanError(location, f"two measures are called “{each.name}”. Rename one")
        return found

    @property
    def judge(self) -> LanguageModel | None:
        return self.models.get(self.plan.judge)

    @property
    def judge_name(self) -> str:
        return self.judge.name if self.judge else ""

    @property
    def kinds(self) -> tuple[str, ...]:
        return kinds_for_models(self.plan)

    @cached_property
    def pools(self) -> list[list[LanguageModel]]:
        """The models for each kind of seat, in any condition."""
        return [[self.models[name] for name in self.plan.models_for(kind)] for kind in self.kinds]

    def pools_in(self, condition: str) -> list[list[LanguageModel]]:
        line_up = partial(self.plan.models_for, condition=self.plan.condition_named[condition])
        return [[self.models[name] for name in line_up(kind)] for kind in self.kinds]


def where(condition: Condition, key: str) -> Location:
    if key not in condition.factors:
        return ("settings", key)
    return _in_conditions(condition, key)


def _in_conditions(condition: Condition, key: str) -> Location:
    is_crossed = any(level.startswith(f"{key}=") for level in condition.levels)
    return ("conditions", key) if is_crossed else ("conditions", condition.levels[0], key)


def _named_models(plan: Plan) -> dict[str, Location]:
    """Those that play or judge, each with a key that names it."""
    kinds = kinds_for_models(plan)
    line_ups: dict[Location, Mapping[str, tuple[str, ...]]] = {("models",): plan.models}
    line_ups |= {_in_conditions(c, "models"): c.models for c in plan.conditions if c.models}
    keys: dict[str, Location] = {}
    for location, line_up in line_ups.items():
        for kind, names in line_up.items():
            if kind in study_of(plan.game).kinds_of_seat and kind not in kinds:
                raise PlanError((*location, kind), "a person has this seat. Remove this line")
            if kind not in (*kinds, EVERY_SEAT):
                raise unknown((*location, kind), "kind of seat", kind, kinds)
            keys |= dict.fromkeys(names, location if kind == EVERY_SEAT else (*location, kind))
    named: dict[str, Location] = {plan.judge: ("judge",)} if plan.judge else {}
    for kind in kinds:
        named |= {name: keys.get(name, ("models",)) for name in plan.models_for(kind)}
    return named


def _models(plan: Plan, default: str, files: PlanFiles) -> dict[str, LanguageModel]:
    named = _named_models(plan)
    if taken := plan.define.keys() & {DEFAULT_MODEL, "models", "people", "person"}:
        raise PlanError(("define", min(taken)), "this name means something else. Choose another")
    try:
        # The configured model has a row only once it has been asked for.
        configured = default_model().name
    except ImproperlyConfigured as error:
        if DEFAULT_MODEL in named and not default:
            raise PlanError(named[DEFAULT_MODEL], f"there is no default model: {error}") from None
        configured = ""
    rows = {row.name: row for row in LanguageModel.objects.of_the_site().select_related("endpoint")}
    models = {}
    for name, location in named.items():
        wanted = (default or configured) if name == DEFAULT_MODEL else name
        if name in plan.define:
            models[name] = defined_models.row_for(plan, name, files)
        elif wanted in rows:
            models[name] = rows[wanted]
        else:
            raise unknown(location, "model", wanted, [*rows, *plan.define, DEFAULT_MODEL])
    if name := min(plan.define.keys() - named.keys(), default=""):
        raise PlanError(("define", name), f'it never plays. Seat it, as in models = ["{name}"]')
    return models


def _cases(
    plan: Plan, condition: Condition, pinned: Mapping[str, Any], files: PlanFiles
) -> list[ScenarioVersion]:
    options = plan.settings_in(condition)
    location, language = where(condition, "scenario"), options.get("language", "en")
    if "level" in options:
        if "scenario" in options:
            raise PlanError(location, "“level” generates the cases. Keep one of the two")
        if language not in generator.languages():
            raise unknown(where(condition, "language"), "theme in", language, generator.languages())
        return []
    slugs = options.get("scenario") or pinned.get("every_case", {}).get(str(language))
    if not slugs:
        public = Scenario.objects.public().published_in(str(language))
        if not (slugs := sorted(public.values_list("slug", flat=True))):
            cause = f"there is no public case in “{language}”"
            raise PlanError(where(condition, "language"), cause)
    slugs = [slugs] if isinstance(slugs, str) else slugs
    if not (isinstance(slugs, list) and all(isinstance(slug, str) for slug in slugs)):
        raise PlanError(location, "it must be a case's slug or file in quotes, or a list of them")
    versions = []
    for slug in slugs:
        if slug.endswith(".toml"):
            version = version_from_file(slug, location, files)
        else:
            version = _stored_case(slug, location, pinned.get("cases", {}).get(slug))
        if version.scenario.lacks_consent:
            raise PlanError(location, f"“{slug}” was made by a player who has not given consent")
        if options.get("language", version.case.language) != version.case.language:
            raise PlanError(location, f"“{slug}” is in “{version.case.language}”, not “{language}”")
        versions.append(version)
    return versions


def _stored_case(slug: str, location: Location, pin: Mapping[str, Any] | None) -> ScenarioVersion:
    """As it was registered, or else as it is published, or else as its draft now stands."""
    found = ScenarioVersion.objects.select_related("scenario").filter(scenario__slug=slug)
    if pin:
        found = found.filter(digest=pin["digest"])
    elif draft := Scenario.objects.filter(slug=slug, status=Status.DRAFT, maker="").first():
        for finding in check(draft.as_case()):
            if finding.blocking:
                raise PlanError(location, f"the draft “{slug}” is not ready. {finding.message}")
        return draft.freeze()
    else:
        found = found.filter(pk__in=Scenario.objects.playable().values("version"))
    if not (version := found.first()):
        known = Scenario.objects.public().values_list("slug", flat=True)
        raise unknown(location, "case", slug, known)
    return version


def _rubrics(plan: Plan, files: PlanFiles, pinned: Mapping[str, Any]) -> list[Rubric]:
    if not plan.judge:
        if plan.rubrics:
            raise PlanError(("rubrics",), 'they need a judge. Add judge = "default"')
        return []
    asked_for = dict.fromkeys(plan.rubrics or ())
    paths = [name for name in asked_for if name.endswith(rubric_file.SUFFIX)]
    slugs = None if plan.rubrics is None else [name for name in asked_for if name not in paths]
    try:
        found = rubrics_for(plan.game, slugs)
    except UnknownRubric as error:
        raise PlanError(("rubrics",), str(error)) from None
    for at, rubric in enumerate(found):
        if (pin := pinned.get(rubric.slug)) and str(rubric) not in asked_for:
            kept = Rubric.objects.filter(slug=rubric.slug, version=pin["version"])
            found[at] = kept.first() or Rubric(slug=rubric.slug, **pin)
    for name in paths:
        slug = rubric_file.slug_of(name)
        file, version = files.read(name, ("rubrics",)), pinned.get(slug, {}).get("version")
        found.append(rubric_file.rubric_in(file, plan.game, version))
        if [each.slug for each in found].count(slug) > 1:
            raise PlanError(("rubrics",), f"two of them are called “{slug}”. Keep one")
    return found
