"""The public pages: results in plain words, then frozen findings and the live counters."""

from django.core.cache import cache
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from analysis.findings import counters, headlines
from analysis.findings.models import Finding
from analysis.measures.catalogue import GAMES
from analysis.privacy import published
from analysis.studies.game_study import studied_games
from games.counting import counted
from games.setups import setups


@require_safe
def findings(request: HttpRequest, game: str = "") -> HttpResponse:
    game = game or cache.get_or_set("findings", _first_to_show, counters.FRESH_SECONDS) or ""
    if game not in GAMES:
        raise Http404
    count = counters.latest(game)
    context = {
        "game": game,
        "games": {name: setups()[name].title for name in studied_games()},
        "title": setups()[game].title,
        "count": count,
        "results": headlines.leading(game, count.groups if count else []),
        "frozen": _shown(*Finding.objects.filter(is_public=True, game=game)),
    }
    return render(request, "findings/findings.html", context)


@require_safe
def finding(request: HttpRequest, pk: int) -> HttpResponse:
    may_preview = request.user.has_perm("analysis.view_finding")
    visible = Finding.objects.all() if may_preview else Finding.objects.filter(is_public=True)
    (found,) = _shown(get_object_or_404(visible, pk=pk))
    context = {"finding": found, "title": setups()[found.game].title}
    return render(request, "findings/finding.html", context)


def _shown(*frozen: Finding) -> tuple[Finding, ...]:
    """One that was frozen earlier may hold a secret. What is stored stays as it is."""
    texts = published([(each.title, each.content) for each in frozen]) if frozen else []
    for each, (title, content) in zip(frozen, texts, strict=True):
        each.title, each.content = title, content
    return frozen


def _first_to_show() -> str:
    for rows in (Finding.objects.filter(is_public=True), counted(counters.public_games())):
        for game in studied_games():
            if rows.filter(game=game).exists():
                return game
    return studied_games()[0]
