"""Wraps every view of the admin.

A page edits a row if its context has that row as `original`, and a `form` or `adminform`. It is
given `opened`, a signed digest of each value that it shows, which `admin/conflicts.html` posts
back. A save first opens the page afresh, under a lock. If that shows something else, nothing is
saved, and the fresh page is the answer, with the sender's changes laid over it.

An admin whose saves add versions defines `newest_version(row)`.
"""

import copy
from collections.abc import Callable
from functools import wraps
from typing import Any

from django.apps import apps
from django.contrib.contenttypes.models import ContentType
from django.core import signing
from django.core.exceptions import BadRequest
from django.db import transaction
from django.forms.utils import pretty_name
from django.http import HttpRequest, HttpResponse, QueryDict

from rogue_common.admin_pages import admin_page
from rogue_site.conflicts.merging import Conflict, marks_of, marks_of_rows, merge, merge_rows

OPENED = "_opened"
View = Callable[..., HttpResponse]


class Editor:
    """The forms on a page that has not been rendered yet."""

    def __init__(self, response: HttpResponse) -> None:
        self.context: dict[str, Any] = getattr(response, "context_data", None) or {}
        admin_form = self.context.get("adminform")
        self.row: Any = self.context.get("original")
        self.form: Any = admin_form.form if admin_form else self.context.get("form")
        self.formsets = [each.formset for each in self.context.get("inline_admin_formsets", [])]
        self.admin = admin_form and admin_form.model_admin

    def __bool__(self) -> bool:
        return self.row is not None and self.form is not None

    def newest(self) -> str | None:
        find = getattr(self.admin, "newest_version", None)
        return str(find(self.row).pk) if find else None

    def stamp(self, request: HttpRequest) -> None:
        opened = {
            "model": self.row._meta.label,
            "pk": None if self.row._state.adding else str(self.row.pk),
            "newest": self.newest(),
            "fields": marks_of(self.form),
            "rows": {formset.prefix: marks_of_rows(formset) for formset in self.formsets},
        }
        self.context["opened"] = signing.dumps(opened, salt=request.path, compress=True)

    def merge(self, opened: dict[str, Any], data: QueryDict) -> list[Conflict]:
        found = list(merge(self.form, opened["fields"], data))
        for formset in self.formsets:
            found += merge_rows(formset, opened["rows"].get(formset.prefix, {}), data)
        self.context["conflicts"] = sorted(found, key=lambda each: not each.needs_a_choice)
        return found


def noticing_conflicts(view: View) -> View:
    @wraps(view)
    def guarded(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if OPENED not in request.POST:
            response = view(request, *args, **kwargs)
            if (editor := Editor(response)) and not editor.form.is_bound:
                editor.stamp(request)
            return response

        def reopen(**instead: str) -> HttpResponse:
            return view(_as_get(request), *args, **kwargs | instead)

        with transaction.atomic():
            if (conflict := _conflict(request, reopen)) is not None:
                return conflict
            response = view(request, *args, **kwargs)
        # A form that comes back with errors still rests on what was first opened.
        Editor(response).context["opened"] = request.POST[OPENED]
        return response

    return guarded


def _conflict(request: HttpRequest, reopen: View) -> HttpResponse | None:
    try:
        opened = signing.loads(request.POST[OPENED], salt=request.path)
    except signing.BadSignature:
        raise BadRequest("This form was not opened at this address.") from None
    if not _lock(apps.get_model(opened["model"]), opened["pk"]):
        return _deleted(request)
    if not (editor := Editor(page := reopen())):
        return page
    if newest := editor.newest():
        if newest == opened["newest"]:
            return None
        editor = Editor(page := reopen(object_id=newest))
    editor.stamp(request)
    return page if editor.merge(opened, request.POST) else None


def _lock(model: Any, pk: str | None) -> bool:
    """Whether the row is still there."""
    # Saves of one model take turns, as a first row or a new version has no row to lock yet.
    kind = ContentType.objects.get_for_model(model)
    list(ContentType.objects.select_for_update(no_key=True).filter(pk=kind.pk))
    rows = model._base_manager.select_for_update(no_key=True).filter(pk=pk).order_by()
    return pk is None or bool(rows.values_list("pk"))


def _as_get(request: HttpRequest) -> HttpRequest:
    fresh: Any = copy.copy(request)
    fresh.method, fresh.POST = "GET", QueryDict()
    return fresh


def _deleted(request: HttpRequest) -> HttpResponse:
    typed = [
        (pretty_name(name.replace("-", " ")), text)
        for name, texts in request.POST.lists()
        for text in texts
        if text.strip() and not _is_bookkeeping(name)
    ]
    return admin_page(request, "admin/deleted.html", {"title": "Not saved", "typed": typed})


def _is_bookkeeping(name: str) -> bool:
    return name.startswith(("_", "csrf", "initial-")) or name.endswith(("_FORMS", "-id"))
