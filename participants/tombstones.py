"""What people have erased or withdrawn, remembered without their words or their ids.

Tombstones travel with exports. They are also kept in a file of the data folder, which a restore
does not replace.
"""

import hashlib
import os
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from participants.models import Tombstone, Wish
from rogue_common.pseudonyms import pseudonym

FILE = "erasures.txt"

# When each was last asked for, by its subject and wish.
Stones = Mapping[tuple[str, str], datetime]

_LINE = re.compile(rf"([0-9a-f]{{32}}) ({'|'.join(Wish.values)}) (\d{{4}}-\S+\+00:00)$", re.M)


def subject(name: object) -> str:
    """Of a game's id or a person's. Both are random, so only who has the id can recognise it."""
    return hashlib.sha256(f"tombstone:{name}".encode()).hexdigest()[:32]


def record(wish: Wish, visitor: str, games: Iterable[object]) -> None:
    """Backups know a person by their id, and exports by their pseudonym."""
    now = timezone.now()
    add({(subject(name), wish.value): now for name in (visitor, pseudonym(visitor), *games)})


def add(stones: Stones) -> int:
    """Returns how many were news."""
    if new := _newer(stones, than=stored()):
        Tombstone.objects.bulk_create(
            (Tombstone(subject=who, wish=wish, asked_at=at) for (who, wish), at in new.items()),
            update_conflicts=True,
            update_fields=["asked_at"],
            unique_fields=["subject", "wish"],
        )
        # A full disk must not stop a deletion. Housekeeping files them later.
        transaction.on_commit(lambda: file(new), robust=True)
    return len(new)


def is_erased(name: object) -> bool:
    return Tombstone.objects.filter(subject=subject(name), wish=Wish.ERASED).exists()


def stored() -> Stones:
    rows = Tombstone.objects.values_list("subject", "wish", "asked_at")
    return {(who, wish): at for who, wish, at in rows}


def filed() -> Stones:
    """A line that a crash cut short is passed over."""
    stones: dict[tuple[str, str], datetime] = {}
    with suppress(FileNotFoundError):
        for who, wish, time in _LINE.findall(_path().read_text("utf-8", "replace")):
            with suppress(ValueError):
                at = datetime.fromisoformat(time)
                stones[who, wish] = max(at, stones.get((who, wish), at))
    return stones


def file(stones: Stones) -> None:
    """Lines are only ever added, so several processes can share the file."""
    if new := _newer(stones, than=filed()):
        with open(_path(), "a", encoding="utf-8", opener=partial(os.open, mode=0o600)) as lines:
            lines.write(
                "".join(
                    f"{who} {wish} {at.astimezone(UTC).isoformat()}\n"
                    for (who, wish), at in new.items()
                )
            )


class Wishes:
    """The tombstones as they stand, to ask about games and people."""

    def __init__(self) -> None:
        self._stones = stored()

    def __bool__(self) -> bool:
        return bool(self._stones)

    def is_erased(self, name: object) -> bool:
        return (subject(name), Wish.ERASED.value) in self._stones

    def withdrawn_at(self, name: object) -> datetime | None:
        return self._stones.get((subject(name), Wish.WITHDRAWN.value))


def _newer(stones: Stones, than: Stones) -> Stones:
    return {key: at for key, at in stones.items() if key not in than or at > than[key]}


def _path() -> Path:
    return settings.ROGUE_DATA_DIR / FILE
