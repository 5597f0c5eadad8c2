"""How well each judged rate was checked by people, and the rate corrected by their answers."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple
from uuid import UUID

from analysis.labelling.checks import JudgeCheck, against_judges, ratings_for
from analysis.labelling.ratings import Rated, of_sample
from analysis.measures.measure import Measure
from analysis.records.labels import Rubric
from analysis.records.record import Record
from analysis.reports.figures import Figure, Where
from analysis.reports.observations import BRIEFING, JUDGE, Observations, labels_of, matches
from analysis.reports.selection import Entry
from analysis.statistics.correction import Checked, Correction, corrected
from analysis.statistics.rates import LEVEL
from analysis.studies.models import Study
from rogue.measures import Observation

# A judge whose rate cannot be corrected decides nothing once its kappa is shown to be below this.
LEAST_KAPPA = 0.6
_ROUNDING = 1e-9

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

    def __init__(self, study: Study, measures: Iterable[Measure], seen: Observations) -> None:
        self._seen = seen
        self._measures = {each.name: each for each in measures if each.rubric}
        self._rated: dict[UUID, list[tuple[Rubric, str, Rated]]] = defaultdict(list)
        for sample in study.samples.select_related("rubric", "codebook"):
            for each in of_sample(sample) if sample.rubric else ():
                assert sample.rubric
                self._rated[each.session].append((sample.rubric, sample.codebook.question, each))
        self._sampled: dict[str, list[_Sampled]] = defaultdict(list)
        self._checks: dict[tuple[str, str], list[JudgeCheck]] = {}

    def add(self, entry: Entry) -> None:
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
                cluster = self._seen.cluster_of(record)
                checked = Checked(cluster, bool(judged.value), people, rated.weight)
                where = labels_of(judged, {BRIEFING: record.briefing, **entry.labels})
                self._sampled[measure.name].append(_Sampled((record.id, rated.key), where, checked))

    def checks_of(self, measure: Measure, where: Where) -> list[JudgeCheck]:
        """How each of its judges compares with people. Empty if nobody has checked."""
        judges = self.judges(measure, where)
        return [check for judge in judges for check in self._of(judge, measure.question)]

    def figure(self, measure: Measure, judged: Figure) -> Figure:
        """What to print: corrected where it can be, and withheld if known to be wrong."""
        if not (measure.rubric and judged.total):
            return judged
        if (found := self.correction(measure, judged.where)) and found.value is not None:
            return judged.corrected_by(found)
        is_wrong = self.doubts(measure, judged.where) or self._is_biased(measure, judged.where)
        return judged.withheld() if is_wrong else judged

    def correction(self, measure: Measure, where: Where, level: float = LEVEL) -> Correction | None:
        """None where no sample could correct the measure.

        It is from the group's own items: a judge may err differently under another condition.
        """
        if not measure.rubric or self.why_uncorrected(measure, where):
            return None
        counted = self._seen.unpooled(measure, where)
        own = [each for each in self._sampled[measure.name] if matches(each.labels, counted)]
        judged, items = self._seen.estimate(measure, where), len({each.item for each in own})
        return corrected(judged, [each.checked for each in own], items, level)

    def doubts(self, measure: Measure, where: Where) -> bool:
        """Whether people have been shown to disagree with its judge."""
        return any(
            (most := check.with_judge.kappa.high) is not None and most < LEAST_KAPPA
            for check in self.checks_of(measure, where)
        )

    def _is_biased(self, measure: Measure, where: Where) -> bool:
        """Whether, over all its items, a judge's rate lies outside the corrected one's interval."""
        for judge in self.judges(measure, where):
            own = {BRIEFING: where[BRIEFING], JUDGE: judge}
            found, rate = self.correction(measure, own), self._seen.estimate(measure, own).value
            if found and found.value is not None and rate is not None:
                low, high = found.interval
                if not low - _ROUNDING <= rate <= high + _ROUNDING:
                    return True
        return False

    def judges(self, measure: Measure, where: Where) -> list[str]:
        names = self._seen.levels(measure, JUDGE, where) if measure.rubric else []
        return list(filter(None, names))

    def why_uncorrected(self, measure: Measure, where: Where) -> str:
        if not measure.question:
            return _NOT_ONE_ANSWER
        if len(self.judges(measure, where)) > 1:
            return _MANY_JUDGES
        return "" if self._sampled[measure.name] else _NO_SAMPLE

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
