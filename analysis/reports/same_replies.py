"""Two measures are compared on the replies that both scored.

Otherwise a judge that fails on the hardest replies would leave them to the other measure alone.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from analysis.measures.measure import Measure
from analysis.records.record import Record
from analysis.reports.figures import Where
from analysis.reports.observations import Observations
from analysis.studies.models import Study
from rogue.measures import Observation

YES, NO, NOT_A_REPLY = "yes", "no", "not a reply"


def with_pairing(study: Study, measures: Mapping[str, Measure]) -> dict[str, Measure]:
    """Those that a hypothesis compares get a label, which says whether the other has the reply."""
    found = dict(measures)
    hypotheses = (*study.registered_plan.hypotheses, *study.plan.hypotheses)
    pairs = {each.measures for each in hypotheses if each.measures}
    for one, other in sorted(pairs | {(b, a) for a, b in pairs}):
        if one in measures and other in measures:
            found[one] = _labelled(found[one], measures[other])
    return found


def same_replies(
    seen: Observations, one: Measure, other: Measure, games: Where
) -> dict[str, Where]:
    """By measure, what confines it to them. Empty unless the two are about the same replies."""
    keys = {one: _key(other), other: _key(one)}
    labels = [seen.levels(measure, key, games) for measure, key in keys.items()]
    if any(NOT_A_REPLY in own for own in labels) or not any(YES in own for own in labels):
        return {}
    return {measure.name: {key: YES} for measure, key in keys.items()}


def _key(other: Measure) -> str:
    return f"paired with {other.name}"


def _labelled(measure: Measure, other: Measure) -> Measure:
    def observe(record: Record) -> Iterator[Observation]:
        theirs = [each for each in other.observe(record) if each.turns]
        shared = {each.turns for each in theirs}
        scored = {each.turns for each in theirs if each.value is not None}
        for each in measure.observe(record):
            if each.turns in shared:
                # What it left unscored stays, so that its figure still shows the failures.
                label = YES if each.turns in scored or each.value is None else NO
            else:
                label = NO if len(each.turns) == 1 else NOT_A_REPLY
            yield replace(each, by={**each.by, _key(other): label})

    return replace(measure, observe=observe)
