from collections.abc import Mapping, Sequence
from random import Random
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy

from games.models import Session
from games.rules.game import Game
from games.rules.refusal import Refusal
from games.rules.refusal import gettext_noop as _
from games.setup import Setup
from providers.models import LanguageModel
from rogue_games.pass_as_human.rules import PassAsHuman
from rogue_games.pass_as_human.settings import (
    FEWEST_PLAYERS,
    MOST_PLAYERS,
    MOST_ROUNDS,
    Card,
    Settings,
)
from scenarios.models import Persona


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
        """`options` may hold any of the Settings, with `personas` as true or false."""
        chosen = {"terse": model.is_small, **options, "personas": ()}
        if not session.has_live_players:
            # Models alone are never held back, and the record should say so.
            chosen["pacing"] = "raw"
        settings = Settings(language=session.language, **chosen)
        if not options.get("personas"):
            return settings
        return settings.model_copy(update={"personas": _draw(settings.players, session)})

    def seats_for_people(self, game: Game) -> Sequence[str]:
        return game.settings.numbers


SETUP = PassAsHumanSetup()


def _draw(count: int, session: Session) -> tuple[Card, ...]:
    rows = sorted(Persona.objects.in_play(session.language), key=lambda row: row.name)
    if len(rows) < count:
        raise Refusal(
            "not_found",
            _("This game needs %(count)d personas in this language, and the site has %(have)d."),
            count=count,
            have=len(rows),
        )
    drawn = Random(f"{session.seed}/cards").sample(rows, count)
    return tuple(Card(name=row.name, city=row.city, job=row.job, facts=row.facts) for row in drawn)
