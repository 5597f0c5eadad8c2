"""The import page: choose files, see what would change, confirm."""

from collections import Counter
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from unfold.widgets import UnfoldAdminSelectWidget

from rogue_common.admin_pages import admin_page, require
from scenarios import limits
from scenarios.admin import previews
from scenarios.admin.fields import language_choices
from scenarios.files.text import BadFile, TextFile
from scenarios.importing import files_in, import_files, is_case


class UploadForm(forms.Form):
    language = forms.ChoiceField(
        required=False,
        choices=lambda: [("", "Work it out"), *language_choices()],
        widget=UnfoldAdminSelectWidget,
        help_text="Only for files that do not name their language.",
    )


def upload_view(request: Any, model_admin: admin.ModelAdmin) -> HttpResponse:
    require(model_admin.has_add_permission(request) and model_admin.has_change_permission(request))
    opts = model_admin.opts
    form = UploadForm(request.POST if request.method == "POST" else None)
    context = {"title": f"Import {opts.verbose_name_plural}", "opts": opts, "form": form}
    if form.is_valid():
        try:
            if "previewed" in request.POST:
                texts, shown = previews.read(request)
                files = [TextFile(*text) for text in texts]
            else:
                files, shown = _uploaded(request, opts.model_name), None
            changes, digest = previews.try_import(
                lambda: import_files(files, author=request.user, **form.cleaned_data),
                lambda change: (change.outcome, change.subject, change.differences),
                shown,
            )
        except BadFile as error:
            context["problem"] = f"{error} Nothing was imported."
        else:
            counts = Counter(change.outcome for change in changes)
            summary = ", ".join(f"{count} {outcome}" for outcome, count in counts.items())
            if digest == shown:
                messages.success(request, f"Imported: {summary}.")
                return redirect(f"admin:scenarios_{opts.model_name}_changelist")
            if shown:
                context["problem"] = f"Nothing was imported. {previews.OUTDATED}"
            context |= {
                "summary": summary,
                "changes": changes,
                "warnings": [warning for file in files for warning in file.warnings],
                "previewed": previews.signed(request, [(f.name, f.text) for f in files], digest),
            }
    return admin_page(request, "admin/scenarios/upload.html", context)


def _uploaded(request: HttpRequest, model_name: str | None) -> list[TextFile]:
    files: list[TextFile] = []
    for upload in request.FILES.getlist("files"):
        files += files_in(upload.name or "", upload.read(limits.FILE_BYTES + 2))
        if sum(len(file.text.encode()) for file in files) > limits.FILE_BYTES:
            raise BadFile(files[-1].name, "with it, the upload passes 1 MB. Send fewer files.")
    # Each page takes its own kind alone, since that is the permission it checked.
    for file in files:
        if is_case(file.name) != (model_name == "scenario"):
            raise BadFile(file.name, "this page does not read such a file. See the forms below.")
    if not files:
        raise BadFile("The upload", "it holds no file that this page reads.")
    return files
