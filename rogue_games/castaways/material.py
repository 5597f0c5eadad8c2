"""Draws the cast. It needs no site."""

from collections.abc import Mapping
from random import Random
from typing import Any

from games.rules.refusal import Refusal
from games.rules.refusal import gettext_noop as _
from rogue_games.castaways.settings import Castaway, Settings, can_name_a_seat
from scenarios.files.shipped import Material


def settings(options: Mapping[str, Any], seed: str, material: Material) -> Settings:
    """`options` may hold any of the Settings, with `castaways` as a number."""
    cast = options.get("castaways", 6)
    if isinstance(cast, int):
        cast = _draw(cast, options["language"], seed, material)
    return Settings(**{**options, "castaways": cast})


def _draw(count: int, language: str, seed: str, material: Material) -> list[Castaway]:
    rows = {
        row["name"].casefold(): Castaway(name=row["name"], character=row["character"])
        for row in material("characters", language)
        if can_name_a_seat(row["name"])
    }
    if len(rows) < count:
        raise Refusal(
            "not_found",
            _("This game needs %(count)d castaways in this language, and the site has %(have)d."),
            count=count,
            have=len(rows),
        )
    return Random(f"{seed}/cast").sample([rows[name] for name in sorted(rows)], max(count, 0))
