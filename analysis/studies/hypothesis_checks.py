"""Finds a hypothesis that its own study could not test."""

from collections.abc import Iterator, Sequence

from analysis.records.record import PERSON
from analysis.studies.dealing import trial_table
from analysis.studies.design import Design
from analysis.studies.errors import Location, PlanError, unknown
from analysis.studies.groups import (
    Group,
    conditions_with,
    groups_of,
    levels_in_where,
    levels_of,
    strata_of,
)
from analysis.studies.hypothesis import PEOPLE, Hypothesis
from analysis.studies.own_measures import dry_records
from analysis.studies.plan import Plan


def check_groups(design: Design, at: Location, hypothesis: Hypothesis) -> None:
    """Its measures are known to exist."""
    plan, groups = design.plan, groups_of(design.plan, hypothesis)
    named: dict[str, Sequence[str]] = {
        "conditions": hypothesis.conditions or (),
        "across": () if _key_of_models(hypothesis) == "across" else hypothesis.across or (),
        "where": levels_in_where(hypothesis),
    }
    for key, levels in named.items():
        for level in levels:
            _check_level(plan, (*at, key), level)
    for group in groups:
        if not group.conditions:
            raise PlanError(at, f"no condition is both “{'” and “'.join(group.levels)}”")
        if group.model:
            _check_model(design, (*at, _key_of_models(hypothesis)), group.model)
    _check_strata((*at, "conditions" if hypothesis.conditions else "across"), groups)
    if not strata_of(plan, groups):
        cause = "no line-up seats a model on every side. Compare the line-ups as “conditions”"
        raise PlanError((*at, _key_of_models(hypothesis)), cause)
    one, other = design.measures[groups[0].measure], design.measures[groups[-1].measure]
    if one.kind != other.kind:
        cause = f"“{one.name}” is a {one.kind} and “{other.name}” a {other.kind}. Compare two alike"
        raise PlanError((*at, "measures"), cause)
    if hypothesis.within and one.kind == "rate" and hypothesis.within >= 1:
        raise PlanError((*at, "within"), "a rate's margin is a share: write 0.05 for 5 points")
    for group in _of_models(design, hypothesis):
        if _subjects(design, group) == {""}:
            cause = f"“{group.measure}” is about whole games, so it has no figure for {group.model}"
            raise PlanError((*at, _key_of_models(hypothesis)), cause)


def unobserved(design: Design) -> Iterator[str]:
    """Only a caution, since one rehearsal does not give every seat every occasion."""
    for number, hypothesis in enumerate(design.plan.hypotheses, 1):
        for group in _of_models(design, hypothesis):
            model = design.models.get(group.model)
            subjects = _subjects(design, group)
            if subjects and (model.name if model else PERSON) not in subjects:
                yield (
                    f"In a rehearsal, “{group.measure}” counted nothing for {group.model}. If it "
                    f"is about another kind of seat, H{number} cannot be tested."
                )
                break


def _key_of_models(hypothesis: Hypothesis) -> str:
    is_across = hypothesis.across and hypothesis.across[0].startswith("model=")
    return "models" if hypothesis.models else "across" if is_across else "where"


def _check_level(plan: Plan, location: Location, level: str) -> None:
    if not conditions_with(plan, [level]):
        known = {part for name in plan.condition_named for part in levels_of(name)}
        whole = plan.condition_named if len(levels_of(level)) > 1 else ()
        raise unknown(location, "condition", level, {*known, *whole})


def _check_model(design: Design, location: Location, name: str) -> None:
    seated = {each for each, row in design.models.items() if any(row in p for p in design.pools)}
    if name in seated or (name == PEOPLE and design.plan.people):
        return
    if name == PEOPLE:
        raise PlanError(location, "no person plays in this study. Add a [people] table")
    raise unknown(
        location, "seated model", name, seated | {PEOPLE} if design.plan.people else seated
    )


def _check_strata(location: Location, groups: list[Group]) -> None:
    first = groups[0]
    for other in groups[1:]:
        one, two = (", ".join(group.levels) for group in (first, other))
        if first.conditions.keys() != other.conditions.keys():
            cause = f"“{one}” and “{two}” leave different factors to pool over"
            raise PlanError(location, f"{cause}. Name levels of the same factor")
        if first.levels != other.levels and first.conditions == other.conditions:
            raise PlanError(location, f"“{one}” and “{two}” are the same games")


def _of_models(design: Design, hypothesis: Hypothesis) -> list[Group]:
    """The groups that name a model or people, each in one of its conditions."""
    groups = [] if hypothesis.is_plain else groups_of(design.plan, hypothesis)
    first = strata_of(design.plan, groups)[0] if groups else ""
    return [g._replace(conditions={first: g.conditions[first]}) for g in groups if g.model]


def _subjects(design: Design, group: Group) -> set[str]:
    """Whom the measure is about, in a game of the group's that is played with filler."""
    (condition,) = group.conditions.values()
    table = trial_table(design, condition)
    observe = design.measures[group.measure].observe
    return {each.subject for record in dry_records(design, table) for each in observe(record)}
