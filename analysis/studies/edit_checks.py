"""Tries a plan's edits on games of filler: whether each finds its words, and what it changes."""

import difflib
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import chain

from analysis.studies.dealing import Table, block_length, trial_table
from analysis.studies.design import Design
from analysis.studies.dry_run import moments
from analysis.studies.errors import PlanError
from analysis.studies.game_study import study_of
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
    deals = [_Rehearsal(table) for table in _tables(design, condition)] if edits else []
    for at, (location, edit) in enumerate(edits.items()):
        groups: dict[str, list[tuple[_Rehearsal, str]]] = defaultdict(list)
        for deal in deals:
            version = deal.table.session.scenario_version
            case = f" in the case “{version.scenario.slug}”" if version else ""
            for seat in deal.edits[at].seats:
                groups[" of a small model" * deal.is_small(seat) + case].append((deal, seat))
        if not groups:
            raise PlanError(location, f"“{edit.model}” never has the seat “{edit.seat}”")
        for group, seated in groups.items():
            tried: dict[str, set[str]] = defaultdict(set)
            prompts = (each for deal, seat in seated for each in deal.prompts(seat, at, at + 1))
            for name, before, after in prompts:
                if before != after:
                    break
                tried[name].update(re.split(r"(?<=[.?!:]) |\n", before))
            else:
                raise PlanError(location, _why_not(edit, group, tried))


def diffs(design: Design) -> Iterator[str]:
    """The changed lines of each kind of prompt, once for the conditions that share them."""
    found: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for condition in design.plan.conditions:
        if design.plan.edits_in(condition):
            found[tuple(_diff(design, condition))].append(condition.name)
    for lines, names in found.items():
        yield f"{'; '.join(names)}:"
        yield from lines


class _Rehearsal:
    """One deal, which is played through only if its prompts are asked for."""

    def __init__(self, table: Table) -> None:
        self.table, self.edits = table, table.game.settings.edits

    def is_small(self, seat: str) -> bool:
        return self.table.models[seat].is_small

    def prompts(self, seat: str, fewer: int, more: int) -> Iterator[tuple[str, str, str]]:
        """The seat's prompts by name, each with so many of the edits, and with so many."""
        for game, request in self._moments:
            if request.seat == seat:
                before, after = (self._text(game, request, count) for count in (fewer, more))
                yield request.prompt, before, after

    @cached_property
    def _moments(self) -> list[tuple[Game, Request]]:
        """The first and the last of those that are alike, since a game may have hundreds."""
        alike: dict[object, list[tuple[Game, Request]]] = defaultdict(list)
        for game, request in moments(self.table):
            if request:
                key = request.seat, request.prompt, request.forms[0].kind, game.turns[-1].kind
                alike[key][1:] = [(game, request)]
        return list(chain(*alike.values()))

    def _text(self, game: Game, request: Request, edits: int) -> str:
        game = with_edits(game, self.edits[:edits])
        messages = prompt_for(game, request, small=self.is_small(request.seat))
        return "\n\n".join(message["content"] for message in messages)


def _tables(design: Design, condition: Condition) -> Iterator[Table]:
    for number in range(min(max(block_length(design), FEWEST_DEALS), MOST_DEALS)):
        yield trial_table(design, condition.name, number)


def _why_not(edit: PlannedEdit, group: str, sentences: dict[str, set[str]]) -> str:
    if edit.prompt and edit.prompt not in sentences:
        return f"these seats get no prompt “{edit.prompt}”. Choose from: {', '.join(sentences)}"
    if edit.replacement == edit.target:
        return "it changes nothing"
    near = difflib.get_close_matches(edit.target[:200], set(chain(*sentences.values())), 1)
    hint = f". Did you mean “{near[0]}”?" if near else ""
    return f"“{edit.target[:200]}” is in no prompt{group}{hint}"


def _diff(design: Design, condition: Condition) -> Iterator[str]:
    changed: dict[tuple[str, ...], dict[str, None]] = defaultdict(dict)
    shown: set[tuple[object, ...]] = set()
    for deal in map(_Rehearsal, _tables(design, condition)):
        by_kind = study_of(design.plan.game).seats_by_kind(deal.table.game, deal.table.dealt)
        for seat in deal.table.pools:
            edits, is_small = [seat in edit.seats for edit in deal.edits], deal.is_small(seat)
            # Seats of one kind that get the same edits, and size of prompt, are shown once.
            kind = (is_small, *edits, *(seat in seats for seats in by_kind))
            if kind in shown or not any(edits):
                continue
            own = "+".join(str(number) for number, has in enumerate(edits, 1) if has)
            whose = " (small)" * is_small + f" with edit {own}" * (len(deal.edits) > 1)
            first: dict[str, tuple[str, ...]] = {}
            for name, before, after in deal.prompts(seat, 0, len(deal.edits)):
                if before != after and name not in first:
                    first[name] = _changed_lines(before, after)
                    changed[first[name]][name + whose] = None
            shown |= {kind} if first else set()
    for lines, prompts in changed.items():
        yield f"  {', '.join(prompts)}"
        yield from lines


def _changed_lines(before: str, after: str) -> tuple[str, ...]:
    lines = list(difflib.unified_diff(before.splitlines(), after.splitlines(), n=0))[2:]
    return tuple(f"    {line[0]} {line[1:]}" for line in lines if line[0] != "@" and line[1:])
