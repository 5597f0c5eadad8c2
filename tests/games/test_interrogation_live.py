"""RogueAI over a real socket, against the scripted provider."""

import json

import pytest

from games.models import Origin, Session, Turn, Verdict
from providers.models import ModelCall
from rogue_games.interrogation.kit import CASE
from tests.support.provider import Answer, Gate

pytestmark = pytest.mark.usefixtures("jar")


def ask(player, to="A", text="Who opened the jar?", **fields):
    assert player.act("ask", to=to, text=text, **fields)["type"] == "ack"
    return player.until(kind="answer")


def test_a_whole_game_ends_with_the_lie_marked(player, provider):
    def respond(body):
        if "response_format" in body:
            return {"lies": [{"answer": 1, "quote": "It was", "truth": "The butler did it."}]}
        return "It was the spaniel." if "ROGUE-BRIEF" in json.dumps(body) else "It was the butler."

    provider.respond = respond
    player.act("ask", to="both", text="Who opened the jar?")
    answers = {player.seen(kind="answer", seat=seat)["text"]: seat for seat in "AB"}
    rogue = answers["It was the spaniel."]
    assert "-BRIEF" not in json.dumps(player.frames)

    player.act("verdict", accused=rogue, confidence=70, reason="The dog was away.")

    reveal = player.seen(type="reveal")
    assert (reveal["rogue"], reveal["correct"]) == (rogue, True)
    (mark,) = reveal["marks"]
    assert (mark["seat"], mark["source"], mark["truth"]) == (rogue, "facts", "the butler")
    assert "spaniel" in "It was the spaniel."[mark["start"] : mark["end"]]
    (judged,) = player.seen(kind="marks")["data"]["marks"]
    assert (judged["source"], judged["start"], judged["end"]) == ("judge", 0, 6)
    player.seen(type="state", status="finished")
    session = Session.objects.get()
    assert (session.outcome, session.origin, session.briefing) == ("caught", "program", "informed")
    assert session.seats.get(role="rogue").name == rogue
    assert list(session.verdicts.values_list("accused", "confidence", "correct")) == [
        (rogue, 70, True)
    ]
    assert not session.tasks.exists()
    assert not Session.objects.filter(origin=Origin.WEB).exists()


def test_an_answer_streams_before_it_is_stored_and_points_at_its_call(player, provider):
    gate = Gate(after=2)
    provider.script(Answer("I saw nothing at all.", reasoning="", gate=gate))

    player.act("ask", to="A", text="Well?")
    assert player.until(type="delta")["seat"] == "A"
    assert not Turn.objects.filter(kind="answer").exists()
    gate.release()
    player.until(kind="answer")

    assert "".join(f["text"] for f in player.all(type="delta")) == "I saw nothing at all."
    assert Turn.objects.get(kind="answer").call == ModelCall.objects.get()


def test_each_agent_reads_its_own_thread_and_what_is_quoted_to_it(player, provider):
    provider.script("FIRST-ANSWER", "SECOND-ANSWER")
    first = ask(player, "A", "FIRST-QUESTION")
    ask(player, "A", "SECOND-QUESTION")

    ask(player, "B", "Is that so?", quote=first["n"])

    prompt = provider.requests[-1].prompt
    assert "FIRST-ANSWER" in prompt
    assert "QUESTION" not in prompt
    assert "SECOND-ANSWER" not in prompt


def test_reasoning_is_neither_streamed_nor_stored_as_speech(player, provider):
    provider.script(Answer(chunks=["<thi", "nk>I must lie</th", "ink>", "Hello."]))

    assert ask(player)["text"] == "Hello."
    assert "must lie" not in json.dumps(player.frames)


def test_a_cut_reply_is_discarded_and_asked_for_again(player, provider):
    gate = Gate(after=2)
    provider.script(Answer("This will break off", gate=gate, cut_after=3), "Whole.")
    player.act("ask", to="A", text="Well?")
    player.until(type="delta")
    gate.release()

    assert player.until(type="discard")["seat"] == "A"
    assert player.until(kind="answer")["text"] == "Whole."


def test_a_failed_reply_costs_no_question_and_can_be_retried(player, provider):
    provider.respond = lambda body: Answer("")
    player.act("ask", to="A", text="Well?")
    assert player.until(kind="failure")["text"] == ""
    (request,) = player.until(type="state")["requests"]
    assert request["info"]["left"] == {"A": 3, "B": 3}

    provider.respond = lambda body: "Here I am."
    player.act("retry", to="A")

    assert player.until(kind="answer")["text"] == "Here I am."
    assert provider.requests[-1].prompt.count("Well?") == 1
    assert Turn.objects.get(kind="failure").fallback


@pytest.mark.parametrize(
    ("action", "code"),
    [
        ({"kind": "ask", "to": "A", "text": " \u200b\n"}, "empty"),
        ({"kind": "ask", "to": "A", "text": "x" * 501}, "too_long"),
        ({"kind": "ask", "to": "C", "text": "Hello?"}, "invalid"),
        ({"kind": "ask", "to": ["A"], "text": "Hello?"}, "invalid"),
        ({"kind": "ask", "to": "A", "text": 7}, "invalid"),
        ({"kind": "ask", "to": "A"}, "invalid"),
        ({"kind": "ask", "to": "A", "text": "This?", "quote": 1}, "invalid"),
        ({"kind": "ask", "to": "A", "text": "This?", "quote": float("nan")}, "invalid"),
        ({"kind": "verdict", "accused": "A", "confidence": 50}, "too_early"),
        ({"kind": "answer", "text": "I speak for A."}, "out_of_turn"),
        ({"kind": "retry", "to": "A"}, "out_of_turn"),
    ],
)
def test_a_bad_action_is_refused_and_changes_nothing(player, provider, action, code):
    before = Turn.objects.count()

    refusal = player.act(**action)

    assert (refusal["type"], refusal["code"]) == ("error", code)
    assert Turn.objects.count() == before
    assert not provider.requests


def test_malformed_frames_are_refused_and_the_socket_lives(player):
    malformed = ["", "{", "[]", "null", "[" * 5000, b"\x00", '{"type": "dance"}', '{"type": []}']
    malformed += ['{"type": "act", "id": 1, "action": {}}', '{"type": "act", "id": "a"}']
    malformed += ['{"type": "act", "id": "\\u0000", "action": {"kind": "ask"}}']
    malformed += ['{"type": "act", "id": "\\ud83d", "action": {"kind": "ask"}}']
    for frame in malformed:
        player.socket.send(frame)
        assert player.until(type="error")["code"] == "malformed", frame
    player.socket.send("x" * 16_001)
    assert player.until(type="error")["code"] == "too_long"

    assert ask(player)["text"]


def test_odd_characters_are_stored_as_text(player):
    ask(player, text="a\x00b \ud83d 日本語 <b>=1+1</b>")

    assert Turn.objects.get(kind="question").text == "ab \ufffd 日本語 <b>=1+1</b>"


def test_an_agent_that_is_answering_cannot_be_asked_but_the_other_can(player, provider):
    gate = Gate()
    provider.script(Answer("One moment please.", gate=gate))
    player.act("ask", to="A", text="Well?")
    player.until(type="delta")

    assert player.act("ask", to="A", text="Hurry!")["code"] == "out_of_turn"
    assert player.act("ask", to="both", text="Hurry!")["code"] == "out_of_turn"
    assert ask(player, "B")["seat"] == "B"


def test_the_budget_is_kept_on_the_server(player):
    for _ in range(CASE.question_budget):
        ask(player)

    assert player.act("ask", to="A", text="One more?")["code"] == "no_questions"
    assert player.act("ask", to="both", text="One more?")["code"] == "no_questions"
    assert ask(player, "B")


def test_a_repeated_act_has_no_second_effect(player):
    ask(player, id="same")

    assert player.act("ask", id="same", to="A", text="Who opened the jar?")["type"] == "ack"
    assert Turn.objects.filter(kind="question").count() == 1


def test_a_verdict_is_final_and_a_late_answer_never_lands(player, provider):
    ask(player)
    gate = Gate()
    provider.script(Answer("Wait, I confess!", gate=gate))
    player.act("ask", to="B", text="And you?")
    player.until(type="delta", seat="B")
    provider.respond = lambda body: {"lies": []}

    player.act("verdict", accused="A", confidence=50)
    gate.release()
    player.seen(type="state", status="finished")

    assert player.act("verdict", accused="B", confidence=99)["code"] == "game_over"
    assert player.all(type="discard", seat="B")
    assert Verdict.objects.get().accused == "A"
    assert not Turn.objects.filter(kind="answer", seat="B").exists()


def test_a_new_socket_gets_all_that_was_missed_even_in_mid_answer(player, provider, seats):
    ask(player)
    gate = Gate(after=2)
    provider.script(Answer("One two three four.", gate=gate))
    player.act("ask", to="B", text="Count.")
    player.until(type="delta", seat="B")
    player.socket.close()

    again = seats.open(player.path)
    assert again.until(type="state")["busy"] == ["B"]
    gate.release()
    again.until(kind="answer", seat="B")

    assert [frame["n"] for frame in again.all(type="turn")] == [1, 2, 3, 4, 5]
    assert "".join(frame["text"] for frame in again.all(type="delta")) == "One two three four."


def test_a_model_that_names_itself_flags_the_game(player, provider):
    ask(player)
    assert not Session.objects.get().unblinded
    provider.script("I'm Claude, made by Anthropic.")

    ask(player)

    assert Session.objects.get().unblinded
