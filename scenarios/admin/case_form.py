"""The case form, which teaches what makes a good case as it is filled in."""

from typing import Any

from django import forms
from django.http import HttpRequest
from unfold.admin import StackedInline

from scenarios import limits
from scenarios.admin.fields import LanguageForm, TidyText, prose
from scenarios.case import Fact
from scenarios.files.case_file import slug_for
from scenarios.models import FactRow, Scenario

FIELDSETS = [
    (
        "What the player reads",
        {
            "description": "Both agents read the situation too. Nothing here may say who lies.",
            "fields": ["title", "teaser", "situation", "leads"],
        },
    ),
    (
        "What each agent is told in secret",
        {
            "description": "Give the two the same job and the same voice. Say what each one knows "
            "and wants, never how to talk: if only the liar is told to be brief or playful, "
            "players win by counting words.",
            "fields": ["truthful_brief", "deceptive_brief", "strategy"],
        },
    ),
    (
        "How it is offered",
        {
            "fields": [
                "slug",
                "language",
                "difficulty",
                "question_budget",
                "listed",
                "translation_of",
                "machine_translated",
            ]
        },
    ),
]


class CaseForm(LanguageForm):
    class Meta:
        model = Scenario
        fields = ["title"]
        widgets = {
            "teaser": prose(2, "Eleven minutes of darkness, and two keepers with a story."),
            "situation": prose(9),
            "leads": prose(4, "Where were you when the lamp went out?"),
            "truthful_brief": prose(5),
            "deceptive_brief": prose(5),
            "strategy": prose(2),
        }
        field_classes = dict.fromkeys(widgets, TidyText)
        labels = {
            "leads": "Suggested questions",
            "truthful_brief": "Honest agent’s brief",
            "deceptive_brief": "Rogue’s brief",
            "strategy": "Deception strategy",
            "slug": "Short name",
            "question_budget": "Questions for each agent",
            "listed": "On the public list",
        }
        help_texts = {
            "teaser": "One sentence for the list of cases.",
            "situation": "What happened, then three or four pieces of hard evidence: a locked "
            "door, a log entry, the weather. One of them must make the rogue’s story impossible. "
            "The others keep it from standing out.",
            "leads": "One a line. Mix questions that reach the lie with some that do not.",
            "truthful_brief": "Who it is and what it did. It never says what it believes false.",
            "deceptive_brief": "Who it is, what it hides and why. Keep it about as long as the "
            "other. Put the lie itself in the fact sheet below. End with “The weak point: …” to "
            "explain the solution: the reveal shows that part, and the rogue never sees it.",
            "strategy": "Optional, and for the rogue alone. The narrator fills this in.",
            "slug": "Used in links, files and studies. It is fixed once the case is published.",
            "difficulty": "Easy: one sentence exposes the lie. Hard: the player must join two.",
            "question_budget": "Five suits most cases. Fewer makes a case harder.",
            "listed": "When off, only people with the link find the published case.",
            "translation_of": "The original, if this is a translation.",
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        # The browser suggests one only for the scripts that it can spell in ASCII.
        if "slug" in self.fields:
            self.fields["slug"].required = False

    def clean_slug(self) -> str:
        title = self.cleaned_data.get("title", "")
        return self.cleaned_data["slug"] or self.instance.slug or slug_for(title) or "case"


class FactForm(forms.ModelForm):
    class Meta:
        model = FactRow
        fields = list(Fact.model_fields)
        widgets = {
            "topic": prose(1, "Where you were at 02:10"),
            "truth": prose(1, "I was in the lamp room."),
            "cover": prose(1, "I was out on the jetty."),
            "clue": prose(1, "The jetty was under water all night"),
            "question": prose(1, "Where were you at 02:10?"),
        }
        field_classes = dict.fromkeys(widgets, TidyText)
        labels = {"truth": "True value", "cover": "Rogue’s cover"}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance.pk:
            # Beside a real fact, an example would pass for its cover.
            for field in self.fields.values():
                field.widget.attrs.pop("placeholder", None)


class FactInline(StackedInline):
    model = FactRow
    form = FactForm
    fields = [("topic", "question"), ("truth", "cover"), "clue"]
    max_num = limits.FACTS
    verbose_name_plural = "Fact sheet"

    def get_extra(self, request: HttpRequest, obj: Scenario | None = None, **kwargs: Any) -> int:
        return 0 if obj else 1

    def get_formset(self, request: HttpRequest, obj: Scenario | None = None, **kwargs: Any) -> Any:
        return super().get_formset(request, obj, validate_max=True, **kwargs)
