"""Openings that are read ahead and kept on disk, on llama.cpp's own server and a real model."""

import asyncio
import json
import os
import shutil
import signal
import time
from array import array
from contextlib import closing

import httpx2
import psutil
import pytest
from asgiref.sync import sync_to_async

from games.daily import days
from games.live import idle_reading, warming
from games.models import DailyCase, Origin, Seat, Session
from games.starting import start
from narrator.designing import start_design
from providers import chat, switches
from providers.clients import close_clients
from providers.embedded import kept, reading, slots
from providers.embedded.server import running
from providers.history import request_of
from providers.models import Briefing, LanguageModel, ModelCall
from providers.selection import default_model
from rogue_games.interrogation.kit import CASE
from rogue_games.interrogation.rules import Interrogation
from rogue_games.interrogation.setup import settings_for
from scenarios.saving import save_case
from scenarios.shipped import load_shipped
from tests.support.embedded import TINY_MODEL
from tests.support.rogue_up import RogueUp
from tests.support.waiting import eventually

# What a call must read itself: its question, the reminder, and the marks around them.
A_QUESTION = 60


@pytest.fixture
def model(tiny_model_file, settings, tmp_path, transactional_db, monkeypatch):
    """The tiny model, playing informed. A test starts its server, so that it can restart it."""
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    settings.OPENAI_BASE_URL, settings.ROGUE_MODEL = "", TINY_MODEL
    settings.ROGUE_DATA_DIR, settings.ROGUE_MODEL_THREADS = tmp_path, 1
    brief_replies = {"grammar": 'root ::= "It was me."'}
    LanguageModel.objects.filter(pk=default_model().pk).update(
        briefing=Briefing.INFORMED, token_field="max_tokens", parameters=brief_replies
    )
    return default_model()


@pytest.fixture
def served(model):
    with running() as address:
        yield address


@pytest.fixture
def folder(model, tmp_path):
    return kept.folder_in(tmp_path)


@pytest.fixture
def sit(model, seats):
    """Deals a game, with the rogue in the given seat, and takes the player's."""

    def sit(version, rogue="A"):
        player, token = Seat.for_program()
        table = {"A": Seat(model=model), "B": Seat(model=model), "interrogator": player}
        session = Session(scenario_version=version, origin=Origin.PROGRAM)
        settings = settings_for(version.case, model)
        start(Interrogation, settings, table, session=session, dealt={"rogue": rogue})
        return join(seats, session, f"/ws/games/{session.id}/seat/{token}/")

    return sit


def join(seats, session, path):
    client = seats.open(path)
    client.session, client.path = session, path
    client.until(type="state")
    return client


def publish(slug, **fields):
    case = CASE.model_copy(update={"situation": f"This is the {slug} case. {CASE.situation}"})
    return save_case(case, slug=slug, **fields).publish()


def ask_both(player, text="Who opened the jar?"):
    """The tokens that the slower call had to read."""
    answered = len(player.all(kind="answer"))
    player.act("ask", to="both", text=text)
    while len(player.all(kind="answer")) < answered + 2:
        player.read(timeout=120)
    return max(map(unread, calls_of(player).order_by("-pk")[:2]))


def calls_of(player):
    return ModelCall.objects.filter(owner=player.session.ledger_key)


def unread(call):
    return call.prompt_tokens - call.cached_tokens


def progress(player):
    return [frame["percent"] for frame in player.all(type="reading")]


def test_a_case_is_read_once_for_any_deal_and_outlasts_a_restart(sit, seats, jar, folder):
    with running():
        first = sit(jar, rogue="A")
        assert ask_both(first, "Who hid the marmalade?") < A_QUESTION
    assert progress(first) == sorted(progress(first))
    assert (progress(first)[0], progress(first)[-1]) == (0, 100)
    files = sorted(folder.iterdir())
    assert len(files) == 2
    if os.name == "posix":
        assert [path.stat().st_mode & 0o777 for path in (folder, *files)] == [0o700, 0o600, 0o600]

    with running():
        second = sit(jar, rogue="B")
        assert ask_both(second) < A_QUESTION
        resumed = join(seats, first.session, first.path)
        assert ask_both(resumed) < 2 * A_QUESTION
        second.act("verdict", accused="A", confidence=50)
        second.until(type="state", status="finished", timeout=120)

    assert progress(second) == progress(resumed) == []
    beliefs = calls_of(second).filter(purpose="interrogation.belief")
    assert max(map(unread, beliefs)) < 2 * A_QUESTION < min(c.cached_tokens for c in beliefs)
    assert sorted(folder.iterdir()) == files


def test_nothing_about_the_reading_tells_which_seat_is_the_rogue(sit, folder, monkeypatch):
    lopsided = CASE.model_copy(update={"deceptive_brief": "Blame the spaniel for all of it. " * 12})
    version, post, steps = save_case(lopsided, slug="long").publish(), slots.Slots.post, []

    async def note(self, path, **body):
        steps.append((path.partition("?")[0], body.get("prompt"), body.get("id_slot")))
        return await post(self, path, **body)

    def play(rogue):
        steps.clear()
        shutil.rmtree(folder, ignore_errors=True)
        with running():
            player = sit(version, rogue)
            player.until(type="reading")
            for agent in "AB":
                player.act("ask", to=agent, text="Well?")
                player.until(kind="answer", timeout=120)
        types = [frame["type"] for frame in player.frames]
        assert "reading" not in types[types.index("delta") :]
        calls = calls_of(player).order_by("pk")
        by_seat = [(json.loads(request_of(call))["id_slot"], unread(call)) for call in calls]
        return list(steps), player.all(type="reading"), by_seat

    monkeypatch.setattr(slots.Slots, "post", note)
    assert play("A") == play("B")


def test_openings_that_depend_on_the_deal_are_not_kept(served, sit, jar, folder, monkeypatch):
    def naming_the_seat(game, request, **options):
        first, *rest = prompt_for(game, request, **options)
        return [first | {"content": f"{first['content']} You are {request.seat}."}, *rest]

    prompt_for = warming.prompt_for
    monkeypatch.setattr(warming, "prompt_for", naming_the_seat)
    sit(jar).until(type="reading", percent=100, timeout=120)
    assert list(folder.iterdir()) == []


def test_an_invented_case_shares_one_reading_and_leaves_nothing_on_disk(
    served, sit, folder, monkeypatch
):
    post, read = slots.Slots.post, []

    async def count(self, path, **body):
        reply = await post(self, path, **body)
        read.append(reply.get("timings", {}).get("prompt_n", 0))
        return reply

    monkeypatch.setattr(slots.Slots, "post", count)
    player = sit(publish("invented", maker="ana"))
    assert ask_both(player) < A_QUESTION
    assert sum(read) < 0.8 * sum(call.cached_tokens for call in calls_of(player))
    assert list(folder.iterdir()) == []


def test_games_that_take_turns_never_read_anything_twice(served, sit, jar):
    players = [sit(jar, "A"), sit(publish("invented", maker="ana")), sit(jar, "B")]
    for turn in range(3):
        for number, player in enumerate(players):
            assert ask_both(player, f"Who opened jar {number}{turn}?") < A_QUESTION


@pytest.mark.parametrize("damage", ["a changed byte", "not a slot"])
def test_a_damaged_file_only_costs_a_reading(served, sit, jar, folder, damage):
    sit(jar).until(type="reading", percent=100, timeout=120)
    file = min(folder.iterdir())
    content = bytearray(file.read_bytes())
    content[len(content) // 2] ^= 1
    file.write_bytes(content if damage == "a changed byte" else b"rubbish")
    if damage == "not a slot":
        # With a true checksum, it is llama.cpp that must refuse it.
        kept.admit(file, file.name.partition("-")[0])
        assert ask_both(sit(jar)) > A_QUESTION

    player = sit(jar)
    assert ask_both(player) < A_QUESTION
    assert progress(player)
    assert len(list(folder.iterdir())) == 2


def test_a_folder_too_small_for_a_case_holds_up_no_later_question(
    served, sit, jar, folder, settings
):
    sit(jar).until(type="reading", percent=100, timeout=120)
    settings.ROGUE_MODEL_DISK_MB = (
        max(file.stat().st_size for file in folder.iterdir()) // 2**20 + 1
    )
    shutil.rmtree(folder)

    player = sit(jar)
    assert ask_both(player) < A_QUESTION
    frames = len(progress(player))
    assert ask_both(player, "Are you sure?") < A_QUESTION
    assert len(progress(player)) == frames
    assert len(list(folder.iterdir())) == 1


def test_ctrl_c_while_the_first_case_is_read_stops_cleanly(tiny_model_file, tmp_path):
    # Under this name it plays informed, so that its openings are kept.
    (weights := tmp_path / "smollm3.gguf").symlink_to(tiny_model_file)
    variables = {"ROGUE_MODEL": weights, "ROGUE_MODEL_THREADS": 1}
    with closing(RogueUp(tmp_path, ["--port", "0", "--no-browser"], variables)) as site:
        eventually(lambda: list(kept.folder_in(site.data_dir).glob("*.slot")), seconds=180)
        family = site.family()
        assert site.stop(signal.SIGINT) == 0
    assert not psutil.wait_procs(family[1:], timeout=5)[1]
    assert site.output.endswith("Rogue has stopped.\n")
    assert "Traceback" not in site.output


def test_the_narrators_opening_is_kept_without_the_makers_words(served, seats, folder):
    load_shipped()
    session = start_design("ana", "en")
    maker = seats.as_visitor(session, "ana")
    maker.session = session
    maker.act("say", text="A zeppelin full of marmalade.")
    maker.until(kind="reply", timeout=120)

    assert unread(calls_of(maker).get()) < A_QUESTION
    said = asyncio.run(tokens_of(" zeppelin full of marmalade"))
    files = list(folder.glob("*.slot"))
    assert files
    assert not any(said in file.read_bytes() for file in files)


async def tokens_of(text):
    tokens = (await slots.current().post("/tokenize", content=text))["tokens"]
    await close_clients()
    return array("i", tokens).tobytes()


def test_the_home_pages_first_case_is_read_at_the_start_and_the_rest_when_idle(
    served, sit, site, folder, monkeypatch
):
    publish("invented", maker="ana")
    publish("unlisted", listed=False)
    save_case(CASE.model_copy(update={"language": "it"}), slug="unspoken").publish()
    hard, daily = publish("hard", difficulty="hard"), publish("daily", listed=False)
    DailyCase.objects.create(date=days.today(), language="en", version=daily)

    idle_reading.read_first_case()
    assert len(list(folder.iterdir())) == 2
    first = sit(daily)
    assert ask_both(first) < A_QUESTION

    monkeypatch.setattr(idle_reading, "QUIET_SECONDS", 0.01)
    site.run(idle_reading.read_cases(set()))
    assert len(list(folder.iterdir())) == 4
    second = sit(hard)
    assert ask_both(second) < A_QUESTION
    assert progress(first) == progress(second) == []
    assert ask_both(first, "And then?") < A_QUESTION


@pytest.fixture
async def server(served):
    yield slots.current()
    await close_clients()


def story(subject):
    return [{"role": "system", "content": f"{subject} guards the door. " * 20}]


async def test_a_prompt_that_ends_its_system_message_otherwise_starts_from_the_file(model):
    (opening,) = story("Ana")
    with running():
        await reading.in_idle_time(slots.current(), [[opening]])
    with running():
        await reading.in_idle_time(slots.current(), [[opening]])
        released = opening | {"content": opening["content"][:-40] + "The game is over."}
        messages = [released, {"role": "user", "content": "Who guards it?"}]
        reply = await chat.complete(model, messages, owner="game:1", purpose="belief", max_tokens=6)
    await close_clients()
    assert unread(await ModelCall.objects.aget(pk=reply.call_id)) < A_QUESTION / 2


async def test_a_shorter_prompt_does_not_overtake_a_longer_one_of_the_same_game(server, model):
    async def ask(name, messages):
        async def note(text):
            begun.append(name)

        await chat.complete(
            model, messages, owner="game:1", purpose="answer", max_tokens=6, on_text=note
        )

    begun, question = [], {"role": "user", "content": "Who guards it?"}
    # Alone, the server would read its first slot first, and the longer prompt gets the second.
    with server.taken("an earlier game"):
        await switches.aread()
    await asyncio.gather(ask("long", [*story("Ana") * 3, question]), ask("short", [question]))
    assert begun[0] == "long"


async def test_idle_reading_stops_for_a_request_from_another_process(server, served, folder):
    body = {"prompt": "Once", "n_predict": 3000, "ignore_eos": True, "stream": True, "id_slot": 1}
    url, told = served.base_url.replace("/v1", "/completion"), []
    headers = {"Authorization": f"Bearer {served.key}"}
    async with httpx2.AsyncClient(headers=headers, trust_env=False, timeout=60) as stranger:

        async def interrupt(percent):
            told.append(percent)
            if len(told) == 2:
                await stranger.send(stranger.build_request("POST", url, json=body), stream=True)

        assert not await reading.in_idle_time(server, [story("Ana")], interrupt)
    assert told[2:] == [100]
    assert list(folder.iterdir()) == []

    await reading.until_quiet(server, 0.2)
    assert await reading.in_idle_time(server, [story("Ana")])
    assert len(list(folder.iterdir())) == 1


async def test_a_slot_that_another_process_has_taken_is_not_kept(server, folder, monkeypatch):
    async def after_a_strangers_call(self, slot, action, file):
        await self.read(slot, "A player's private question.")
        return await act(self, slot, action, file)

    act = slots.Slots.act
    monkeypatch.setattr(slots.Slots, "act", after_a_strangers_call)
    await reading.in_idle_time(server, [story("Ana")])
    assert list(folder.iterdir()) == []


async def test_a_player_joins_an_idle_reading_where_it_has_got_to(server):
    told, joining = [], []

    async def tell(percent):
        told.append(percent)

    async def join_half_way(percent):
        if percent >= 50 and not joining:
            waiter = reading.Waiter("game:1", tell)
            wait = reading.for_game(server, [story("Ana")], waiter, sync_to_async(lambda: True))
            joining.append(asyncio.create_task(wait))

    assert await reading.in_idle_time(server, [story("Ana")], join_half_way)
    await joining[0]
    assert told == sorted(told)
    assert 50 <= told[0] < told[-1] == 100


def test_the_folder_drops_the_least_recently_used_and_what_cannot_fit(settings, tmp_path):
    def admit(key, megabytes, age=0):
        (draft := tmp_path / "new.draft").write_bytes(bytes(megabytes << 20))
        os.utime(draft, (time.time() - age,) * 2)
        kept.admit(draft, key)
        return kept.find(tmp_path, key, for_use=False)

    settings.ROGUE_MODEL_DISK_MB = 2
    used, unused = admit("used", 1, age=20), admit("unused", 1, age=10)
    assert kept.has_room(1, beside=[used])
    assert not kept.has_room(1, beside=[used, unused])
    assert kept.find(tmp_path, "used") == used
    newest = admit("newest", 1)
    assert admit("huge", 3) is None
    assert set(tmp_path.glob("*.slot")) == {used, newest}

    settings.ROGUE_MODEL_DISK_MB = 0
    kept.tidy(tmp_path)
    assert list(tmp_path.iterdir()) == []
