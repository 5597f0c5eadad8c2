"""Plays a dealt game through with filler for replies, to see what it asks for and what it gives."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from random import Random
from typing import Any

from django.utils import timezone

from analysis.measures.readings import read
from analysis.measures.record import Record, Seat, Turn
from analysis.studies.dealing import Table
from games.models import Holder, Status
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
        request = next(request for request in game.open.values() if not request.optional)
        yield game, request
        if not (action := _filler(game, request, chance)):
            break
        game = game.play(request, action)
    yield game, None


def records(table: Table) -> Iterator[Record]:
    """The game as the measures would read it, with the models moved round the seats each time."""
    *_, (game, _) = moments(table)
    for shift in range(max(map(len, table.pools.values()))):
        moved = {
            seat: pool[(pool.index(table.models[seat]) + shift) % len(pool)]
            for seat, pool in table.pools.items()
        }
        yield _record(table, game, {seat: m.name for seat, m in (table.models | moved).items()})


def _record(table: Table, game: Game, models: Mapping[str, str]) -> Record:
    session, result, now = table.session, game.result(), timezone.now()
    record = Record(
        id=session.id,
        game=game.name,
        origin=session.origin,
        status=Status.FINISHED,
        outcome=result.outcome,
        language=game.settings.language,
        briefing=session.briefing,
        settings=game.settings.model_dump(mode="json"),
        spoiled=False,
        unblinded=False,
        created_at=now,
        ended_at=now,
        scenario=None,
        scenario_family=None,
        series=None,
        game_in_series=None,
    )
    for name in game.seats():
        holder = Holder.MODEL if name in models else Holder.PERSON
        record.seats[name] = Seat(name, holder, models.get(name, ""), result.roles.get(name, ""))
    record.turns = [
        Turn(at, t.key, t.kind, t.seat, t.text, t.data, t.private, "", None, now.isoformat())
        for at, t in enumerate(game.turns)
    ]
    record.reading = read(record)
    return record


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
