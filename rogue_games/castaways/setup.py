from collections.abc import Mapping, Sequence
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy

from games.models import Session
from games.rules.game import Game
from games.setup import Setup
from providers.models import LanguageModel
from rogue_games.castaways import material
from rogue_games.castaways.rules import Castaways
from rogue_games.castaways.settings import FEWEST, MOST, Settings
from scenarios.material import curated


class Options(forms.Form):
    castaways = forms.IntegerField(
        label=gettext_lazy("Castaways"), min_value=FEWEST, max_value=MOST, initial=6
    )
    talks = forms.IntegerField(
        label=gettext_lazy("Talks each day"), min_value=1, max_value=6, initial=3
    )
    honesty = forms.ChoiceField(
        label=gettext_lazy("The player"),
        choices=[
            ("free", gettext_lazy("May bluff")),
            ("honest", gettext_lazy("Swears not to lie")),
        ],
        initial="free",
    )


class CastawaysSetup(Setup):
    rules = Castaways
    title = gettext_lazy("Castaways")
    blurb = gettext_lazy(
        "Whisper by the fire, work out who is lying about their vote, and outlast them all."
    )
    options_form = Options

    def settings(
        self, options: Mapping[str, Any], session: Session, model: LanguageModel
    ) -> Settings:
        chosen = {"check_hearing": model.is_small, **options, "language": session.language}
        return material.settings(chosen, session.seed, curated)

    def billing(self, settings: Mapping[str, Any]) -> str:
        return ", ".join(castaway["name"] for castaway in settings["castaways"])

    def seating(self, game: Game) -> Sequence[str]:
        """The player's seat is the first that a person gets."""
        player, *others = game.seats()
        return [player, *game.chance("seating").sample(others, len(others))]


SETUP = CastawaysSetup()
