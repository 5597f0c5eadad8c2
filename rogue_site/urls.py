from django.contrib import admin
from django.urls import include, path
from django.views.i18n import JavaScriptCatalog

from games import api
from games.rules.registry import module_of, packages

urlpatterns = [
    path("api/sessions", api.create_session, name="api-sessions"),
    path("", include("games.tables.urls")),
    path("", include("games.pages.urls")),
    path("", include("games.daily.urls")),
    path("", include("participants.urls")),
    path("", include("moderation.urls")),
    *(path("", include(urls)) for game in packages() if (urls := module_of(game, "urls"))),
    path("", include("analysis.urls")),
    path("", include("booth.urls")),
    path("", include("rogue_site.setup")),
    path("", include("rogue_site.health")),
    path("i18n/", include("django.conf.urls.i18n")),
    path(
        "i18n/catalog.js",
        JavaScriptCatalog.as_view(packages=["games", *packages().values()]),
        name="javascript-catalog",
    ),
    path("admin/", admin.site.urls),
]
