from typing import Any

from django import forms
from django.conf import settings
from django.contrib import admin
from django.db.models import Count, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from unfold import widgets
from unfold.admin import ModelAdmin
from unfold.decorators import display

from games.models import Series
from games.models.series import LONGEST_SERIES
from games.refusals import worded
from games.rules.refusal import Refusal
from providers.models import LanguageModel
from providers.selection import default_model
from rogue_common.admin_pages import admin_page, require, row_to_view
from rogue_common.read_only import ReadOnly
from rogue_games.word_wolf.series.history import history
from rogue_games.word_wolf.series.running import start_series, stop
from rogue_games.word_wolf.settings import FEWEST_PLAYERS, MOST_ROUNDS, NAMES
from rogue_games.word_wolf.setup import check_minority


def _number(initial: int, low: int, high: int) -> forms.IntegerField:
    widget = widgets.UnfoldAdminIntegerFieldWidget
    return forms.IntegerField(initial=initial, min_value=low, max_value=high, widget=widget)


def _switch(help_text: str, *, initial: bool) -> forms.BooleanField:
    widget = widgets.UnfoldBooleanSwitchWidget
    return forms.BooleanField(required=False, initial=initial, help_text=help_text, widget=widget)


class StartForm(forms.Form):
    models = forms.ModelMultipleChoiceField(
        LanguageModel.objects.of_the_site(),
        widget=widgets.UnfoldAdminCheckboxSelectMultipleWidget,
        help_text="They fill the seats in turn. Each seat keeps its own lessons.",
    )
    games = _number(5, 1, LONGEST_SERIES)
    players = _number(6, FEWEST_PLAYERS, len(NAMES))
    wolves = _number(2, 1, len(NAMES))
    rounds = _number(4, 1, MOST_ROUNDS)
    language = forms.ChoiceField(choices=settings.LANGUAGES, widget=widgets.UnfoldAdminSelectWidget)
    judge = forms.ModelChoiceField(
        LanguageModel.objects.of_the_site(),
        required=False,
        widget=widgets.UnfoldAdminSelectWidget,
        help_text="Rules on a comeback guess that matches neither word nor any alias.",
    )
    lessons = _switch("Each model rewrites its lessons after each game.", initial=True)
    comeback = _switch("A caught wolf may guess the citizens' word.", initial=True)
    ask_role_belief = _switch("Asks how likely it is to be a wolf, which is a hint.", initial=False)
    public = _switch("Anyone may watch, and read the lessons.", initial=False)

    def clean(self) -> None:
        check_minority(self)
        models, players = self.cleaned_data.get("models", ()), self.cleaned_data.get("players")
        if players and len(models) > players:
            self.add_error("models", f"{len(models)} models do not fit in {players} seats.")

    def start(self) -> Series:
        chosen = dict(self.cleaned_data)
        models, players = list(chosen.pop("models")), chosen.pop("players")
        return start_series([models[seat % len(models)] for seat in range(players)], **chosen)


@admin.register(Series)
class SeriesAdmin(ReadOnly, ModelAdmin):
    sidebar_icon = "history_edu"
    list_display = ["created_at", "progress", "lessons", "language", "origin", "public", "stopped"]
    list_filter = ["lessons", "origin", "public", "language"]
    actions = ["stop_after_this_game"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Series]:
        played = Count("games", filter=Q(games__session__revealed_at__isnull=False))
        series = super().get_queryset(request)
        if not request.user.has_perm("games.view_unconsented"):
            series = series.exclude(games__session__consented=False)
        return series.annotate(played=played).order_by("-created_at")

    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return ModelAdmin.has_add_permission(self, request)

    def add_view(self, request: HttpRequest, *args: Any, **kw: Any) -> HttpResponse:
        require(self.has_add_permission(request))
        given = request.POST if request.method == "POST" else None
        form = StartForm(given, initial={"models": [default_model()]})
        if form.is_valid():
            try:
                series = form.start()
            except Refusal as refusal:
                form.add_error(None, worded(refusal))
            else:
                self.log_addition(request, series, "Started.")
                return redirect("admin:games_series_change", series.pk)
        return self._page(request, "start", {"form": form, "title": "Start a Word Wolf series"})

    def change_view(
        self, request: HttpRequest, object_id: str, *args: Any, **kw: Any
    ) -> HttpResponse:
        series = row_to_view(self, request, object_id)
        context = history(series) | {"original": series, "title": str(series)}
        return self._page(request, "history", context)

    @admin.action(description="Stop after the game under way", permissions=["add"])
    def stop_after_this_game(self, request: HttpRequest, queryset: QuerySet[Any]) -> None:
        unfinished = [series for series in queryset if series.games.count() < series.length]
        for series in unfinished:
            stop(series, "Stopped in the admin.")
        self.message_user(request, f"Series that will start no further game: {len(unfinished)}.")

    @display(description="games played")
    def progress(self, series: Any) -> str:
        return f"{series.played} of {series.length}"

    def _page(self, request: HttpRequest, name: str, context: dict[str, Any]) -> HttpResponse:
        return admin_page(request, f"admin/games/series/{name}.html", {"opts": self.opts} | context)
