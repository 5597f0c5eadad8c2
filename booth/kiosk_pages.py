"""A kiosk's round: the attract screen, the consent question, and the reset."""

from collections.abc import Callable
from functools import wraps

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.template import Context
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from booth import joining
from booth.kiosk import VISIT, forget, is_being_answered, kiosk_of, set_language
from booth.models import Kiosk
from games.visitors import VISITOR, visitor_of
from participants.models import Policy
from participants.templatetags.consent import consent_card
from rogue_games.interrogation.seats import AGENTS


def on_a_kiosk(view: Callable[[HttpRequest, Kiosk], HttpResponse]) -> Callable[..., HttpResponse]:
    """Any other browser is sent home, and loses nothing."""

    @wraps(view)
    @never_cache
    def checked(request: HttpRequest) -> HttpResponse:
        kiosk = kiosk_of(request)
        return view(request, kiosk) if kiosk else redirect("home")

    return checked


@require_safe
@on_a_kiosk
def attract(request: HttpRequest, kiosk: Kiosk) -> HttpResponse:
    # The last visitor may have come here by the Back button, and walked away.
    if VISITOR in request.session:
        forget(request)
    context = {"agents": AGENTS.values(), "join": joining.invitation(request)}
    return render(request, "booth/attract.html", context)


@require_POST
@on_a_kiosk
def begin(request: HttpRequest, kiosk: Kiosk) -> HttpResponse:
    # This page may have stood open in one tab while someone played in another.
    forget(request)
    visitor_of(request)
    return redirect("kiosk-welcome")


@require_safe
@on_a_kiosk
def welcome(request: HttpRequest, kiosk: Kiosk) -> HttpResponse:
    if consent_card(Context({"request": request})).get("form"):
        visitor_of(request)  # Naming them is what gives them their code.
        context = {"join": joining.invitation(request), "contact": Policy.get().contact}
        return render(request, "booth/welcome.html", context)
    return redirect("home")


@require_safe
@on_a_kiosk
def busy(request: HttpRequest, kiosk: Kiosk) -> HttpResponse:
    return JsonResponse({"busy": is_being_answered(request.session.get(VISITOR, ""))})


@require_POST
@on_a_kiosk
def reset(request: HttpRequest, kiosk: Kiosk) -> HttpResponse:
    response = HttpResponse(status=204)
    if request.POST.get("visit") != request.session.get(VISIT, request.POST.get("visit")):
        return response  # A tab left over from an earlier visitor must not end this one's game.
    if "idle" in request.POST and is_being_answered(request.session.get(VISITOR, "")):
        return JsonResponse({"busy": True})
    forget(request)
    set_language(response, kiosk.language)
    return response
