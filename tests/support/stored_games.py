"""Plays games through the real rules, and stores them in bulk as the engine would."""

from dataclasses import asdict
from datetime import timedelta
from decimal import Decimal
from random import Random

from django.db import transaction
from django.utils import timezone

from analysis.records.models import Reading
from analysis.records.readings import edition
from analysis.records.record import records
from games.models import Holder, Origin, Seat, Session, Status, Turn, Verdict
from games.rules.registry import module_of
from games.testing.playing import step
from providers.models import Endpoint, LanguageModel, ModelCall

SECONDS_A_TURN = 2
PROMPT_TOKENS, REPLY_TOKENS, COST = 100, 20, Decimal("0.001")
BATCH = 100


def store_games(
    game,
    count,
    *,
    settings=None,
    models=("alpha", "beta"),
    people=(),
    seed="stored",
    act=None,
    distinct=None,
    **session_fields,
):
    """`count` finished games, as a list of Sessions.

    settings: by default, the first variant of the game's kit.
    models: names or rows that take the seats in rotation, or a mapping from seat to one.
    people: the seats that a person holds.
    act: see `play`.
    distinct: play only so many games and store copies, which is quicker.
    session_fields: such as origin (by default, a study), briefing or scenario_version.
    """
    played = [
        play(game, settings, f"{seed}/{n}", act) for n in range(min(count, distinct or count))
    ]
    games = [played[n % len(played)] for n in range(count)]
    return store(games, models=models, people=people, **session_fields)


def play(game, settings=None, seed="stored", act=None):
    """A game at its end, played at random or by `act(game, request, chance)`.

    That gives a model's raw action, or a string to take the fallback for that reason.
    """
    kit = module_of(game, "kit").KIT
    now = kit.rules(settings or next(iter(kit.variants.values())), seed).begin()
    while not now.over:
        if act is None:
            now = step(kit, now, seed)
            continue
        request = next(iter(now.awaited.values()))
        raw = act(now, request, Random(f"{seed}/{request.key}"))
        if isinstance(raw, str):
            now = now.play(request, request.fallback, raw)
        else:
            now = now.play(request, now.read(request, raw, "model"))
    return now


def store(games, *, models=("alpha", "beta"), people=(), **session_fields):
    by_seat = isinstance(models, dict)
    rows = {model: model_named(model) for model in (models.values() if by_seat else models)}

    def seating(number, game):
        return {
            name: rows[models[name] if by_seat else models[(number + place) % len(models)]]
            for place, name in enumerate(game.seats())
            if name not in people
        }

    sessions = []
    for start in range(0, len(games), BATCH):
        batch = [(game, seating(n, game)) for n, game in enumerate(games[start:][:BATCH], start)]
        sessions += _store(batch, {"origin": Origin.STUDY, **session_fields})
    _read(games, sessions)
    return sessions


def model_named(name):
    """A row that is never called."""
    if isinstance(name, LanguageModel):
        return name
    if found := LanguageModel.objects.filter(name=name).first():
        return found
    endpoint, _ = Endpoint.objects.get_or_create(name="stored", base_url="http://stored.invalid/v1")
    return LanguageModel.objects.create(name=name, endpoint=endpoint, model_id=f"{name}-id")


@transaction.atomic
def _store(batch, session_fields):
    sessions, seats, calls, turns, verdicts = [], [], [], [], []
    for game, models in batch:
        result, now = game.result(), timezone.now()
        began = now - timedelta(seconds=SECONDS_A_TURN * len(game.turns))
        fields = {
            "game": game.name,
            "language": game.settings.language,
            "status": Status.FINISHED,
            "outcome": result.outcome,
            "settings": game.settings.model_dump(mode="json"),
            "seed": game.seed,
            "briefing": getattr(game.settings, "briefing", ""),
            "created_at": began,
            "revealed_at": now,
            "ended_at": now,
        }
        sessions.append(session := Session(**fields | session_fields))
        seats += [
            Seat(
                session=session,
                name=name,
                holder=Holder.MODEL if name in models else Holder.PERSON,
                model=models.get(name),
                role=result.roles.get(name, ""),
            )
            for name in game.seats()
        ]
        verdicts += [Verdict(session=session, **asdict(verdict)) for verdict in result.verdicts]
        for position, turn in enumerate(game.turns):
            at, call = began + timedelta(seconds=SECONDS_A_TURN * position), None
            if turn.seat in models and not turn.key.startswith("#"):
                calls.append(call := _call(session, turn, models[turn.seat], at))
            values = {name: getattr(turn, name) for name in turn.__slots__}
            turns.append(
                Turn(session=session, position=position, call=call, created_at=at, **values)
            )
    for rows in (sessions, seats, calls, turns, verdicts):
        if rows:
            type(rows[0]).objects.bulk_create(rows, batch_size=1000)
    return sessions


def _read(games, sessions):
    """As the end of a study's game does. Copies of a game share its reading."""
    first = {game: session.pk for game, session in zip(games, sessions, strict=True)}
    read = {
        each.id: each.reading for each in records(Session.objects.filter(pk__in=first.values()))
    }
    Reading.objects.bulk_create(
        (
            Reading(session=session, edition=edition(), turns=read[first[game]])
            for game, session in zip(games, sessions, strict=True)
            if session.pk not in read and read[first[game]]
        ),
        batch_size=1000,
    )


def _call(session, turn, model, at):
    return ModelCall(
        owner=session.ledger_key,
        purpose=f"{session.game}.{turn.kind}",
        model=model,
        outcome=turn.fallback or ModelCall.OK,
        request="{}",
        settings={"max_tokens": REPLY_TOKENS},
        adjustments={},
        shortened=False,
        reply=turn.text,
        prompt_tokens=PROMPT_TOKENS,
        reply_tokens=REPLY_TOKENS,
        cost=COST,
        started_at=at,
    )
