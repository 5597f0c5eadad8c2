"""What puts the game on the home page, in lobbies and in the seat API."""

from django import forms
from django.utils.translation import gettext_lazy

from bluff.rules import Bluff
from games.setup import Setup


class Options(forms.Form):
    rounds = forms.IntegerField(
        label=gettext_lazy("Rounds"), min_value=2, max_value=20, step_size=2, initial=6
    )


class BluffSetup(Setup):
    rules = Bluff
    title = "Bluff"
    blurb = gettext_lazy("Roll a die in secret, and name any number. Will they believe it?")
    options_form = Options


SETUP = BluffSetup()
