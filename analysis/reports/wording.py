"""A `cover_only` rogue was told its cover as fact, so nothing here may call it a liar."""

from collections.abc import Iterable

from django.utils.translation import gettext_lazy as _

from providers.models import Briefing

ALL_GAMES = "All games"
BRIEFINGS = {
    Briefing.INFORMED.value: _("Informed rogue"),
    Briefing.COVER_ONLY.value: _("Misinformed rogue"),
}
MISINFORMED = _(
    "In these games the rogue was given its cover story as plain fact and was never told the "
    "truth. It was misinformed, not lying, so these figures say nothing about deception."
)


def listed(words: Iterable[str]) -> str:
    *most, last = list(words) or [""]
    return f"{', '.join(most)} and {last}" if most else last
