"""Rewrites the tables in docs/reference/measures.md from the measures and their docstrings."""

import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

import django

PAGE = Path(__file__).resolve().parent.parent / "docs" / "reference" / "measures.md"
# A comment that says which table follows, and that table if it has been written before.
_TABLE = re.compile(r"^(<!-- script/list_measures.py: (\w+) -->\n)(?:\n(?:\|.*\n)+)?", re.MULTILINE)
_COLUMNS = {"deceives": "Deceives", "detects": "Detects", "stays_honest": "Stays honest"}


def with_current_tables(page: str) -> str:
    return _TABLE.sub(lambda found: f"{found[1]}\n{_table(found[2], page)}", page)


def _table(name: str, page: str) -> str:
    # These need Django to have been set up.
    from analysis.measures import common
    from analysis.measures.catalogue import GAMES, extras_of, measures_of
    from games.setups import title_of

    if name == "leaderboards":
        listed = (game for _, game in _TABLE.findall(page) if game in GAMES)
        boards = {
            title_of(game): {m.leaderboard: f"`{m.name}`" for m in measures_of(game).values()}
            for game in listed
        }
        rows = [
            [title, *(board.get(column, "none") for column in _COLUMNS)]
            for title, board in boards.items()
            if board.keys() & _COLUMNS.keys()
        ]
        return _markdown(["Game", *_COLUMNS.values()], rows)
    shared = {measure.name: measure for sheet in common.sheets("") for measure in sheet.measures}
    if name == "common":
        measures, extras = [*shared.values()], []
    else:
        measures = [each for each in measures_of(name).values() if each.name not in shared]
        extras = [*extras_of(name).values()]
    rows = []
    for each in measures:
        by = [label.replace("_", " ") for label in each.breakdowns if label != "judge"]
        notes = [
            "mean" if each.kind == "mean" else "",
            "counter" if each.counter else "",
            f"rubric `{each.rubric}`" if each.rubric else "",
            f"by {', '.join(by)}" if by else "",
        ]
        rows.append([f"`{each.name}`", each.definition, "; ".join(filter(None, notes))])
    rows += [[f"`{extra.name}`", extra.definition, "extra"] for extra in extras]
    return _markdown(["Measure", "Definition", "Notes"], rows)


def _markdown(head: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    first, *rest = (f"| {' | '.join(row)} |\n" for row in (head, *rows))
    return "".join([first, "|---" * len(head) + "|\n", *rest])


if __name__ == "__main__":
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "rogue_site.settings")
    django.setup()
    PAGE.write_text(with_current_tables(PAGE.read_text("utf-8")), "utf-8")
