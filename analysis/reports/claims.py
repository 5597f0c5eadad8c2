"""What the plan declared, tested as one family of comparisons.

The pre-registration fixes the questions and the games that answer them. Neither what happens to
have been played nor a later amendment changes either, so a second look earns no second chance.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

from django.utils.translation import gettext_noop as _

from analysis.measures.measure import PERSON, Measure
from analysis.reports.comparing import Checks, Comparison, Pair, Side, compare
from analysis.reports.figures import Where
from analysis.reports.observations import BRIEFING, CONDITION, SUBJECT, Observations
from analysis.reports.selection import REGISTERED, REGISTRATION
from analysis.reports.sentences import Sentence
from analysis.reports.wording import ALL_GAMES, BRIEFINGS
from analysis.statistics.comparisons import corrected_level
from analysis.studies.design import kinds_for_models
from analysis.studies.models import Study
from analysis.studies.plan import Hypothesis, Plan

_TOO_EARLY = Sentence.of(_("the test waits for all the games that were pre-registered"))


@dataclass(frozen=True)
class Claim:
    # "H1" for a hypothesis; a primary measure that no hypothesis names has its title.
    label: str
    text: str
    measure: str
    comparisons: list[Comparison]
    # Only a pre-registered hypothesis that names a pair or a trend has one.
    verdict: str
    # Whether it came with an amendment, which makes it exploratory.
    amended: bool


class _Question(NamedTuple):
    measure: str
    # None for a primary measure that no hypothesis names.
    hypothesis: Hypothesis | None
    pairs: list[Pair]


def claims(
    study: Study,
    measures: Mapping[str, Measure],
    seen: Observations,
    checks: Checks,
    short: Collection[str],
) -> tuple[list[Claim], int]:
    """With the number of comparisons that their intervals are corrected for.

    `short` names the conditions that lack some of their pre-registered games.
    """
    first = study.registered_plan
    registered = list(_questions(study, first, measures, seen, {REGISTRATION: REGISTERED}))
    added = [
        each
        for each in _questions(study, study.plan, measures, seen, {})
        if not any(each[:2] == earlier[:2] for earlier in registered)
    ]
    family = sum(_is_a_test(seen, pair) for each in registered for pair in each.pairs)

    def tested(pair: Pair) -> Comparison:
        named = {side.where.get(CONDITION) for side in (pair.first, pair.second) if side}
        waits = any(name in named or None in named for name in short)
        return compare(seen, checks, pair, corrected_level(family), _TOO_EARLY if waits else "")

    found, number = [], 0
    for amended, questions in ((False, registered), (True, added)):
        for name, hypothesis, pairs in questions:
            results = [compare(seen, checks, pair) if amended else tested(pair) for pair in pairs]
            label, text, verdict = measures[name].title if name in measures else name, "", ""
            if hypothesis:
                number += 1
                label, text = f"H{number}", hypothesis.text
                if hypothesis.has_direction and not amended:
                    verdict = _verdict(hypothesis, results)
            found.append(Claim(label, text, name, results, verdict, amended))
    return found, family


def condition_pairs(measure: Measure, conditions: Sequence[str], where: Where) -> list[Pair]:
    """Each condition against the first."""
    sides = [Side(name, {**where, CONDITION: name}) for name in conditions]
    return [Pair(measure, side, sides[0]) for side in sides[1:]]


def model_pairs(measure: Measure, models: Sequence[str], where: Where) -> list[Pair]:
    sides = [Side(name, {**where, SUBJECT: name}) for name in models if name]
    return [Pair(measure, *two) for two in combinations(sides, 2)]


def trends(measure: Measure, conditions: Sequence[str], where: Where) -> list[Pair]:
    """One for each condition."""
    sides = [Side(name, {**where, CONDITION: name}) for name in conditions]
    sides = sides if len(sides) > 1 else [Side(ALL_GAMES, where)]
    return [Pair(measure, side, is_trend=True) for side in sides]


def _questions(
    study: Study, plan: Plan, measures: Mapping[str, Measure], seen: Observations, games: Where
) -> Iterator[_Question]:
    for each in plan.hypotheses:
        measure = measures.get(each.measure)
        pairs = _of_hypothesis(study, plan, each, measure, seen, games) if measure else []
        yield _Question(each.measure, each, pairs)
    named = {each.measure for each in plan.hypotheses}
    for name in dict.fromkeys(plan.primary):
        if name not in named:
            measure = measures.get(name)
            pairs = _of_primary(study, plan, measure, seen, games) if measure else []
            yield _Question(name, None, pairs)


def _of_primary(
    study: Study, plan: Plan, measure: Measure, seen: Observations, games: Where
) -> list[Pair]:
    pairs = []
    for briefing, conditions in _conditions_by_briefing(plan, seen):
        where = {**games, BRIEFING: briefing}
        pairs += (
            condition_pairs(measure, conditions, where)
            or model_pairs(
                measure, _models(study, plan, seen.levels(measure, SUBJECT, where)), where
            )
            or [Pair(measure, Side(ALL_GAMES, where))]
        )
    return pairs


def _conditions_by_briefing(plan: Plan, seen: Observations) -> list[tuple[str, list[str]]]:
    """A condition with no games keeps its place, so that no other test is made in its stead."""
    found = defaultdict(list)
    for each in plan.conditions:
        planned = (plan.settings | each.factors).get(BRIEFING)
        unplayed = {planned} if planned else seen.briefings
        for briefing in seen.briefings_of.get(each.name, unplayed):
            found[briefing].append(each.name)
    return sorted(found.items())


def _models(study: Study, plan: Plan, subjects: Sequence[str]) -> list[str]:
    """All the plan's models for the seats that a measure is about, whether they played or not."""
    pools = [set(map(study.model_name, plan.models_for(kind))) for kind in kinds_for_models(plan)]
    pools = [pool for pool in pools if not pool.isdisjoint(subjects)]
    planned = set[str]().union(*pools)
    played = planned.intersection(subjects)
    wanted = min((pool for pool in pools if pool >= played), key=len, default=planned)
    return [name for name in subjects if name in wanted or name == PERSON] + sorted(wanted - played)


def _of_hypothesis(
    study: Study,
    plan: Plan,
    hypothesis: Hypothesis,
    measure: Measure,
    seen: Observations,
    games: Where,
) -> list[Pair]:
    if hypothesis.trend:
        return trends(measure, list(plan.condition_named), games)
    key = CONDITION if hypothesis.conditions else SUBJECT
    names = hypothesis.conditions or [study.model_name(name) for name in hypothesis.models or ()]
    if not names:
        briefings = seen.levels(measure, BRIEFING, games) or [""]
        return [Pair(measure, Side(ALL_GAMES, {**games, BRIEFING: each})) for each in briefings]
    one, other = (seen.levels(measure, BRIEFING, {**games, key: name}) for name in names)
    if shared := [each for each in one if each in other]:
        sides = (
            [Side(name, {**games, BRIEFING: each, key: name}) for name in names] for each in shared
        )
        return [Pair(measure, first, second) for first, second in sides]
    # Each side has a briefing of its own. That pools nothing, but the reader must be told.
    own = [(one or other or [""])[0], (other or one or [""])[0]]
    first, second = [
        Side(
            f"{name}, {str(BRIEFINGS.get(each, each)).lower()}" if own[0] != own[1] else name,
            {**games, BRIEFING: each, key: name},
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
    if not results or any(result.standing not in words for result in results):
        return "not tested"
    verdicts = {words[result.standing] for result in results}
    return "mixed" if len(verdicts) > 1 else verdicts.pop()
