from collections.abc import Callable

from django.contrib import admin
from django.http import HttpResponseBase
from django.urls import URLPattern, URLResolver, include, path

from analysis.studio import drafts, playtests

_STUDIO: list[tuple[str, Callable[..., HttpResponseBase], str]] = [
    ("cases/<int:pk>/preview/", drafts.preview, "preview"),
    ("cases/<int:pk>/preview/player/", drafts.players_page, "players-page"),
    ("cases/<int:pk>/play/", drafts.play_draft, "play-draft"),
    ("cases/<int:pk>/playtest/", playtests.start, "playtest"),
    ("playtests/<int:pk>/progress/", playtests.progress, "playtest-progress"),
    ("playtests/<int:pk>/stop/", playtests.stop, "playtest-stop"),
    ("playtests/<int:pk>/games/<int:number>/", playtests.game, "playtest-game"),
]

urlpatterns: list[URLPattern | URLResolver] = [
    path(f"admin/studio/{route}", admin.site.admin_view(view), name=f"studio-{name}")
    for route, view, name in _STUDIO
]
urlpatterns += [
    path("", include(f"analysis.{part}.urls"))
    for part in ("reports", "findings", "annotation", "labelling", "exchange", "studies.people")
]
