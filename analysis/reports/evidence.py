"""What a plan's questions are answered from: a study's games, counted by one set of rules."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from dataclasses import replace

from analysis.judges.items import Source
from analysis.judges.own_rubrics import own_source, pinned_in
from analysis.judges.rubrics import sources_of
from analysis.measures.measure import Measure
from analysis.records.record import Record
from analysis.reports.checking import Checking
from analysis.reports.figures import Where
from analysis.reports.observations import Observations
from analysis.reports.same_replies import with_pairing
from analysis.reports.selection import Entry, entries, fills_a_place, sessions_of
from analysis.studies.game_study import study_of
from analysis.studies.models import Study
from analysis.studies.own_measures import with_registered_rubrics

# A measure shows whose seats it is about within this many games in which it has an occasion.
PROBES = 20


class Evidence:
    """Add every game, then ask."""

    def __init__(
        self, study: Study, measures: Mapping[str, Measure], link: Callable[[str, Where], str]
    ) -> None:
        self.study, self._given = study, measures
        self.measures = with_pairing(study, measures)
        self.seen = Observations(link)
        self.checks = Checking(study, self.measures.values(), self.seen)
        self.kept = 0
        # By condition, the pre-registered games that have ended.
        self.ended: Counter[str] = Counter()
        # By rubric, the conditions with pre-registered games that the judge has yet to label.
        self.unjudged: dict[str, set[str]] = defaultdict(set)
        # By measure of a plan's file, the same for the games that it has yet to be run on.
        self.unmeasured: dict[str, set[str]] = defaultdict(set)
        # By measure's file, the games that it has not been run on, pre-registered or not.
        self.lacking: Counter[str] = Counter()
        self._own = [each for each in measures.values() if each.file]
        own_rubrics = [*pinned_in(study.snapshot), *pinned_in(study.registered)]
        self._sources = sources_of(study.plan.game) | {r.slug: own_source(r) for r in own_rubrics}
        # By primary measure, the kinds of seat that it is about.
        self.kinds: dict[str, set[str]] = defaultdict(set)
        self._probes: Counter[str] = Counter()
        plan, first = study.plan, study.registered_plan
        self._primary = [measures[n] for n in {*plan.primary, *first.primary} if n in measures]
        asked = {*first.primary, *(name for h in first.hypotheses for name in h.measure_names)}
        rubrics = {measures[name].rubric for name in asked if name in measures}
        self._rubrics = rubrics - {""} if first.judge else set()

    def add(self, entry: Entry) -> None:
        record = entry.record
        self.seen.add(record, filter(entry.counts_for, self.measures.values()), entry.labels)
        if entry.is_registered:
            self.ended[entry.condition] += fills_a_place(self.study.plan, record)
        if not entry.excluded:
            self.kept += 1
            self.checks.add(entry)
            self._probe(record)
            for slug in self._rubrics:
                if entry.is_registered and not _is_judged(record, slug, self._sources):
                    self.unjudged[slug].add(entry.condition)
            missing = [each for each in self._own if each.file not in record.measured]
            self.lacking.update({each.file for each in missing})
            for each in missing if entry.is_registered else ():
                self.unmeasured[each.name].add(entry.condition)

    def as_registered(self) -> "Evidence":
        """The games are read again only if an amendment changed how they count."""
        if (first := self.study.as_registered()) is self.study:
            return self
        other = Evidence(first, with_registered_rubrics(first, self._given), self.seen.link)
        for entry in entries(first, sessions_of(first, pilot=False)):
            other.add(entry)
        return other

    def _probe(self, record: Record) -> None:
        """A model may sit in several kinds of seat, so its name does not tell which was meant."""
        study = study_of(record.game)
        kinds = study.kinds_of_seat
        for measure in self._primary:
            if self._probes[measure.name] < PROBES:
                seats = {
                    name: seat._replace(model=study.kind_of(name, seat.role))
                    for name, seat in record.seats.items()
                }
                found = list(measure.observe(replace(record, seats=seats, derived={})))
                self._probes[measure.name] += bool(found)
                self.kinds[measure.name].update(e.subject for e in found if e.subject in kinds)


def _is_judged(record: Record, slug: str, sources: Mapping[str, Source]) -> bool:
    """An item that the judge failed on has been judged, and is unscored."""
    source = sources[slug]
    return all(
        name in record.labels and item.key in record.labels[name].answers
        for name in (slug, *source.needs)
        for item in sources[name].items_of(record)
    )
