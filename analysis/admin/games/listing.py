"""The list of games, and a game's neighbours in it."""

from typing import Any

from django.contrib.admin.options import IncorrectLookupParameters
from django.contrib.admin.views.main import ERROR_FLAG, IGNORED_PARAMS, PAGE_VAR
from django.core.paginator import Paginator
from django.db.models import Count, Prefetch, Q, Window, prefetch_related_objects
from django.http import HttpRequest, QueryDict
from unfold.views import ChangeList

from analysis.admin.access import readable
from analysis.admin.games import search
from analysis.admin.games.filters import Filters
from games.models import Seat, Session

NEWEST_FIRST = ["-created_at", "-pk"]
_NOT_FILTERS = (*IGNORED_PARAMS, PAGE_VAR, ERROR_FLAG)


class GameList(ChangeList):
    filters: Filters
    result_list: Any

    def get_filters_params(self, params: Any = None) -> dict[str, Any]:
        # Django would filter by any field, and so let a running game's seed be guessed.
        return {}

    def get_ordering(self, request: HttpRequest, queryset: Any) -> list[str]:
        return NEWEST_FIRST

    def get_queryset(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        self.filters = Filters(request.GET, request.user, _NOT_FILTERS)
        return self.filters.narrow(super().get_queryset(request, *args, **kwargs))

    def get_results(self, request: HttpRequest) -> None:
        terms = self.filters.cleaned_data.get("q")
        if terms:
            self._search_once()
        else:
            super().get_results(request)
        games = self.result_list = list(self.result_list.defer("settings"))
        seats = Prefetch("seats", Seat.objects.select_related("model"))
        prefetch_related_objects(games, seats, "scenario_version", "study_game__study")
        if terms:
            hits = search.hits([game.pk for game in games], terms)
            for game in games:
                game.hit = hits.get(game.pk)

    def _search_once(self) -> None:
        """Django's `get_results` would search twice: for the count, and for the page."""
        size, number = self.list_per_page, self.page_num
        counted = self.queryset.annotate(total=Window(Count("pk"))).values_list("pk", "total")
        rows = list(counted[(number - 1) * size : number * size]) if 0 < number < 10**9 else []
        if not rows and number != 1:
            raise IncorrectLookupParameters
        self.result_list = Session.objects.filter(pk__in=dict(rows)).order_by(*NEWEST_FIRST)
        self.result_count = rows[0][1] if rows else 0
        self.paginator = Paginator(range(self.result_count), size)
        self.multi_page, self.show_admin_actions = self.result_count > size, True
        self.can_show_all = self.show_full_result_count = False
        self.full_result_count = None


def neighbour(session: Session, user: Any, filters: str, *, is_next: bool) -> Session | None:
    """`filters` is the list's query string. The game itself need not be in that list."""
    games = Filters(QueryDict(filters), user, _NOT_FILTERS).narrow(readable(user))
    side, at = "lt" if is_next else "gt", session.created_at
    beyond = Q(**{f"created_at__{side}": at}) | Q(created_at=at, **{f"pk__{side}": session.pk})
    found = games.filter(beyond).order_by(*NEWEST_FIRST)
    return found.first() if is_next else found.last()
