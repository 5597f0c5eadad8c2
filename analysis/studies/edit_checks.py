"""Tries a plan's edits on games of filler: whether each finds its words, and what it changes."""

import difflib
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress

from analysis.studies.dealing import Table, block_length, lay_out
from analysis.studies.design import Design, Place
from analysis.studies.dry_run import moments
from analysis.studies.errors import PlanError
from analysis.studies.plan import Condition, PlannedEdit
from analysis.studies.treatments import located_edits, with_edits
from games.prompts import prompt_for
from games.rules.game import Game
from games.rules.requests import Request

# A late prompt, such as a comeback's, does not come up in every game.
FEWEST_DEALS, MOST_DEALS = 8, 24


def check_edits(design: Design, condition: Condition) -> None:
    """Each must take effect in every case, and on small models, whose prompts differ."""
    edits = located_edits(design, condition)
    tables = list(_tables(design, condition)) if edits else []
    for at, (location, edit) in enumerate(edits.items()):
        groups: dict[str, list[tuple[Table, str]]] = defaultdict(list)
        for table in tables:
            for seat in table.game.settings.edits[at].seats:
                version, is_small = table.session.scenario_version, table.models[seat].is_small
                where = f" in the case “{version.scenario.slug}”" if version else ""
                groups[f"{' of a small model' * is_small}{where}"].append((table, seat))
        if not groups:
            raise PlanError(location, f"“{edit.model}” never has the seat “{edit.seat}”")
        for group, seated in groups.items():
            if not any(before != after for _, before, after in _prompts(seated, at)):
                raise PlanError(location, _why_not(edit, group, seated, at))


def diffs(design: Design) -> Iterator[str]:
    """The changed lines of each kind of prompt, once for the conditions that share them."""
    found: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for condition in design.plan.conditions:
        if design.plan.edits_in(condition):
            found[tuple(_diff(design, condition))].append(condition.name)
    for lines, names in found.items():
        yield f"{'; '.join(names)}:"
        yield from lines


def _tables(design: Design, condition: Condition) -> Iterator[Table]:
    series = design.plan.series
    for number in range(min(max(block_length(design), FEWEST_DEALS), MOST_DEALS)):
        yield lay_out(design, Place(condition.name, number * series, series, pilot=False))


def _prompts(seated: list[tuple[Table, str]], at: int) -> Iterator[tuple[str, str, str]]:
    """Each of those seats' prompts: its name, and its text before and after one edit."""
    for table, seat in seated:
        for game, request in moments(table):
            if request and request.seat == seat:
                before, after = (_text(table, game, request, count) for count in (at, at + 1))
                yield request.prompt, before, after


def _text(table: Table, game: Game, request: Request, edits: int) -> str:
    game = with_edits(game, game.settings.edits[:edits])
    messages = prompt_for(game, request, small=table.models[request.seat].is_small)
    return "\n\n".join(message["content"] for message in messages)


def _why_not(edit: PlannedEdit, group: str, seated: list[tuple[Table, str]], at: int) -> str:
    texts = {name: before for name, before, _ in _prompts(seated[:FEWEST_DEALS], at)}
    if edit.prompt and edit.prompt not in texts:
        return f"these seats get no prompt “{edit.prompt}”. Choose from: {', '.join(texts)}"
    if edit.replacement == edit.target:
        return "it changes nothing"
    cause = f"“{edit.target[:200]}” is in no prompt{group}"
    sentences = {part for text in texts.values() for part in re.split(r"(?<=[.?!:]) |\n", text)}
    with suppress(IndexError):
        return f"{cause}. Did you mean “{difflib.get_close_matches(edit.target, sentences)[0]}”?"
    return cause


def _diff(design: Design, condition: Condition) -> Iterator[str]:
    changed: dict[tuple[str, ...], dict[str, None]] = defaultdict(dict)
    seen = set()
    for table in _tables(design, condition):
        edits = table.game.settings.edits
        # Seats that get the same edits, and the same size of prompt, are shown once.
        kinds = {
            seat: (table.models[seat].is_small, *(seat in edit.seats for edit in edits))
            for seat in table.pools
        }
        kinds = {seat: kind for seat, kind in kinds.items() if kind not in seen and any(kind[1:])}
        seen |= set(kinds.values())
        shown = set()
        for game, request in moments(table) if kinds else ():
            if not request or request.seat not in kinds:
                continue
            if (key := (kinds[request.seat], request.prompt, request.forms[0].kind)) in shown:
                continue
            shown.add(key)
            before, after = (_text(table, game, request, n).splitlines() for n in (0, len(edits)))
            lines = list(difflib.unified_diff(before, after, n=0, lineterm=""))[2:]
            if diff := tuple(f"    {x[0]} {x[1:]}" for x in lines if x[0] != "@" and x[1:]):
                changed[diff][request.prompt + " (small)" * kinds[request.seat][0]] = None
    for diff, prompts in changed.items():
        yield f"  {', '.join(prompts)}"
        yield from diff
