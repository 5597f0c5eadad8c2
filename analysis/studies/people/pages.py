"""A participant's way in and way out."""

import re
from typing import Any
from uuid import UUID

from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import get_language, gettext
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from analysis.studies import control
from analysis.studies.models import Enrolment, Study
from analysis.studies.people import enrolling, recruiters
from games import absence, codes
from games.models import Holder, Status
from games.refusals import worded
from games.rules.refusal import Refusal
from games.rules.refusal import gettext_noop as _
from games.setups import setups
from games.visitors import VISITOR, visitor_of
from participants import consent
from participants.models import Answer, ConsentForm, Policy
from participants.views import take_answer

# Ours, Prolific's and Mechanical Turk's.
ID_PARAMETERS = ("participant", "PROLIFIC_PID", "workerId")
# No “@”, so that an e-mail address is never taken for an id.
_AN_ID = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.-]{0,63}")
_TOOK_NO_PART = {"declined", "barred", "full", "shut", "hidden_case"}
RETURN_CODE = "return_code"
HIDDEN_CASE = "It deals a case that has been taken down, or is otherwise hidden from the public."


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def entry(request: HttpRequest, token: str) -> HttpResponse:
    study = Study.objects.defer("snapshot", "registered").filter(entry_token=token).first()
    if study is None or study.plan.people is None:
        raise Http404
    try:
        if "code" in request.POST:
            request.session[RETURN_CODE] = codes.typed(request)
            enrolling.enrolment_of(study, *_who(request))
            return redirect(request.get_full_path())
        return _admit(request, study)
    except enrolling.Elsewhere:
        context: dict[str, Any] = {"policy": Policy.get()}
        if "code" in request.POST:
            context["refusal"] = gettext("That is not the return code for this link.")
        return render(request, "participants/study/returning.html", context)
    except Refusal as refusal:
        if refusal.code == "hidden_case":
            control.pause(study, HIDDEN_CASE)
        context = {"why": worded(refusal), "policy": Policy.get()}
        if refusal.code in _TOOK_NO_PART:
            people, participant = study.plan.people, _participant(request)
            context["code"] = code = people.declined_code
            url = recruiters.filled(people.return_url, participant, code, finished=False)
            context["return_url"] = url
        status = {"rate_limited": 429, "no_id": 400}.get(refusal.code, 200)
        return render(request, "participants/study/shut.html", context, status=status)


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def ending(request: HttpRequest, session_id: UUID) -> HttpResponse:
    """The debrief once the game is over, and until then the way to stop. POST stops."""
    if not (visitor := request.session.get(VISITOR)):
        raise Http404
    enrolment = get_object_or_404(Enrolment, session=session_id, session__seats__visitor=visitor)
    if request.method == "POST":
        absence.leave(enrolment.session.seats.get(visitor=visitor))
        return redirect(request.path)
    return _ending(request, enrolment)


def _admit(request: HttpRequest, study: Study) -> HttpResponse:
    visitor, participant, code = _who(request)
    if enrolment := enrolling.enrolment_of(study, visitor, participant, code):
        if enrolment.session.revealed_at or enrolment.session.status != Status.PLAYING:
            return _ending(request, enrolment)
        if visitor and enrolment.session.seats.filter(visitor=visitor).exists():
            return redirect(enrolment.session)
    else:
        if study.plan.people and study.plan.people.requires_id and not participant:
            raise _bad_link()
        enrolling.next_place(study, participant)
    form = ConsentForm.objects.in_force(get_language())
    if form is None or consent.is_barred(visitor, request):
        raise Refusal("barred", _("Games played here are not used in research."))
    context = {
        "people": study.plan.people,
        "game": setups()[study.plan.game].title,
        "is_returning": enrolment is not None,
        "form": form,
        "policy": Policy.get(),
    }
    if request.method == "POST":
        if request.POST.get("answer") != Answer.AGREED:
            raise Refusal("declined", _("That is fine. Nothing has been recorded."))
        try:
            # Someone who is turned away leaves no record.
            with transaction.atomic():
                take_answer(request, form, Answer.AGREED)
                enrolment = enrolling.enrol(study.pk, visitor_of(request), participant, code)
                return redirect(enrolment.session)
        except Refusal as refusal:
            if refusal.code != "changed":
                raise
            context["refusal"] = worded(refusal)
    # Named now, so that a double click is one browser asking twice.
    visitor = visitor_of(request)
    context["return_code"] = participant and enrolling.return_code(study.pk, visitor)
    return render(request, "participants/study/entry.html", context)


def _who(request: HttpRequest) -> tuple[str, str, str]:
    kept = request.session
    return kept.get(VISITOR, ""), _participant(request), kept.get(RETURN_CODE, "")


def _participant(request: HttpRequest) -> str:
    given = next(filter(None, map(request.GET.get, ID_PARAMETERS)), "").strip()
    if given and not _AN_ID.fullmatch(given):
        raise _bad_link()
    return given


def _bad_link() -> Refusal:
    return Refusal(
        "no_id",
        _("This link has no valid participant id. Open it again from where you were recruited."),
    )


def _ending(request: HttpRequest, enrolment: Enrolment) -> HttpResponse:
    session = enrolment.session
    context = {
        "session": session,
        "people": enrolment.study.plan.people,
        "code": enrolment.code,
        "return_url": enrolment.return_url,
        "participant": enrolment.participant,
        "return_code": enrolment.participant and enrolling.return_code_of(enrolment),
        "is_under_way": session.is_sealed,
        "has_left": session.seats.filter(holder=Holder.PERSON, model__isnull=False).exists(),
        "was_interrupted": enrolment.was_interrupted,
        "policy": Policy.get(),
    }
    return render(request, "participants/study/ending.html", context)
