"""Form parts that the studio's pages share."""

from typing import Any

from django import forms
from django.conf import settings
from django.conf.locale import LANG_INFO
from unfold.widgets import (
    UnfoldAdminSelectWidget,
    UnfoldAdminTextareaWidget,
    UnfoldAdminTextInputWidget,
)

from scenarios.check_phrases import known_languages
from scenarios.files.case_file import tidy
from scenarios.files.pair_table import split_aliases


def language_choices(*also: str) -> list[tuple[str, str]]:
    codes = {*known_languages(), *dict(settings.LANGUAGES), *also}
    return [(code, str(LANG_INFO.get(code, {}).get("name", code))) for code in sorted(codes)]


def prose(rows: int, example: str = "") -> forms.Widget:
    return UnfoldAdminTextareaWidget({"rows": rows, "placeholder": example})


class TidyText(forms.CharField):
    """A browser's line ends are not an edit."""

    def to_python(self, value: Any) -> str:
        return tidy(super().to_python(value) or "")


class Aliases(forms.CharField):
    widget = UnfoldAdminTextInputWidget

    def prepare_value(self, value: Any) -> Any:
        return " | ".join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        return split_aliases(super().clean(value))


class LanguageForm(forms.ModelForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if "language" in self.fields:
            choices = language_choices(self.instance.language)
            self.fields["language"].widget = UnfoldAdminSelectWidget(choices=choices)
