"""Finds out who has closed their page, whichever process held their socket.

Whenever a person's socket opens or closes, the roll is called, and those that are open answer.
"""

import asyncio

from games.live import announce
from games.live.admission import Admitted
from games.models import Holder, Session

# Long enough for a refresh, or a change of network.
GRACE_SECONDS = 8.0


class RollCall:
    """One person's socket's list of the others who did not answer."""

    def __init__(self, session: Session, seat: str, others: set[str]) -> None:
        self.absent: set[str] = set()
        self._session, self._seat, self._others = session, seat, others
        self._awaited: set[str] = set()
        self._waiting: asyncio.Task[None] | None = None

    @classmethod
    def of(cls, admitted: Admitted) -> "RollCall | None":
        """None with nobody to miss, and where an absence would show that a seat holds a person."""
        session, game, viewer = admitted.session, admitted.game, admitted.viewer
        people = {name for name, seat in session.seated.items() if seat.holder == Holder.PERSON}
        if game is None or game.hides_holders or not people > {viewer}:
            return None
        return cls(session, viewer, people - {viewer})

    async def call(self) -> None:
        await announce.roll_called(self._session.id)

    async def answer(self) -> None:
        self.stop()
        self._awaited = set(self._others)
        self._waiting = asyncio.create_task(self._mark_the_silent())
        await announce.present(self._session.id, self._seat)

    def hear(self, seat: str) -> bool:
        """Whether the seat had been absent."""
        was_absent = seat in self.absent
        self._awaited.discard(seat)
        self.absent.discard(seat)
        return was_absent

    def stop(self) -> None:
        if self._waiting:
            self._waiting.cancel()

    def awaited_among(self, busy: list[str]) -> list[str]:
        """The absent whom the game waits for. It reads the database, since a model may stand in."""
        names = [name for name in busy if name in self.absent]
        seats = self._session.seats.filter(name__in=names, model=None)
        return list(seats.values_list("name", flat=True))

    async def _mark_the_silent(self) -> None:
        await asyncio.sleep(GRACE_SECONDS)
        if self._awaited != self.absent:
            self.absent = set(self._awaited)
            await announce.changed(self._session.id)
