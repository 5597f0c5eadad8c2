from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from booth import joining, score


@require_safe
def projector(request: HttpRequest) -> HttpResponse:
    return render(request, "booth/projector.html", {"join": joining.invitation(request)})


@require_safe
@never_cache
def boards(request: HttpRequest) -> HttpResponse:
    """The day is that of the browser that asks, which stands in the hall; the server may not."""
    try:
        zone = ZoneInfo(request.GET.get("zone", "UTC"))
    except (ZoneInfoNotFoundError, ValueError, OSError):
        return HttpResponseBadRequest("zone must be a time zone, such as Europe/Rome.")
    return render(request, "booth/boards.html", {"score": score.today(zone)})
