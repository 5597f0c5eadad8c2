"""Choosing a case and starting on it."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template import TemplateDoesNotExist
from django.template.loader import get_template
from django.utils.translation import get_language
from django.views.decorators.http import require_http_methods, require_safe

from games import access, rate_limits
from games.models import Session
from games.pages.spoilers import has_seen_answer
from games.refusals import worded
from games.rules.interrogation.seats import AGENTS
from games.rules.refusal import Refusal
from games.rules.registry import games
from games.setups import tables
from games.setups.interrogation import start_interrogation
from games.visitors import VISITOR, visitor_of
from scenarios.models import Difficulty, Scenario


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    public = Scenario.objects.public()
    scenarios = sorted(
        public.published_in(get_language()) or public.published_in(settings.LANGUAGE_CODE),
        key=lambda scenario: Difficulty.values.index(scenario.difficulty),
    )
    revealed = Session.objects.of_visitor(request.session.get(VISITOR, "")).exclude(
        revealed_at=None
    )
    played = set(revealed.values_list("scenario_version__scenario", flat=True))
    context = {
        "scenarios": scenarios,
        "played": played,
        "next_case": min(scenarios, key=lambda scenario: scenario.pk in played, default=None),
        "agents": AGENTS.values(),
        "tables": tables(),
        "game_cards": [card for name in games() if _exists(card := f"games/{name}/card.html")],
    }
    return render(request, "games/home.html", context)


@require_http_methods(["GET", "HEAD", "POST"])
def case(request: HttpRequest, slug: str) -> HttpResponse:
    """A case's cover, which is also how an unlisted one is shared. POST starts a game."""
    scenario = get_object_or_404(Scenario.objects.playable(), slug=slug)
    access.check_case(scenario, request.session.get(VISITOR, ""))
    if request.method != "POST":
        return render(request, "games/case.html", {"scenario": scenario})
    assert scenario.version is not None
    visitor = visitor_of(request)
    try:
        rate_limits.count_start(address=request.META["REMOTE_ADDR"], visitor=visitor)
        spoiled = has_seen_answer(request, scenario)
        return redirect(start_interrogation(scenario.version, visitor=visitor, spoiled=spoiled))
    except Refusal as refusal:
        context = {"scenario": scenario, "refusal": worded(refusal)}
        status = 429 if refusal.code == "rate_limited" else 409
        return render(request, "games/case.html", context, status=status)


def _exists(template: str) -> bool:
    try:
        get_template(template)
    except TemplateDoesNotExist:
        return False
    return True
