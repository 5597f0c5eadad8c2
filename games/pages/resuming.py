"""Offers a player the game that they walked away from, before another like it begins."""

from django.db.models import F, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from games import absence, access
from games.models import Origin, Status
from games.visitors import VISITOR

AFRESH = "afresh"


def offer(request: HttpRequest, alike: Q) -> HttpResponse | None:
    """None if the new game may begin. `alike` picks among the visitor's seats."""
    seats = access.seats_of(request.session.get(VISITOR, "")).filter(
        alike,
        model=None,
        session__origin=Origin.WEB,
        session__status=Status.PLAYING,
        session__revealed_at=None,
        session__turns__seat=F("name"),
    )
    unfinished = list(seats.distinct().select_related("session").order_by("-pk"))
    if AFRESH in request.POST:
        for seat in unfinished:
            absence.leave(seat)
    elif unfinished:
        choices = [pair for pair in request.POST.items() if pair[0] != "csrfmiddlewaretoken"]
        context = {"unfinished": unfinished[0].session, "choices": choices}
        return render(request, "games/resume.html", context)
    return None
