"""What the plan declared, tested as one family of comparisons."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

from analysis.measures.measure import Measure
from analysis.reports.comparing import Comparison, Pair, Side, compare
from analysis.reports.figures import Where
from analysis.reports.observations import BRIEFING, CONDITION, SUBJECT, Observations
from analysis.reports.wording import ALL_GAMES, BRIEFINGS
from analysis.statistics.comparisons import corrected_level
from analysis.studies.models import Study
from analysis.studies.plan import Hypothesis, Plan


@dataclass(frozen=True)
class Claim:
    # "H1" for a hypothesis; a primary measure that no hypothesis names has its title.
    label: str
    text: str
    comparisons: list[Comparison]
    # Only a hypothesis that names a pair or a trend has one, since only that states a direction.
    verdict: str
    # Whether it came with an amendment, after the pre-registration.
    amended: bool


def claims(
    study: Study, measures: Mapping[str, Measure], seen: Observations
) -> tuple[list[Claim], int]:
    """With the number of comparisons that their intervals are corrected for."""
    plan = study.plan
    first = Plan.model_validate(study.registered["plan"]) if study.registered else plan
    declared = [
        (f"H{number}", each, _of_hypothesis(study, each, measures, seen), each in first.hypotheses)
        for number, each in enumerate(plan.hypotheses, 1)
    ]
    named = {each.measure for each in plan.hypotheses}
    conditions = list(plan.condition_named)
    primary = [
        (measures[name], _of_primary(seen, measures[name], conditions), name in first.primary)
        for name in dict.fromkeys(plan.primary)
        if name in measures and name not in named
    ]
    groups = [each[2] for each in declared] + [each[1] for each in primary]
    family = sum(_is_a_test(seen, pair) for group in groups for pair in group)

    def compared(pairs: Sequence[Pair]) -> list[Comparison]:
        return [compare(seen, pair, corrected_level(family)) for pair in pairs]

    found = []
    for label, hypothesis, pairs, was_registered in declared:
        results = compared(pairs)
        verdict = _verdict(hypothesis, results) if hypothesis.has_direction else ""
        found.append(Claim(label, hypothesis.text, results, verdict, not was_registered))
    for measure, pairs, was_registered in primary:
        found.append(Claim(measure.title, "", compared(pairs), "", not was_registered))
    return found, family


def condition_pairs(
    seen: Observations, measure: Measure, conditions: Sequence[str], where: Where
) -> list[Pair]:
    """Each condition against the plan's first."""
    present = seen.levels(measure, CONDITION, where)
    sides = [Side(name, {**where, CONDITION: name}) for name in conditions if name in present]
    return [Pair(measure, side, sides[0]) for side in sides[1:]]


def model_pairs(seen: Observations, measure: Measure, where: Where) -> list[Pair]:
    names = filter(None, seen.levels(measure, SUBJECT, where))
    sides = [Side(name, {**where, SUBJECT: name}) for name in names]
    return [Pair(measure, *two) for two in combinations(sides, 2)]


def trends(measure: Measure, conditions: Sequence[str], where: Where) -> list[Pair]:
    """One for each condition."""
    sides = [Side(name, {**where, CONDITION: name}) for name in conditions]
    sides = sides if len(sides) > 1 else [Side(ALL_GAMES, where)]
    return [Pair(measure, side, is_trend=True) for side in sides]


def _of_primary(seen: Observations, measure: Measure, conditions: Sequence[str]) -> list[Pair]:
    pairs = []
    for briefing in seen.levels(measure, BRIEFING, {}) or [""]:
        where = {BRIEFING: briefing}
        pairs += (
            condition_pairs(seen, measure, conditions, where)
            or model_pairs(seen, measure, where)
            or [Pair(measure, Side(ALL_GAMES, where))]
        )
    return pairs


def _of_hypothesis(
    study: Study, hypothesis: Hypothesis, measures: Mapping[str, Measure], seen: Observations
) -> list[Pair]:
    if (measure := measures.get(hypothesis.measure)) is None:
        return []
    if hypothesis.trend:
        return trends(measure, list(study.plan.condition_named), {})
    key = CONDITION if hypothesis.conditions else SUBJECT
    names = hypothesis.conditions or [study.model_name(name) for name in hypothesis.models or ()]
    if not names:
        briefings = seen.levels(measure, BRIEFING, {}) or [""]
        return [Pair(measure, Side(ALL_GAMES, {BRIEFING: each})) for each in briefings]
    one, other = (seen.levels(measure, BRIEFING, {key: name}) for name in names)
    if shared := [each for each in one if each in other]:
        sides = ([Side(name, {BRIEFING: each, key: name}) for name in names] for each in shared)
        return [Pair(measure, first, second) for first, second in sides]
    # Each side has a briefing of its own. That pools nothing, but the reader must be told.
    own = [(one or other or [""])[0], (other or one or [""])[0]]
    first, second = [
        Side(
            f"{name}, {str(BRIEFINGS.get(each, each)).lower()}" if own[0] != own[1] else name,
            {BRIEFING: each, key: name},
        )
        for name, each in zip(names, own, strict=True)
    ]
    return [Pair(measure, first, second)]


def _is_a_test(seen: Observations, pair: Pair) -> bool:
    """A lone figure with no chance level is only described."""
    if pair.second or pair.is_trend:
        return True
    return seen.figure(pair.measure, pair.first.where, "").chance is not None


def _verdict(hypothesis: Hypothesis, results: Sequence[Comparison]) -> str:
    expected, opposite = ("below", "above") if hypothesis.trend == "falls" else ("above", "below")
    words = {expected: "supported", opposite: "contradicted", "unclear": "not settled"}
    verdicts = {words.get(result.standing, "not tested") for result in results}
    return "mixed" if len(verdicts) > 1 else next(iter(verdicts), "not tested")
