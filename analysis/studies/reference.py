"""Each game's settings and measures, as a plan writes them."""

import json
from dataclasses import dataclass
from typing import Any, NamedTuple

from analysis.measures.catalogue import measures_of
from analysis.measures.measure import Measure
from analysis.studies.design import KINDS_OF_SEAT
from games.prompts import languages_of
from games.rules.registry import games
from games.setups import setups
from rogue_games.castaways.settings import FEWEST, MOST


class Setting(NamedTuple):
    name: str
    values: str
    # Blank where `meaning` says what decides it.
    default: str
    meaning: str


@dataclass(frozen=True)
class Reference:
    game: str
    title: str
    settings: list[Setting]
    measures: list[Measure]


_FLAG = "true or false"
# Where the game's own settings hold what was drawn, a plan says only what to draw.
_DRAWN = {
    "case": Setting(
        "scenario", "a slug, or a list", "", "The cases to play. Left out, every public one."
    ),
    "castaways": Setting("castaways", f"{FEWEST} to {MOST}", "6", "How many, with the player."),
    "personas": Setting("personas", _FLAG, "false", "Each seat gets a persona card."),
    "lessons": Setting("lessons", _FLAG, "true", "In a series, models keep a list of lessons."),
    "pair": Setting("pair", '["tea", "coffee"]', "", "The words. Left out, drawn for each game."),
}
# These follow from the models in the seats unless a plan sets them.
_FITTED = {"terse", "judge", "check_hearing", "briefing", "pacing"}


def references() -> list[Reference]:
    return [
        Reference(game, str(setups()[game].title), settings_of(game), [*measures_of(game).values()])
        for game in KINDS_OF_SEAT
    ]


def settings_of(game: str) -> list[Setting]:
    described = games()[game].settings_type.model_json_schema()["properties"]
    described["language"] |= {"enum": sorted(languages_of(game))}
    return [_DRAWN.get(name) or _setting(name, schema) for name, schema in described.items()]


def _setting(name: str, schema: dict[str, Any]) -> Setting:
    default = None if name in _FITTED else schema["default"]
    values = " or ".join(filter(None, map(_values, schema.get("anyOf", [schema]))))
    shown = "" if default is None else json.dumps(default)
    return Setting(name, values, shown, schema.get("description", ""))


def _values(schema: dict[str, Any]) -> str:
    match schema:
        case {"enum": options}:
            return " or ".join(map(json.dumps, options))
        case {"type": "boolean"}:
            return _FLAG
        case {"minimum": low, "maximum": high}:
            return f"{low} to {high}"
        case {"minimum": low}:
            return f"{low} or more"
    return ""
