from django.contrib import admin
from django.contrib.auth.decorators import permission_required
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import get_language
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from games import rate_limits
from games.models import Origin, Session, Status
from games.refusals import status_of, worded
from games.rules.refusal import Refusal
from games.visitors import VISITOR, visitor_of
from narrator.designing import start_design
from narrator.rules import Narration
from scenarios.models import Scenario

CASES_PER_PAGE = 12


@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
def door(request: HttpRequest, origin: Origin = Origin.WEB) -> HttpResponse:
    """The way into the writer's room, and what this browser has made there. POST starts a talk."""
    problem, status = "", 200
    if request.method == "POST":
        visitor = visitor_of(request)
        try:
            rate_limits.count_start(address=request.META["REMOTE_ADDR"], visitor=visitor)
            return redirect(start_design(visitor, get_language(), origin))
        except Refusal as refusal:
            problem, status = worded(refusal), status_of(refusal)
    visitor = request.session.get(VISITOR, "")
    talks = Session.objects.of_visitor(visitor).filter(game=Narration.name, origin=origin)
    made = Scenario.objects.playable().filter(design__session__in=talks).order_by("-pk")
    context = {
        "refusal": problem,
        "in_studio": origin == Origin.DRAFT,
        "unfinished": talks.filter(
            status=Status.PLAYING, turns__kind__in=["message", "draft"]
        ).first(),
        "page": Paginator(made, CASES_PER_PAGE).get_page(request.GET.get("page")),
    }
    return render(request, "narrator/door.html", context, status=status)


@admin.site.admin_view
@permission_required("scenarios.add_scenario", raise_exception=True)
def studio(request: HttpRequest) -> HttpResponse:
    return door(request, Origin.DRAFT)
