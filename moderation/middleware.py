"""The gate before every page that shows one visitor's words to another."""

from typing import Any
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin

from games.models import Session
from games.visitors import VISITOR
from moderation import live, reviews, route, screen
from scenarios.models import Scenario


class Gate(MiddlewareMixin):
    def process_view(
        self, request: HttpRequest, view: object, args: object, kwargs: dict[str, Any]
    ) -> HttpResponse | None:
        assert request.resolver_match is not None
        try:
            match request.resolver_match.view_name:
                case "replay" | "replay-frames" if not _may_replay(request, kwargs["token"]):
                    return _closed(request, "hidden", 404)
                case "case" if not _may_open(request, kwargs["slug"]):
                    return _closed(request, "hidden", 404)
                case "watch" if screen.current().for_minors:
                    return _closed(request, "minors", 404)
                case "watch-game" if not _may_watch(kwargs["session_id"]):
                    return _closed(request, "minors", 404)
        except route.Unanswered:
            return _closed(request, "unchecked", 503)
        return None


def _may_watch(session_id: UUID) -> bool:
    session = Session.objects.filter(pk=session_id, public=True).first()
    return session is None or not live.bars_watching(session)


def _may_replay(request: HttpRequest, token: str) -> bool:
    session = Session.objects.exclude(revealed_at=None).filter(share_token=token).first()
    if session is None or _is_own(request, *session.seats.values_list("visitor", flat=True)):
        return True
    return reviews.may_show(session)


def _may_open(request: HttpRequest, slug: str) -> bool:
    case = Scenario.objects.playable().filter(slug=slug).first()
    if case is None or not reviews.is_a_players(case) or _is_own(request, case.maker):
        return True
    return reviews.may_show(case)


def _is_own(request: HttpRequest, *visitors: str) -> bool:
    return request.session.get(VISITOR) in visitors


def _closed(request: HttpRequest, why: str, status: int) -> HttpResponse:
    return render(request, "moderation/closed.html", {"why": why}, status=status)
