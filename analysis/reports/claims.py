"""What the plan declared, tested as one family of comparisons.

The pre-registration fixes the questions, the games that answer them and how those are counted.
Neither what happens to have been played nor a later amendment changes any of these, so a second
look earns no second chance.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from django.utils.translation import gettext_noop as _

from analysis.measures.measure import Measure
from analysis.records.record import PERSON
from analysis.reports.comparing import (
    Comparison,
    Pair,
    Side,
    compare,
    condition_pairs,
    figure_of,
    model_pairs,
)
from analysis.reports.contrast_plots import plot_of
from analysis.reports.drawing import Plot
from analysis.reports.evidence import Evidence
from analysis.reports.figures import Where
from analysis.reports.hypotheses import pairs_of
from analysis.reports.observations import BRIEFING, CONDITION, SUBJECT, Observations
from analysis.reports.selection import REGISTERED, REGISTRATION
from analysis.reports.sentences import Sentence
from analysis.reports.wording import ALL_GAMES
from analysis.statistics.comparisons import corrected_level
from analysis.studies.design import kinds_for_models
from analysis.studies.hypothesis import Hypothesis
from analysis.studies.plan import Plan

_TOO_EARLY = Sentence.of(_("the test waits for all the games that were pre-registered"))
_UNJUDGED = Sentence.of(_("the test waits for the pre-registered judge to label all its games"))
_UNMEASURED = Sentence.of(_("the test waits for the plan's own measure to be run on all its games"))
_OTHER_JUDGE = Sentence.of(_("only the pre-registered judge's verdicts are tested"))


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
    plots: list[Plot]


class _Question(NamedTuple):
    measure: str
    # None for a primary measure that no hypothesis names.
    hypothesis: Hypothesis | None
    pairs: list[Pair]


def claims_of(first: Evidence, latest: Evidence) -> tuple[list[Claim], int]:
    """With the number of comparisons that their intervals are corrected for.

    The games are counted as was pre-registered in `first`, and as amended in `latest`.
    """
    plan, measures = first.study.registered_plan, first.measures
    registered = list(_questions(first, plan, {REGISTRATION: REGISTERED}))
    added = [
        each
        for each in _questions(latest, latest.study.plan, {})
        if not any(each[:2] == earlier[:2] for earlier in registered)
    ]
    family = sum(_is_a_test(first.seen, pair) for each in registered for pair in each.pairs)
    short = [name for name in plan.condition_named if first.ended[name] < plan.games]

    def tested(pair: Pair) -> Comparison:
        named = {side.where.get(CONDITION) for side in pair.sides}
        counted = [side.measure or pair.measure for side in pair.sides]
        is_rejudged = first.study.other_judge and any(each.rubric for each in counted)
        lacking = {
            _OTHER_JUDGE: list(plan.condition_named) if is_rejudged else [],
            _TOO_EARLY: short,
            _UNJUDGED: [name for each in counted for name in first.unjudged[each.rubric]],
            _UNMEASURED: [name for each in counted for name in first.unmeasured[each.name]],
        }
        why = (w for w, names in lacking.items() if any(n in named or None in named for n in names))
        return compare(first.seen, first.checks, pair, corrected_level(family), next(why, ""))

    def explored(pair: Pair) -> Comparison:
        return compare(latest.seen, latest.checks, pair)

    found, number = [], 0
    for amended, questions in ((False, registered), (True, added)):
        for name, hypothesis, pairs in questions:
            results = list(map(explored if amended else tested, pairs))
            label, text, verdict = measures[name].title if name in measures else name, "", ""
            plots = []
            if hypothesis:
                number += 1
                label, text = f"H{number}", hypothesis.text
                if hypothesis.has_verdict and not amended:
                    verdict = _verdict(hypothesis, results)
                seen = (latest if amended else first).seen
                for at, (pair, result) in enumerate(zip(pairs, results, strict=True), 1):
                    if result.gap is not None and (pair.second or pair.margin):
                        stem = label.lower() + f"-{at}" * (len(pairs) > 1)
                        plots.append(plot_of(seen, pair, result, stem, label, amended))
            found.append(Claim(label, text, name, results, verdict, amended, plots))
    return found, family


def _questions(evidence: Evidence, plan: Plan, games: Where) -> Iterator[_Question]:
    measures = evidence.measures
    for each in plan.hypotheses:
        if missing := [name for name in each.measure_names or [""] if name not in measures]:
            yield _Question(missing[0], each, [])
        else:
            yield _Question(each.measure_names[0], each, pairs_of(evidence, plan, each, games))
    for name in plan.primary_alone:
        measure = measures.get(name)
        yield _Question(name, None, _of_primary(evidence, plan, measure, games) if measure else [])


def _of_primary(evidence: Evidence, plan: Plan, measure: Measure, games: Where) -> list[Pair]:
    pairs = []
    for briefing, conditions in _conditions_by_briefing(plan, evidence.seen):
        where = {**games, BRIEFING: briefing}
        pairs += (
            condition_pairs(measure, conditions, where)
            or model_pairs(measure, _models(evidence, plan, measure, where), where)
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


def _models(evidence: Evidence, plan: Plan, measure: Measure, where: Where) -> list[str]:
    """All the plan's models for the seats that a measure is about, whether they played or not."""
    subjects = [name for name in evidence.seen.levels(measure, SUBJECT, where) if name]
    kinds = kinds_for_models(plan)
    # One that is about a model's calls, and no seat, is about them all.
    about = evidence.kinds[measure.name] or (kinds if set(subjects) - {PERSON} else ())
    planned = (name for kind in kinds if kind in about for name in plan.models_for(kind))
    wanted = set(map(evidence.study.model_name, planned))
    played = [name for name in subjects if name in wanted or name == PERSON]
    return played + sorted(wanted.difference(played))


def _is_a_test(seen: Observations, pair: Pair) -> bool:
    """A lone figure with no chance level is only described."""
    if pair.second or pair.is_trend:
        return True
    return figure_of(seen, pair, pair.first, "").chance is not None


def _verdict(hypothesis: Hypothesis, results: Sequence[Comparison]) -> str:
    expected, opposite = ("below", "above") if hypothesis.trend == "falls" else ("above", "below")
    if hypothesis.within:
        expected, opposite = "within", "beyond"
    words = {expected: "supported", opposite: "contradicted", "unclear": "not settled"}
    found = [result.sameness if hypothesis.within else result.standing for result in results]
    if not found or any(each not in words for each in found):
        return "not tested"
    verdicts = {words[each] for each in found}
    return "mixed" if len(verdicts) > 1 else verdicts.pop()
