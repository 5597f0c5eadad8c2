from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from games import rate_limits
from games.models import Seat, Session
from games.refusals import status_of, worded
from games.rules.refusal import Refusal
from games.visitors import VISITOR, visitor_of
from participants import consent, erasing
from participants.download import data_of
from participants.models import Answer, ConsentForm, Policy
from scenarios.models import Scenario


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def consent_page(request: HttpRequest) -> HttpResponse:
    """The whole form. The card posts here too."""
    visitor = request.session.get(VISITOR, "")
    form = None
    if not consent.is_barred(visitor, request):
        form = ConsentForm.objects.in_force(get_language())
    onward = request.POST.get("next") or request.GET.get("next", "")
    if not (onward.startswith("/") and url_has_allowed_host_and_scheme(onward, None)):
        onward = ""
    context = {"form": form, "next": onward, "policy": Policy.get()}
    status = 200
    if request.method == "POST" and form:
        try:
            take_answer(request, form, request.POST.get("answer", ""))
            return redirect(onward or "your-data")
        except Refusal as refusal:
            context["refusal"] = worded(refusal)
            status = status_of(refusal)
    return render(request, "participants/consent.html", context, status=status)


def take_answer(request: HttpRequest, form: ConsentForm, answer: str) -> None:
    """Record a posted answer, if it is to the words that are in force."""
    if request.POST.get("version") != str(form.version):
        raise Refusal("changed", _("The form has just changed. Please read it and answer again."))
    if answer not in (Answer.AGREED, Answer.DECLINED):
        raise Refusal("invalid", _("Choose one of the two answers."))
    visitor = visitor_of(request)
    _count(request, "answers")
    consent.record(visitor, form, Answer(answer))


@never_cache
@require_safe
def your_data(request: HttpRequest) -> HttpResponse:
    visitor = request.session.get(VISITOR, "")
    games = Session.objects.of_visitor(visitor)
    context = {
        "has_data": bool(visitor),
        "is_barred": consent.is_barred(visitor, request),
        "has_agreed": consent.accepted_version(visitor),
        "can_withdraw": consent.can_withdraw(visitor),
        "games": games.count(),
        "in_research": Seat.objects.filter(session__in=games, visitor=visitor)
        .exclude(consent=None)
        .count(),
        "cases": Scenario.objects.filter(maker=visitor).count() if visitor else 0,
        "policy": Policy.get(),
    }
    return render(request, "participants/your_data.html", context)


@require_POST
def withdraw(request: HttpRequest) -> HttpResponse:
    consent.withdraw(request.session.get(VISITOR, ""))
    messages.success(request, _("Your consent is withdrawn. Your games are out of the research."))
    return redirect("your-data")


@never_cache
@require_safe
def download(request: HttpRequest) -> HttpResponse:
    if not (visitor := request.session.get(VISITOR)):
        return redirect("your-data")
    try:
        _count(request, "downloads")
    except Refusal as refusal:
        messages.error(request, worded(refusal))
        return redirect("your-data")
    return JsonResponse(
        data_of(visitor),
        json_dumps_params={"ensure_ascii": False, "indent": 2},
        headers={"Content-Disposition": 'attachment; filename="rogue-your-data.json"'},
    )


@require_POST
def delete(request: HttpRequest) -> HttpResponse:
    if "sure" not in request.POST:
        messages.error(request, _("Nothing was deleted. Tick the box first."))
        return redirect("your-data")
    waiting = erasing.forget(request.session.get(VISITOR, ""))
    if request.user.is_authenticated:
        request.session.pop(VISITOR, None)
    else:
        request.session.flush()
    messages.success(request, _("Your data has been deleted."))
    if waiting:
        note = _("Others are still at one of your tables. That game goes as soon as it ends.")
        messages.info(request, note)
    return redirect("your-data")


def _count(request: HttpRequest, what: str) -> None:
    """At the rate of starts, but apart from them."""
    network, visitor = rate_limits.network_of(request.META["REMOTE_ADDR"]), request.session[VISITOR]
    rate_limits.count_start(address=f"{what}:{network}", visitor=f"{what}:{visitor}")
