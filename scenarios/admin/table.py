from typing import Any

from django.contrib import admin
from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from unfold.admin import ModelAdmin

from rogue_common.admin_pages import download, require
from scenarios.admin.fields import Aliases, LanguageForm, TidyText, prose
from scenarios.admin.upload import upload_view
from scenarios.files.pair_table import write_pairs
from scenarios.models import Character, Persona, Strategy, WordPair


class RowForm(LanguageForm):
    class Meta:
        widgets = {"character": prose(4), "instruction": prose(4)}
        field_classes = dict.fromkeys(widgets, TidyText)
        help_texts = {
            "first": "Pick two things that share many clues, so that a wolf takes a while to "
            "notice. Either word may go to the wolves.",
            "first_fact": "Dull is good: people mention dripping taps, not their passions.",
            "character": "Two sentences on who they are and how they talk. Leave out honesty "
            "and votes, which the game decides.",
            "instruction": "Addressed to the rogue. Say what to lie about, not how to sound.",
        }

    def clean(self) -> dict[str, Any] | None:
        model = type(self.instance)
        if not self.errors:
            row = model(**self.cleaned_data)
            for other in model.objects.filter(language=row.language).exclude(pk=self.instance.pk):
                if other.identity == row.identity:
                    raise ValidationError(f"“{other}” is already there in this language.")
        return super().clean()


class WordPairForm(RowForm):
    first_aliases = Aliases(
        required=False,
        help_text="Other right guesses for the first word, separated by |, as in lift | elevator.",
    )
    second_aliases = Aliases(required=False, help_text="The same for the second word.")


class RowAdmin(ModelAdmin):
    form = RowForm
    list_filter = ["language", "active"]
    list_per_page = 200
    actions = ["activate", "deactivate"]

    @admin.action(description="Use in new games", permissions=["change"])
    def activate(self, request: HttpRequest, queryset: QuerySet[Any]) -> None:
        self.message_user(request, f"Now active: {queryset.update(active=True)}.")

    @admin.action(description="Stop using in new games", permissions=["change"])
    def deactivate(self, request: HttpRequest, queryset: QuerySet[Any]) -> None:
        self.message_user(request, f"Now inactive: {queryset.update(active=False)}.")


def export_pairs(request: HttpRequest, model_admin: admin.ModelAdmin) -> HttpResponse:
    require(model_admin.has_view_permission(request))
    return download("word-pairs.csv", write_pairs(WordPair.objects.all()))


@admin.register(WordPair)
class WordPairAdmin(RowAdmin):
    form = WordPairForm
    fields = ["first", "first_aliases", "second", "second_aliases", "language", "active"]
    list_display = ["first", "second", "aliases", "language", "active"]
    list_before_template = "admin/scenarios/pair_tools.html"
    search_fields = ["first", "second"]
    actions = [*RowAdmin.actions, "export"]
    custom_urls = (
        ("import/", "scenarios_wordpair_import", upload_view),
        ("export/", "scenarios_wordpair_export", export_pairs),
    )

    def aliases(self, pair: WordPair) -> str:
        return " / ".join(
            ", ".join(side) or "–" for side in (pair.first_aliases, pair.second_aliases)
        )

    @admin.action(description="Export as CSV")
    def export(self, request: HttpRequest, queryset: QuerySet[WordPair]) -> HttpResponse:
        return download("word-pairs.csv", write_pairs(queryset))


@admin.register(Persona)
class PersonaAdmin(RowAdmin):
    fields = ["name", "city", "job", "first_fact", "second_fact", "language", "active"]
    list_display = ["name", "city", "job", "language", "active"]
    search_fields = ["name", "city", "job"]


@admin.register(Character)
class CharacterAdmin(RowAdmin):
    fields = list_display = ["name", "character", "language", "active"]
    search_fields = ["name", "character"]


@admin.register(Strategy)
class StrategyAdmin(RowAdmin):
    fields = ["name", "slug", "instruction", "language", "active"]
    list_display = ["name", "instruction", "language", "active"]
    prepopulated_fields = {"slug": ["name"]}
    search_fields = ["name", "instruction"]
