"""RogueAI in Chromium, against the real site and the scripted provider."""

import asyncio
import re

import pytest
from asgiref.sync import sync_to_async
from playwright.async_api import expect

from games.models import Turn, Verdict
from rogue_games.interrogation.kit import CASE
from scenarios.saving import save_case
from tests.browser.room import LIE, TRUTH, Line, Room, in_role
from tests.support.browser import DESKTOP, PHONE
from tests.support.provider import Answer, Gate

MARKUP = '<img src=x onerror="alert(1)"><b>bold</b>'


@pytest.fixture(autouse=True)
def case(site, provider):
    provider.respond = in_role
    scenario = save_case(CASE, slug="jar")
    scenario.publish()
    return scenario


async def stored(queryset):
    return await sync_to_async(list)(queryset)


async def until(condition):
    async with asyncio.timeout(15):
        while not condition():  # noqa: ASYNC110
            await asyncio.sleep(0.02)


@pytest.mark.parametrize("device", [DESKTOP, PHONE], ids=["desktop", "phone"])
async def test_a_whole_game_and_its_replay(new_page, site, device):
    page = await new_page(**device)
    room = await Room.enter(page, site)

    await page.get_by_role("button", name="Who opened the jar?").click()
    await room.send()
    await expect(room.answers).to_have_count(2)
    left, right = [await answer.bounding_box() for answer in await room.answers.all()]
    assert left["y"] == right["y"]
    assert left["x"] + left["width"] < right["x"] < device["viewport"]["width"] - right["width"]
    await expect(room.question).to_be_in_viewport(ratio=1)

    await page.get_by_role("button", name="Quote to Beacon").click()
    await room.send()
    await expect(room.answers).to_have_count(3)
    await expect(room.budget).to_have_text(["2 left", "1 left"])
    questions = await stored(Turn.objects.filter(kind="question").values_list("data", flat=True))
    assert [data["suggested"] for data in questions] == [True, True, False]
    assert questions[2]["quote"] == await room.answers.first.text_content()

    rogue = await room.liar()
    await room.shut_off(rogue, "The dog was away.")
    await expect(page.get_by_role("heading", level=1)).to_have_text("You caught the rogue")
    await expect(page.locator("mark.facts").first).to_contain_text("spaniel")
    assert (
        await page.evaluate("document.documentElement.scrollWidth") == device["viewport"]["width"]
    )

    friend = await new_page(**device)
    await friend.goto(await page.get_by_label("Link to the replay").input_value())
    await expect(friend.locator(".speech")).to_have_count(3)
    await friend.get_by_role("button", name=rogue).click()
    await expect(friend.get_by_role("heading", level=1)).to_have_text("You spotted it")
    await friend.get_by_role("link", name="Play this case").click()
    await expect(friend.locator(".consent-card")).to_be_in_viewport()
    await friend.get_by_role("button", name="Open the case").click()
    await expect(friend.get_by_role("dialog")).to_contain_text("The biscuit jar is empty.")


async def test_a_game_can_be_played_by_keyboard_to_its_last_question(new_page, site):
    page = await new_page(reduced_motion="no-preference")
    room = Room(page)

    async def tab_to(target):
        await target.wait_for()
        for _ in range(25):
            if await target.evaluate("element => element === document.activeElement"):
                return
            await page.keyboard.press("Tab")
        pytest.fail(f"Tab never reaches {target}")

    await page.goto(site.url)
    for name in ("Start an interrogation", "To the questioning"):
        await tab_to(page.get_by_role("button", name=name))
        await page.keyboard.press("Enter")
    for number in (1, 2, 3):
        await expect(room.question).to_be_focused()
        await expect(room.question).to_be_empty()
        await page.keyboard.type(f"Question {number}?\n")
        await expect(room.answers).to_have_count(2 * number)
    await expect(room.question).to_be_hidden()
    await tab_to(page.get_by_role("button", name="Decide"))
    for key in ["Enter", "ArrowRight", "Tab", "End"]:
        await page.keyboard.press(key)
    await tab_to(page.get_by_role("button", name="Shut off Beacon"))
    await page.keyboard.press("Enter")

    await expect(page.get_by_role("dialog", name="Cutting the power to Beacon")).to_be_visible()
    await page.keyboard.press("Escape")
    await expect(page.locator(".outcome h1")).to_be_focused()
    assert await stored(Verdict.objects.values_list("accused", "confidence")) == [("B", 100)]


async def test_a_refresh_in_mid_answer_loses_nothing(page, site, provider):
    room = await Room.enter(page, site)
    gate = Gate(after=2)
    provider.script("First answer.", Answer("I saw nothing at all.", gate=gate))
    await room.ask("Beacon", "First?")
    await expect(room.answers).to_have_count(1)
    await room.ask("Argus", "Second?")
    await expect(room.streaming).to_contain_text("I")
    await expect(page.locator("#announcer p")).to_have_text(["Beacon: First answer."])
    await page.get_by_role("button", name="Quote to Argus").click()
    await room.question.fill("Half a thou")

    await page.reload()

    await expect(room.question).to_have_value("Half a thou")
    await expect(page.locator("#quoted")).to_contain_text("First answer.")
    await expect(room.budget).to_have_text(["2 left", "2 left"])
    gate.release()
    await expect(room.answers).to_have_text(["First answer.", "I saw nothing at all."])
    await expect(page.locator("#announcer p")).to_have_text(["Argus: I saw nothing at all."])


async def test_a_dropped_socket_comes_back_and_repeats_nothing(page, site, provider):
    line = await Line.tap(page)
    room = await Room.enter(page, site)
    gate = Gate(after=2)
    provider.script(Answer("I saw nothing at all.", gate=gate))
    await room.ask("Argus", "Well?")
    await expect(room.streaming).to_contain_text("I")
    await expect(room.question).to_be_empty()

    line.deaf = True
    await room.ask("Beacon", "And you?")
    await until(lambda: len(provider.requests) == 2)
    await line.cut()

    await expect(room.answers).to_have_count(1)
    gate.release()
    await expect(room.answers).to_have_text(["I saw nothing at all.", re.compile("It was the")])
    await expect(page.locator(".question")).to_have_text(["Well?", "And you?"])
    await expect(room.question).to_be_empty()
    await expect(room.budget).to_have_text(["2 left", "2 left"])
    _, lost, repeated = line.frames("act")
    assert lost == repeated


async def test_a_socket_that_has_died_in_silence_is_replaced(page, site):
    await page.clock.install()
    line = await Line.tap(page)
    room = await Room.enter(page, site)

    line.deaf = True
    await room.ask("Argus", "Anyone there?")
    await page.clock.fast_forward(11_000)

    await expect(room.answers).to_have_count(1)
    await expect(room.budget).to_have_text(["2 left", "3 left"])


async def test_a_failed_answer_costs_nothing_and_can_be_tried_again(page, site, provider):
    room = await Room.enter(page, site)
    provider.script(*[""] * 3, "Here I am.")

    await room.ask("Argus", "Hello?")
    await expect(page.locator(".reply")).to_contain_text("The model did not answer")
    await expect(room.budget).to_have_text(["3 left", "3 left"])
    await page.get_by_role("button", name="Try again").click()

    await expect(room.answers).to_have_text(["Here I am."])
    await expect(page.locator(".reply")).to_have_count(1)
    await expect(room.budget).to_have_text(["2 left", "3 left"])


async def test_a_refused_question_is_explained_and_kept(page, site, provider):
    room = await Room.enter(page, site)
    problem = page.locator("#problem")
    gate = Gate()
    provider.script(Answer("One moment please.", gate=gate))

    await room.ask("Argus", "  ")
    await expect(problem).to_contain_text("Write something")
    await room.ask("Argus", "x" * 501)
    await expect(problem).to_contain_text("500 characters")
    await room.ask("Argus", "Well?")
    await expect(room.question).to_be_empty()
    await room.question.fill("Hurry up!")
    await room.question.press("Enter")

    await expect(problem).to_have_text("Argus is still answering.")
    await expect(room.question).to_have_value("Hurry up!")
    gate.release()
    await expect(room.answers).to_have_count(1)


async def test_markup_stays_text_on_every_page(page, site, provider):
    fields = ["title", "teaser", "situation", "truthful_brief", "deceptive_brief", "strategy"]
    hostile = CASE.model_copy(update={**dict.fromkeys(fields, MARKUP), "leads": (MARKUP,)})
    await sync_to_async(lambda: save_case(hostile, slug="jar").publish())()
    provider.script(*[f"{MARKUP} {LIE}"] * 3)

    async def shows_it_as_text():
        await expect(page.locator("main")).to_contain_text(MARKUP)
        await expect(page.locator("img, b:text-is('bold')")).to_have_count(0)

    room = await Room.enter(page, site)
    await room.ask("Both", MARKUP)
    await page.get_by_role("button", name="Quote to Beacon").click()
    await expect(room.answers).to_have_text([f"{MARKUP} {LIE}"] * 2)
    await room.send()
    await expect(room.answers).to_have_count(3)
    await shows_it_as_text()
    await room.shut_off("Argus", MARKUP)
    replay = await page.get_by_label("Link to the replay").input_value()
    await shows_it_as_text()
    for url in (replay, site.url, f"{site.url}/games/"):
        await page.goto(url)
        await shows_it_as_text()


@pytest.mark.parametrize("is_fetch_lost", [False, True])
async def test_a_judges_late_marks_appear_by_themselves(page, site, provider, is_fetch_lost):
    room = await Room.enter(page, site)
    await room.ask("Both", "Who opened the jar?")
    await expect(room.answers).to_have_count(2)
    gate = Gate()
    lies = '{"lies": [{"answer": 1, "quote": "It was", "truth": "Not so."}]}'
    provider.respond = lambda body: Answer(lies, gate=gate) if "response_format" in body else TRUTH
    await room.shut_off("Argus")
    await expect(page.locator("#checks")).to_contain_text("still reading")
    if is_fetch_lost:
        await page.route(page.url, lambda route: route.fulfill(body="Back soon"), times=1)

    gate.release()

    await expect(page.locator("mark.judge")).to_have_text("It was")


async def test_voices_play_in_turn_and_muted_asks_for_none(page, site, provider, settings):
    settings.ROGUE_VOICE = "endpoint"
    await page.add_init_script("""
        window.clips = [];
        const { start } = AudioBufferSourceNode.prototype;
        AudioBufferSourceNode.prototype.start = function () {
            const overlaps = clips.some((clip) => !clip.ended);
            const clip = { overlaps, ended: false };
            this.addEventListener("ended", () => (clip.ended = true));
            clips.push(clip);
            start.call(this);
        };""")
    line = await Line.tap(page)
    room = await Room.enter(page, site)
    voices = page.get_by_role("button", name="Voices")
    await room.ask("Both", "One?")
    await expect(room.answers).to_have_count(2)
    assert provider.speech_requests == []

    await voices.click()
    await room.ask("Both", "Two?")
    await until(lambda: len(line.frames("played")) == 2)
    assert await page.evaluate("clips") == [{"overlaps": False, "ended": True}] * 2

    await voices.click()
    await room.ask("Both", "Three?")
    await expect(room.answers).to_have_count(6)
    assert sorted(request.body["input"] for request in provider.speech_requests) == [TRUTH, LIE]


async def test_the_browser_speaks_in_two_voices_when_the_server_cannot(page, site, settings):
    settings.ROGUE_VOICE, settings.ROGUE_VOICE_URL = "endpoint", "not an address"
    await page.add_init_script("""
        speechSynthesis.speak = (utterance) => {
            if (utterance.text) heard([utterance.text, utterance.pitch]);
            setTimeout(() => utterance.dispatchEvent(new Event("end")));
        };""")
    heard = []
    await page.expose_function("heard", lambda utterance: heard.append(utterance))
    room = await Room.enter(page, site)

    await page.get_by_role("button", name="Voices").click()
    await room.ask("Both", "Who?")

    await until(lambda: len(heard) == 2)
    texts, pitches = zip(*heard, strict=True)
    assert (set(texts), len(set(pitches))) == ({LIE, TRUTH}, 2)
