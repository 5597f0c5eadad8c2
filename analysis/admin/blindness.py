"""Keeps a labeller from the pages that are made of a judge's verdicts, until they have finished."""

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse

from analysis.admin.access import being_labelled
from games.models import Session
from rogue_common.admin_pages import admin_page


def label_first(request: HttpRequest, games: QuerySet[Session]) -> HttpResponse | None:
    """The page to answer with instead, if its reader is still labelling any of these games."""
    if not being_labelled(request.user).filter(pk__in=games.order_by().values("pk")).exists():
        return None
    page = admin_page(request, "admin/labelling/label_first.html", {"title": "Label first"})
    page.status_code = 403
    return page
