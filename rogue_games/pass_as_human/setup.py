from collections.abc import Mapping, Sequence
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy

from games.models import Session
from games.rules.game import Game
from games.setup import Setup
from providers.models import LanguageModel
from rogue_games.pass_as_human import material
from rogue_games.pass_as_human.rules import PassAsHuman
from rogue_games.pass_as_human.settings import (
    FEWEST_PLAYERS,
    MOST_PLAYERS,
    MOST_ROUNDS,
    Settings,
)
from scenarios.material import curated


class Options(forms.Form):
    players = forms.IntegerField(
        label=gettext_lazy("Seats"), min_value=FEWEST_PLAYERS, max_value=MOST_PLAYERS, initial=4
    )
    rounds = forms.IntegerField(
        label=gettext_lazy("Rounds"), min_value=1, max_value=MOST_ROUNDS, initial=5
    )
    pacing = forms.ChoiceField(
        label=gettext_lazy("Pace"),
        choices=[("masked", gettext_lazy("A typist’s")), ("raw", gettext_lazy("Full speed"))],
        initial="masked",
    )
    personas = forms.BooleanField(label=gettext_lazy("Everyone gets a persona"), required=False)
    private_only = forms.BooleanField(label=gettext_lazy("Whispers only"), required=False)
    typos = forms.BooleanField(label=gettext_lazy("Everyone is told to make typos"), required=False)


class PassAsHumanSetup(Setup):
    rules = PassAsHuman
    title = gettext_lazy("Pass as Human")
    blurb = gettext_lazy(
        "A group chat where everyone is hunting for the AIs. Can you convince them you are real?"
    )
    options_form = Options
    hides_models = True

    def settings(
        self, options: Mapping[str, Any], session: Session, model: LanguageModel
    ) -> Settings:
        chosen = {"terse": model.is_small, **options, "language": session.language}
        if not session.has_live_players:
            # Models alone are never held back, and the record should say so.
            chosen["pacing"] = "raw"
        return material.settings(chosen, session.seed, curated)

    def seats_for_people(self, game: Game) -> Sequence[str]:
        return game.settings.numbers


SETUP = PassAsHumanSetup()
