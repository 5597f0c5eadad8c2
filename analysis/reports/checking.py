"""How well each judged rate was checked by people, and the rate corrected by their answers."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple
from uuid import UUID

from analysis.judges.models import Rubric
from analysis.labelling.checks import JudgeCheck, against_judges, ratings_for
from analysis.labelling.ratings import Rated, of_sample
from analysis.measures.measure import Measure, Observation
from analysis.measures.record import Record
from analysis.reports.figures import Figure, Where
from analysis.reports.observations import BRIEFING, Observations, labels_of, matches
from analysis.reports.results import Corrected, Result
from analysis.reports.selection import Entry
from analysis.statistics.correction import Checked, corrected
from analysis.studies.models import Study

_NO_SAMPLE = "It is not corrected: that takes a blind sample of this study's games."
_NOT_ONE_ANSWER = (
    "It is not corrected, since each observation joins several of the judge's answers."
)
_MANY_JUDGES = "It is not corrected, since it pools several judges or versions."


class _Sampled(NamedTuple):
    item: tuple[UUID, str]
    labels: Where
    checked: Checked


class Checking:
    """Add every game that the report keeps, then ask."""

    def __init__(self, study: Study, measures: Iterable[Measure]) -> None:
        self._measures = {each.name: each for each in measures if each.rubric}
        self._rated: dict[UUID, list[tuple[Rubric, str, Rated]]] = defaultdict(list)
        for sample in study.samples.select_related("rubric", "codebook"):
            for each in of_sample(sample) if sample.rubric else ():
                assert sample.rubric
                self._rated[each.session].append((sample.rubric, sample.codebook.question, each))
        self._sampled: dict[str, list[_Sampled]] = defaultdict(list)
        self._checks: dict[tuple[str, str], list[JudgeCheck]] = {}

    def add(self, entry: Entry, seen: Observations) -> None:
        record = entry.record
        for rubric, question, rated in self._rated.get(record.id, ()):
            labels = record.labels.get(rubric.slug)
            if not labels or labels.version != rubric.version:
                continue
            for measure in self._measures.values():
                if (measure.rubric, measure.question) != (rubric.slug, question):
                    continue
                judged = _observed(measure, record, rated)
                if judged is None or judged.value is None:
                    continue
                people = sum(
                    share * _would_count(measure, record, rated, answer)
                    for answer, share in rated.verdict.items()
                )
                checked = Checked(seen.cluster_of(record), bool(judged.value), people, rated.weight)
                where = labels_of(judged, {BRIEFING: record.briefing, **entry.labels})
                self._sampled[measure.name].append(_Sampled((record.id, rated.key), where, checked))

    def beside(self, result: Result, seen: Observations) -> Result:
        if not result.judges:
            return result
        measure = self._measures[result.measure]
        checks = [each for judge in result.judges for each in self._of(judge, measure.question)]
        if not checks:
            return result
        if not measure.question or len(result.judges) > 1:
            why = _MANY_JUDGES if measure.question else _NOT_ONE_ANSWER
            return replace(result, checks=checks, uncorrected=why)
        if not self._sampled[measure.name]:
            return replace(result, checks=checks, uncorrected=_NO_SAMPLE)
        rows = [self._corrected(measure, row, seen) for row in result.main.rows if row.total]
        return replace(result, checks=checks, corrected=rows)

    def _corrected(self, measure: Measure, row: Figure, seen: Observations) -> Corrected:
        """From the row's own items: a judge may err differently under another condition."""
        where = seen.unpooled(measure, row.where)
        own = [each for each in self._sampled[measure.name] if matches(each.labels, where)]
        judged, items = seen.estimate(measure, row.where), len({each.item for each in own})
        return Corrected(row, corrected(judged, [each.checked for each in own], items))

    def _of(self, judged_by: str, question: str) -> list[JudgeCheck]:
        """`judged_by` is as `Source.by` writes it. With no question, all of the rubric's."""
        judge, _, name = judged_by.rpartition(", ")
        if (name, question) not in self._checks:
            slug, _, version = name.partition("@")
            rubric = Rubric.objects.get(slug=slug, version=version)
            self._checks[name, question] = [
                check
                for asked in ([question] if question else [q["name"] for q in rubric.questions])
                for check in against_judges(ratings_for(rubric, asked), rubric, asked)
            ]
        return [check for check in self._checks[name, question] if check.judge == judge]


def _observed(measure: Measure, record: Record, rated: Rated) -> Observation | None:
    return next((each for each in measure.observe(record) if each.turns == rated.turns), None)


def _would_count(measure: Measure, record: Record, rated: Rated, answer: str) -> bool:
    """The measure itself says what an answer means, so people and judge are counted alike."""
    labels = record.labels[measure.rubric]
    given = labels.answers[rated.key] | {measure.question: answer}
    swapped = labels._replace(answers=labels.answers | {rated.key: given})
    other = replace(record, labels=record.labels | {measure.rubric: swapped}, derived={})
    found = _observed(measure, other, rated)
    return bool(found and found.value)
