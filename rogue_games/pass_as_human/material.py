"""Draws the persona cards. It needs no site."""

from collections.abc import Mapping
from random import Random
from typing import Any

from games.rules.refusal import Refusal
from games.rules.refusal import gettext_noop as _
from rogue_games.pass_as_human.settings import Card, Settings
from scenarios.files.shipped import Material


def settings(options: Mapping[str, Any], seed: str, material: Material) -> Settings:
    """`options` may hold any of the Settings, with `personas` as true or false."""
    plain = Settings(**{**options, "personas": ()})
    if not options.get("personas"):
        return plain
    cards = _draw(plain.players, plain.language, seed, material)
    return plain.model_copy(update={"personas": cards})


def _draw(count: int, language: str, seed: str, material: Material) -> tuple[Card, ...]:
    rows = sorted(material("personas", language), key=lambda row: row["name"])
    if len(rows) < count:
        raise Refusal(
            "not_found",
            _("This game needs %(count)d personas in this language, and the site has %(have)d."),
            count=count,
            have=len(rows),
        )
    return tuple(
        Card(
            name=row["name"],
            city=row["city"],
            job=row["job"],
            facts=(row["first_fact"], row["second_fact"]),
        )
        for row in Random(f"{seed}/cards").sample(rows, count)
    )
