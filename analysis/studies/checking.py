"""Finds what would go wrong with a plan, before anything is paid for."""

from collections.abc import Iterator, Mapping
from itertools import chain
from typing import Any

from pydantic import ValidationError

from analysis.measures.measure import GAME_IN_SERIES
from analysis.studies.dealing import block_length, cases_dealt, trial_table
from analysis.studies.defined_models import load_agents
from analysis.studies.design import Design, where
from analysis.studies.edit_checks import check_edits
from analysis.studies.errors import Location, PlanError, unknown
from analysis.studies.game_study import studied_games, study_of
from analysis.studies.hypothesis_checks import check_groups, unobserved
from analysis.studies.manipulation import check_evidence, check_thinking, uneven_evidence
from analysis.studies.own_measures import rehearse
from analysis.studies.people import recruiters
from analysis.studies.people.plan import People
from analysis.studies.plan import Condition, Plan
from analysis.studies.plan_file import misplaced, worded
from analysis.studies.published import sources
from analysis.studies.reference import settings_of
from analysis.studies.treatments import by_seat, check_whom
from games import refusals
from games.prompts import languages_of
from games.rules.refusal import Refusal
from games.rules.registry import games
from games.setups import setups

FEW_CASES = 5


def checked(plan: Plan, pinned: Mapping[str, Any] | None = None) -> Design:
    if plan.game in games():
        if keys := plan.models.keys() & Plan.model_fields.keys():
            raise misplaced(("models", min(keys)))
        for condition in plan.conditions:
            _check_keys(plan, condition)
    design = Design.of(plan, pinned)
    if plan.series > 1 and not study_of(plan.game).plays_series:
        raise PlanError(("series",), f"only {_with_series()} is played in series. Remove this line")
    for condition in plan.conditions:
        check_whom(design, condition)
        _check_table(design, condition)
        # A setting that cannot take effect would pass for one that makes no difference.
        study_of(plan.game).check(design, condition)
        check_thinking(design, condition)
        check_edits(design, condition)
    if design.files.are_here:
        load_agents(plan, design.models, design.files)
    rehearse(design)
    _check_claims(design)
    check_evidence(design)
    if plan.people:
        _check_return_url(plan.people)
    if plan.published:
        _check_published(plan)
    return design


def cautions(design: Design) -> Iterator[str]:
    """What a researcher should know, and may have meant."""
    plan = design.plan
    if plan.games % (even := block_length(design) * plan.series):
        yield f"Seats, roles and cases come out even only at a multiple of {even} games each."
    if 1 < (cases := cases_dealt(design, plan.games)) < min(FEW_CASES, plan.games):
        yield (
            f"Each case is one cluster, so {cases} give very wide intervals however many games are "
            "played. Use more cases, or make each a condition."
        )
    if plan.people and not all(model.is_free for model in design.models.values()):
        limit = "daily cap" if plan.budget is None else "budget"
        yield f"If the {limit} runs out, the people who are then playing lose their games."
    if plan.people and plan.people.share_tables and not games()[plan.game].hides_holders:
        yield "This game does not hide which seats are people's: their pace gives them away."
    if not plan.primary and not any(each.measure_names for each in plan.hypotheses):
        yield "No measure is primary or in a hypothesis, so the whole report will be exploratory."
    if plan.games == plan.series > 1:
        yield "One series gives no intervals, so it settles no hypothesis. Two or more do."
    if small := sorted({model.name for model in design.models.values() if model.is_small}):
        yield f"Small models play, and judge, poorly: {', '.join(small)}."
    for one, other in _twins(design):
        yield f"“{one}” and “{other}” come to the same settings, so they differ by chance alone."
    if design.judge and any(design.judge in pool for pool in design.pools):
        yield f"{design.judge} judges games that it plays in."
    yield from uneven_evidence(design)
    yield from unobserved(design)
    yield from chain(*design.files.warnings.values())


def _twins(design: Design) -> Iterator[tuple[str, str]]:
    first: dict[str, str] = {}
    for name, condition in design.plan.condition_named.items():
        settings = trial_table(design, name).game.settings
        cases = [version.pk for version in design.cases.get(name, ())]
        seats = design.pools_in(name), condition.edits, by_seat(design, condition)
        if (twin := first.setdefault(f"{settings.model_dump_json()}{cases}{seats}", name)) != name:
            yield twin, name


def _check_keys(plan: Plan, condition: Condition) -> None:
    known = {setting.name: setting for setting in settings_of(plan.game)}
    for key, value in plan.settings_in(condition).items():
        location = where(condition, key)
        names_a_judge = key == "judge" and isinstance(value, str)
        if names_a_judge or (key in Plan.model_fields and key not in known):
            raise misplaced(location)
        if key not in known:
            raise unknown(location, "setting", key, known)
        if not known[key].accepts(value):
            raise PlanError(location, f"it must be {known[key].expected or known[key].values}")
        if key == "language" and not isinstance(value, str):
            raise PlanError(location, 'it must be a code in quotes, such as "en"')
        if key == "language" and value not in languages_of(plan.game):
            raise unknown(location, "language", value, languages_of(plan.game))


def _check_table(design: Design, condition: Condition) -> None:
    plan = design.plan
    at_large: Location = ("conditions", condition.name) if condition.factors else ("settings",)
    try:
        table = trial_table(design, condition.name)
    except ValidationError as error:
        inside, cause = worded(error)
        location = where(condition, str(inside[0])) if inside else at_large
        raise PlanError(location, cause) from None
    except Refusal as refusal:
        raise PlanError(at_large, refusals.worded(refusal)) from None
    seats = len(setups()[plan.game].seats_for_people(table.game))
    if plan.people and plan.people.quorum > seats:
        cause = f"“{condition.name}” has seats for {seats}, not {plan.people.quorum}"
        raise PlanError(("people", "at_a_table"), cause)
    if set(table.game.seats()) - {*table.models, *table.people}:
        raise PlanError(at_large, 'this game has a seat for a judge. Add judge = "default"')
    languages = {version.case.language for version in design.cases.get(condition.name, ())}
    for language in languages or {table.game.settings.language}:
        for model in {*table.models.values(), *chain(*design.pools_in(condition.name))}:
            if not model.speaks(language):
                cause = f"{model} does not speak “{language}”. Choose another model or language"
                raise PlanError(where(condition, "language"), cause)


def _check_claims(design: Design) -> None:
    plan = design.plan
    for name in plan.primary:
        _check_measure(design, ("primary",), name)
    for at, hypothesis in enumerate(plan.hypotheses):
        location: Location = ("hypotheses", at)
        key = "measures" if hypothesis.measures else "measure"
        for name in hypothesis.measure_names:
            _check_measure(design, (*location, key), name)
            if hypothesis.trend:
                _check_trend(design, (*location, "trend"), name)
        if hypothesis.measure_names:
            check_groups(design, location, hypothesis)


def _check_measure(design: Design, location: Location, name: str) -> None:
    measures = design.measures
    if name not in measures:
        raise unknown(location, "measure", name, measures)
    rubric = measures[name].rubric
    if rubric and not design.judge:
        raise PlanError(location, f'“{name}” needs a judge. Add judge = "default" at the top')
    if rubric and rubric not in [each.slug for each in design.rubric_rows]:
        raise PlanError(location, f"“{name}” needs “{rubric}” among the rubrics")


def _check_trend(design: Design, location: Location, name: str) -> None:
    if design.plan.series == 1:
        raise PlanError(location, f"a trend needs a series of {_with_series()}, such as series = 5")
    known = [m.name for m in design.measures.values() if GAME_IN_SERIES in m.breakdowns]
    if name not in known:
        raise PlanError(location, f"“{name}” has none. These do: {', '.join(known)}")


def _with_series() -> str:
    return " or ".join(game for game in studied_games() if study_of(game).plays_series)


def _check_return_url(people: People) -> None:
    location = ("people", "return_url")
    if placeholder := recruiters.unknown_placeholder(people.return_url):
        cause = f"nothing fills in “{placeholder}”. Write {{participant}} for the participant's id"
        raise PlanError(location, cause)
    if recruiters.code_in(people.return_url) not in ("", people.shared_code):
        raise PlanError(location, "it holds another code than completion_code. Make them the same")


def _check_published(plan: Plan) -> None:
    if not (source := sources().get(plan.published)):
        raise unknown(("published",), "set of published figures", plan.published, sources())
    if source.game != plan.game:
        raise PlanError(("published",), f"those figures are of {source.game}, not {plan.game}")
