from collections.abc import Callable

from django.contrib import admin
from django.http import HttpResponseBase
from django.urls import URLPattern, URLResolver, include, path

from analysis.admin import importing, reports
from analysis.admin.studio import drafts, playtests

_staff = admin.site.admin_view
_STUDY = "admin/studies/<slug:name>"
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
    path(f"admin/studio/{route}", _staff(view), name=f"studio-{name}")
    for route, view, name in _STUDIO
]
urlpatterns += [
    path(f"{_STUDY}/report/", _staff(reports.report), name="study-report"),
    path(f"{_STUDY}/turns/<slug:measure>/", _staff(reports.turns), name="study-turns"),
    path("admin/import/", _staff(importing.upload), name="exchange-import"),
]
urlpatterns += [
    path("", include(f"analysis.{part}.urls"))
    for part in ("findings", "admin.annotation", "admin.labelling", "studies.people")
]
