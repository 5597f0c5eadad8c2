"""A case's working copy, as its agents and its player would meet it."""

from dataclasses import dataclass
from typing import Any

from csp.constants import SELF
from csp.decorators import csp_replace
from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.clickjacking import xframe_options_sameorigin
from django.views.decorators.http import require_POST, require_safe

from analysis.admin.studio.pages import studio_page
from games import rate_limits
from games.models import Origin
from games.pages.interrogation.report import Report
from games.prompts import languages_of, prompt_for
from games.refusals import worded
from games.rules.frames import turn_frame
from games.rules.refusal import Refusal
from games.rules.turns import view
from games.starting import check_language
from games.visitors import visitor_of
from providers.models import LanguageModel
from providers.request import Messages, estimate_prompt
from providers.selection import default_model
from rogue_games.interrogation.rules import BOTH, Interrogation
from rogue_games.interrogation.seats import AGENTS, INTERROGATOR, other
from rogue_games.interrogation.setup import settings_for, start_interrogation
from scenarios.admin.access import case_for
from scenarios.case import Case
from scenarios.models import ScenarioVersion


@dataclass(frozen=True)
class Line:
    text: str
    # Whether the same agent in the other role is not told it.
    is_own: bool


@dataclass(frozen=True)
class Prompt:
    role: str
    messages: list[tuple[str, list[Line]]]
    tokens: int
    fits: bool


@require_safe
def preview(request: HttpRequest, pk: int) -> HttpResponse:
    scenario = case_for(request, pk, "view")
    case, model = scenario.as_case(), default_model()
    seat = request.GET.get("seat", "")
    seat = seat if seat in AGENTS else next(iter(AGENTS))
    context: dict[str, Any] = {
        "title": f"Preview of {scenario}",
        "model": model,
        "briefing": settings_for(case, model).briefing,
        "agents": AGENTS,
        "seat": seat,
        "prompts": _prompts(case, model, seat)
        if case.language in languages_of(Interrogation.name)
        else [],
    }
    try:
        check_language(Interrogation, case.language, [model])
    except Refusal as refusal:
        context["refusal"] = worded(refusal)
    return studio_page(request, "preview.html", scenario, context)


@require_safe
@xframe_options_sameorigin
@csp_replace({"frame-ancestors": [SELF]})  # type: ignore[arg-type]
def players_page(request: HttpRequest, pk: int) -> HttpResponse:
    """For a frame of its own, where the site's styles and the admin's cannot meet."""
    scenario = case_for(request, pk, "view")
    case = scenario.as_case()
    game = _dealt(case, default_model(), next(iter(AGENTS)))
    # Never saved: looking at a case keeps no version.
    scenario.version = ScenarioVersion(content=case.model_dump(mode="json"))
    context = {
        "scenario": scenario,
        "session": {"language": case.language},
        "report": Report.read([*map(turn_frame, view(game.turns, INTERROGATOR))]),
        "suggestions": _suggestions(game),
    }
    return render(request, "admin/analysis/players_page.html", context)


@require_POST
def play_draft(request: Any, pk: int) -> HttpResponse:
    """Playing keeps a version and spends on the model, so it is for those who may edit."""
    scenario = case_for(request, pk, "change")
    visitor = visitor_of(request)
    try:
        rate_limits.count_start(address=request.META["REMOTE_ADDR"], visitor=visitor)
        with transaction.atomic():
            version = scenario.freeze(request.user)
            # Its author knows the answer.
            game = start_interrogation(version, visitor=visitor, origin=Origin.DRAFT, spoiled=True)
    except Refusal as refusal:
        messages.error(request, worded(refusal))
        return redirect("admin:scenarios_scenario_change", pk)
    return redirect(game)


def _prompts(case: Case, model: LanguageModel, seat: str) -> list[Prompt]:
    """What `seat` is sent in each role, when it is asked the first suggested question."""
    asked = {"honest": _asked(case, model, other(seat)), "rogue": _asked(case, model, seat)}
    answer = asked["rogue"].request_for(seat, {"kind": "answer"})
    honest, rogue = (
        prompt_for(game, answer, context_tokens=model.context_tokens, small=model.is_small)
        for game in asked.values()
    )
    room = model.context_tokens - answer.max_tokens
    return [
        Prompt(role, _compared(own, rival), estimate_prompt(own), estimate_prompt(own) <= room)
        for role, own, rival in (("honest", honest, rogue), ("rogue", rogue, honest))
    ]


def _asked(case: Case, model: LanguageModel, rogue: str) -> Interrogation:
    game = _dealt(case, model, rogue)
    ask = {"kind": "ask", "to": BOTH, "text": next(iter(_suggestions(game)), "?")}
    move = game.request_for(INTERROGATOR, ask)
    return game.play(move, game.read(move, ask, "person"))


def _compared(own: Messages, rival: Messages) -> list[tuple[str, list[Line]]]:
    shared = {line for message in rival for line in message["content"].split("\n")}
    return [
        (message["role"], [Line(s, s not in shared) for s in message["content"].split("\n")])
        for message in own
    ]


def _dealt(case: Case, model: LanguageModel, rogue: str) -> Interrogation:
    return Interrogation(settings_for(case, model), "preview").begin({"rogue": rogue})


def _suggestions(game: Interrogation) -> list[str]:
    move = game.request_for(INTERROGATOR, {"kind": "ask"})
    return move.info["suggestions"][next(iter(AGENTS))]
