"""The waiting room. People's pages report in, and that is what seats them.

All of it is in the database and under the study's row lock, so any process may serve any page.
"""

from datetime import timedelta
from secrets import SystemRandom

from django.db import transaction
from django.db.models import F, Max, Q, QuerySet

from analysis.studies import control, dealing
from analysis.studies.design import Place
from analysis.studies.errors import CannotRun
from analysis.studies.models import Enrolment, Standing, Study, StudyGame, StudyStatus
from analysis.studies.people import places
from games.rules.refusal import Refusal
from participants import consent
from rogue_common import database_time

# A page reports in every two seconds. One that is silent for this long has gone.
PRESENCE = timedelta(seconds=10)
# The time allowed for each question before the game, on top of `idle_minutes`.
A_QUESTION = timedelta(minutes=2)
HIDDEN_CASE = "It deals a case that has been taken down, or is otherwise hidden from the public."


def locked(study_id: int) -> Study:
    """The lock makes a crowd come in single file."""
    studies = Study.objects.defer("snapshot", "registered")
    return studies.select_for_update(no_key=True).get(pk=study_id)


@transaction.atomic
def report_in(study_id: int, visitor: str, page: str = "") -> float | None:
    """The seconds that they may still have to wait, or None if they are not waiting."""
    study, now = locked(study_id), database_time.now()
    theirs = study.enrolments.unseated().filter(visitor=visitor)
    person = theirs.first()
    if not (person and person.is_ready and consent.accepted_version(visitor)):
        return None
    # A report may be overtaken by the news that its page has closed.
    if not (page and page == person.closed_page):
        # Only time in the room counts, or closing the tab would be a way to be paid.
        if person.is_present:
            person.waited += min(now - person.seen_at, PRESENCE).total_seconds()
        theirs.update(is_present=True, seen_at=now, waited=person.waited)
    try:
        with transaction.atomic():
            seat_tables(study)
    except (CannotRun, Refusal) as error:
        # The room waits on, as it does while the study is paused.
        if isinstance(error, Refusal) and error.code == "hidden_case":
            control.pause(study, HIDDEN_CASE)
    if not theirs.exists():
        return None
    left = study.people.wait_minutes * 60 - person.waited
    if left > 0 and _may_yet_be_seated(study, person):
        return left
    paid = {"kept_code": study.left_over_code, "kept_url": study.people.return_url}
    _count(study, "left_over", theirs.update(settled=Standing.LEFT_OVER, **paid))
    return None


@transaction.atomic
def step_out(study_id: int, visitor: str, page: str) -> None:
    """The page has closed. They keep their enrolment, in case it was only a refresh."""
    theirs = locked(study_id).enrolments.unseated().filter(visitor=visitor)
    theirs.update(is_present=False, closed_page=page)


def let_the_absent_go(study: Study) -> None:
    """Those who have not come back from before their game make room for others."""
    since = database_time.now() - timedelta(minutes=study.people.idle_minutes)
    # No page reports in while its questions are being answered.
    answering = Q(answered="", seen_at__gte=since - A_QUESTION * len(study.people.before))
    absent = study.enrolments.unseated().filter(seen_at__lt=since).exclude(answering)
    if absent.exists():
        with transaction.atomic():
            _count(locked(study.pk), "left_early", absent.update(settled=Standing.DROPPED_OUT))


def seat_tables(study: Study) -> None:
    """The study is `locked`. Who sits is drawn by lot: in order of arrival, the last to come
    could tell from being seated at once that the table was one of the largest.
    """
    while study.status == StudyStatus.RUNNING and (people := _quorum(study)):
        SystemRandom().shuffle(people)
        if not (place := places.next_place(study, people[0].participant)):
            return
        _seat(study, place, people[: places.size_of(study, place)])


def present(study: Study) -> QuerySet[Enrolment]:
    since = database_time.now() - PRESENCE
    return study.enrolments.unseated().filter(is_present=True, seen_at__gt=since)


def _quorum(study: Study) -> list[Enrolment]:
    """Those present, if they are enough."""
    # The lock holds off an erasure, and one who has withdrawn would take the table out with them.
    here = present(study).select_for_update()
    willing = [each for each in here if consent.accepted_version(each.visitor)]
    return willing if len(willing) >= study.people.quorum else []


def _seat(study: Study, place: Place, people: list[Enrolment]) -> None:
    session = dealing.begin(control.design_of(study), place, [each.visitor for each in people])
    # A drop-out's game stays in the study, so the game that refills a place has a new number.
    games = study.games.filter(pilot=place.pilot, condition=place.condition)
    StudyGame.objects.create(
        study=study,
        session=session,
        condition=place.condition,
        factors=study.plan.condition_named[place.condition].factors,
        pilot=place.pilot,
        index=games.aggregate(last=Max("index", default=-1))["last"] + 1,
    )
    seats = dict(session.seats.values_list("visitor", "name"))
    for person in people:
        person.session, person.place = session, place.first
        person.save(update_fields=["session", "place"])
        person.answers.update(session=session, seat=seats[person.visitor])


def _may_yet_be_seated(study: Study, person: Enrolment) -> bool:
    is_open = study.status in (StudyStatus.RUNNING, StudyStatus.PAUSED)
    return is_open and places.next_place(study, person.participant) is not None


def _count(study: Study, tally: str, people: int) -> None:
    if not study.pilot:
        Study.objects.filter(pk=study.pk).update(**{tally: F(tally) + people})
