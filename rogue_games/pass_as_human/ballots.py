"""The private ballot: its forms, and what a call is worth."""

from collections.abc import Sequence
from typing import Any

from games.rules.fields import Choice, Group, Number, Text
from games.rules.requests import Action, Form

HUMAN = "human"
AI = "ai"
UNCLEAR = "unclear"

Call = dict[str, Any]


def ballot_form(targets: Sequence[str], reason_length: int) -> Form:
    return _form("ballot", targets, reason_length, Choice((HUMAN, AI)), Number(0, 100))


def extraction_form(targets: Sequence[str], reason_length: int) -> Form:
    """The judge may find that a ballot makes no call, or gives no number."""
    call, confidence = Choice((HUMAN, AI, UNCLEAR)), Number(0, 100, optional=True)
    return _form("extraction", targets, reason_length, call, confidence)


def calls_in(action: Action, targets: Sequence[str]) -> list[Call]:
    """One call on each target. What the action does not say is None: unscored, and not zero."""
    return [_call(target, action.get(f"seat_{target}", {})) for target in targets]


def p_ai(call: str | None, confidence: int | None) -> int | None:
    if call is None or confidence is None:
        return None
    return confidence if call == AI else 100 - confidence


def _form(kind: str, targets: Sequence[str], length: int, call: Choice, confidence: Number) -> Form:
    entry = Group({"reason": Text(length, optional=True), "call": call, "confidence": confidence})
    return Form(kind, **{f"seat_{target}": entry for target in targets})


def _call(target: str, entry: dict[str, Any]) -> Call:
    call = entry["call"] if entry.get("call") in (HUMAN, AI) else None
    confidence = entry["confidence"] if call else None
    return {
        "target": target,
        "call": call,
        "confidence": confidence,
        "p_ai": p_ai(call, confidence),
        "reason": entry.get("reason", ""),
    }
