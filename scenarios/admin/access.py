from typing import Any

from django.db.models import Q, QuerySet
from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404

from rogue_site.admin_pages import may_view, require
from scenarios.models import Scenario
from scenarios.signals import finding_unconsented

PLAYERS_OWN = ~Q(maker="") & Q(listed=False)


def cases_open_to(request: HttpRequest) -> QuerySet[Scenario]:
    """A player's case is made of their talk with the narrator, so research needs their consent."""
    cases = Scenario.objects.all()
    if not any(map(request.user.has_perm, ("scenarios.change_scenario", "games.view_unconsented"))):
        replies: list[tuple[Any, Any]] = finding_unconsented.send(Scenario)
        for _, unconsented in replies:
            cases = cases.exclude(PLAYERS_OWN & unconsented)
    return cases


def case_for(request: HttpRequest, pk: int | str, verb: str) -> Scenario:
    """`verb` is that of the permission: view, add or change."""
    if verb == "view":
        require(may_view(request, "scenarios.scenario"))
    else:
        require(request.user.has_perm(f"scenarios.{verb}_scenario"))
    if not str(pk).isdecimal():
        raise Http404
    return get_object_or_404(cases_open_to(request), pk=pk)
