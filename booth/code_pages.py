"""Where a code is typed: a tablet's, to become a kiosk, and a visitor's, to withdraw."""

from collections.abc import Callable

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods

from booth import kiosk
from booth.guests import guest_with
from games import access, codes
from games.refusals import worded
from games.rules.refusal import Refusal
from participants import consent, erasing
from participants.models import Consent, Policy


@never_cache
@sensitive_post_parameters()
@require_http_methods(["GET", "HEAD", "POST"])
def pair(request: HttpRequest) -> HttpResponse:
    return _page(request, "booth/pair.html", _pair)


@never_cache
@sensitive_post_parameters()
@require_http_methods(["GET", "HEAD", "POST"])
def withdraw(request: HttpRequest) -> HttpResponse:
    """A code can be read over a shoulder, so it shows nothing of its games."""
    return _page(request, "booth/withdraw.html", _withdraw)


def _page(
    request: HttpRequest, template: str, take_code: Callable[[HttpRequest], HttpResponse]
) -> HttpResponse:
    if request.method != "POST":
        return render(request, template, {"policy": Policy.get()})
    try:
        return take_code(request)
    except Refusal as refusal:
        context = {"refusal": worded(refusal), "policy": Policy.get()}
        status = 429 if refusal.code == "rate_limited" else 400
        return render(request, template, context, status=status)


def _pair(request: HttpRequest) -> HttpResponse:
    if not (found := kiosk.with_pairing_code(codes.typed(request))):
        raise Refusal("unknown", _("That code is wrong or too old. The admin shows a fresh one."))
    kiosk.forget(request)
    response = redirect("kiosk")
    kiosk.make_kiosk(response, found)
    return response


def _withdraw(request: HttpRequest) -> HttpResponse:
    guest = guest_with(codes.typed(request))
    has_answered = Consent.objects.filter(visitor=guest).exists()
    if not (has_answered or access.seats_of(guest).exists()):
        raise Refusal("unknown", _("We hold nothing under that code. Check it for a slip."))
    if "delete" not in request.POST:
        consent.withdraw(guest)
        done = _("Your consent is withdrawn. Your games are out of the research.")
    elif "sure" in request.POST:
        waiting = erasing.forget(guest)
        done = _("Your data has been deleted.")
        if waiting:
            note = _("Others are still at one of your tables. That game goes as soon as it ends.")
            done = f"{done} {note}"
    else:
        raise Refusal("unsure", _("Nothing was deleted. Tick the box first."))
    messages.success(request, done)
    return redirect(request.path)
