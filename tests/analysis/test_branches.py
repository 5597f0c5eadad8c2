import asyncio
import io
import json
from datetime import timedelta
from random import Random

import pytest
from channels.db import database_sync_to_async
from django.core.management import CommandError, call_command
from django.db import connections
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from analysis.annotation.models import Codebook
from analysis.branches import copying
from analysis.branches.comparing import OUTCOME, Comparison
from analysis.branches.copying import CannotBranch, branch, start_of
from analysis.branches.running import Fork, play_here
from analysis.groups import RESEARCHER
from analysis.labelling.models import Sample
from games import leases, record
from games.live import clock
from games.models import Origin, Session, Status, Turn
from games.prompts import prompt_for
from games.record import Move
from games.rules.registry import module_of
from games.setups import setups
from games.testing.playing import random_action
from participants import consent, download, erasing, retention, tombstones
from participants.models import Policy, Wish
from providers.models import Endpoint, ModelCall
from providers.selection import default_model
from rogue_games.word_wolf.kit import table
from tests.analysis.exchange.stocked import another_site, rogue
from tests.analysis.workbench.reading import LIST, page_of, staff
from tests.participants.people import consenting, tables_holding
from tests.support.filling import fill_any_form
from tests.support.provider import Fault
from tests.support.stored_games import model_named, store_games

pytestmark = pytest.mark.django_db

SECRET = "My aunt Zebedia brews it."
CONFESSION = "I am the wolf."
# The first statement, which is also Alice's in the game below.
AT = 6


def act(game, request, chance):
    """They vote the wolf out if it confessed, and otherwise a citizen."""
    kind = request.forms[0].kind
    if kind == "statement":
        return {"kind": kind, "statement": SECRET if len(game.turns) == AT else "It is hot."}
    (wolf,) = game.dealt["wolves"]
    citizens = [name for name in game.settings.names if name != wolf]
    has_confessed = any(turn.text == CONFESSION for turn in game.turns)
    wanted = [wolf, *citizens] if has_confessed else citizens
    return {"kind": kind, "vote": next(name for name in wanted if name != request.seat)}


def wolf_game(visitor="", **fields):
    settings = table(3, 1, 1, comeback=False)
    models = ["scripted"] if fields.pop("is_live", False) else ["alpha"]
    (session,) = store_games(
        "word_wolf", 1, settings=settings, models=models, act=act, origin=Origin.WEB, **fields
    )
    if visitor:
        person = session.seats.filter(name=session.turns.get(position=AT).seat)
        person.update(holder="person", model=None, visitor=visitor, consent=1)
    return session


def play_out(decide=act):
    """The real engine, with no model."""
    while jobs := leases.claim_due((), Q(session__origin=Origin.BRANCH)):
        while jobs:
            job = jobs.pop(0)
            raw = decide(job.game, job.request, Random(job.task.key))
            jobs += record.settle(job.task, Move(job.game.read(job.request, raw, "model"))).jobs


def page(session, at=AT):
    return reverse("admin:games_session_branches", args=[session.pk, at])


@pytest.fixture
def branched(provider):
    """A person's game, with one plain branch and one reworded."""
    person = consenting()
    source = wolf_game(person.visitor)
    branch(source, AT, 1, say=CONFESSION)
    play_out()
    return source, person.visitor


def test_a_planted_effect_of_the_words_comes_back_and_copied_turns_are_not_counted():
    source = wolf_game()
    assert branch(source, AT, 6, say=CONFESSION) == 12
    assert leases.claim_due(()) == []
    play_out()

    sections = Comparison(Fork(source.pk, AT)).sections()

    original, plain, reworded = sections[OUTCOME][source.outcome.replace("_", " ").capitalize()]
    assert (original.value, plain.value, reworded.value) == ("yes", "6 of 6", "0 of 6")
    assert (plain.interval, reworded.difference) == ("61% to 100%", "-100 points (-100 to -45)")
    # Its one statement was copied, and its vote was not.
    own = sections[f"The seat {source.turns.get(position=AT).seat}"]
    assert own and not any("word" in title.lower() for title in own)
    assert not Turn.objects.filter(session__branch_of=source).exclude(call=None).exists()


@pytest.mark.parametrize("game", setups())
def test_any_move_of_any_game_starts_a_branch_that_keeps_nothing_of_the_old_words(game):
    (source,) = store_games(game, 1, seed="3")
    turns, tried = source.history(), 0
    for at, turn in enumerate(turns):
        if not (copying.is_move(turn.seat, turn.key) and turn.text):
            continue
        try:
            plain = start_of(source, at)
        except CannotBranch as error:
            assert "the result was settled" in str(error)
            break
        reworded, tried = start_of(source, at, "Other words."), tried + 1
        assert plain.turns == tuple(turns[: len(plain.turns)]) and plain.open
        assert reworded.turns[at].text == "Other words."
        assert turn.text not in repr(reworded.turns[at:])
        assert all(prompt_for(reworded, request) for request in reworded.open.values())
        last = at
    assert tried
    branch(source, last, 1)
    kit = module_of(game, "kit").KIT
    play_out(lambda now, request, chance: random_action_for_a_model(kit, now, request, chance))
    assert source.branches.get().status == Status.FINISHED
    assert OUTCOME in Comparison(Fork(source.pk, last)).sections()


def random_action_for_a_model(kit, game, request, chance):
    while True:
        action = random_action(kit, game, request, chance)
        try:
            return game.read(request, action, "model")
        except ValueError:
            continue


def test_asking_again_adds_only_what_is_lacking():
    source = wolf_game()
    assert [branch(source, AT, times) for times in (2, 2, 3)] == [2, 0, 1]
    assert branch(source, AT, 3, say=CONFESSION) == 3
    assert branch(source, AT, 3, say="I am not.") == 3
    Fork(source.pk, AT).stop()
    assert branch(source, AT, 1) == 1


@pytest.mark.parametrize(
    ("fields", "asked", "cause"),
    [
        ({}, {"at": 0}, "not a move that a seat made. The nearest moves are 6, 7, 8"),
        ({}, {"at": 12}, "the result was settled"),
        ({}, {"times": 101}, "1 to 100 times"),
        ({}, {"say": "x" * 601}, "the limit is 600"),
        ({}, {"say": SECRET}, "own words"),
        ({}, {"at": 10, "say": "Bob"}, "Nothing was said"),
        ({"consented": False}, {}, "lacks consent"),
        ({"status": Status.PLAYING}, {}, "still running"),
    ],
)
def test_a_refusal_names_its_cause_and_stores_nothing(fields, asked, cause):
    with pytest.raises(CannotBranch, match=cause):
        branch(wolf_game(**fields), **{"at": AT, "times": 2} | asked)
    assert Session.objects.count() == 1


def test_a_python_agents_game_is_refused():
    source = wolf_game()
    Endpoint.objects.filter(pk=model_named("alpha").endpoint_id).update(study="s", base_url="")
    with pytest.raises(CannotBranch, match="alpha is a Python agent"):
        branch(source, AT, 1)
    assert Session.objects.count() == 1


async def held_at_the_cap(fork):
    while "daily cap" not in await database_sync_to_async(fork.hold_up)():  # noqa: ASYNC110
        await asyncio.sleep(0.02)


def test_a_branch_waits_at_the_sites_cap_and_loses_no_move(provider, set_caps, transactional_db):
    provider.respond = fill_any_form
    assert default_model().name == "scripted"
    source = wolf_game(is_live=True)
    fork = Fork(source.pk, AT)
    branch(source, AT, 1)
    set_caps(daily_tokens=9)

    async def lift_the_cap():
        await held_at_the_cap(fork)
        assert not provider.requests
        await database_sync_to_async(set_caps)(daily_tokens=None)

    play(fork, lift_the_cap)

    assert fork.branches.get().status == Status.FINISHED
    assert not Turn.objects.exclude(fallback="").exists()


def test_a_branch_that_waits_at_a_cap_stops_when_its_person_withdraws(
    provider, set_caps, transactional_db, monkeypatch
):
    monkeypatch.setattr(clock, "TICK_SECONDS", 0.05)
    default_model()
    visitor = consenting().visitor
    source = wolf_game(visitor, is_live=True)
    fork = Fork(source.pk, AT)
    branch(source, AT, 1)
    set_caps(daily_tokens=9)

    async def withdraw():
        await held_at_the_cap(fork)
        await database_sync_to_async(consent.withdraw)(visitor)

    play(fork, withdraw)

    assert fork.branches.get().outcome == "stopped" and not provider.requests


def test_one_model_takes_the_persons_seat_in_all_of_a_turns_branches(branched):
    source, visitor = branched
    seat = source.seats.get(visitor=visitor).name

    assert {each.seated[seat].model for each in source.branches.all()} == {default_model()}
    assert list(Session.objects.of_visitor(visitor)) == [source]
    assert (
        f"plays the seat {seat}, which was a person's" in Comparison(Fork(source.pk, AT)).stand_ins
    )
    assert download.data_of(visitor)["games"][0]["replays_by_models"] == 2
    with pytest.raises(CannotBranch, match="alpha cannot join in"):
        branch(source, AT, 2, model=model_named("alpha"))
    with pytest.raises(CannotBranch, match="This is a branch"):
        branch(source.branches.first(), AT + 1, 1)


def test_branches_are_in_no_figure_list_or_public_page(branched, client):
    source, _ = branched
    one, researcher = source.branches.get(reworded=True), staff(RESEARCHER)

    assert list(Session.objects.for_research()) == list(Session.objects.of_people()) == [source]
    assert str(one.pk) not in researcher.get(LIST).text
    assert str(one.pk) in researcher.get(LIST, {"origin": "branch"}).text
    assert "This is a reworded branch" in researcher.get(page_of(one)).text
    assert client.get(reverse("replay", args=[source.share_token])).status_code == 200
    assert client.get(reverse("replay", args=[one.share_token])).status_code == 404


def test_branches_are_erased_with_their_game(branched):
    _, visitor = branched
    erasing.forget(visitor)
    assert not Session.objects.exists() and not tables_holding("Zebedia")


def test_branches_expire_with_their_game(branched):
    source, _ = branched
    Session.objects.filter(pk=source.pk).update(created_at=timezone.now() - timedelta(days=9999))
    assert retention.due(Policy.get()).count() == retention.enforce() == 3
    assert not Session.objects.exists()


def test_branches_leave_research_with_their_game(branched):
    source, visitor = branched
    consent.withdraw(visitor)
    researcher = staff(RESEARCHER)
    assert not Session.objects.filter(consented=True).exists()
    assert researcher.get(page(source)).status_code == 404
    assert researcher.get(page_of(source.branches.first())).status_code == 404


def test_branches_are_exported_only_when_asked_and_come_back_with_their_game(provider, tmp_path):
    def rows(folder, table):
        lines = (tmp_path / folder / f"{table}.jsonl").read_text("utf-8").splitlines()
        return [json.loads(line) for line in lines]

    with another_site():
        source = wolf_game(consenting().visitor)
        branch(source, AT, 1, say=CONFESSION)
        play_out()
        rogue("export", tmp_path / "plain")
        rogue("export", tmp_path / "all", "--branches")

    assert len(rows("plain", "sessions")) == 1
    marks = ("origin", "branch_of", "branched_at", "reworded", "consent")
    assert {tuple(row[name] for name in marks) for row in rows("all", "sessions")} == {
        ("web", None, None, None, "agreed"),
        ("branch", str(source.pk), AT, False, "agreed"),
        ("branch", str(source.pk), AT, True, "agreed"),
    }
    assert {row["session_id"] for row in rows("all", "observations")} == {str(source.pk)}
    copied = [row["position"] for row in rows("all", "turns") if row["copied"]]
    assert copied == [*range(AT + 1)] * 2
    with another_site():
        rogue("import", tmp_path / "all")
        assert Session.objects.for_research().get().branches.count() == 2
    tombstones.record(Wish.ERASED, "someone", [source.pk])
    rogue("import", tmp_path / "all")
    assert not Session.objects.exists()


def test_only_a_researcher_starts_or_stops_branches_and_words_stay_text():
    source, words = wolf_game(), "<img src=x>"
    reader, researcher = staff(also=["view_session"]), staff(RESEARCHER)

    assert staff().get(page(source)).status_code == 403
    assert reader.post(page(source), {"times": 1}).status_code == 403
    assert page(source) not in reader.get(page_of(source)).text
    assert page(source) in researcher.get(page_of(source)).text
    assert researcher.get(page(source, 999)).status_code == 404
    assert "the limit is 600" in researcher.post(page(source), {"times": 1, "say": "x" * 601}).text
    shown = researcher.post(page(source), {"times": 2, "say": words}, follow=True).text
    assert "4 branches still to finish" in shown and "&lt;img" in shown and words not in shown
    assert reader.post(page(source), {"stop": ""}).status_code == 403
    assert "2 broke off (stopped)" in researcher.post(page(source), {"stop": ""}, follow=True).text


def test_a_running_game_and_one_being_labelled_have_no_such_page(django_user_model):
    researcher = staff(RESEARCHER)
    sealed, source = wolf_game(status=Status.PLAYING, revealed_at=None), wolf_game()
    sample = Sample.objects.create(codebook=Codebook.objects.create(), games=1, population=1)
    item = sample.items.create(session=source, turns=[AT], weight=1)
    item.assignments.create(labeller=django_user_model.objects.get(), order=0)

    assert researcher.get(page(sealed)).status_code == 404
    assert "Label first" in researcher.get(page(source)).text


def test_the_command_carries_on_and_pays_only_for_new_moves(provider, transactional_db):
    def command(*more):
        out = io.StringIO()
        call_command("branch", str(source.pk), f"--at={AT}", *more, stdout=out, stderr=out)
        return out.getvalue()

    provider.respond = fill_any_form
    assert default_model().name == "scripted"
    source = wolf_game("someone", is_live=True)
    paid_before = ModelCall.objects.count()
    branch(source, AT, 1)

    printed = command("--times=2", f"--say={CONFESSION}")

    assert "Plain (2 of 2 counted)" in printed and "against plain" in printed
    # In each, two statements and three votes.
    owners = [each.ledger_key for each in source.branches.all()]
    assert ModelCall.objects.filter(owner__in=owners).count() == 20
    assert ModelCall.objects.count() == paid_before + 20 and "20 model calls" in printed
    assert sum(CONFESSION in each.prompt for each in provider.requests) == 10

    branch(source, AT, 3)
    Session.objects.filter(pk=source.pk).withdraw()
    with pytest.raises(CommandError, match="lacks consent"):
        command("--times=3")
    play(Fork(source.pk, AT))
    assert len(provider.requests) == 20 and not copying.waiting()

    source, provider.respond = wolf_game(is_live=True), lambda body: Fault(401)
    with pytest.raises(CommandError, match="Some branches broke off"):
        command("--times=12")
    assert source.branches.filter(outcome="stopped").exists()


def play(fork, *meanwhile):
    async def to_the_end():
        try:
            both = asyncio.gather(play_here(fork), *(each() for each in meanwhile))
            await asyncio.wait_for(both, 120)
        finally:
            await database_sync_to_async(connections.close_all)()

    asyncio.run(to_the_end())
