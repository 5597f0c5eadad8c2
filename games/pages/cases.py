"""Choosing a case and starting on it."""

from django.conf import settings
from django.db.models import Q
from django.db.models.functions import Coalesce
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template import TemplateDoesNotExist
from django.template.loader import get_template
from django.utils.translation import get_language
from django.views.decorators.http import require_http_methods, require_safe

from games import access, rate_limits
from games.daily import ladder
from games.daily.standing import Standing
from games.models import DailyCase, Session
from games.pages import resuming
from games.pages.spoilers import has_seen_answer, original_of
from games.refusals import status_of, worded
from games.rules.refusal import Refusal
from games.rules.registry import games
from games.setups import tables
from games.visitors import VISITOR, visitor_of
from rogue_games.interrogation.seats import AGENTS
from rogue_games.interrogation.setup import start_interrogation
from scenarios.models import Difficulty, Scenario


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    public = Scenario.objects.public()
    scenarios = sorted(
        public.published_in(get_language()) or public.published_in(settings.LANGUAGE_CODE),
        key=lambda scenario: Difficulty.values.index(scenario.difficulty),
    )
    visitor = request.session.get(VISITOR, "")
    revealed = Session.objects.of_visitor(visitor).exclude(revealed_at=None)
    # A case and its translations have one answer.
    case_of = "scenario_version__scenario"
    seen = set(revealed.values_list(Coalesce(f"{case_of}__translation_of", case_of), flat=True))
    played = {each.pk for each in scenarios if original_of(each) in seen}
    context = {
        "daily": Standing(request),
        "rungs": ladder.rungs_of(visitor),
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
    if daily := DailyCase.objects.filter(version__scenario=scenario).first():
        # Its own page is the only way in, and allows one attempt.
        return redirect(daily)
    if request.method != "POST":
        return render(request, "games/case.html", {"scenario": scenario})
    assert scenario.version is not None
    visitor = visitor_of(request)
    try:
        rate_limits.count_start(address=request.META["REMOTE_ADDR"], visitor=visitor)
        if offer := resuming.offer(request, Q(session__scenario_version__scenario=scenario)):
            return offer
        spoiled = has_seen_answer(request, scenario)
        return redirect(start_interrogation(scenario.version, visitor=visitor, spoiled=spoiled))
    except Refusal as refusal:
        context = {"scenario": scenario, "refusal": worded(refusal)}
        status = status_of(refusal)
        return render(request, "games/case.html", context, status=status)


def _exists(template: str) -> bool:
    try:
        get_template(template)
    except TemplateDoesNotExist:
        return False
    return True
