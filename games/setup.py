"""From the options that a player may choose to a game under way."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from django import forms
from django.utils.functional import Promise

from games.models import Seat, Session
from games.rules.game import Game, Settings
from games.rules.refusal import Refusal
from games.rules.refusal import gettext_noop as _
from games.starting import start
from providers.models import LanguageModel
from providers.selection import default_model


class Setup:
    rules: ClassVar[type[Game]]
    title: ClassVar[str | Promise]
    blurb: ClassVar[str | Promise] = ""
    # What the public may choose, each field with its `initial`. The rest is for researchers.
    options_form: ClassVar[type[forms.Form]] = forms.Form
    # Whether several people can sit down together.
    is_table: ClassVar[bool] = True
    # Whether it is a secret, until the reveal, that any seat holds a model.
    hides_models: ClassVar[bool] = False

    def settings(
        self, options: Mapping[str, Any], session: Session, model: LanguageModel
    ) -> Settings:
        """The settings, with whatever they need from the curators' content drawn in."""
        return self.rules.settings_type(language=session.language, **options)

    def billing(self, settings: Mapping[str, Any]) -> str:
        """What sets a revealed game apart in a list, from its stored settings."""
        return ""

    def seats_for_people(self, game: Game) -> Sequence[str]:
        return game.seats()

    def seating(self, game: Game) -> Sequence[str]:
        """Those seats, in the order in which people get them."""
        free = self.seats_for_people(game)
        return game.chance("seating").sample(free, len(free))

    def read_options(self, given: Mapping[str, Any]) -> dict[str, Any]:
        fields = self.options_form.base_fields
        if unknown := given.keys() - fields.keys():
            raise Refusal(
                "invalid",
                _("There is no option “%(name)s”. The options are: %(options)s."),
                name=min(unknown)[:50],
                options=", ".join(fields),
            )
        form = self.options_form({name: f.initial for name, f in fields.items()} | dict(given))
        for name, errors in form.errors.items():
            raise Refusal("invalid", "%(name)s: %(error)s", name=name, error=errors[0])
        return form.cleaned_data

    def start(
        self, options: Mapping[str, Any], people: Sequence[Seat], session: Session
    ) -> Session:
        """Draw the people's seats, give the rest to the site's model, and deal."""
        model = default_model()
        settings = self.settings(options, session, model)
        game = self.rules(settings, session.seed)
        free = self.seats_for_people(game)
        if len(people) > len(free):
            raise Refusal("full", _("This game has seats for %(count)d people."), count=len(free))
        in_drawn_order = game.chance("people").sample(people, len(people))
        taken = dict(zip(self.seating(game), in_drawn_order, strict=False))
        seats = {name: taken.get(name) or Seat(model=model) for name in game.seats()}
        return start(self.rules, settings, seats, session=session)
