"""Who may read which games."""

from typing import Any

from games.models.session import Session, SessionQuerySet


def readable(user: Any) -> SessionQuerySet:
    """Games still running are among them. Before showing a secret, narrow with `unsealed()`."""
    return Session.objects.readable_by(user)
