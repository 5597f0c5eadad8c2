"""Decides whether a stored game or case may be shown to those who had no part in it."""

from functools import partial
from typing import Any
from uuid import UUID

from asgiref.sync import async_to_sync
from django.contrib.auth.models import User
from django.db import transaction

from games import record
from games.live import announce
from games.models import Origin, Session, Status
from moderation import screen
from moderation.models import HIDDEN, Report, Review, Standing, Subject, about
from scenarios.models import Scenario

REPORTS_TO_HIDE = 3
MOST_REPORTS = 50
_UNDECIDED = (Standing.CLEAR, Standing.REPORTED)


def may_show(subject: Subject) -> bool:
    """Screens it the first time that anyone asks. Raises provider_api.Unanswered."""
    review = Review.objects.filter(**about(subject)).first()
    if review and (review.screened or review.standing not in _UNDECIDED):
        return review.standing not in HIDDEN
    text = screen.text_of(content_of(subject))
    objection = async_to_sync(screen.current().objection)(text, subject.language)
    with transaction.atomic():
        review = _locked(subject)
        # A game can go on after its reveal.
        review.screened = not (isinstance(subject, Session) and subject.status == Status.PLAYING)
        review.flagged_for = objection[:300]
        hide = objection and review.standing in _UNDECIDED
        _set(review, Standing.HELD if hide else review.standing)
    return review.standing not in HIDDEN


def is_a_players(case: Scenario) -> bool:
    """One that a curator has put on the home page is the curator's."""
    return bool(case.maker) and not case.listed


def content_of(subject: Subject) -> list[Any]:
    if isinstance(subject, Session):
        return [subject.settings, *subject.turns.values_list("text", "data", "private")]
    return [subject.version.content] if subject.version else []


@transaction.atomic
def file_report(subject: Subject, report: Report) -> None:
    report.review = review = _locked(subject)
    is_decided = review.standing in (Standing.APPROVED, Standing.REMOVED)
    since = {"created_at__gt": review.changed_at} if is_decided else {}
    earlier = review.reports.filter(**since).count()
    if earlier < MOST_REPORTS:
        report.save()
    # What a moderator has decided stands, and a curator's case is never hidden by a crowd.
    if review.standing in _UNDECIDED:
        can_hide = isinstance(subject, Session) or is_a_players(subject)
        enough = can_hide and earlier + 1 >= REPORTS_TO_HIDE
        _set(review, Standing.HELD if enough else Standing.REPORTED)


def decide(review: Review, standing: Standing, moderator: User) -> None:
    review.moderator = moderator
    _set(review, standing)
    if standing != Standing.REMOVED:
        return
    if review.scenario and not is_a_players(review.scenario):
        review.scenario.retire()
    ended = [review.session_id] if review.session_id else _being_played_on(review.scenario_id)
    for session_id in ended:
        record.abandon(session_id, "removed")
        transaction.on_commit(partial(async_to_sync(announce.changed), session_id))


def screen_again(**signal: Any) -> None:
    """The policy or the list has changed, so what passed before may not now."""
    screen.forget()
    Review.objects.filter(screened=True).update(screened=False)


def _being_played_on(case_id: int | None) -> list[UUID]:
    games = Session.objects.filter(scenario_version__scenario=case_id, status=Status.PLAYING)
    return list(games.filter(origin__in=(Origin.WEB, Origin.PROGRAM)).values_list("pk", flat=True))


def _locked(subject: Subject) -> Review:
    return Review.objects.select_for_update().get_or_create(**about(subject))[0]


def _set(review: Review, standing: str) -> None:
    review.standing = standing
    review.save()
