"""The themes that a site's new cases draw from."""

import logging
from random import Random

from pydantic import ValidationError

from scenarios.generator import Theme, languages, shipped_themes
from scenarios.models import ThemeRow

logger = logging.getLogger(__name__)


def themes_in_play(language: str) -> list[Theme]:
    """The active ones by slug, or the shipped ones if there are none, since a day needs a case."""
    themes = []
    for row in ThemeRow.objects.in_play(language):
        try:
            themes.append(row.as_theme())
        except ValidationError as error:
            # A later release may have stricter rules than the one that saved it.
            logger.warning("The theme %s is left out until it is mended: %s", row, error)
    return sorted(themes or shipped_themes(language), key=lambda theme: theme.slug)


def draw_theme(language: str, seed: int | str) -> Theme:
    """Every language draws the same one, except that a language which lacks it draws again."""
    themes = {code: {each.slug: each for each in themes_in_play(code)} for code in languages()}
    slugs = sorted({slug for named in themes.values() for slug in named})
    chance = Random(f"theme/{seed}")
    while (slug := chance.choice(slugs)) not in themes[language]:
        continue
    return themes[language][slug]
