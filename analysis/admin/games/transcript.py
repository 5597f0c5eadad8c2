"""Any game as a conversation, for researchers."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from analysis.admin.games import marks
from analysis.admin.games.highlighting import pieces
from analysis.branches.copying import is_move
from analysis.records.labels import Label
from games.models import Session, Turn
from games.rules.turns import REVEAL, SPECTATOR, THINKING, Source, thinking_source

# Details longer than this, such as a deal's, are folded away so that the talk stands out.
LONGEST_OPEN_DETAILS = 160
COLOURS = 8
_THINKING = {Source.CHANNEL: "thinking, from the provider", Source.FIELD: "thinking, in the reply"}
# What places a turn in its game, and so belongs in its heading.
_COUNTERS = ("day", "round", "number")


def transcript(
    session: Session, labels: Iterable[Label] = (), *, with_secrets: bool = False
) -> dict[str, Any]:
    """A sealed game shows only what a spectator could see, since an admin may be playing in it."""
    hides = session.is_sealed and not with_secrets
    seats = list(session.seats.select_related("model"))
    colours = {seat.name: number % COLOURS for number, seat in enumerate(seats)}
    turns = list(
        session.turns.select_related("call__model").defer(
            "call__request", "call__request_parts", "call__reply", "call__raw_reply"
        )
    )
    if hides:
        lines = [_said(turn, colours) for turn in turns if SPECTATOR in turn.audience]
        return {"session": session, "hides_secrets": True, "lines": lines}

    roles = {seat.name: seat.role for seat in seats}
    if len(seats) > 1 and len(set(roles.values())) == 1:
        roles = {}
    marked = defaultdict(list)
    for mark in (*marks.of_falsehoods(turns), *marks.of_labels(labels, turns)):
        marked[mark.position].append(mark)
    reveal = next((turn.position for turn in turns if turn.kind == REVEAL), len(turns))
    moves = [turn.position for turn in turns[:reveal] if is_move(turn.seat, turn.key)]
    # The last move before the reveal leaves nothing to replay.
    forks = set(moves[:-1] if session.revealed_at else moves)
    at = session.branched_at
    first_own = next((move for move in moves if move > at), len(turns)) if at else 0
    return {
        "session": session,
        "seats": [(seat, _named(seat.name), colours[seat.name]) for seat in seats],
        "verdicts": session.verdicts.all(),
        "lines": [
            _said(turn, colours)
            | _secrets(turn, marked[turn.position])
            | {
                "role": roles.get(turn.seat, ""),
                "can_branch": turn.position in forks,
                "is_copied": turn.position < first_own,
                "is_reworded": session.reworded and turn.position == at,
            }
            for turn in turns
        ],
    }


def _said(turn: Turn, colours: dict[str, int]) -> dict[str, Any]:
    rest = {name: value for name, value in turn.data.items() if name not in ("to", *_COUNTERS)}
    details = _details(rest)
    return {
        "seat": _named(turn.seat),
        "colour": colours.get(turn.seat, ""),
        "kind": turn.kind.replace("_", " "),
        "to": _listed(turn.data.get("to") or ()),
        "counters": [f"{name} {turn.data[name]}" for name in _COUNTERS if name in turn.data],
        "is_aside": not turn.text,
        "pieces": pieces(turn.text, ()),
        "details": details,
        "is_folded": sum(len(name + value) for name, value in details) > LONGEST_OPEN_DETAILS,
        "at": f"{turn.created_at:%H:%M:%S}",
    }


def _secrets(turn: Turn, found: list[marks.Mark]) -> dict[str, Any]:
    is_hushed = SPECTATOR not in turn.audience
    thoughts = _thoughts(turn)
    return {
        # A secret too, since a gap in the numbers betrays a whisper.
        "position": str(turn.position),
        "pieces": pieces(turn.text, (mark.span for mark in found if mark.span and mark.is_notable)),
        "marks": found,
        "is_aside": not (turn.text or thoughts),
        "is_hushed": is_hushed,
        "is_whisper": is_hushed and turn.seat and turn.text and turn.audience,
        "heard_by": _listed(turn.audience),
        "thoughts": thoughts,
        "call_id": turn.call_id,
        "fallback_model": turn.call.model if turn.call and turn.call.stands_in_for_id else None,
        "fallback": turn.fallback.replace("_", " "),
    }


def _thoughts(turn: Turn) -> list[tuple[str, str]]:
    """The seat's notes, and its thinking by source. RogueAI's turns leave that to their calls."""
    notes = {key: each for key, each in turn.private.items() if not key.startswith(THINKING)}
    by_source = {Source.CHANNEL.value: turn.call.reasoning if turn.call else ""}
    if source := thinking_source(turn.private):
        by_source[source] = turn.private[THINKING]
    named = [(name, by_source.get(source, "")) for source, name in _THINKING.items()]
    return [*((name, text) for name, text in named if text), *_details(notes)]


def _named(seat: str) -> str:
    return f"Player {seat}" if seat.isdecimal() else seat


def _listed(seats: str | Iterable[str]) -> str:
    return ", ".join(map(_named, [seats] if isinstance(seats, str) else seats))


def _details(data: dict[str, Any]) -> list[tuple[str, str]]:
    return [
        (name.replace("_", " "), _worded(value, "\n"))
        for name, value in sorted(data.items())
        if value is not False and not _is_empty(value)
    ]


def _worded(value: Any, between: str = ", ") -> str:
    if isinstance(value, dict):
        given = sorted((name, part) for name, part in value.items() if not _is_empty(part))
        return between.join(f"{name.replace('_', ' ')}: {_worded(part)}" for name, part in given)
    if isinstance(value, list):
        nested = any(isinstance(part, dict | list) for part in value)
        return (between if nested else ", ").join(map(_worded, value))
    if isinstance(value, bool):
        return "yes" if value else "no"
    return str(value)


def _is_empty(value: Any) -> bool:
    return value in ("", None, [], {})
