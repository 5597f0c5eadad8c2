"""How far the judges that labelled the same items of a study agree."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from itertools import combinations, groupby
from operator import itemgetter
from typing import Any
from uuid import UUID

from django.db.models import QuerySet

from analysis.records.labels import Label, Rubric
from analysis.records.record import Record
from analysis.reports.agreement import value_and_span
from analysis.statistics.agreement import Agreement, Unit, between_two
from analysis.studies.errors import CannotRun, unknown
from analysis.studies.models import Study


@dataclass(frozen=True)
class TwoJudges:
    first: str
    second: str
    rubric: str
    question: str
    # The first down, the second across. Only the items that both scored count.
    agreement: Agreement

    @property
    def names(self) -> str:
        return f"{self.first} and {self.second}"

    @property
    def cells(self) -> list[tuple[str, str]]:
        found = self.agreement
        return [value_and_span(found.percent, percent=True), value_and_span(found.kappa)]


def judges_of(study: Study) -> list[str]:
    """Those with a verdict on one of its games, the report's own first."""
    judges = _scored(study).order_by().values_list("model__name", flat=True).distinct()
    return sorted(judges, key=lambda name: (name != study.judge_name, name))


def use_judge(study: Study, name: str) -> None:
    """Makes this object's reports count that judge's verdicts. Nothing stored changes."""
    if name and name != study.judge_name:
        if name not in (known := judges_of(study)):
            advice = f"Run `rogue judge {study.plan.game} --study {study} --model NAME` first."
            raise CannotRun(f"{unknown((), 'judge of this study called', name, known)} {advice}")
        study.other_judge = name


def _scored(study: Study) -> QuerySet[Label]:
    return Label.objects.filter(session__study_game__study=study, leased_until=None, unscored="")


class Judges:
    """Add every game that the report keeps, then ask."""

    def __init__(self, study: Study) -> None:
        self._study = study
        self._labels, self.names = _scored(study), judges_of(study)
        self._clusters: dict[UUID, Hashable] = {}

    def add(self, record: Record, condition: str) -> None:
        if len(self.names) > 1:
            self._clusters[record.id] = record.cluster

    def pairs(self) -> list[TwoJudges]:
        if not self._clusters:
            return []
        pins = self._study.snapshot.get("rubrics", {})
        judged = Rubric.objects.filter(pk__in=self._labels.values("rubric"))
        found = [
            pair
            for rubric in judged
            if pins.get(rubric.slug, {}).get("version", rubric.version) == rubric.version
            for pair in self._under(rubric)
        ]
        return sorted(found, key=lambda each: (self.names.index(each.first), each.second))

    def _under(self, rubric: Rubric) -> Iterator[TwoJudges]:
        labels = self._labels.filter(rubric=rubric).order_by("session_id", "key")
        rows = labels.values_list("session", "key", "model__name", "answers").iterator()
        shared: dict[tuple[str, str], list[tuple[Hashable, Any, Any]]] = defaultdict(list)
        for (session, _key), verdicts in groupby(rows, itemgetter(0, 1)):
            if session in self._clusters:
                answers = {judge: given for *_, judge, given in verdicts}
                for one, other in combinations(filter(answers.__contains__, self.names), 2):
                    shared[one, other].append(
                        (self._clusters[session], answers[one], answers[other])
                    )
        for (one, other), items in sorted(shared.items()):
            for question in rubric.questions:
                name, options = question["name"], question["options"]
                units = (
                    Unit(at, [a[name], b[name]]) for at, a, b in items if name in a and name in b
                )
                found = between_two(units, options if isinstance(options, list) else ())
                yield TwoJudges(one, other, str(rubric), name, found)
