from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponseBase

from games.models import Session


@admin.action(description="Export the selected games", permissions=["export"])
def export_games(
    model_admin: admin.ModelAdmin, request: HttpRequest, queryset: QuerySet[Session]
) -> HttpResponseBase:
    raise NotImplementedError("The export is not written yet.")
