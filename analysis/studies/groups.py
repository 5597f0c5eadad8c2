"""The groups of observations that a hypothesis compares. `check` and the report both ask here.

A condition's name lists its levels, as in "watched, thinking=true". A hypothesis names some of
them, and is pooled over the rest.
"""

from collections.abc import Sequence
from typing import NamedTuple

from analysis.studies.design import kinds_for_models
from analysis.studies.hypothesis import CONDITION, MODEL, PEOPLE, Hypothesis
from analysis.studies.plan import Plan, spelled

_JOINT = ", "


class Group(NamedTuple):
    # Its half of the pair, and its half of `across`. Either may be blank.
    name: str
    across: str
    measure: str
    # As the plan names it; blank for everyone.
    model: str
    # What its conditions must have in their names.
    levels: tuple[str, ...]
    # By stratum, which is the rest of the condition's name.
    conditions: dict[str, str]


def groups_of(plan: Plan, hypothesis: Hypothesis) -> list[Group]:
    """One; or the pair; or the pair under the first of `across`, and then under the second."""
    groups = []
    for across in hypothesis.across or ("",):
        model = across.removeprefix(f"{MODEL}=") if across.startswith(f"{MODEL}=") else ""
        for name in hypothesis.pair or ("",):
            named = [name if hypothesis.conditions else "", "" if model else across]
            levels = tuple(filter(None, [*named, *levels_in_where(hypothesis)]))
            groups.append(
                Group(
                    name=name,
                    across=across,
                    measure=name if hypothesis.measures else hypothesis.measure,
                    model=name if hypothesis.models else hypothesis.where.get(MODEL, model),
                    levels=levels,
                    conditions=conditions_with(plan, levels),
                )
            )
    if all(len(group.conditions) == 1 for group in groups):
        # Whole conditions can be compared, whatever else they differ in.
        return [g._replace(conditions={"": next(iter(g.conditions.values()))}) for g in groups]
    return groups


def strata_of(plan: Plan, groups: Sequence[Group]) -> list[str]:
    """Those that every group has, with its model in the line-up."""

    def has(group: Group, stratum: str) -> bool:
        if stratum not in group.conditions:
            return False
        condition = plan.condition_named[group.conditions[stratum]]
        line_ups = (plan.models_for(kind, condition) for kind in kinds_for_models(plan))
        return group.model in ("", PEOPLE) or any(group.model in each for each in line_ups)

    return [each for each in groups[0].conditions if all(has(group, each) for group in groups)]


def levels_in_where(hypothesis: Hypothesis) -> list[str]:
    return [
        value if key == CONDITION else f"{key}={spelled(value)}"
        for key, value in hypothesis.where.items()
        if key != MODEL
    ]


def conditions_with(plan: Plan, levels: Sequence[str]) -> dict[str, str]:
    """By the rest of their names."""
    if (whole := _JOINT.join(levels)) in plan.condition_named:
        return {"": whole}
    wanted = {part for level in levels for part in levels_of(level)}
    return {
        _JOINT.join(part for part in levels_of(name) if part not in wanted): name
        for name in plan.condition_named
        if wanted.issubset(levels_of(name))
    }


def levels_of(condition: str) -> list[str]:
    return condition.split(_JOINT)
