"""The admin's pages for spreadsheets: download one to fill in, then preview and import it."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from unfold.widgets import (
    UnfoldAdminIntegerFieldWidget,
    UnfoldAdminSelectWidget,
    UnfoldAdminTextInputWidget,
)

from analysis.admin.annotation import blank_sheet
from analysis.admin.annotation.access import annotatable
from analysis.annotation.importing import CHANGED, NEW, BadRows, import_rows, summary
from analysis.annotation.models import Annotation, Codebook, Source
from analysis.annotation.rows import LONGEST_NAME, Defaults
from analysis.annotation.spreadsheet import FILE_BYTES, Row, read_rows
from games.models import Session
from games.rules.registry import games as rule_books
from games.setups import title_of
from rogue_common.admin_pages import admin_page, download, require
from scenarios.admin import previews
from scenarios.files.formulas import guarded_csv
from scenarios.files.text import BadFile

PREVIEWED_ROWS = 100
# The preview carries the rows in its form, and Django takes a form of 2.5 MB at most.
LONGEST_PREVIEW = 2_400_000


def _codebook_field(**options: Any) -> "forms.ModelChoiceField[Codebook]":
    return forms.ModelChoiceField(
        Codebook.objects.all(), to_field_name="slug", widget=UnfoldAdminSelectWidget, **options
    )


class UploadForm(forms.Form):
    source = forms.ChoiceField(
        label="Who gave these labels?",
        required=False,
        choices=[("", "The source column says"), *Source.choices],
        widget=UnfoldAdminSelectWidget,
        help_text="A model's labels are kept apart, and are never counted as a person's.",
    )
    author = forms.CharField(
        required=False,
        max_length=LONGEST_NAME,
        widget=UnfoldAdminTextInputWidget,
        help_text="The person's or the model's name, for rows that give none.",
    )
    codebook = _codebook_field(
        required=False, empty_label="The codebook column says", help_text="For rows that give none."
    )


class SheetForm(forms.Form):
    codebook = _codebook_field(empty_label=None)
    game = forms.ChoiceField(
        required=False,
        choices=lambda: [("", "Any"), *((name, title_of(name)) for name in rule_books())],
        widget=UnfoldAdminSelectWidget,
    )
    newest = forms.IntegerField(
        label="How many of the newest games",
        initial=10,
        min_value=1,
        max_value=blank_sheet.GAMES,
        widget=UnfoldAdminIntegerFieldWidget,
    )


def upload(request: Any) -> HttpResponse:
    require(request.user.has_perms(["analysis.view_annotation", "analysis.import_annotation"]))
    form = UploadForm(request.POST if request.method == "POST" else None)
    context = _context("Import labels", form)
    if form.is_valid():
        sent, user, shown = form.cleaned_data, request.user, None
        defaults = Defaults(sent["source"], sent["author"], getattr(sent["codebook"], "slug", ""))
        try:
            if "previewed" in request.POST:
                (name, cells), shown = previews.read(request)
                rows = [Row(*row) for row in cells]
            else:
                name, rows, context["warnings"] = _uploaded(request)
            changes, digest = previews.try_import(
                lambda: import_rows(name, rows, annotatable(user), user.get_username(), defaults),
                lambda change: (change.outcome, change.annotation.replaces_id),
                shown,
            )
            if digest == shown:
                messages.success(request, f"Imported {name}: {summary(changes)}.")
                return redirect("admin:analysis_annotation_changelist")
            context |= {
                "problems": [previews.OUTDATED] if shown else [],
                "previewed": _signed(request, name, rows, digest),
                "summary": f"{name}: {summary(changes)}.",
                "adds": any(change.outcome in (NEW, CHANGED) for change in changes),
                # What replaces something comes first, so that it is never cut off unseen.
                "changes": sorted(changes, key=lambda c: c.outcome != CHANGED)[:PREVIEWED_ROWS],
                "more": max(0, len(changes) - PREVIEWED_ROWS),
            }
        except BadFile as error:
            context["problems"] = error.problems if isinstance(error, BadRows) else [str(error)]
    return admin_page(request, "admin/annotation/upload.html", context)


def sheet(request: Any) -> HttpResponse:
    require(request.user.has_perm("analysis.view_annotation"))
    form = SheetForm(request.POST if request.method == "POST" else None)
    games = annotatable(request.user)
    if chosen := request.GET.get("games", ""):
        del form.fields["game"], form.fields["newest"]
        try:
            games = games.filter(pk__in=chosen.split(",")[: blank_sheet.GAMES])
        except forms.ValidationError:
            games = games.none()
    if form.is_valid():
        sent, codebook = form.cleaned_data, form.cleaned_data["codebook"]
        of_kind = games.filter(game=sent["game"]) if sent.get("game") else games
        try:
            table = blank_sheet.table_for(of_kind[: sent.get("newest")], codebook)
            if "csv" in request.POST:
                return download(f"{codebook.slug}.csv", guarded_csv(table))
            return download(f"{codebook.slug}.xlsx", blank_sheet.as_workbook(table, codebook))
        except blank_sheet.NoSheet as error:
            form.add_error(None, str(error))
    context = _context("A sheet to fill in", form)
    context |= {"chosen": games.count() if chosen else None, "any": Codebook.objects.exists()}
    return admin_page(request, "admin/annotation/sheet.html", context)


@admin.action(description="Download a sheet to label")
def sheet_for_games(model_admin: Any, request: HttpRequest, games: QuerySet[Session]) -> Any:
    ids = [pk.hex for pk in games.values_list("pk", flat=True)[: blank_sheet.GAMES + 1]]
    if len(ids) > blank_sheet.GAMES:
        return messages.error(request, f"A sheet holds at most {blank_sheet.GAMES} games.")
    return redirect(reverse("annotation-sheet", query={"games": ",".join(ids)}))


def _context(title: str, form: forms.Form) -> dict[str, Any]:
    return {"title": title, "opts": Annotation._meta, "form": form}


def _uploaded(request: Any) -> tuple[str, list[Row], list[str]]:
    if (file := request.FILES.get("file")) is None:
        raise BadFile("The upload", "it holds no file.")
    return file.name, *read_rows(file.name, file.read(FILE_BYTES + 1))


def _signed(request: HttpRequest, name: str, rows: list[Row], digest: str) -> str:
    signed = previews.signed(request, (name, rows), digest)
    if len(signed) > LONGEST_PREVIEW:
        raise BadFile(name, "its notes are too long for one upload. Split it, or use rogue import.")
    return signed
