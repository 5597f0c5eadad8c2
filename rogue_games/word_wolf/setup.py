from collections.abc import Mapping, Sequence
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy

from games.models import Origin, Seat, Session
from games.rules.game import Game
from games.rules.refusal import Refusal
from games.rules.refusal import gettext_noop as _
from games.setup import Setup
from providers.models import LanguageModel
from providers.selection import default_model
from rogue_games.word_wolf import material
from rogue_games.word_wolf.rules import WordWolf
from rogue_games.word_wolf.series.running import needs_terse, start_series
from rogue_games.word_wolf.settings import (
    FEWEST_PLAYERS,
    MOST_ROUNDS,
    NAMES,
    USUAL_WOLVES,
    Settings,
)
from scenarios.material import curated

MOST_PUBLIC_GAMES = 5


class Options(forms.Form):
    players = forms.IntegerField(
        label=gettext_lazy("Players"), min_value=FEWEST_PLAYERS, max_value=len(NAMES), initial=6
    )
    wolves = forms.IntegerField(label=gettext_lazy("Wolves"), min_value=1, initial=2)
    rounds = forms.IntegerField(
        label=gettext_lazy("Rounds"), min_value=1, max_value=MOST_ROUNDS, initial=4
    )
    games = forms.IntegerField(
        label=gettext_lazy("Games in a row"), min_value=1, max_value=MOST_PUBLIC_GAMES, initial=1
    )
    comeback = forms.BooleanField(
        label=gettext_lazy("A caught wolf gets a comeback guess"), required=False, initial=True
    )

    def clean(self) -> None:
        check_minority(self)


def check_minority(form: forms.Form) -> None:
    players, wolves = form.cleaned_data.get("players"), form.cleaned_data.get("wolves")
    if players and wolves and 2 * wolves >= players:
        message = gettext_lazy("With %(players)d players there can be at most %(most)d.")
        form.add_error("wolves", message % {"players": players, "most": (players - 1) // 2})


class WordWolfSetup(Setup):
    rules = WordWolf
    title = gettext_lazy("Word Wolf")
    blurb = gettext_lazy(
        "Everyone has the same secret word, except the wolves. You might be one, and not know it."
    )
    options_form = Options

    def settings(
        self, options: Mapping[str, Any], session: Session, model: LanguageModel
    ) -> Settings:
        """`options` may hold any of the Settings."""
        chosen = {"terse": needs_terse(model), "judge": not model.is_small, **options}
        if chosen.pop("games", 1) > 1:
            # Friends' deadlines would run before they had come, and a token opens one seat only.
            if session.timed or session.origin == Origin.PROGRAM:
                raise Refusal("invalid", _("A series is for one person, or for models alone."))
            # For the rules page alone: a series says for itself who reflects.
            chosen["lessons"] = {NAMES[0]: ()}
        # A plan that varies the players must not vary the wolves unasked.
        chosen = {"wolves": USUAL_WOLVES, **chosen, "language": session.language}
        return material.settings(chosen, session.seed, curated)

    def billing(self, settings: Mapping[str, Any]) -> str:
        return " / ".join(sorted(word["text"] for word in settings["pair"]))

    def seats_for_people(self, game: Game) -> Sequence[str]:
        return game.settings.names

    def start(
        self, options: Mapping[str, Any], people: Sequence[Seat], session: Session
    ) -> Session:
        """A series makes its own sessions, after the pattern of the one given."""
        if options.get("games", 1) == 1:
            return super().start(options, people, session)
        model = default_model()
        settings = self.settings(options, session, model)
        if len(people) > 1:
            raise Refusal("invalid", _("A series is for one person, or for models alone."))
        series = start_series(
            [model] * (settings.players - len(people)),
            options["games"],
            judge=model if settings.judge else None,
            language=session.language,
            public=session.public,
            origin=session.origin,
            seed=session.seed,
            visitor=people[0].visitor if people else "",
            sponsor=session.sponsor,
            **settings.model_dump(include={"wolves", "rounds", "comeback", "ask_role_belief"}),
        )
        return series.games.get().session


SETUP = WordWolfSetup()
