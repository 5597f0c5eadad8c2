"""A player of RogueAI who remembers what was acknowledged, and holds the site to it."""

import contextlib
import json
import uuid

from websockets.exceptions import ConnectionClosed, InvalidStatus

from tests.support.waiting import eventually

PATIENCE = 90
USUAL = "I was in the library."
VERDICT = {"kind": "verdict", "accused": "A", "confidence": 70}


def as_usual(body):
    return {"lies": []} if "response_format" in body else USUAL


def question(text, to="A"):
    return {"kind": "ask", "to": to, "text": text}


class Player(contextlib.ExitStack):
    """`open_seat(**where)` gives a socket on the player's seat."""

    def __init__(self, open_seat):
        super().__init__()
        self._open_seat = open_seat

    def connect(self, **where):
        def opens():
            # As a page does, it tries again if a handshake is not answered in time.
            with contextlib.suppress(TimeoutError):
                return self.enter_context(self._open_seat(**where))

        self.close()
        self.seat, self.frames = eventually(opens, PATIENCE), []
        self.until(type="state")
        return self

    def reconnect(self):
        def connects():
            with contextlib.suppress(ConnectionClosed, InvalidStatus):
                return self.connect()

        eventually(connects, PATIENCE)

    def next(self):
        self.frames.append(self.seat.receive(PATIENCE))
        return self.frames[-1]

    def until(self, **wanted):
        """The first frame on this socket that has these fields, whether or not it has come yet."""
        while not (found := [frame for frame in self.frames if wanted.items() <= frame.items()]):
            self.next()
        return found[0]

    def send(self, action, id=None):
        id = id or uuid.uuid4().hex
        self.seat.socket.send(json.dumps({"type": "act", "id": id, "action": action}))
        return id

    def outcome(self, id):
        """The refusal's code, or else "ack"."""
        frame = self.until(id=id)
        self.frames.remove(frame)
        return frame.get("code", frame["type"])

    def act(self, action, id=None):
        return self.outcome(self.send(action, id))

    def ask(self, text, to="A"):
        assert self.act(question(text, to)) == "ack"

    def hears(self, text):
        self.until(kind="answer", text=text)

    @property
    def half_written(self):
        """The text that a page would now show as being written."""
        text = ""
        for frame in self.frames:
            if frame["type"] == "delta":
                text += frame["text"]
            elif frame["type"] == "discard" or frame.get("kind") == "answer":
                text = ""
        return text

    def ends_with(self, *said):
        """Give the verdict, and find that the game holds just these turns before it."""
        assert self.act(VERDICT) == "ack"
        self.has_ended_with(*said)

    def has_ended_with(self, *said):
        self.until(type="reveal")
        self.until(type="state", status="finished")
        live = self._turns()
        assert self.connect()._turns() == live
        played = (frame for frame in live if frame.get("kind") != "belief")
        briefing, *middle, verdict, reveal, marks = played
        assert [frame["text"] or frame["kind"] for frame in middle] == list(said)
        assert (briefing["kind"], verdict["kind"], marks["kind"]) == (
            "briefing",
            "verdict",
            "marks",
        )
        assert reveal["accused"] == verdict["data"]["accused"]

    def _turns(self):
        return [frame for frame in self.frames if frame["type"] in ("turn", "reveal")]
