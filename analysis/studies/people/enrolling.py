"""Lets each person into a study once."""

from secrets import compare_digest

from django.db import transaction

from analysis.studies.errors import CannotRun
from analysis.studies.models import Enrolment, Study, StudyStatus
from analysis.studies.people import places, recruiters, room
from games import codes
from games.models import Seat, Status
from games.rules.refusal import Refusal
from games.rules.refusal import gettext_noop as _
from participants import consent
from rogue_common import database_time

_PAUSED = _("This study is paused just now. Please try your link again later.")
_SHUT = {
    StudyStatus.DRAFT: _("This study is not open yet. Please try your link again later."),
    StudyStatus.PAUSED: _PAUSED,
    StudyStatus.FINISHED: _("This study has closed, and takes no more people."),
}


class Elsewhere(Exception):
    """The id has a place in another browser. Ids can be guessed, so it takes more to come in."""


def return_code(study_id: int, visitor: str) -> str:
    """What brings this browser's place to another. It lapses once the place has moved."""
    return codes.signed("study.return", f"{study_id}/{visitor}")


def return_code_of(enrolment: Enrolment) -> str:
    return enrolment.visitor and return_code(enrolment.study_id, enrolment.visitor)


def enrolment_of(study: Study, visitor: str, participant: str, code: str) -> Enrolment | None:
    """The place that this browser already has, or this id with its return code."""
    enrolments = study.enrolments.select_related("session")
    here = enrolments.filter(visitor=visitor).first() if visitor else None
    if here and participant not in ("", here.participant):
        raise Refusal("taken", _("This browser has already been used to take part in this study."))
    if here or not participant:
        return here
    there = enrolments.filter(participant=participant).first()
    if there and not (code and compare_digest(code, return_code_of(there))):
        raise Elsewhere
    return there


def check_room(study: Study, participant: str) -> None:
    if study.status != StudyStatus.RUNNING:
        raise Refusal("shut", _SHUT[StudyStatus(study.status)])
    if not places.has_room(study, participant):
        raise Refusal(
            "full",
            _("Every place in this study is taken. One may come free, so you can try again later."),
        )


@transaction.atomic
def enrol(study_id: int, visitor: str, participant: str, code: str) -> Enrolment:
    """Let them in, or hand them the place that they have. A table of one starts at once."""
    study = room.locked(study_id)
    if (version := consent.accepted_version(visitor)) is None:
        raise Refusal("consent", _("Taking part needs your consent."))
    if enrolment := enrolment_of(study, visitor, participant, code):
        if enrolment.is_under_way:
            _move(enrolment, visitor, version)
        return enrolment
    check_room(study, participant)
    enrolment = Enrolment(study=study, visitor=visitor, participant=participant)
    enrolment.is_present, enrolment.seen_at = enrolment.is_ready, database_time.now()
    if recruiters.is_from_prolific(participant):
        enrolment.own_code = recruiters.study_code(study.entry_token, "done")
    enrolment.save()
    try:
        room.seat_tables(study)
    except CannotRun:
        raise Refusal("shut", _PAUSED) from None
    enrolment.refresh_from_db()
    return enrolment


def _move(enrolment: Enrolment, visitor: str, version: int) -> None:
    """They may have changed browser. A game that has ended stays with the one that played it."""
    seat = Seat.objects.filter(
        session=enrolment.session_id, session__status=Status.PLAYING, visitor=enrolment.visitor
    )
    enrolment.visitor = visitor
    enrolment.save(update_fields=["visitor"])
    seat.update(visitor=visitor, consent=version)
