from typing import Any

from django.contrib import admin
from django.http import HttpRequest, HttpResponse, HttpResponseNotAllowed
from django.shortcuts import redirect
from django.template.loader import render_to_string
from django.urls import URLPattern, path, reverse
from django.views.decorators.http import require_POST, require_safe
from unfold.admin import ModelAdmin
from unfold.decorators import display

from analysis.admin.access import being_labelled, readable, readable_verdicts
from analysis.admin.annotation.sheet_pages import sheet_for_games
from analysis.admin.exporting import export_games
from analysis.admin.games.branches import branches_view, branching
from analysis.admin.games.listing import GameList, neighbour
from analysis.admin.games.transcript import transcript
from analysis.admin.labelling.samples import draw_sample
from games.models import Holder, Session, Status
from games.models.session import SessionQuerySet
from games.setups import title_of
from rogue_common.admin_pages import admin_page, require, row_to_view
from rogue_common.read_only import ReadOnly

# The admin's own name for the list's query string, as a game's address carries it.
KEPT_FILTERS = "_changelist_filters"


@admin.register(Session)
class SessionAdmin(ReadOnly, ModelAdmin):
    actions = [export_games, draw_sample, sheet_for_games]
    change_list_template = "admin/games/session/list.html"
    list_display = ["started", "played", "players", "result", "source"]
    list_per_page = 25
    list_max_show_all = 0
    show_full_result_count = False
    sortable_by = ()

    def get_queryset(self, request: HttpRequest) -> SessionQuerySet:
        return readable(request.user)

    def get_changelist(self, request: HttpRequest, **kwargs: Any) -> type[GameList]:
        return GameList

    def get_list_display(self, request: HttpRequest) -> list[Any]:
        if not request.GET.get("q", "").strip():
            return self.list_display
        filters = request.GET.urlencode()

        def found(session: Any) -> str:
            context = {"hit": session.hit, "page": _address("change", session, filters)}
            return render_to_string("admin/games/session/hit.html", context)

        return ["started", "played", found, "result"]

    def has_export_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("games.export_session")

    def has_sample_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("analysis.add_sample")

    def get_urls(self) -> list[URLPattern]:
        guarded, step = self.admin_site.admin_view, require_safe(self.step_view)
        views: list[tuple[str, Any, dict[str, bool]]] = [
            ("next", step, {"is_next": True}),
            ("previous", step, {"is_next": False}),
            ("unseal", require_POST(self.unseal_view), {}),
        ]
        own = [
            path(f"<uuid:object_id>/{name}/", guarded(view), given, f"games_session_{name}")
            for name, view, given in views
        ]
        branches = "<uuid:object_id>/branches/<int:at>/"
        own.append(path(branches, guarded(branches_view), name="games_session_branches"))
        return own + super().get_urls()

    def change_view(
        self, request: HttpRequest, object_id: str, *args: Any, **kw: Any
    ) -> HttpResponse:
        session = row_to_view(self, request, object_id)
        if request.method not in ("GET", "HEAD"):
            return HttpResponseNotAllowed(["GET", "HEAD"])
        return self._transcript(request, session)

    def unseal_view(self, request: HttpRequest, object_id: str) -> HttpResponse:
        """Shows the secrets this once, and records who asked."""
        require(request.user.has_perm("games.unseal_session"))
        session = row_to_view(self, request, object_id)
        if session.is_sealed:
            self.log_change(request, session, "Looked at its secrets while it was running.")
        return self._transcript(request, session, with_secrets=True)

    def step_view(self, request: HttpRequest, object_id: str, is_next: bool) -> HttpResponse:
        """The next game is looked for only now, so that a transcript does not wait for a search."""
        session = row_to_view(self, request, object_id)
        filters = request.GET.get(KEPT_FILTERS, "")
        found = neighbour(session, request.user, filters, is_next=is_next)
        if not found:
            end = "last" if is_next else "first"
            self.message_user(request, f"This is the {end} game in the list.")
        return redirect(_address("change", found or session, filters))

    def _transcript(
        self, request: HttpRequest, session: Session, *, with_secrets: bool = False
    ) -> HttpResponse:
        filters = request.GET.get(KEPT_FILTERS, "")
        labels = readable_verdicts(request.user).filter(session=session)
        labels = labels.select_related("rubric", "model")
        context = {
            **transcript(session, labels.order_by("pk"), with_secrets=with_secrets),
            **branching(request, session),
            "is_being_labelled": being_labelled(request.user).filter(pk=session.pk).exists(),
            "opts": self.opts,
            "original": session,
            "title": self.played(session),
            "list": f"{reverse('admin:games_session_changelist')}?{filters}".rstrip("?"),
            **{name: _address(name, session, filters) for name in ("next", "previous", "unseal")},
        }
        return admin_page(request, "admin/games/session/transcript.html", context)

    def started(self, session: Session) -> str:
        return f"{session.created_at:%Y-%m-%d %H:%M}"

    @display(description="game")
    def played(self, session: Session) -> str:
        case = session.scenario_version
        return title_of(session.game) + (f": {case.content['title']}" if case else "")

    def players(self, session: Session) -> str:
        if session.is_sealed:
            return "Sealed"
        held = (s.model if s.holder == Holder.MODEL else s.holder for s in session.seats.all())
        return ", ".join(sorted({str(holder) for holder in held if holder}))

    @display(
        description="outcome",
        label={Status.PLAYING: "info", Status.FINISHED: "success", Status.ABANDONED: "warning"},
    )
    def result(self, session: Session) -> tuple[str, str]:
        return session.status, (session.outcome or session.status).replace("_", " ")

    @display(description="from")
    def source(self, session: Session) -> str:
        game = getattr(session, "study_game", None)
        where = game.source if game else session.get_origin_display()
        return f"{where} · {session.language}"


def _address(page: str, session: Session, filters: str) -> str:
    query = {KEPT_FILTERS: filters} if filters else None
    return reverse(f"admin:games_session_{page}", args=[session.pk], query=query)
