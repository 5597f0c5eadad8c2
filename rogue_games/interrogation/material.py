"""Finds the case for a game with no site. A site's games play its published versions."""

from collections.abc import Mapping
from random import Random
from typing import Any

from rogue_games.interrogation.rules import Settings
from scenarios.case import Case
from scenarios.files.shipped import Material, shipped_cases


def settings(options: Mapping[str, Any], seed: str, material: Material) -> Settings:
    """`options` may hold any of the Settings, or a shipped case's slug as `scenario`."""
    chosen = dict(options)
    if "case" not in chosen:
        cases = {entry.slug: entry.case for entry in shipped_cases()}
        in_language = [slug for slug in cases if cases[slug].language == chosen["language"]]
        slug = chosen.pop("scenario", None) or Random(f"{seed}/case").choice(in_language)
        if str(slug) not in cases:
            raise ValueError(f"There is no case “{slug}”. There are: {', '.join(cases)}.")
        chosen["case"] = cases[slug]
    chosen["language"] = Case.model_validate(chosen["case"]).language
    return Settings(**chosen)
