"""What the transcript's annotation panel reads and posts."""

from typing import Any
from uuid import UUID

from django import forms
from django.db import transaction
from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404
from django.utils import dateformat, timezone
from django.views.decorators.http import require_http_methods

from analysis.admin.annotation import access
from analysis.annotation.models import LONGEST_NOTE, Annotation, Code, Codebook, Source
from games.models import Session
from rogue_common.admin_pages import require
from scenarios.admin.fields import TidyText

MOST_BY_ONE_AUTHOR = 2000
_PLACE = ("position", "start", "end")


class Refused(ValueError):
    """An annotation cannot be stored. The message is worded for a researcher."""


class AnnotationForm(forms.Form):
    position = forms.IntegerField(required=False, min_value=0, max_value=10**9)
    start = forms.IntegerField(required=False, min_value=0)
    end = forms.IntegerField(required=False, min_value=0)
    # What the page showed there, so that a miscounted span is refused and never stored.
    quote = forms.CharField(required=False, strip=False)
    code = forms.ModelChoiceField(Code.objects.all(), required=False)
    note = TidyText(required=False, max_length=LONGEST_NOTE)
    replaces = forms.UUIDField(required=False)
    withdraw = forms.UUIDField(required=False)


@require_http_methods(["GET", "POST"])
def annotations(request: Any, pk: UUID) -> HttpResponse:
    user, is_post = request.user, request.method == "POST"
    require(user.has_perms(["analysis.view_annotation", *["analysis.add_annotation"] * is_post]))
    games = access.annotatable(user)
    if not is_post:
        return JsonResponse(_state(user, get_object_or_404(games, pk=pk)))
    try:
        with transaction.atomic():
            session = get_object_or_404(games.select_for_update(no_key=True), pk=pk)
            _apply(user, session, AnnotationForm(request.POST))
    except Refused as error:
        return JsonResponse({"error": str(error), **_state(user, session)}, status=400)
    return JsonResponse(_state(user, session))


def _apply(user: Any, session: Session, form: AnnotationForm) -> None:
    for field, errors in form.errors.items():
        raise Refused(f"{field.capitalize()}: {errors[0]}")
    sent, name = form.cleaned_data, user.get_username()
    if sent["withdraw"]:
        if (
            not access.withdrawable(user)
            .filter(session=session, pk=sent["withdraw"])
            .withdraw(name)
        ):
            raise Refused("This annotation is already withdrawn, or is not yours to withdraw.")
        return
    if not (sent["code"] or sent["note"]):
        raise Refused("Choose a label or write a note.")
    _check_place(session, sent)
    fields = {field: sent[field] for field in (*_PLACE, "code", "note")}
    own = access.editable(user).filter(session=session)
    old = own.filter(pk=sent["replaces"]).first()
    # A post that is repeated, or an edit that changes nothing.
    if twin := own.filter(**fields).first():
        if old and old != twin:
            raise Refused("You have already made this very annotation.")
        return
    if sent["replaces"] and not own.filter(pk=sent["replaces"]).withdraw(name):
        raise Refused("This annotation has since been changed or withdrawn, or is not yours.")
    if session.annotations.filter(author=user).count() >= MOST_BY_ONE_AUTHOR:
        raise Refused(f"One author can make {MOST_BY_ONE_AUTHOR:,} annotations on a game.")
    session.annotations.create(
        **fields, author=user, author_name=name, source=Source.PERSON, replaces=old
    )


def _check_place(session: Session, sent: dict[str, Any]) -> None:
    position, start, end = (sent[field] for field in _PLACE)
    text = session.turns.filter(position=position).values_list("text", flat=True).first()
    if position is not None and text is None:
        raise Refused("This game has no such turn.")
    if start is None and end is None:
        return
    if text is None or start is None or end is None or not start < end <= len(text):
        raise Refused("The selected words do not lie within one turn.")
    # A browser rewrites line ends when it posts a form.
    if text[start:end].splitlines() != sent["quote"].splitlines():
        raise Refused("The selected words are not those of the turn. Reload the page.")


def _state(user: Any, session: Session) -> dict[str, Any]:
    rows = access.visible(user).filter(session=session).select_related("code__codebook")
    may_edit, may_withdraw = (
        set(allowed(user).filter(session=session).values_list("pk", flat=True))
        for allowed in (access.editable, access.withdrawable)
    )
    return {
        "annotations": [
            _shown(row) | {"mayEdit": row.pk in may_edit, "mayWithdraw": row.pk in may_withdraw}
            for row in rows
        ],
        "codebooks": [
            {
                "id": codebook.pk,
                "title": codebook.title,
                "instructions": codebook.instructions,
                "codes": [
                    {"id": code.pk, "name": code.name, "description": code.description}
                    for code in codebook.codes.all()
                ],
            }
            for codebook in Codebook.objects.prefetch_related("codes")
        ],
    }


def _shown(row: Annotation) -> dict[str, Any]:
    fields = ("id", *_PLACE, "item", "note", "source", "blind")
    return {field: getattr(row, field) for field in fields} | {
        "code": row.code_id,
        "label": row.code and row.code.name,
        "codebook": row.code and row.code.codebook.title,
        "author": row.author_name,
        "importedBy": row.imported_by,
        "made": _when(row.created_at),
        "withdrawn": row.withdrawn_at and _when(row.withdrawn_at),
        "withdrawnBy": row.withdrawn_by,
        "replaces": row.replaces_id,
    }


def _when(moment: Any) -> str:
    return dateformat.format(timezone.localtime(moment), "j M Y, H:i")
