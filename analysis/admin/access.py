"""Who may read which games, and which of a judge's verdicts."""

from typing import Any

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse

from analysis.labelling.models import Assignment, SampleItem
from analysis.records.labels import Label
from games.models.session import Session, SessionQuerySet
from rogue_common.admin_pages import admin_page


def readable(user: Any) -> SessionQuerySet:
    """This includes running games, so narrow it with `unsealed()` before showing a secret."""
    return Session.objects.readable_by(user)


def being_labelled(user: Any) -> SessionQuerySet:
    """The games of each sample in which this user still has items to label.

    What a judge or another labeller made of them is hidden from the user, even from a superuser.
    """
    unfinished = Assignment.objects.open().filter(labeller=user.pk).values("item__sample")
    drawn = SampleItem.objects.filter(sample__in=unfinished).values("session")
    return Session.objects.filter(pk__in=drawn)


def readable_verdicts(user: Any) -> QuerySet[Label]:
    if not user.has_perm("analysis.view_label"):
        return Label.objects.none()
    return Label.objects.filter(leased_until=None).exclude(session__in=being_labelled(user))


def label_first(request: HttpRequest, games: QuerySet[Session]) -> HttpResponse | None:
    """What to show in place of a page of verdicts, if its reader is still labelling these games."""
    if not being_labelled(request.user).filter(pk__in=games.order_by().values("pk")).exists():
        return None
    page = admin_page(request, "admin/labelling/label_first.html", {"title": "Label first"})
    page.status_code = 403
    return page
