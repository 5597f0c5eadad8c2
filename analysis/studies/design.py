"""A plan with its models, cases and rubrics found, and the order in which it is played."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from random import Random
from typing import Any, NamedTuple

from django.core.exceptions import ImproperlyConfigured

from analysis.judges.rubrics import UnknownRubric, rubrics_for
from analysis.studies.errors import Location, PlanError, unknown
from analysis.studies.game_study import studied_games, study_of
from analysis.studies.plan import DEFAULT_MODEL, EVERY_SEAT, Condition, Plan
from analysis.studies.plan_files import PlanFiles
from providers.models import LanguageModel
from providers.selection import default_model
from scenarios.models import Scenario, ScenarioVersion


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
    # By condition.
    cases: dict[str, list[ScenarioVersion]]
    # As "slug@version".
    rubrics: list[str]
    files: PlanFiles

    @classmethod
    def of(cls, plan: Plan, pinned: Mapping[str, Any] | None = None) -> "Design":
        """`pinned` is a snapshot, whose default model, cases and rubrics stay as they were."""
        pinned = pinned or {}
        if plan.game not in studied_games():
            raise unknown(("game",), "game", plan.game, studied_games())
        files = PlanFiles(plan.name, pinned)
        models = _models(plan, pinned.get("default", ""))
        asks_questions = plan.game == "interrogation"
        cases = {c.name: _cases(plan, c, pinned) for c in plan.conditions if asks_questions}
        return cls(plan, models, cases, _rubrics(plan, pinned.get("rubrics", {})), files)

    @property
    def judge(self) -> LanguageModel | None:
        return self.models.get(self.plan.judge)

    @property
    def pools(self) -> list[list[LanguageModel]]:
        """The models for each kind of seat."""
        kinds = kinds_for_models(self.plan)
        return [[self.models[name] for name in self.plan.models_for(kind)] for kind in kinds]


def where(condition: Condition, key: str) -> Location:
    if key not in condition.factors:
        return ("settings", key)
    label = condition.name.split(", ")[0]
    is_crossed = f"{key}=" in condition.name
    return ("conditions", key) if is_crossed else ("conditions", label, key)


def _models(plan: Plan, default: str) -> dict[str, LanguageModel]:
    kinds = kinds_for_models(plan)
    for kind in plan.models:
        if kind in study_of(plan.game).kinds_of_seat and kind not in kinds:
            raise PlanError(("models", kind), "a person has this seat. Remove this line")
        if kind not in (*kinds, EVERY_SEAT):
            raise unknown(("models", kind), "kind of seat", kind, kinds)
    named: dict[str, Location] = {plan.judge: ("judge",)} if plan.judge else {}
    for kind in kinds:
        location: Location = ("models", kind) if kind in plan.models else ("models",)
        named |= dict.fromkeys(plan.models_for(kind), location)
    try:
        # The configured model has a row only once it has been asked for.
        configured = default_model().name
    except ImproperlyConfigured as error:
        if DEFAULT_MODEL in named and not default:
            raise PlanError(named[DEFAULT_MODEL], f"there is no default model: {error}") from None
        configured = ""
    rows = {row.name: row for row in LanguageModel.objects.select_related("endpoint")}
    models = {}
    for name, location in named.items():
        wanted = (default or configured) if name == DEFAULT_MODEL else name
        if wanted not in rows:
            raise unknown(location, "model", wanted, [*rows, DEFAULT_MODEL])
        models[name] = rows[wanted]
    return models


def _cases(plan: Plan, condition: Condition, pinned: Mapping[str, Any]) -> list[ScenarioVersion]:
    options = plan.settings | condition.factors
    location, language = where(condition, "scenario"), options.get("language", "en")
    slugs = options.get("scenario") or pinned.get("every_case", {}).get(str(language))
    if not slugs:
        public = Scenario.objects.public().published_in(str(language))
        if not (slugs := sorted(public.values_list("slug", flat=True))):
            cause = f"there is no public case in “{language}”"
            raise PlanError(where(condition, "language"), cause)
    slugs = [slugs] if isinstance(slugs, str) else slugs
    if not (isinstance(slugs, list) and all(isinstance(slug, str) for slug in slugs)):
        raise PlanError(location, "it must be a case's slug in quotes, or a list of them")
    versions = []
    for slug in slugs:
        found = ScenarioVersion.objects.select_related("scenario").filter(scenario__slug=slug)
        if pin := pinned.get("cases", {}).get(slug):
            found = found.filter(digest=pin["digest"])
        else:
            found = found.filter(pk__in=Scenario.objects.playable().values("version"))
        if not (version := found.first()):
            known = Scenario.objects.public().values_list("slug", flat=True)
            raise unknown(location, "published case", slug, known)
        if version.scenario.lacks_consent:
            raise PlanError(location, f"“{slug}” was made by a player who has not given consent")
        if options.get("language", version.case.language) != version.case.language:
            raise PlanError(location, f"“{slug}” is in “{version.case.language}”, not “{language}”")
        versions.append(version)
    return versions


def _rubrics(plan: Plan, pinned: Mapping[str, Any]) -> list[str]:
    if not plan.judge:
        if plan.rubrics:
            raise PlanError(("rubrics",), 'they need a judge. Add judge = "default"')
        return []
    try:
        rubrics = rubrics_for(plan.game, plan.rubrics)
    except UnknownRubric as error:
        raise PlanError(("rubrics",), str(error)) from None
    asked_for = set(plan.rubrics or ())
    return [
        f"{rubric.slug}@{pinned[rubric.slug]['version']}"
        if rubric.slug in pinned and str(rubric) not in asked_for
        else str(rubric)
        for rubric in rubrics
    ]
