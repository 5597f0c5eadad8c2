import secrets
from typing import Any

from django import forms
from django.contrib.auth.backends import ModelBackend
from django.contrib.auth.models import User
from django.db.models import QuerySet
from unfold import widgets

from analysis.annotation.codebooks import title_of
from analysis.annotation.models import Codebook
from analysis.labelling.models import Sample, Strata
from analysis.labelling.questions import codebook_for, game_of, judges_questions
from analysis.labelling.sampling import MOST_CODES, MOST_ITEMS, CannotDraw, draw
from analysis.records.labels import Rubric
from analysis.reports.selection import sessions_of
from analysis.studies.models import Study
from games.models import Session
from games.setups import setups
from providers.models import LanguageModel

MOST_LABELLERS = 20
_Select, _Text = widgets.UnfoldAdminSelectWidget, widgets.UnfoldAdminTextInputWidget
_Number = widgets.UnfoldAdminIntegerFieldWidget


def _questions() -> list[tuple[str, Any]]:
    groups: dict[str, list[tuple[str, str]]] = {}
    for rubric, name in judges_questions():
        group = groups.setdefault(f"The judge of {setups()[game_of(rubric.slug)].title}", [])
        group.append((f"{rubric.slug}/{name}", title_of(rubric, name)))
    plain = [(each.slug, each.title) for each in Codebook.objects.filter(rubric="")]
    own = [("Plain turns, under a codebook", plain)] if plain else []
    return [("", "Choose a question"), *own, *sorted(groups.items())]


class DrawForm(forms.Form):
    name = forms.CharField(max_length=100, widget=_Text, help_text="Labellers never see it.")
    study = forms.ModelChoiceField(
        Study.objects.all(),
        widget=_Select,
        empty_label="Choose a study",
        help_text="To draw from other games, filter the list of games and use its action.",
    )
    question = forms.ChoiceField(choices=_questions, widget=_Select)
    judge = forms.ModelChoiceField(
        LanguageModel.objects.all(),
        required=False,
        widget=_Select,
        empty_label="The one that judged these games",
        help_text="Only items that it scored are drawn. Plain turns have no judge.",
    )
    stratified_by = forms.ChoiceField(
        choices=Strata,
        required=False,
        widget=_Select,
        help_text="Each stratum gets an equal share, and the figures are weighted back. To check "
        "a judge on something rare, choose its answer.",
    )
    size = forms.IntegerField(
        label="Items", initial=100, min_value=1, max_value=MOST_ITEMS, widget=_Number
    )
    labellers = forms.ModelMultipleChoiceField(
        User.objects.none(),
        widget=widgets.UnfoldAdminCheckboxSelectMultipleWidget,
        help_text="Staff accounts in the group Labeller or Researcher.",
    )
    each = forms.IntegerField(
        label="Labellers for each item",
        required=False,
        min_value=1,
        widget=_Number,
        help_text="Leave empty to give every item to all of them.",
    )
    seed = forms.CharField(
        max_length=40,
        initial=lambda: str(secrets.randbelow(10**6)),
        widget=_Text,
        help_text="The same seed and games give the same sample.",
    )

    def __init__(self, *args: Any, games: QuerySet[Session], chosen: bool, **kwargs: Any) -> None:
        """`games` are those that may be drawn from; unless `chosen`, a study narrows them."""
        super().__init__(*args, **kwargs)
        self.games = games
        able = ModelBackend().with_perm("analysis.label_blind")
        self.fields["labellers"].queryset = able.filter(is_staff=True).order_by("username")  # type: ignore[attr-defined]
        if chosen:
            del self.fields["study"]

    def clean(self) -> None:
        people, each = len(self.cleaned_data.get("labellers", ())), self.cleaned_data.get("each")
        if people > MOST_LABELLERS:
            self.add_error("labellers", f"A sample has at most {MOST_LABELLERS} labellers.")
        if people and each and each > people:
            self.add_error("each", f"That is more than the {people} whom you chose.")

    def save(self, author: Any) -> Sample | None:
        """Returns None, and puts the errors on the form, if nothing can be drawn."""
        if not self.is_valid():
            return None
        given = self.cleaned_data
        sample = Sample(
            name=given["name"],
            study=given.get("study"),
            stratified_by=given["stratified_by"],
            seed=given["seed"],
            author_name=author.get_username(),
        )
        games, people = self.games, list(given["labellers"])
        if sample.study:
            games = games.filter(pk__in=sessions_of(sample.study, pilot=False).values("pk"))
        try:
            self._ask(sample)
            return draw(sample, games, given["size"], people, given["each"] or len(people))
        except CannotDraw as error:
            self.add_error(None, str(error))
            return None

    def _ask(self, sample: Sample) -> None:
        """A study's own judge and rubric version come first, since its report counts those."""
        slug, _, question = self.cleaned_data["question"].partition("/")
        if not question:
            sample.codebook = Codebook.objects.get(slug=slug)
            if not 2 <= (codes := sample.codebook.codes.count()) <= MOST_CODES:
                raise CannotDraw(
                    f"Blind labelling takes 2 to {MOST_CODES} codes; this codebook has {codes}."
                )
            return
        versions, study = Rubric.objects.filter(slug=slug), sample.study
        sample.judge = self.cleaned_data["judge"]
        if study and (pin := study.snapshot.get("rubrics", {}).get(slug)):
            versions = versions.filter(version=pin["version"])
        if study and study.plan.judge and not sample.judge:
            name = study.model_name(study.plan.judge)
            sample.judge = LanguageModel.objects.filter(name=name).first()
        sample.rubric = versions[0]
        sample.codebook = codebook_for(sample.rubric, question)
