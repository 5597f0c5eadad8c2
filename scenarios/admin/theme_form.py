from collections.abc import Iterator
from typing import Any

from django import forms
from django.conf.locale import LANG_INFO
from pydantic import ValidationError
from unfold.widgets import UnfoldAdminSelectWidget

from scenarios.admin.fields import TidyText, prose
from scenarios.generator import Theme, languages
from scenarios.generator.theme import FEWEST, Unfit
from scenarios.models import ThemeRow
from scenarios.theme_checks import check_cases, check_names

PREVIEW = "_preview"
FIELDSETS: Any = [
    (None, {"fields": ["slug", "language", "active"]}),
    ("The story", {"fields": ["titles", "teaser", "openings", "deed", "penalty", "job", "notes"]}),
    (
        "What the plots are made of",
        {
            "description": "Write each with its article, and name it nowhere else in the theme.",
            "fields": ["suspects", "places", "events", "loot"],
        },
    ),
    ("The jokes", {"fields": ["things", "remarks", "asides"]}),
]


class Lines(TidyText):
    """A list, typed with one entry to a line."""

    def __init__(self, **options: Any) -> None:
        options = {name: options[name] for name in options.keys() - {"encoder", "decoder"}}
        options.update(widget=prose(3), show_hidden_initial=False)
        super().__init__(**options)

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        return [line.strip() for line in super().clean(value).splitlines() if line.strip()]


def _help(name: str) -> str:
    about = Theme.model_fields[name].description or ""
    return f"{about} Write {FEWEST[name]} or more, one to a line." if name in FEWEST else about


class ThemeForm(forms.ModelForm):
    theme: Theme | None = None
    """What was typed, once it has passed every check."""

    class Meta:
        model = ThemeRow
        fields = [name for _, part in FIELDSETS for name in part["fields"]]
        field_classes = dict.fromkeys(FEWEST, Lines)
        widgets = {
            "teaser": prose(1),
            "language": UnfoldAdminSelectWidget(
                choices=[(code, str(LANG_INFO[code]["name"])) for code in languages()]
            ),
        }
        labels = {"notes": "Heading of the clues", "job": "The agents’ job"}
        help_texts = {name: _help(name) for name in Theme.model_fields} | {
            "slug": "Such as “ski-lodge”. A translation has the same one.",
            "active": "New daily and ladder cases draw only from active themes.",
        }

    def clean_slug(self) -> str:
        return str(self.cleaned_data["slug"]).lower().replace("_", "-")

    def clean(self) -> None:
        super().clean()
        for field, cause in [*self._faults()]:
            # The theme's rules also miss a field that the form has already refused.
            if field is None or field in self.cleaned_data:
                self.add_error(field, f"{cause[:1].upper()}{cause[1:]}.".replace(".”.", ".”"))

    def is_valid(self) -> bool:
        """A preview comes back like a form with errors: as it was typed, and not saved."""
        return super().is_valid() and PREVIEW not in self.data

    def _faults(self) -> Iterator[tuple[str | None, str]]:
        typed = {name: value for name, value in self.cleaned_data.items() if name != "active"}
        try:
            theme = Theme.model_validate(typed)
            check_names(theme)
            check_cases(theme)
        except ValidationError as errors:
            for error in errors.errors():
                cause = error.get("ctx", {}).get("error", error["msg"])
                yield cause.field if isinstance(cause, Unfit) else str(error["loc"][0]), str(cause)
        except Unfit as error:
            yield error.field, str(error)
        else:
            self.theme = theme
