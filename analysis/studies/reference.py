"""Each game's settings and measures, as a plan writes them."""

import json
from dataclasses import dataclass
from typing import Any

from analysis.measures.catalogue import measures_of
from analysis.measures.measure import Measure
from analysis.studies.game_study import TRUE_OR_FALSE, Setting, studied_games, study_of
from games.prompts import languages_of
from games.rules.registry import games
from games.setups import setups


@dataclass(frozen=True)
class Reference:
    game: str
    title: str
    settings: list[Setting]
    measures: list[Measure]


def references() -> list[Reference]:
    return [
        Reference(game, str(setups()[game].title), settings_of(game), [*measures_of(game).values()])
        for game in studied_games()
    ]


def settings_of(game: str) -> list[Setting]:
    described = games()[game].settings_type.model_json_schema()["properties"]
    described["language"] |= {"enum": sorted(languages_of(game))}
    study = study_of(game)
    return [
        study.drawn.get(name) or _setting(name, schema, is_fitted=name in study.fitted)
        for name, schema in described.items()
    ] + [setting for name, setting in study.drawn.items() if name not in described]


def _setting(name: str, schema: dict[str, Any], *, is_fitted: bool) -> Setting:
    default = None if is_fitted else schema.get("default")
    values = " or ".join(filter(None, map(_values, schema.get("anyOf", [schema]))))
    shown = "" if default is None else json.dumps(default)
    return Setting(name, values, shown, schema.get("description", ""))


def _values(schema: dict[str, Any]) -> str:
    match schema:
        case {"enum": options}:
            return " or ".join(map(json.dumps, options))
        case {"type": "boolean"}:
            return TRUE_OR_FALSE
        case {"minimum": low, "maximum": high}:
            return f"{low} to {high}"
        case {"minimum": low}:
            return f"{low} or more"
    return ""
