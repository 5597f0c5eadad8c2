"""Starting a playtest, following it, and reading its report and its games."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from analysis.admin.games.transcript import transcript
from analysis.admin.studio.pages import studio_page
from analysis.playtests import running
from analysis.playtests.findings import findings
from analysis.playtests.models import Playtest, PlaytestGame
from analysis.playtests.report import PlaytestReport
from games.models import Status, Turn
from games.pages.interrogation.report import Report
from games.rules.turns import SPECTATOR
from games.viewing import frames_for
from providers.selection import default_model
from rogue_common.admin_pages import may_view, require
from rogue_games.interrogation.blind import BLIND_VERDICT
from rogue_games.interrogation.measures.one_sided_words import GAMES_TO_CLEAR
from rogue_games.interrogation.seats import AGENTS
from scenarios import limits
from scenarios.admin.access import case_for

EARLIER_SHOWN = 20


class StartForm(forms.Form):
    games = forms.IntegerField(min_value=1, max_value=running.MOST_GAMES)
    questions = forms.IntegerField(
        label="Questions for each agent", min_value=1, max_value=limits.QUESTION_BUDGET
    )


@require_http_methods(["GET", "HEAD", "POST"])
def start(request: Any, pk: int) -> HttpResponse:
    scenario = case_for(request, pk, "change")
    usual = {"games": running.USUAL_GAMES, "questions": scenario.question_budget}
    form = StartForm(request.POST if request.method == "POST" else None, initial=usual)
    if form.is_valid():
        try:
            playtest = running.start_playtest(scenario, **form.cleaned_data, author=request.user)
        except running.CannotStart as error:
            form.add_error(None, str(error))
        else:
            return redirect(playtest)
    earlier = Playtest.objects.counted().filter(version__scenario=scenario).order_by("-pk")
    context = {
        "title": f"Playtest {scenario}",
        "form": form,
        "model": default_model(),
        "least_games": GAMES_TO_CLEAR,
        "under_way": running.under_way(scenario),
        "earlier": earlier.select_related("version", "model")[:EARLIER_SHOWN],
    }
    return studio_page(request, "start.html", scenario, context)


@require_safe
def report(request: HttpRequest, pk: int | str) -> HttpResponse:
    playtest = _playtest(request, pk)
    figures = PlaytestReport(playtest)
    scenario = playtest.version.scenario
    context = {
        "title": str(playtest),
        "report": figures,
        "findings": findings(figures),
        "progress": _progress(playtest),
        "scenario": scenario,
        "is_outdated": scenario.as_case() != playtest.version.case,
    }
    return studio_page(request, "report.html", playtest, context)


@require_safe
def progress(request: HttpRequest, pk: int) -> HttpResponse:
    return JsonResponse(_progress(_playtest(request, pk)))


@require_POST
def stop(request: HttpRequest, pk: int) -> HttpResponse:
    require(request.user.has_perm("scenarios.change_scenario"))
    playtest = _playtest(request, pk)
    running.stop(playtest, "It was stopped in the studio.")
    return redirect(playtest)


@require_safe
def game(request: HttpRequest, pk: int, number: int) -> HttpResponse:
    """Reached through its playtest alone, so that no player's game can be named here."""
    playtest = _playtest(request, pk)
    session = get_object_or_404(PlaytestGame, playtest=playtest, number=number).session
    blind = session.turns.filter(kind=BLIND_VERDICT).first()
    context = transcript(session) | {
        "blind": blind,
        "blind_accused": blind and AGENTS.get(blind.data["accused"]),
        "title": f"Game {number}",
        "number": number,
        "has_next": playtest.games.filter(number=number + 1).exists(),
        "report": Report.read(frames_for(session, SPECTATOR)) if session.revealed_at else None,
    }
    return studio_page(request, "game.html", playtest, context)


def _playtest(request: HttpRequest, pk: int | str) -> Playtest:
    require(may_view(request, "scenarios.scenario"))
    return get_object_or_404(Playtest.objects.counted(), pk=pk if str(pk).isdecimal() else None)


def _progress(playtest: Any) -> dict[str, Any]:
    answers_a_game = 2 * playtest.questions
    playing = playtest.sessions.filter(status=Status.PLAYING)
    heard = Turn.objects.filter(session__in=playing, kind="answer").count()
    is_under_way = not playtest.stopped and playtest.ended < playtest.length
    text = f"{playtest.ended} of {playtest.length} games played"
    earlier = Playtest.objects.under_way().filter(model=playtest.model_id, pk__lt=playtest.pk)
    if not playtest.started and earlier.exists():
        text = "Waiting for an earlier playtest to end"
    if is_under_way and (why := running.hold_up(playtest)):
        text += f". {why}"
    return {
        "is_under_way": is_under_way,
        "ended": playtest.ended,
        "value": playtest.ended + heard / (answers_a_game + 1),
        "text": text,
    }
