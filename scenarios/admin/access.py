from collections.abc import Iterable

from django.contrib import messages
from django.db.models import Q, QuerySet
from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404

from rogue_common.admin_pages import may_view, require
from scenarios.models import Scenario

PLAYERS_OWN = ~Q(maker="") & Q(listed=False)


def cases_open_to(request: HttpRequest) -> QuerySet[Scenario]:
    """A player's case is made of their talk with the narrator, so research needs their consent."""
    cases = Scenario.objects.all()
    if not any(map(request.user.has_perm, ("scenarios.change_scenario", "games.view_unconsented"))):
        cases = cases.exclude(pk__in=cases.unconsented())
    return cases


def free_to_copy(request: HttpRequest, cases: Iterable[Scenario]) -> list[Scenario]:
    """A copy is out of its maker's reach. The curator is told of those that are left out."""
    free = []
    for case in cases:
        if case.lacks_consent:
            messages.error(request, f"“{case}” was not copied: its maker has not given consent.")
        else:
            free.append(case)
    return free


def case_for(request: HttpRequest, pk: int | str, verb: str) -> Scenario:
    """`verb` is that of the permission: view, add or change."""
    if verb == "view":
        require(may_view(request, "scenarios.scenario"))
    else:
        require(request.user.has_perm(f"scenarios.{verb}_scenario"))
    if not str(pk).isdecimal():
        raise Http404
    return get_object_or_404(cases_open_to(request), pk=pk)
