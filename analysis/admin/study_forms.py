"""The admin's two ways to write a plan. Both end in the same TOML that a file would hold."""

from typing import Any

import tomlkit
from django import forms
from unfold import widgets

from analysis.studies import control
from analysis.studies.errors import CannotRun, PlanError
from analysis.studies.game_study import studied_games, study_of
from analysis.studies.models import Study
from analysis.studies.plan import DEFAULT_MODEL, MOST_GAMES
from analysis.studies.plan_file import MOST_CHARACTERS, read_plan
from games.setups import setups
from providers.models import LanguageModel
from scenarios.files.case_file import parse_toml
from scenarios.files.text import BadFile, TextFile

_OF_PEOPLE = (
    *("introduction", "debrief", "completion_code", "declined_code", "interrupted_code"),
    *("return_url", "needs_id"),
)


def _line(help_text: str = "", **options: Any) -> forms.CharField:
    widget = widgets.UnfoldAdminTextInputWidget
    return forms.CharField(help_text=help_text, widget=widget, **{"required": False, **options})


def _lines(help_text: str, example: str = "", rows: int = 3, **options: Any) -> forms.CharField:
    attrs = {"rows": rows, "placeholder": example, "spellcheck": "false"}
    return forms.CharField(
        help_text=help_text,
        max_length=MOST_CHARACTERS,
        widget=widgets.UnfoldAdminTextareaWidget(attrs),
        **{"required": False, **options},
    )


def _number(initial: int, help_text: str, **options: Any) -> forms.IntegerField:
    widget = widgets.UnfoldAdminIntegerFieldWidget
    return forms.IntegerField(initial=initial, help_text=help_text, widget=widget, **options)


def _switch(label: str) -> forms.BooleanField:
    return forms.BooleanField(label=label, required=False, widget=widgets.UnfoldBooleanSwitchWidget)


def _games() -> list[tuple[str, Any]]:
    return [(name, setups()[name].title) for name in studied_games()]


def _models() -> list[tuple[str, str]]:
    names = LanguageModel.objects.of_the_site().values_list("name", flat=True)
    return [(DEFAULT_MODEL, "The site's model"), *((name, name) for name in names)]


class PlanForm(forms.Form):
    study: Study | None = None

    def source(self) -> str:
        raise NotImplementedError

    def save(self) -> Study | None:
        """Returns None, and puts the errors on the form, if the plan cannot be stored."""
        if not self.is_valid():
            return None
        try:
            file = TextFile.from_bytes("The plan", self.source().encode())
            name = read_plan(file).name
            if self.study and name != self.study.name:
                raise PlanError(("name",), "it cannot change. Add a new study instead")
            if not self.study and Study.objects.filter(name=name).exists():
                raise PlanError(("name",), f"there is already a study “{name}”. Choose another")
            return control.save(file, self.cleaned_data.get("reason", ""))
        except control.NeedsAmendment as error:
            self.add_error("reason", f"Give a reason for this: {' '.join(error.changes)}")
        except (CannotRun, BadFile) as error:
            self.complain(error)
        return None

    def complain(self, error: Exception) -> None:
        self.add_error(None, str(error))


class SourceForm(PlanForm):
    plan = _lines("The same TOML as in a file.", rows=24, required=True, strip=False)
    reason = _line(
        "The study is pre-registered, so a change is an amendment. The report shows it, dated.",
        label="Reason for the amendment",
        max_length=2000,
    )

    def __init__(self, *args: Any, study: Study | None = None, **options: Any) -> None:
        super().__init__(*args, **options)
        self.study = study
        if not (study and study.frozen_at):
            del self.fields["reason"]

    def source(self) -> str:
        return self.cleaned_data["plan"]


class GuidedForm(PlanForm):
    name = _line("Small letters, digits, - and _.", required=True)
    title = _line()
    game = forms.ChoiceField(choices=_games, widget=widgets.UnfoldAdminSelectWidget)
    models = forms.MultipleChoiceField(
        choices=_models,
        initial=[DEFAULT_MODEL],
        widget=widgets.UnfoldAdminCheckboxSelectMultipleWidget,
        help_text="They take turns in the seats.",
    )
    opposite = forms.MultipleChoiceField(
        label="Models opposite them",
        choices=_models,
        required=False,
        widget=widgets.UnfoldAdminCheckboxSelectMultipleWidget,
        help_text="For a second kind of seat, such as the interrogator. Empty means the same.",
    )
    games = _number(20, "For each condition.", min_value=1, max_value=MOST_GAMES)
    series = _number(
        1, "Games in a row with lessons carried along, if the game allows.", min_value=1
    )
    conditions = _lines(
        "A setting on each line, with the values to compare. Several lines are crossed.",
        'style = ["even", "classic"]',
    )
    settings = _lines("What is the same in every condition.", 'language = "en"')
    judge = forms.ChoiceField(
        choices=lambda: [("", "None"), *_models()],
        required=False,
        widget=widgets.UnfoldAdminSelectWidget,
    )
    primary = _line("Their names, with commas between.", label="Primary measures")
    hypotheses = _lines("One on each line. The TOML editor can tie each to a comparison.")
    unblinded = _switch("Leave out games in which a model names itself")
    budget = forms.FloatField(
        required=False,
        widget=widgets.UnfoldAdminDecimalFieldWidget,
        help_text="US dollars. The study stops before a call could go over it.",
    )
    seed = _number(1, "The same seed deals the same games.", min_value=0)
    public = _switch("Public: it counts on the findings page, and games of models can be watched")
    people = _switch("A person plays in each game, and comes by an entry link")
    introduction = _lines("People only: shown before the consent form. Say how long it takes.")
    debrief = _lines("People only: what they are told afterwards.")
    completion_code = _line("People only: your recruiting service's. If empty, the site makes one.")
    declined_code = _line("People only: for those who do not consent, or find no place.")
    interrupted_code = _line("People only: for those whose game the study has to stop.")
    return_url = _line(
        "People only: where they hand the code in. {participant} and {code} are filled in.",
        label="Return address",
    )
    needs_id = _switch("Refuse a link that has no participant id")

    def clean_conditions(self) -> dict[str, Any]:
        return self._table("conditions")

    def clean_settings(self) -> dict[str, Any]:
        return self._table("settings")

    def clean(self) -> None:
        kinds = study_of(game).kinds_of_seat if (game := self.cleaned_data.get("game")) else ()
        if self.cleaned_data.get("opposite") and len(kinds) == 1:
            self.add_error("opposite", "This game has one kind of seat, so leave this empty.")
        elif self.cleaned_data.get("opposite") and self.cleaned_data.get("people"):
            self.add_error("opposite", "The person sits opposite the models, so leave this empty.")
        if not self.cleaned_data.get("people") and any(map(self.cleaned_data.get, _OF_PEOPLE)):
            self.add_error("people", "Switch this on, or empty the fields for people below.")

    def source(self) -> str:
        given = dict(self.cleaned_data)
        pools = (given["models"], given.pop("opposite") or given["models"])
        study = study_of(given["game"])
        models = dict(zip(study.kinds_of_seat, pools, strict=False))
        people = {name: value for name in _OF_PEOPLE if (value := given.pop(name))}
        if given["people"]:
            models.pop(study.persons_kind, None)
        given |= {
            "models": models,
            "people": {"debrief": "", **people} if given["people"] else None,
            "primary": given["primary"].replace(",", " ").split(),
            "hypotheses": [line for line in given["hypotheses"].splitlines() if line.strip()],
            "exclusions": {"unblinded": True} if given["unblinded"] else {},
            "series": given["series"] if given["series"] > 1 else None,
        }
        del given["unblinded"]
        # Zero is a seed, and a budget to be refused.
        kept = {key: value for key, value in given.items() if value or type(value) in (int, float)}
        return tomlkit.dumps(kept)

    def complain(self, error: Exception) -> None:
        """Puts the error beside its field, without the line of a file that nobody has seen."""
        fault = error if isinstance(error, PlanError) else error.__cause__
        if isinstance(fault, PlanError) and fault.location and fault.location[0] in self.fields:
            innermost = fault.location[-1] if fault.location[-1] in _OF_PEOPLE else None
            self.add_error(str(innermost or fault.location[0]), str(fault))
        else:
            self.add_error(None, str(fault if isinstance(fault, PlanError) else error))

    def _table(self, field: str) -> dict[str, Any]:
        if not (text := self.cleaned_data[field]):
            return {}
        try:
            return parse_toml(TextFile.from_bytes(field.capitalize(), text.encode()))
        except BadFile as error:
            raise forms.ValidationError(str(error)) from None
