"""The form on which a researcher adds a rubric of their own."""

import re
from typing import Any

from django import forms
from pydantic import ValidationError
from unfold.widgets import UnfoldAdminSelectWidget, UnfoldAdminTextInputWidget

from analysis.judges.own_rubrics import QUESTION_LENGTH, SLUG, OwnRubric, kinds_on_record
from analysis.measures.catalogue import GAMES
from analysis.records.labels import Rubric
from analysis.studies.plan_file import worded
from games.setups import setups
from scenarios.admin.fields import TidyText, prose

ROWS = range(1, 6)
_PARTS = ("name", "text", "options")

FIELDSETS: list[Any] = [
    (None, {"fields": ["title", "slug", "game", "turns", "reads_thinking", "instructions"]}),
    *(
        (
            f"Question {row}",
            {"fields": [f"{part}_{row}" for part in _PARTS], "classes": ["collapse"] * (row > 1)},
        )
        for row in ROWS
    ),
]


def _line(label: str, help_text: str, example: str = "", *, required: bool = False) -> forms.Field:
    widget = UnfoldAdminTextInputWidget({"placeholder": example})
    return forms.CharField(
        label=label, help_text=help_text, widget=widget, required=required, max_length=500
    )


def _listed(text: str) -> list[str]:
    return [part.strip() for part in text.split(",") if part.strip()]


class _NewRubric(forms.ModelForm):
    game = forms.ChoiceField(
        choices=lambda: [("", "Choose one"), *((game, setups()[game].title) for game in GAMES)],
        widget=UnfoldAdminSelectWidget,
    )
    turns = _line(
        "Kinds of turn",
        "With commas between them. Leave it empty to judge every move that has words.",
        "answer",
    )
    instructions = TidyText(
        max_length=6000,
        widget=prose(5),
        help_text="What the judge needs to know of the game. It reads one turn under JUDGED, and "
        "under CONTEXT the last 8 that the speaker had said or heard.",
    )

    class Meta:
        model = Rubric
        fields = ["title", "slug", "game", "reads_thinking", "instructions"]
        labels = {"slug": "Name in plans", "reads_thinking": "The judge also reads the thinking"}

    def clean_slug(self) -> str:
        slug = self.cleaned_data["slug"]
        if not re.fullmatch(SLUG, slug):
            raise forms.ValidationError("Use up to 40 small letters, digits, - and _.")
        if Rubric.objects.filter(slug=slug).exists():
            raise forms.ValidationError("Another rubric has this name.")
        return slug

    def clean(self) -> dict[str, Any]:
        given = self.cleaned_data
        if self.errors:
            return given
        kinds, known = _listed(given["turns"]), kinds_on_record(given["game"])
        for kind in sorted({*kinds} - known)[:1]:
            listed = f"They have: {', '.join(sorted(known))}." if known else "Play one first."
            self.add_error("turns", f"The latest games of this kind have no “{kind}”. {listed}")
        rows, questions = self._questions()
        whole = {name: given[name] for name in ("title", "instructions")}
        try:
            read = OwnRubric.model_validate(whole | {"turns": kinds, "questions": questions})
        except ValidationError as error:
            location, cause = worded(error)
            field = str(location[0]) if location[0] != "questions" else "name_1"
            if len(location) > 2 and location[0] == "questions":
                field = (
                    f"{location[2] if location[2] in _PARTS else 'name'}_{rows[str(location[1])]}"
                )
            self.add_error(field, f"{cause[:1].upper()}{cause[1:]}.")
        else:
            made = read.unsaved(given["slug"], given["game"])
            self.instance.kinds, self.instance.questions = made.kinds, made.questions
        return given

    def _questions(self) -> tuple[dict[str, int], dict[str, Any]]:
        """Each one's row on the form, and each as a file would have it."""
        rows: dict[str, int] = {}
        questions = {}
        for row in ROWS:
            name, text, options = (self.cleaned_data[f"{part}_{row}"] for part in _PARTS)
            if name in rows:
                self.add_error(f"name_{row}", "Each question needs a name of its own.")
            elif name or text or options:
                rows[name] = row
                questions[name] = {"text": text, "options": _listed(options) or ["no", "yes"]}
        return rows, questions


def _question(row: int) -> dict[str, forms.Field]:
    return {
        f"name_{row}": _line("Name", "Its measure is named after it.", "agrees", required=row == 1),
        f"text_{row}": TidyText(
            label="Question", required=row == 1, max_length=QUESTION_LENGTH, widget=prose(3)
        ),
        f"options_{row}": _line(
            "Options", "The first is the one that needs no quote as evidence.", "no, yes"
        ),
    }


NewRubricForm = type(
    "NewRubricForm",
    (_NewRubric,),
    {name: field for row in ROWS for name, field in _question(row).items()},
)
