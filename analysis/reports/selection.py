"""Which games a study's figures rest on. The report and the pages behind it both ask here."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple
from uuid import UUID

from django.db.models import QuerySet

from analysis.measures.measure import Measure
from analysis.records.record import Record, records
from analysis.reports.figures import Where
from analysis.reports.observations import CONDITION
from analysis.studies import exclusions
from analysis.studies.models import Study
from analysis.studies.plan import Plan
from games.counting import UNPLAYED
from games.models import Session, Status

EXCLUDED = "excluded"
# The label that tells the games that were pre-registered from those that an amendment added.
REGISTRATION, REGISTERED, ADDED = "registration", "registered", "added"


class Entry(NamedTuple):
    record: Record
    condition: str
    # Why it is left out, or "".
    excluded: str
    is_registered: bool

    @property
    def labels(self) -> Where:
        registration = REGISTERED if self.is_registered else ADDED
        return {CONDITION: self.condition, EXCLUDED: self.excluded, REGISTRATION: registration}

    def counts_for(self, measure: Measure) -> bool:
        """The funnel and bad replies would look too good without the games that were left out.

        An unplayed game scores nothing, but its failures are counted beside each figure.
        """
        return measure.unfinished or self.excluded in ("", UNPLAYED)


def sessions_of(study: Study, pilot: bool) -> QuerySet[Session]:
    return study.sessions(pilot).order_by("study_game__pk")


class Selection:
    """A study's games as they stood when this was made."""

    def __init__(self, study: Study) -> None:
        self._study = study
        self._conditions = dict(study.games.values_list("session", "condition"))
        self._registered = _registered(study)

    def entries(self, sessions: QuerySet[Session], *, read_only: bool = False) -> Iterator[Entry]:
        plan, judge, pins = self._study.plan, self._study.judge_name, self._study.rubric_pins
        found = records(sessions, judge=judge, rubrics=pins, measured=True, read_only=read_only)
        for record in found:
            # A game may have begun between the two queries.
            if (condition := self._conditions.get(record.id)) is not None:
                excluded = exclusions.reason(plan, record)
                yield Entry(record, condition, excluded, record.id in self._registered)


def entries(study: Study, sessions: QuerySet[Session]) -> Iterator[Entry]:
    return Selection(study).entries(sessions)


def fills_a_place(plan: Plan, record: Record) -> bool:
    """A person who drops out, or knew the answer, is replaced. A model's game never is."""
    if plan.people:
        return record.status == Status.FINISHED and not record.spoiled
    return record.ended_at is not None


def _registered(study: Study) -> set[UUID]:
    """Each condition's first games, as many as were pre-registered."""
    plan, games = study.registered_plan, study.games.filter(pilot=False)
    games = games.filter(condition__in=list(plan.condition_named))
    if not plan.people:
        return set(games.filter(index__lt=plan.games).values_list("session", flat=True))
    games = games.filter(session__consented=True, session__spoiled=False)
    games = games.exclude(session__status=Status.ABANDONED).order_by("index")
    found, taken = set(), Counter[str]()
    for session, condition in games.values_list("session", "condition"):
        taken[condition] += 1
        if taken[condition] <= plan.games:
            found.add(session)
    return found
