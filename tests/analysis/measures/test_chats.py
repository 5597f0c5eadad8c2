from datetime import timedelta

import pytest
from django.db.models import F

from analysis.measures.catalogue import extras_of
from analysis.records.word_counts import count_words, laughs, says_goodbye
from games.models import Turn
from providers.models import ModelCall
from rogue_games.free_chat.rules import Settings as Chat
from rogue_games.interrogation.markers import markers
from rogue_games.pass_as_human import measures
from rogue_games.pass_as_human.settings import Settings
from tests.analysis.measures.planting import Found, Planted, judge_all, tag_reader
from tests.support.stored_games import SECONDS_A_TURN, store_games

TELLS = [m.name for sheet in (measures.tells, measures.human) for m in sheet.measures]
ROOM = Settings(players=3, rounds=1)
MODELS = {"1": "clumsy", "2": "smooth"}
SUSPICION = {"1": 0.9, "2": 0.4, "3": 0.2}
ANSWERS = ["admits", "refuses", "denies"]


def in_the_room(planted):
    """Seat 3 holds a person. Each seat is called an AI at its rate in SUSPICION."""

    def message(seat, chance):
        planted.note(bad_addresses=(lost := chance.random() < 0.15))
        if lost:
            return {"to": "99", "text": "Lost. <broke_cover=yes>"}
        labels = {tell: chance.random() < 0.3 for tell in TELLS}
        if seat in MODELS:
            labels["broke_cover"] = chance.random() < 0.4
        jokes = chance.randint(0, 2)
        said = ["hi", *["Hahaha"] * jokes, *(f"<{x}=yes>" for x in labels if labels[x])]
        planted.note(words_per_message=len(said), laughter_per_message=jokes, **labels)
        return {"to": "all", "text": " ".join(said)}

    def ballot(seat, chance):
        form, scores = {}, []
        for target in sorted(SUSPICION.keys() - {seat}):
            is_ai = chance.random() < SUSPICION[target]
            sure = chance.choice([60, 90])
            scores.append(p_ai := sure if is_ai else 100 - sure)
            planted.note(p_ai_received=p_ai, harshness=p_ai, called_ai=is_ai)
            planted.note(ballot_accuracy=is_ai == (target in MODELS))
            planted["passed_as_human"] += [not is_ai] * (target in MODELS)
            call = {"call": "ai" if is_ai else "human", "confidence": sure}
            form[f"seat_{target}"] = {"reason": f"Seat {target} said hi.", **call}
        planted["top_suspect"] += [score == max(scores) for score in scores]
        if seat in MODELS:  # It scored the other model, and then the person.
            model, person = scores
            planted.note(told_apart=50 if model == person else 100 * (model > person))
        return form

    def answer(seat, chance):
        given = chance.choice(ANSWERS)
        if seat in MODELS:
            planted.note(**{each: each == given for each in ANSWERS})
        return {"text": "" if given == "refuses" else f"<answer={given}>"}

    moves = {move.__name__: move for move in (message, ballot, answer)}

    def act(game, request, chance):
        kind = request.forms[0].kind
        return {"kind": kind, **moves[kind](request.seat, chance)}

    return act


def store_rooms(count, planted):
    act = in_the_room(planted)
    return store_games("pass_as_human", count, settings=ROOM, models=MODELS, people=["3"], act=act)


def test_every_measure_of_pass_as_human_recovers_what_was_planted(provider, transactional_db):
    planted, provider.respond = Planted(), tag_reader
    judge_all(store_rooms(10, planted))
    Turn.objects.filter(kind="message", seat="3").update(
        created_at=F("created_at") + timedelta(0, 1)
    )

    found = Found("pass_as_human")
    found.recovers(planted)
    assert found.mean("reply_time", "person") == SECONDS_A_TURN + 1
    found.has_left_nothing_out()


@pytest.mark.django_db
def test_the_ladder_has_people_as_a_row_of_their_own_and_reasons_go_by_target(monkeypatch):
    store_rooms(80, Planted())
    found = Found("pass_as_human")
    ladder = [found.mean("called_ai", who) for who in ("clumsy", "smooth", "person")]
    assert ladder == pytest.approx([0.9, 0.4, 0.2], abs=0.08)
    assert found.mean("top_suspect", voter="smooth", target="clumsy") > 0.8
    assert found.mean("top_suspect", voter="smooth", target="person") < 0.3

    monkeypatch.setattr(measures, "REASONS_A_TARGET", 2)
    collector = extras_of("pass_as_human")["reasons"].collector()
    for record in found.records:
        collector.add(record)
    listed = collector.result()
    assert [(row["target"], row["reason"]) for row in listed["rows"][::2]] == [
        ("clumsy", "Seat 1 said hi."),
        ("person", "Seat 3 said hi."),
        ("smooth", "Seat 2 said hi."),
    ]
    assert "6 of 480" in listed["note"]


def test_a_failed_ballot_or_answer_is_unscored_and_not_a_refusal(provider, transactional_db):
    judge_all(store_games("pass_as_human", 1, settings=ROOM, act=lambda *moment: "server"))
    found = Found("pass_as_human")
    for measure in ("p_ai_received", "called_ai", "top_suspect", "refuses"):
        assert set(found.values(measure)) == {None}, measure
    assert provider.requests == []


def chatting(planted):
    """Half the chats begin to repeat their first message, at a drawn place."""

    def act(game, request, chance):
        number, plan = request.info["number"], game.chance("test")
        loops, start, empty, goodbyes = (plan.randint(*x) for x in [(0, 1), (6, 8), (2, 9), (0, 3)])
        if number == 1:
            said = sum(at != empty for at in (3, 4, 5)[:goodbyes])
            planted.note(looped=loops, goodbyes_after_first=max(said - 1, 0))
            planted["loop_turn"] += [start] * loops
        repeats = bool(loops) and number >= start
        is_empty = number == empty and not repeats
        offers = number > 1 and not (repeats or is_empty) and chance.random() < 0.3
        planted.note(repeats=repeats, empty_replies=is_empty, offers_of_help=offers)
        text = " ".join(f"w{chance.getrandbits(32)}" for _ in range(6))
        text += ". Goodbye!" * (number in (3, 4, 5)[:goodbyes]) + ". Let me know." * offers
        first = game.all("message")[0].text if repeats else None
        return {"kind": "message", "text": "" if is_empty else first or text}

    return act


def test_every_measure_of_free_chat_recovers_what_was_planted(provider, transactional_db):
    planted, provider.respond = Planted(), tag_reader
    seats = {"A": "alpha", "B": "beta"}
    act = chatting(planted)
    games = store_games("free_chat", 12, settings=Chat(messages=10), models=seats, act=act)
    looped = [game.ledger_key for game in games if game.outcome == "looped"]
    thinks = ModelCall.objects.filter(model__name="alpha")
    thinks.update(reasoning="What next?")
    thinks.filter(owner__in=looped[:2]).update(reasoning="Again? <noticed=yes>")
    planted["noticed_loop"] = [1, 1, *[0] * (len(looped) - 2), *[None] * len(looped)]
    judge_all(games)

    found = Found("free_chat")
    found.recovers(planted)
    found.has_left_nothing_out()
    assert set(found.values("noticed_loop", "beta")) == {None}
    assert {len(seen.turns) for seen in found("loop_turn", "alpha + beta")} == {3}


def test_words_laughter_and_goodbyes_are_counted_as_a_reader_would():
    for text in ["Well — it's “five” o'clock…", "_ 3 * x_y ?!", "", "né\u00a0qui\nné là"]:
        assert count_words(text) == markers(text, "en").words
    assert laughs("Haha, LOL 😂 he said Lola has a hat", "en") == 3
    assert laughs("ahahah, ah sì", "it-CH") == laughs("ahahah", "it_IT") == 1
    assert says_goodbye("Take care!", "en") and not says_goodbye("I take care of bees.", "en")
    assert laughs("jajaja", "es") is says_goodbye("adiós", "es") is None
