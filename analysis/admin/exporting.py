"""The export action, for any list of games."""

from django import forms
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponseBase

from analysis.admin.access import being_labelled
from analysis.admin.annotation.access import visible
from analysis.annotation.models import Annotation
from analysis.exchange import download
from analysis.exchange.exporting import Export
from analysis.exchange.source import exportable
from games.models import Session
from rogue_common.admin_pages import admin_page, selection

_FORMATS = {
    "csv": ("CSV", "For Excel and other spreadsheets."),
    "jsonl": ("JSON Lines", "For any programming language."),
    "parquet": ("Parquet", "The smallest, with typed columns. For pandas, R and datasets."),
}


class Options(forms.Form):
    format = forms.ChoiceField(choices=[(name, name) for name in _FORMATS])
    unmasked = forms.BooleanField(required=False)
    branches = forms.BooleanField(required=False)


@admin.action(description="Export the selected games", permissions=["export"])
def export_games(
    model_admin: admin.ModelAdmin, request: HttpRequest, queryset: QuerySet[Session]
) -> HttpResponseBase:
    """Asks for the options, on a page that posts the same selection back to the list."""
    options, is_busy = Options(request.POST), download.is_busy()
    games = exportable(queryset)
    hidden = Annotation.objects.filter(session__in=games)
    hidden = hidden.exclude(pk__in=visible(request.user).values("pk"))
    labelling = being_labelled(request.user).filter(pk__in=games)
    unjudged = frozenset(labelling.values_list("pk", flat=True))
    unannotated = unjudged.union(hidden.values_list("session", flat=True))
    if options.is_valid() and not is_busy:
        # Not what was searched for: that could be a player's name.
        filters: dict[str, object] = {
            name: "(a search)" if name == "q" else each for name, each in request.GET.lists()
        }
        filters["ticked_by_hand"] = request.POST.get("select_across") != "1"
        filters["games_with_annotations_withheld"] = len(unannotated)
        filters["games_with_verdicts_withheld"] = len(unjudged)
        form, mask = options.cleaned_data["format"], not options.cleaned_data["unmasked"]
        export = Export(
            queryset, form, mask, unannotated=unannotated, unjudged=unjudged, filters=filters
        )
        export.branches = options.cleaned_data["branches"]
        return download.download(export)
    count = games.count()
    context = {
        "title": "Export games",
        "opts": model_admin.opts,
        "count": count,
        "left_out": queryset.count() - count,
        "unannotated": len(unannotated),
        "unjudged": len(unjudged),
        "has_branches": Session.objects.filter(branch_of__in=games).exists(),
        "formats": _FORMATS,
        "is_busy": is_busy,
        "selection": selection(request),
    }
    return admin_page(request, "admin/exchange/export.html", context)
