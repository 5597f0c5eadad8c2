"""The curated rows that a site's games draw from."""

from collections.abc import Sequence

from scenarios.files.shipped import Row
from scenarios.models import Character, Persona, Strategy, ThemeRow, WordPair
from scenarios.models.table import CuratedRow

# By their folders in fixtures/.
KINDS: dict[str, type[CuratedRow]] = {
    "word_pairs": WordPair,
    "personas": Persona,
    "characters": Character,
    "strategies": Strategy,
    "themes": ThemeRow,
}


def curated(kind: str, language: str) -> Sequence[Row]:
    """This site's `Material`."""
    return list(KINDS[kind].objects.in_play(language).values())
