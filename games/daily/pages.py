"""The daily case, its archive and the ladder. Only a POST starts a game."""

from datetime import date

from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import get_language
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe

from games import rate_limits
from games.daily import attempts, days, ladder
from games.daily.standing import Standing
from games.models import DailyCase
from games.pages import resuming
from games.pages.spoilers import has_seen_answer
from games.refusals import status_of, worded
from games.rules.refusal import Refusal
from games.rules.refusal import gettext_noop as _
from games.visitors import VISITOR, visitor_of
from scenarios.case import LEVELS

DAYS_PER_PAGE = 28


@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
def daily(request: HttpRequest, day: date | None = None) -> HttpResponse:
    # One reading of the clock decides both the case and whether its game is on time.
    now = days.now()
    standing = Standing(request, day or days.date_at(now))
    if standing.day > standing.today or not (standing.case or standing.is_today):
        raise Http404
    context: dict[str, object] = {"daily": standing}
    if request.method != "POST" or not (case := standing.case):
        return render(request, "games/daily/day.html", context)
    try:
        visitor = _counted_visitor(request)
        spoiled = has_seen_answer(request, case.version.scenario)
        return redirect(attempts.begin(case, visitor, at=now, spoiled=spoiled))
    except Refusal as refusal:
        return _refused(request, "games/daily/day.html", context, refusal)


@require_safe
@never_cache
def archive(request: HttpRequest) -> HttpResponse:
    standing = Standing(request)
    past = DailyCase.objects.on_show().filter(date__lt=standing.today)
    dates = past.order_by("-date").values_list("date", flat=True).distinct()
    page = Paginator(dates, DAYS_PER_PAGE).get_page(request.GET.get("page"))
    cases: dict[date, DailyCase] = {}
    for case in past.filter(date__in=list(page)):
        if case.date not in cases or case.language == get_language():
            cases[case.date] = case
    rows = [(case, standing.attempts.get(day)) for day, case in cases.items()]
    return render(request, "games/daily/archive.html", {"page": page, "rows": rows})


@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
def climb(request: HttpRequest) -> HttpResponse:
    rungs = ladder.rungs_of(request.session.get(VISITOR, ""))
    context: dict[str, object] = {"rungs": rungs, "next_rung": ladder.next_rung(rungs)}
    if request.method != "POST":
        return render(request, "games/daily/ladder.html", context)
    try:
        level = {str(each): each for each in LEVELS}.get(request.POST.get("level", ""))
        if not level:
            raise Refusal("invalid", _("Choose a level from 1 to 5."))
        visitor = _counted_visitor(request)
        offer = resuming.offer(request, ladder.on_the_ladder("session__", level))
        return offer or redirect(ladder.begin(level, get_language(), visitor))
    except Refusal as refusal:
        return _refused(request, "games/daily/ladder.html", context, refusal)


def _counted_visitor(request: HttpRequest) -> str:
    visitor = visitor_of(request)
    # This renews the cookie, whose year would otherwise be the end of any streak.
    request.session.modified = True
    rate_limits.count_start(address=request.META["REMOTE_ADDR"], visitor=visitor)
    return visitor


def _refused(
    request: HttpRequest, template: str, context: dict[str, object], refusal: Refusal
) -> HttpResponse:
    status = 400 if refusal.code == "invalid" else status_of(refusal)
    return render(request, template, context | {"refusal": worded(refusal)}, status=status)
