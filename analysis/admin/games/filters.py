"""The ways to narrow the list of games. An address can ask for nothing else."""

from collections.abc import Iterable, Iterator
from datetime import date, datetime, time
from typing import Any

from django import forms
from django.conf import settings
from django.db import connection
from django.db.models import Exists, F, OuterRef, Q
from django.db.models.fields.json import KeyTextTransform
from django.db.models.lookups import Exact
from django.http import QueryDict
from django.utils import timezone

from analysis.admin.access import readable, readable_verdicts
from analysis.admin.annotation.access import visible
from analysis.admin.games import search
from analysis.annotation.models import Code
from analysis.judges.items import NOBODY
from analysis.records.labels import Rubric
from analysis.studies.models import Study, StudyGame
from games.models import Holder, Origin, Seat, Status
from games.models.session import SessionQuerySet
from games.rules.registry import games as rules
from games.setups import title_of
from providers.models import LanguageModel
from scenarios.models import Scenario

Choices = list[tuple[str, str]]

MODELS_ALONE = "models"
PLAYERS = [
    (Holder.PERSON, "A person"),
    (Holder.PROGRAM, "A program"),
    (MODELS_ALONE, "Models alone"),
]
FLAGS = [("unblinded", "A model named itself"), ("spoiled", "The player had seen the reveal")]
# These would tell something of a sealed game, and so they pass over it.
_TELLING = ("model", "players", "label", "judged", "briefing", "flag")
_LOOKUPS = {
    "game": "game",
    "language": "language",
    "outcome": "outcome",
    "status": "status",
    "origin": "origin",
    "briefing": "briefing",
    "scenario": "scenario_version__scenario__slug",
    "study": "study_game__study__name",
    "condition": "study_game__condition",
}


def _choice(label: str, choices: Any = ()) -> forms.ChoiceField:
    unknown = {"invalid_choice": "“%(value)s” is not among the choices."}
    return forms.ChoiceField(label=label, choices=choices, required=False, error_messages=unknown)


class Filters(forms.Form):
    q = forms.CharField(label="Search", required=False, max_length=search.LONGEST_QUERY)
    game = _choice("Game")
    study = _choice("Study")
    condition = _choice("Condition")
    model = _choice("Model")
    scenario = _choice("Case")
    outcome = _choice("Outcome")
    language = _choice("Language", settings.LANGUAGES)
    players = _choice("Played by", PLAYERS)
    label = _choice("A person's label")
    judged = _choice("A judge's answer")
    status = _choice("Status", Status.choices)
    origin = _choice("Origin", Origin.choices)
    briefing = _choice("Briefing")
    flag = _choice("Flag", FLAGS)
    since = forms.DateField(label="From", required=False)
    until = forms.DateField(label="To", required=False)

    def __init__(self, asked: QueryDict, user: Any, ignored: Iterable[str] = ()) -> None:
        super().__init__(asked)
        self.user = user
        self.unknown = sorted(asked.keys() - {*self.fields, *ignored})
        for name, choices in _choices(user).items():
            self.fields[name].choices = choices  # type: ignore[attr-defined]

    def clean_q(self) -> list[search.Term]:
        try:
            return search.parse(self.cleaned_data["q"]) if self.cleaned_data["q"] else []
        except ValueError as error:
            raise forms.ValidationError(str(error)) from error

    def clean(self) -> None:
        for name in self.unknown:
            self.add_error(None, f"There is no filter called “{name}”.")

    def narrow(self, games: SessionQuerySet) -> SessionQuerySet:
        """A wrong filter matches no games, so that a slip cannot widen an export."""
        if not self.is_valid():
            return games.none()
        given = {name: value for name, value in self.cleaned_data.items() if value}
        if "origin" not in given:
            games = games.without_branches()
        if given.keys() & _TELLING:
            games = games.unsealed()
        if terms := given.pop("q", None):
            games = search.saying(games, terms)
        return games.filter(*(self._test(name, value) for name, value in given.items()))

    def _test(self, name: str, value: Any) -> Q | Exists:
        seats = Seat.objects.values("session")
        match name:
            case "model":
                model = LanguageModel.objects.get(name=value).pk
                # Adding 0 keeps SQLite from going through all the model's seats for every game.
                held_by = F("model") + 0 if connection.vendor == "sqlite" else F("model")
                return Exists(seats.filter(Exact(held_by, model), session=OuterRef("pk")))
            case "players" if value == MODELS_ALONE:
                others = seats.filter(session=OuterRef("pk")).exclude(holder=Holder.MODEL)
                return ~Q(Exists(others))
            case "players":
                return Q(pk__in=seats.filter(holder=value))
            case "label":
                labelled = visible(self.user).current().by_people().filter(code=value)
                return Q(pk__in=labelled.values("session"))
            case "judged":
                slug, question, answer = value.split(":", 2)
                said: Exact[str] = Exact(KeyTextTransform(question, "answers"), answer)
                rubrics = Rubric.objects.filter(slug=slug)
                verdicts = readable_verdicts(self.user).filter(
                    said, rubric__in=rubrics, unscored=""
                )
                return Q(pk__in=verdicts.values("session"))
            case "flag":
                return Q(**{value: True})
            case "since":
                return Q(created_at__gte=_moment(value, time.min))
            case "until":
                return Q(created_at__lte=_moment(value, time.max))
        return Q(**{_LOOKUPS[name]: value})


def _moment(day: date, hour: time) -> datetime:
    return timezone.make_aware(datetime.combine(day, hour))


def _choices(user: Any) -> dict[str, Choices]:
    games = readable(user).order_by()
    seen = list(games.values_list("outcome", "briefing").distinct())
    played = Exists(games.filter(scenario_version__scenario=OuterRef("pk")))
    conditions = StudyGame.objects.order_by().values_list("condition", flat=True).distinct()
    codes = Code.objects.select_related("codebook").order_by("codebook__title", "order", "pk")
    if not user.has_perm("analysis.view_annotation"):
        codes = codes.none()
    return {
        "game": [(name, title_of(name)) for name in sorted(rules())],
        "study": _each(Study.objects.values_list("name", flat=True)),
        "condition": _each(conditions),
        "model": _each(LanguageModel.objects.values_list("name", flat=True)),
        "scenario": list(
            Scenario.objects.filter(played).order_by("title").values_list("slug", "title")
        ),
        "outcome": _each(outcome for outcome, _briefing in seen),
        "briefing": _each(briefing for _outcome, briefing in seen),
        "label": [(str(code.pk), f"{code.codebook}: {code}") for code in codes],
        "judged": list(_answers()) if user.has_perm("analysis.view_label") else [],
    }


def _each(names: Iterable[str]) -> Choices:
    return [(name, name) for name in sorted(set(names)) if name]


def _answers() -> Iterator[tuple[str, str]]:
    for rubric in Rubric.objects.current():
        for question in rubric.questions:
            name, options = question["name"], question["options"]
            about = f"{rubric.title}, {name}" if len(rubric.questions) > 1 else rubric.title
            for option in [NOBODY] if options == "names" else options:
                yield f"{rubric.slug}:{name}:{option}", f"{about}: {option}".replace("_", " ")
