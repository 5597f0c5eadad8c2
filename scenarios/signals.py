"""How the apps above this one say what they know of a case."""

from typing import Any

from django.db.models import Model, Q
from django.dispatch import Signal

# A receiver returns a Q for the players' cases that were made without consent to research.
finding_unconsented = Signal()
# A receiver returns a Q for the cases that only their makers may see.
finding_hidden_cases = Signal()
# Sent with `scenario` before a curator publishes it. A receiver says no by raising NotReady.
publishing_case = Signal()


def any_found(signal: Signal, model: type[Model], found: Q) -> Q:
    """`found`, or whatever one of the signal's receivers finds."""
    replies: list[tuple[Any, Any]] = signal.send(model)
    for _receiver, more in replies:
        found |= more
    return found
