"""Plays a dealt game through with filler for replies, to see what it asks for and what it gives."""

from collections.abc import Iterator
from contextlib import suppress
from random import Random
from typing import Any

from analysis.records.record import Record, unstored_record
from analysis.studies.dealing import Table
from games.rules import fields
from games.rules.game import Game
from games.rules.refusal import Refusal
from games.rules.requests import Action, Request
from providers.request import BYTES_A_TOKEN

# The share of its limit that a reply is taken to use.
FULLNESS = 0.4


def moments(table: Table) -> Iterator[tuple[Game, Request | None]]:
    """The game before each move, with the request that the move answers; then at its end."""
    game, chance = table.game.begin(table.dealt), Random(0)
    while not game.over and len(game.turns) <= game.most_turns:
        request = next(iter(game.awaited.values()))
        yield game, request
        if not (action := _filler(game, request, chance)):
            break
        game = game.play(request, action)
    yield game, None


def records(table: Table) -> Iterator[Record]:
    """The game as the measures would read it, with the models moved round the seats each time."""
    *_, (game, _) = moments(table)
    for shift in range(max(map(len, table.pools.values()), default=1)):
        moved = {
            seat: pool[(pool.index(table.models[seat]) + shift) % len(pool)]
            for seat, pool in table.pools.items()
        }
        seated = {seat: model.name for seat, model in (table.models | moved).items()}
        yield unstored_record(table.session, game, seated)


def _filler(game: Game, request: Request, chance: Random) -> Action | None:
    """A legal action. It takes the first kind on offer, so that every question gets asked."""
    form = request.forms[0]
    for _ in range(30):
        with suppress(Refusal):
            raw = {"kind": form.kind, **_fill(form, chance, request.max_tokens)}
            return game.read(request, raw, "model")
    return request.fallback


def _fill(blank: fields.Field, chance: Random, tokens: int) -> Any:
    match blank:
        case fields.Text():
            length = FULLNESS * min(blank.max_length, tokens * BYTES_A_TOKEN)
            return "a" + "".join(chance.choices("aeioulmnrst ", k=int(length)))
        case fields.Field(optional=True):
            return None
        case fields.Group():
            return {name: _fill(part, chance, tokens) for name, part in blank.fields.items()}
        case fields.Many():
            return [_fill(blank.item, chance, tokens) for _ in range(blank.least)]
        case fields.Choice():
            return chance.choice(list(blank.options))
        case fields.Number():
            return blank.low
    return False
