"""A participant's way in and way out."""

import re
from typing import Any
from uuid import UUID

from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import get_language, gettext
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST
from limits import parse

from analysis.studies import control
from analysis.studies.models import Enrolment, Stage, Standing, Study
from analysis.studies.people import enrolling, questionnaire, recruiters, room
from games import absence, codes, rate_limits
from games.models import Seat, Session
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
# The name that a waiting room's page gives itself.
_A_PAGE = re.compile(r"[a-z0-9]{1,40}")
REPORTS = parse("30 per 10 seconds")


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
            control.pause(study, room.HIDDEN_CASE)
        context = {"why": worded(refusal), "policy": Policy.get()}
        if refusal.code in _TOOK_NO_PART:
            people, participant = study.plan.people, _participant(request)
            context["code"] = code = people.declined_code
            url = recruiters.filled(people.return_url, participant, code, paid=False)
            context["return_url"] = url
        status = {"rate_limited": 429, "no_id": 400}.get(refusal.code, 200)
        return render(request, "participants/study/shut.html", context, status=status)


@require_POST
def presence(request: HttpRequest, token: str) -> HttpResponse:
    """The waiting room's page reports in. The reply says nothing of anyone else."""
    study_id = get_object_or_404(Study.objects.only("pk"), entry_token=token).pk
    visitor, page = request.session.get(VISITOR), request.POST.get("page", "")
    if not (visitor and _A_PAGE.fullmatch(page)):
        raise Http404
    try:
        rate_limits.count(REPORTS, f"room:{visitor}")
    except Refusal as refusal:
        return JsonResponse({"refusal": worded(refusal)}, status=429)
    if "leaving" in request.POST:
        room.step_out(study_id, visitor, page)
        return HttpResponse(status=204)
    return JsonResponse({"seconds_left": room.report_in(study_id, visitor, page)})


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def ending(request: HttpRequest, session_id: UUID) -> HttpResponse:
    """The debrief once the game is over, and until then the way to stop."""
    if not (visitor := request.session.get(VISITOR)):
        raise Http404
    theirs = Enrolment.objects.filter(visitor=visitor)
    # Someone else, such as another at their table, may have had the game deleted.
    bereft = theirs.filter(session=None, settled__in=(Standing.FINISHED, Standing.INTERRUPTED))
    if not (enrolment := theirs.filter(session=session_id).first() or bereft.first()):
        raise Http404
    if request.method == "POST" and "stage" not in request.POST:
        for seat in Seat.objects.filter(session=session_id, visitor=visitor):
            absence.leave(seat)
        return redirect(request.path)
    return _onward(request, enrolment)


def _admit(request: HttpRequest, study: Study) -> HttpResponse:
    visitor, participant, code = _who(request)
    if enrolment := enrolling.enrolment_of(study, visitor, participant, code):
        if not enrolment.is_under_way:
            return _onward(request, enrolment)
        if enrolment.visitor == visitor and enrolment.session:
            return redirect(enrolment.session)
        if enrolment.visitor == visitor and consent.accepted_version(visitor):
            return _onward(request, enrolment)
    else:
        if study.people.requires_id and not participant:
            raise _bad_link()
        enrolling.check_room(study, participant)
    form = ConsentForm.objects.in_force(get_language())
    if form is None or consent.is_barred(visitor, request):
        raise Refusal("barred", _("Games played here are not used in research."))
    context = {
        "people": study.plan.people,
        "game": setups()[study.plan.game].title,
        "is_returning": enrolment is not None and enrolment.visitor != visitor,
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
                return redirect(enrolment.session or request.get_full_path())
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


def _onward(request: HttpRequest, enrolment: Enrolment) -> HttpResponse:
    """The page that is next for someone who has been let in, other than their game."""
    session, standing = enrolment.session, enrolment.standing
    context: dict[str, Any] = {
        "people": enrolment.study.plan.people,
        "participant": enrolment.participant,
        "return_code": enrolment.participant and enrolling.return_code_of(enrolment),
        "policy": Policy.get(),
    }
    if stage := questionnaire.due(enrolment):
        return _ask(request, enrolment, stage, context)
    if standing == Standing.WAITING:
        seconds = room.report_in(enrolment.study_id, enrolment.visitor)
        if seconds is None:
            seated = Session.objects.filter(enrolments=enrolment).first()
            return redirect(seated or request.get_full_path())
        study = enrolment.study
        context |= {"token": study.entry_token, "setup": setups()[study.plan.game]}
        return render(request, "participants/study/room.html", context | {"seconds": seconds})
    seats = Seat.objects.filter(session=session, visitor=enrolment.visitor)
    context |= {
        "session": session,
        "standing": standing,
        "code": enrolment.code,
        "is_paid": bool(enrolment.completion_code),
        "return_url": enrolment.return_url,
        "has_left": seats.exclude(model=None).exists(),
    }
    return render(request, "participants/study/ending.html", context)


def _ask(
    request: HttpRequest, enrolment: Enrolment, stage: Stage, context: dict[str, Any]
) -> HttpResponse:
    posted = request.POST if request.POST.get("stage") == stage else None
    form = questionnaire.Questionnaire(questionnaire.questions_of(enrolment, stage), posted)
    # Neither the debrief nor the pay is held back from someone who would rather not answer.
    declines = stage == Stage.AFTER and form.is_bound and "skip" in request.POST
    if declines or form.is_valid():
        questionnaire.store(enrolment, stage, {} if declines else form.answers())
        return redirect(request.get_full_path())
    context = context | {"form": form, "stage": stage}
    return render(request, "participants/study/questionnaire.html", context)
