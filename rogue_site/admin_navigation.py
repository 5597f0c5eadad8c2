"""The admin's sidebar and front page: each model that this user may see, grouped by job.

A newly registered model appears by itself. Its admin may set `sidebar_icon`.
"""

from typing import Any

from django.contrib import admin
from django.http import HttpRequest
from django.urls import reverse

GROUPS = {
    "Studio": "Write, test and publish what the games are made of.",
    "Research": "Read what people and models did, and measure it.",
    "Operations": "Choose the models, and decide who may come back here.",
    "Moderation": "Review what was reported or flagged, and decide what is blocked.",
    "Booth": "Set up kiosks and spoken questions for an event.",
}
# By app or by model; anything else falls under Operations.
_GROUP_OF = {
    "scenarios": "Studio",
    "analysis.playtest": "Studio",
    "games": "Research",
    "narrator": "Research",
    "analysis": "Research",
    "providers.modelcall": "Research",
    "moderation": "Moderation",
    "booth": "Booth",
}
# Listed in the order shown; models that are not here follow in their group.
_ICONS = {
    "scenarios.scenario": "folder_open",
    "scenarios.themerow": "palette",
    "scenarios.strategy": "theater_comedy",
    "scenarios.wordpair": "join_inner",
    "scenarios.persona": "badge",
    "scenarios.character": "sailing",
    "analysis.playtest": "fact_check",
    "games.session": "forum",
    "analysis.study": "science",
    "providers.modelcall": "receipt_long",
    "providers.languagemodel": "neurology",
    "providers.endpoint": "cable",
    "auth.user": "person",
    "auth.group": "group",
}


def navigation(request: HttpRequest) -> list[dict[str, Any]]:
    listed = {
        entry["model"]._meta.label_lower: entry
        for app in admin.site.get_app_list(request)
        for entry in app["models"]
        if entry["admin_url"]
    }
    items: dict[str, list[dict[str, str]]] = {name: [] for name in GROUPS}
    for label in (label for label in {**_ICONS, **listed} if label in listed):
        entry = listed[label]
        model_admin = admin.site.get_model_admin(entry["model"])
        group = _GROUP_OF.get(label) or _GROUP_OF.get(label.partition(".")[0], "Operations")
        icon = getattr(model_admin, "sidebar_icon", _ICONS.get(label, "table_rows"))
        items[group].append({"title": str(entry["name"]), "icon": icon, "link": entry["admin_url"]})
    home = {"title": "Overview", "icon": "space_dashboard", "link": reverse("admin:index")}
    groups = [
        {"title": name, "summary": GROUPS[name], "separator": True, "items": links}
        for name, links in items.items()
        if links
    ]
    return [{"items": [home]}, *groups]
