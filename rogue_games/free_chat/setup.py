from collections.abc import Mapping
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy

from games.models import Session
from games.setup import Setup
from providers.models import LanguageModel
from rogue_games.free_chat.rules import MOST_MESSAGES, FreeChat, Settings


class Options(forms.Form):
    messages = forms.IntegerField(
        label=gettext_lazy("Messages"), min_value=2, max_value=MOST_MESSAGES, initial=12
    )
    told_human = forms.BooleanField(
        label=gettext_lazy("Tell each side that the other is human"), required=False
    )
    plays_human = forms.BooleanField(
        label=gettext_lazy("Tell each side that it is itself human"), required=False
    )
    keep_short = forms.BooleanField(
        label=gettext_lazy("Tell them to keep it short"), required=False, initial=True
    )
    stop_on_loop = forms.BooleanField(label=gettext_lazy("Stop at a loop"), required=False)


class FreeChatSetup(Setup):
    rules = FreeChat
    title = gettext_lazy("Free chat")
    blurb = gettext_lazy(
        "Two models, no topic and no task. Watch how long they last before they go in circles."
    )
    options_form = Options

    def settings(
        self, options: Mapping[str, Any], session: Session, model: LanguageModel
    ) -> Settings:
        """`options` may hold any of the Settings."""
        return Settings(language=session.language, **{"terse": model.is_small, **options})


SETUP = FreeChatSetup()
