from django.contrib import admin
from django.urls import include, path
from django.views.i18n import JavaScriptCatalog

from games import api

urlpatterns = [
    path("api/sessions", api.create_session, name="api-sessions"),
    path("", include("games.tables.urls")),
    path("", include("games.pages.urls")),
    path("", include("participants.urls")),
    path("", include("moderation.urls")),
    path("", include("narrator.urls")),
    path("", include("analysis.urls")),
    path("", include("booth.urls")),
    path("", include("rogue_site.setup")),
    path("", include("rogue_site.health")),
    path("i18n/", include("django.conf.urls.i18n")),
    path(
        "i18n/catalog.js", JavaScriptCatalog.as_view(packages=["games"]), name="javascript-catalog"
    ),
    path("admin/", admin.site.urls),
]
