"""Gives each person one place. The study's row lock makes a crowd come in single file."""

from collections import Counter
from secrets import compare_digest

from django.db import transaction
from django.db.models import Max

from analysis.studies import control, dealing
from analysis.studies.design import Place, schedule
from analysis.studies.errors import CannotRun
from analysis.studies.models import Enrolment, Study, StudyGame, StudyStatus
from analysis.studies.people import recruiters
from games import codes
from games.models import Holder, Status
from games.rules.refusal import Refusal
from games.rules.refusal import gettext_noop as _
from participants import consent

_PAUSED = _("This study is paused just now. Please try your link again later.")
_SHUT = {
    StudyStatus.DRAFT: _("This study is not open yet. Please try your link again later."),
    StudyStatus.PAUSED: _PAUSED,
    StudyStatus.FINISHED: _("This study has closed, and takes no more people."),
}


class Elsewhere(Exception):
    """The id has a place in another browser. Ids can be guessed, so it takes more to come in."""


def return_code(study_id: int, visitor: str) -> str:
    """What brings this browser's place to another. It lapses once the game has moved."""
    return codes.signed("study.return", f"{study_id}/{visitor}")


def return_code_of(enrolment: Enrolment) -> str:
    seat = enrolment.session.seats.exclude(visitor="").first()
    return return_code(enrolment.study_id, seat.visitor) if seat else ""


def enrolment_of(study: Study, visitor: str, participant: str, code: str) -> Enrolment | None:
    """The place that this browser already has, or this id with its return code."""
    enrolments = study.enrolments.select_related("session")
    here = enrolments.filter(session__seats__visitor=visitor).first() if visitor else None
    if here and participant not in ("", here.participant):
        raise Refusal("taken", _("This browser has already been used to take part in this study."))
    if here or not participant:
        return here
    there = enrolments.filter(participant=participant).first()
    if there and not (code and compare_digest(code, return_code_of(there))):
        raise Elsewhere
    return there


def next_place(study: Study, participant: str) -> Place:
    """In the condition with the fewest people. Ties follow the plan's shuffled order."""
    if study.status != StudyStatus.RUNNING:
        raise Refusal("shut", _SHUT[StudyStatus(study.status)])
    holders = study.enrolments.holding_a_place(bool(study.pilot))
    held = set(holders.values_list("session__study_game__condition", "place"))
    people = Counter(name for name, place in held if place < (study.pilot or study.plan.games))
    fewest = min(people[name] for name in study.plan.condition_named)
    for place in schedule(study.plan, study.pilot):
        if people[place.condition] == fewest and place[:2] not in held:
            return place
    if recruiters.is_from_prolific(participant) and (shared := _likeliest_left(study)):
        return shared
    raise Refusal(
        "full",
        _("Every place in this study is taken. One may come free, so you can try again later."),
    )


def _likeliest_left(study: Study) -> Place | None:
    """The place whose one holder has been silent for longest, for a replacement to share.

    Prolific sends someone new as soon as a submission is returned, and does not say whose. So
    nobody is put out: a holder who has left times out as usual.
    """
    holders = study.enrolments.holding_a_place(bool(study.pilot))
    where = ("session__study_game__condition", "place")
    people = Counter(holders.values_list(*where))
    playing = holders.filter(session__status=Status.PLAYING, session__revealed_at=None)
    by_silence = playing.annotate(last=Max("session__turns__created_at")).order_by("last")
    places = {place[:2]: place for place in schedule(study.plan, study.pilot)}
    alone = (key for key in by_silence.values_list(*where) if people[key] == 1 and key in places)
    return next((places[key] for key in alone), None)


@transaction.atomic
def enrol(study_id: int, visitor: str, participant: str, code: str) -> Enrolment:
    """Begin their game, or hand them the one that they have."""
    study = Study.objects.select_for_update(no_key=True).get(pk=study_id)
    if (version := consent.accepted_version(visitor)) is None:
        raise Refusal("consent", _("Taking part needs your consent."))
    if enrolment := enrolment_of(study, visitor, participant, code):
        # They may have changed browser. A game that has ended stays with the one that played it.
        seat = enrolment.session.seats.filter(holder=Holder.PERSON, session__status=Status.PLAYING)
        seat.update(visitor=visitor, consent=version)
        return enrolment
    place = next_place(study, participant)
    try:
        session = dealing.begin(control.design_of(study), place, [visitor])
    except CannotRun:
        raise Refusal("shut", _PAUSED) from None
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
    enrolment = Enrolment(study=study, session=session, participant=participant, place=place.first)
    if recruiters.is_from_prolific(participant):
        enrolment.own_code = recruiters.study_code(study.entry_token, "done")
    enrolment.save()
    return enrolment
