import segno
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST

from games import access
from games.models import Lobby, Session, Status
from games.refusals import worded
from games.rules.refusal import Refusal
from games.setups import setups
from games.tables import lobbies
from games.visitors import visitor_of


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def lobby(request: HttpRequest, token: str) -> HttpResponse:
    lobby, visitor, refusal = get_object_or_404(Lobby, token=token), visitor_of(request), ""
    if request.method == "POST":
        try:
            if "start" in request.POST:
                lobbies.report_in(lobby, visitor, start_now=True)
            else:
                lobbies.join(lobby, visitor, agreed_to_be_watched="public" in request.POST)
            return redirect(lobby)
        except Refusal as error:
            refusal = worded(error)
    session = Session.objects.get(pk=lobby.session_id)
    if session.seats.filter(visitor=visitor).exists():
        return redirect(session)
    link = request.build_absolute_uri(lobby.get_absolute_url())
    # With `session` here, the page's Report link would give a stranger the game's address.
    context = {
        "lobby": lobby,
        "is_waiting": session.status == Status.WAITING,
        "setup": setups()[session.game],
        "refusal": refusal,
        "has_place": lobby.guests.filter(visitor=visitor).exists(),
        "may_watch": access.may_watch(session),
        "link": link,
        "is_local": request.get_host().startswith(("localhost", "127.", "[::1]")),
        "qr_code": segno.make(link).svg_inline(border=3, omitsize=True, light="#fff"),
    }
    return render(request, "games/tables/lobby.html", context)


@require_POST
def presence(request: HttpRequest, token: str) -> JsonResponse:
    lobby, visitor = get_object_or_404(Lobby, token=token), visitor_of(request)
    try:
        if "leaving" in request.POST:
            lobbies.step_out(lobby, visitor)
        else:
            lobbies.report_in(lobby, visitor)
    except Refusal as error:
        return JsonResponse({"refusal": worded(error)}, status=409)
    return JsonResponse(
        {
            "started": lobby.session.status != Status.WAITING,
            "present": lobby.seated().count(),
            "capacity": lobby.capacity,
            "seconds_left": max(0, round((lobby.fill_at - timezone.now()).total_seconds())),
        }
    )
