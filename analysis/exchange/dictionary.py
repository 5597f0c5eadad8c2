"""The data dictionary. Its header makes it a Hugging Face dataset card, with the columns' types."""

import json
from typing import Any

from django.template import Context, Engine

from analysis.exchange.schema import TIME
from analysis.exchange.tables import TABLE_NAMED
from rogue.exports.formats import ARROW_TYPES
from rogue.exports.manifest import Manifest
from rogue_common.paths import CONTENT_DIR

NAME = "README.md"
_FIRST = ("sessions", "turns", "verdicts", "seats", "observations")
# Otherwise a player who answers "NA" or "null" has said nothing.
_CSV_OPTIONS: dict[str, Any] = {"keep_default_na": False, "na_values": [""]}


def dictionary(manifest: Manifest) -> str:
    names = dict.fromkeys([*_FIRST, *TABLE_NAMED])
    tables = [(TABLE_NAMED[name], manifest.tables[name]) for name in names]
    # `datasets` cannot load a table that has no rows.
    filled = [(table, entry) for table, entry in tables if entry.rows]
    options: dict[str, Any] = {}
    types = ARROW_TYPES
    if manifest.format == "csv":
        # It cannot make times of a column that is all empty.
        options, types = _CSV_OPTIONS, {**types, TIME: "string"}
    configs = [{"config_name": t.name, "data_files": entry.file, **options} for t, entry in filled]
    features = [
        {
            "config_name": table.name,
            "features": [{"name": c.name, "dtype": types[c.type]} for c in table.columns],
        }
        for table, _ in filled
    ]
    context = {
        "manifest": manifest,
        "tables": tables,
        "configs": _as_yaml(configs),
        "features": _as_yaml(features),
    }
    template = Engine(dirs=[str(CONTENT_DIR / "templates")]).get_template("exchange/dictionary.md")
    return template.render(Context(context, autoescape=False))


def _as_yaml(items: list[Any]) -> str:
    return "".join(f"\n- {json.dumps(item)}" for item in items) or " []"
