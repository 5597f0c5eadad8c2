"""Faults that games of this kind are known for, tried on stored games and their pages."""

import json
from collections import Counter

import pytest
from django.test import Client
from django.urls import reverse

from games import absence, record, replaying
from games.live import clock
from games.models import Seat, Session, Task, Turn, Verdict
from games.prompts import prompt_for
from games.record import Job, Move
from games.rules.refusal import Refusal
from games.rules.turns import SPECTATOR
from games.setups import tables
from games.starting import start
from games.testing.kit import kits
from games.visitors import VISITOR
from providers.models import LanguageModel
from providers.selection import default_model
from rogue_games.interrogation.kit import CASE
from rogue_games.interrogation.rules import Interrogation, Settings
from rogue_games.interrogation.setup import start_interrogation
from rogue_games.word_wolf import kit as word_wolf
from rogue_games.word_wolf.rules import WordWolf
from scenarios.saving import save_case
from scenarios.shipped import load_shipped
from tests.games.test_driver import ANSWER, ASK, at_once
from tests.support.provider import Answer
from tests.support.waiting import eventually

THREE = word_wolf.table(3, 1, 1, comeback=False)
# Alice, the wolf, is voted out.
VOTES = {"Alice": "Bob", "Bob": "Alice", "Charlie": "Alice"}


def browser_of(visitor):
    client = Client()
    store = client.session
    store[VISITOR] = visitor
    store.save()
    return client


def pages_for(viewer, session):
    """Without what is drawn anew for each game and each request."""
    client, lists = browser_of(viewer), [reverse("my-games"), reverse("watch")]
    own = reverse("watch-game" if viewer == SPECTATOR else "game", args=[session.pk])
    client.cookies["csrftoken"] = "a" * 32
    texts = []
    for address in (own, *lists):
        response = client.get(address)
        assert response.status_code == 200
        lines = [line for line in response.text.splitlines() if not is_fleeting(line)]
        texts += [line.replace(str(session.pk), "") for line in lines]
    return texts


def is_fleeting(line):
    return "csrf" in line or "<time" in line


def pages_of_a_game(rules, settings, dealt, viewers, models=()):
    names = rules(settings, "seed").seats()
    seats = {n: Seat(model=default_model()) if n in models else Seat.for_person(n) for n in names}
    session = Session(seed="seed", public=True, share_token="shared")
    start(rules, settings, seats, session=session, dealt=dealt)
    found = {viewer: pages_for(viewer, session) for viewer in viewers}
    session.delete()
    return found


@pytest.mark.parametrize(
    ("kit", "secret"),
    [
        pytest.param(kit, secret, id=f"{kit.rules.name}-{secret.name}")
        for kit in kits()
        for secret in kit.secrets
        if kit.rules.name in tables()
    ],
)
def test_a_secret_changes_no_page_of_those_who_should_not_know_it(kit, secret, provider, db):
    viewers = [viewer for viewer in secret.unaware if viewer.casefold() != "judge"]

    one = pages_of_a_game(kit.rules, secret.settings, secret.one, viewers)
    other = pages_of_a_game(
        kit.rules, secret.other_settings or secret.settings, secret.other, viewers
    )

    assert one == other


def test_no_page_of_pass_as_human_tells_whether_a_model_is_at_the_table(provider, db):
    LanguageModel.objects.filter(pk=default_model().pk).update(is_small=True)
    rules = tables()["pass_as_human"].rules
    game = rules, rules.settings_type(), None, ["1", SPECTATOR]

    assert pages_of_a_game(*game) == pages_of_a_game(*game, models=["2"])


def at_the_vote():
    seats = {name: Seat.for_person(name) for name in THREE.names}
    dealt = word_wolf.deal(THREE, "Alice")
    session = start(WordWolf, THREE, seats, session=Session(timed=True), dealt=dealt)
    for name in THREE.names:
        record.act(session.seated[name], {"kind": "statement", "statement": "Hot."}, "said")
    return session


def vote(session, voter, act_id="vote"):
    return record.act(session.seated[voter], {"kind": "vote", "vote": VOTES[voter]}, act_id)


def test_when_all_vote_at_once_and_one_twice_each_seat_has_one_vote(transactional_db):
    session, voters = at_the_vote(), ["Alice", "Bob", "Bob"]

    # Charlie waits, or the end of the game could be what stops the second vote.
    results = at_once(3, lambda at: vote(session, voters[at], f"click-{at}"))
    last = at_once(2, lambda at: vote(session, "Charlie", f"click-{at}"))

    assert (results.count("out_of_turn"), last.count("game_over")) == (1, 1)
    assert sorted(Turn.objects.filter(kind="vote").values_list("seat", flat=True)) == [*VOTES]
    assert Turn.objects.filter(kind="reveal").count() == 1


def test_after_the_deciding_vote_a_late_reply_and_a_timer_change_nothing(db):
    session = at_the_vote()
    vote(session, "Alice")
    vote(session, "Bob")
    late = Job(Task.objects.select_related("seat").get(), session.load())
    vote(session, "Charlie")

    def stored():
        return [list(model.objects.values()) for model in (Session, Seat, Turn, Verdict, Task)]

    ended = stored()
    record.settle(late.task, Move({"kind": "vote", "vote": "Bob"}))
    absence.time_out(late)
    with pytest.raises(Refusal, match="game is over"):
        vote(session, "Charlie", "again")

    assert stored() == ended
    assert Session.objects.get().outcome == "citizens"


def test_a_restart_in_mid_vote_keeps_each_seat_its_history_and_deadline(seats, site):
    session = at_the_vote()
    before = seats.as_visitor(session, "Alice")
    before.act("vote", id="mine", vote="Bob")
    deadlines = list(Task.objects.values_list("key", "due_at"))

    async def restart():
        await clock.stop()
        clock.ensure_running()

    before.seen(kind="vote")
    before.socket.close()
    site.run(restart())
    replaying.forget(session)
    alice, bob = (seats.as_visitor(session, name) for name in ("Alice", "Bob"))

    assert alice.until(type="state")["requests"] == []
    assert alice.all(type="turn") == before.all(type="turn")
    assert [request["key"] for request in bob.until(type="state")["requests"]] == ["vote/Bob"]
    assert alice.act("vote", id="mine", vote="Bob")["type"] == "ack"
    assert Turn.objects.filter(kind="vote").count() == 1
    assert list(Task.objects.values_list("key", "due_at")) == deadlines


def test_a_game_that_would_loop_for_ever_is_ended(provider, jar, monkeypatch):
    monkeypatch.setattr(Interrogation, "most_turns", 5)
    session = start_interrogation(jar, visitor="ana")

    with pytest.raises(Refusal, match="game is over"):
        for calls in range(20):
            for job in record.act(session.seated["interrogator"], ASK, f"ask-{calls}").jobs:
                record.settle(job.task, Move(None, "server"))

    assert Session.objects.values_list("status", "outcome").get() == ("abandoned", "too_long")
    assert not Task.objects.exists()


def test_25_players_who_decide_at_once_each_have_their_verdict_kept(provider, jar):
    sessions = [start_interrogation(jar, visitor=f"player-{at}") for at in range(25)]
    players = [session.seated["interrogator"] for session in sessions]
    for player in players:
        (job,) = record.act(player, ASK, "ask").jobs
        record.settle(job.task, ANSWER)

    verdict = {"kind": "verdict", "accused": "A"}
    at_once(25, lambda at: record.act(players[at], {**verdict, "confidence": at}, "verdict"))

    kept = dict(Verdict.objects.values_list("session", "confidence"))
    assert kept == {session.pk: at for at, session in enumerate(sessions)}


def test_over_1000_seeds_the_rogue_sits_in_either_seat():
    settings = Settings(case=CASE)

    seats = Counter(Interrogation(settings, str(seed)).deal()["rogue"] for seed in range(1000))

    assert 450 <= seats["A"] <= 550


def test_over_1000_seeds_a_person_is_a_wolf_as_often_as_anyone():
    settings, setup = word_wolf.table(6, 2, 1), tables()["word_wolf"]
    games = [WordWolf(settings, str(seed)) for seed in range(1000)]

    wolves = sum(setup.seating(game)[0] in game.deal()["wolves"] for game in games)

    assert 285 <= wolves <= 380


def test_the_page_the_prompt_and_the_engine_follow_a_cases_budget(provider, db):
    version = save_case(CASE.model_copy(update={"question_budget": 2}), slug="two").publish()
    session = start_interrogation(version, visitor="ana")
    game, player = session.load(), session.seated["interrogator"]

    assert "may put 2 questions to each" in browser_of("ana").get(session.get_absolute_url()).text
    assert "Questions left: 2." in json.dumps(prompt_for(game, game.open["move:0"]))
    for at in range(2):
        (job,) = record.act(player, ASK, f"ask-{at}").jobs
        record.settle(job.task, ANSWER)
    with pytest.raises(Refusal, match="no questions left"):
        record.act(player, ASK, "one more")


def test_a_player_cannot_choose_the_model(provider, db):
    load_shipped()
    usual = default_model()
    dear = LanguageModel.objects.create(name="dear", model_id="dear", endpoint=usual.endpoint)
    forms = {"/cases/moon-flag/": {}, "/narrator/": {}}
    forms |= {reverse("play", args=[name]): s.read_options({}) for name, s in tables().items()}

    for address, options in forms.items():
        for value in (dear.name, dear.pk):
            assert Client().post(address, {**options, "model": value}).status_code == 302

    assert set(Seat.objects.exclude(model=None).values_list("model", flat=True)) == {usual.pk}


def test_a_providers_reasoning_reaches_no_other_seats_prompt(player, provider):
    provider.script(Answer("It was the cat.", reasoning="MARKER"), "No.")
    player.act("ask", to="A", text="Who?")
    heard = player.until(kind="answer")

    player.act("ask", to="B", text="Is that so?", quote=heard["n"])

    eventually(lambda: len(provider.requests) == 2)
    assert "It was the cat." in provider.requests[1].prompt
    assert "MARKER" not in provider.requests[1].prompt
