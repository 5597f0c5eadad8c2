from games.models import Seat, Session, Turn
from games.starting import start
from providers.selection import default_model
from rogue_games.free_chat.rules import FreeChat, Settings
from tests.support.provider import Answer, Gate


def test_a_reply_streams_silence_is_valid_and_a_failure_is_not_silence(seats, provider):
    gate = Gate(after=2)
    refusal = Answer(finish_reason="refusal")
    provider.script(Answer("Hello there, stranger.", gate=gate), Answer(""), refusal)
    sides = {"A": Seat.for_person("ana"), "B": Seat(model=default_model())}
    me = seats.as_visitor(start(FreeChat, Settings(messages=6), sides), "ana")
    me.until(type="state")

    me.act("message", text="Hello?")
    assert me.until(type="delta")["text"].startswith("Hello")
    gate.release()
    assert me.until(kind="message", seat="B")["text"] == "Hello there, stranger."
    me.act("message", text="Who are you?")
    assert me.until(kind="message", seat="B")["text"] == ""
    me.act("message", text="Still there?")

    reveal = me.until(type="reveal")
    assert (reveal["messages"], reveal["empty"], reveal["lapses"]) == (5, 1, 1)
    assert len(provider.requests) == 3
    assert Turn.objects.exclude(fallback="").get().kind == "lapse"
    assert Session.objects.get().outcome == "no_loop"
