"""What the shell tells a player about waiting, focus and sound, on a line that delays frames."""

from importlib import import_module

import pytest
from asgiref.sync import sync_to_async
from django.conf import settings
from playwright.async_api import expect

from games.models import Seat, Session
from games.setups import setups
from games.visitors import VISITOR
from rogue_games.interrogation.kit import CASE
from scenarios.saving import save_case
from tests.browser import test_narrator
from tests.browser.room import Room, in_role
from tests.games.word_wolf import scripted as word_wolf
from tests.narrator.making import add_strategies
from tests.support.provider import Answer, Gate

pytestmark = pytest.mark.usefixtures("delayed_frames")

# Safari's rules: speech is dropped until a gesture has asked for some, and the microphone is
# refused during "playback".
SAFARI = """
navigator.audioSession = { type: "auto" };
window.said = [];
let maySpeak = false;
speechSynthesis.speak = (utterance) => {
    maySpeak ||= ["click", "keydown"].includes(window.event?.type);
    if (maySpeak && utterance.text) said.push(utterance.text);
    setTimeout(() => utterance.dispatchEvent(new Event("end")));
};
window.says = 0;
const deliver = WebSocket.prototype.dispatchEvent;
WebSocket.prototype.dispatchEvent = function (event) {
    says += String(event.data).includes('"type": "say"');
    return deliver.call(this, event);
};
navigator.mediaDevices.enumerateDevices = async () => [{ kind: "audioinput" }];
window.SpeechRecognition = class {
    start() {
        if (navigator.audioSession.type === "playback") return this.onerror({error: "not-allowed"});
        window.isRecording = true;
        this.onstart();
    }
    stop() {}
    abort() {
        window.isRecording = false;
        this.onresult({ results: [[{ transcript: "overheard" }]] });
        this.onend();
    }
};"""


@pytest.fixture(autouse=True)
def _case(site, provider):
    provider.respond = in_role
    save_case(CASE, slug="jar").publish()


def button(page, name):
    return page.get_by_role("button", name=name)


async def test_a_hung_model_gets_a_clock_and_every_notice_goes_with_its_answer(
    page, site, provider
):
    await page.clock.install()
    room, stall = await Room.enter(page, site), page.locator("#stall")
    provider.script(Answer("At last.", gate=(gate := Gate(after=0))))
    await room.ask("Argus", "Well?")
    await expect(room.question).to_be_empty()
    await room.question.fill("Hurry up!")
    await room.question.press("Enter")
    await expect(page.locator("#problem")).to_have_text("Argus is still answering.")
    await expect(room.streaming).to_have_count(1)

    await page.clock.fast_forward(15_000)
    await expect(stall).to_contain_text("slow to answer", use_inner_text=True, timeout=10_000)
    await expect(stall.get_by_role("timer")).to_contain_text("0:")
    await expect(button(page, "Try again")).to_be_hidden()
    gate.release()

    await expect(room.answers).to_have_text(["At last."])
    await expect(stall).to_be_hidden()
    await expect(page.locator("#problem")).to_be_empty()
    await expect(room.question).to_have_value("Hurry up!")


async def test_enter_on_an_agent_picks_it_and_gives_no_verdict(page, site):
    room = await Room.enter(page, site)
    await room.ask("Argus", "Well?")
    await page.get_by_role("button", name="Shut off", exact=True).click()
    verdict = page.locator("#verdict")
    await verdict.evaluate("form => form.addEventListener('submit', () => (window.given = true))")

    for _ in range(2):
        await verdict.get_by_role("radio", name="Beacon").press("Enter")

    await expect(button(page, "Shut off Beacon")).to_be_visible()
    assert await page.evaluate("window.given") is None


async def test_focus_moves_to_the_box_when_a_theme_has_gone(page, site):
    await sync_to_async(add_strategies)()
    await test_narrator.enter(page, site)

    await page.locator("#themes .chip").first.press("Enter")

    await expect(page.get_by_label("Your idea")).to_be_focused()


async def test_sound_outlives_a_reload_and_gives_way_to_dictation(page, site, provider, settings):
    settings.ROGUE_VOICE, settings.ROGUE_VOICE_URL = "endpoint", "not an address"
    await page.add_init_script(SAFARI)
    room, microphone = await Room.enter(page, site), button(page, "Dictate")
    await button(page, "Voices").click()
    await page.reload()
    await expect(page.locator("#sound")).to_have_attribute("aria-pressed", "true")
    await button(page, "To the questioning").click()
    provider.script(Answer("Into the microphone.", gate=(gate := Gate(after=0))), "Aloud.")
    await room.ask("Argus", "One?")
    await expect(room.question).to_be_empty()

    await microphone.click()
    await button(page, "Start listening").click()
    await expect(microphone).to_have_attribute("aria-pressed", "true")
    gate.release()
    await expect(room.answers).to_have_count(1)
    await page.wait_for_function("() => window.says === 1")
    await page.keyboard.press("Escape")
    await expect(microphone).to_have_attribute("aria-pressed", "false")
    await expect(room.question).to_be_empty()

    await microphone.click()
    await expect(microphone).to_have_attribute("aria-pressed", "true")
    await room.question.fill("Two?")
    await expect(microphone).to_have_attribute("aria-pressed", "false")
    await expect(room.question).to_have_value("Two?")
    await room.send()
    await page.wait_for_function("() => said.length")
    heard = await page.evaluate("[said, isRecording, navigator.audioSession.type]")
    assert heard == [["Aloud."], False, "playback"]


def seat_two():
    word_wolf.add_pairs()
    options = {"players": 3, "wolves": 1, "rounds": 1, "comeback": False}
    people = [Seat.for_person("ana"), Seat.for_person("ben")]
    session = setups()["word_wolf"].start(options, people, Session(language="en", timed=True))
    cookies = []
    for visitor in ("ana", "ben"):
        store = import_module(settings.SESSION_ENGINE).SessionStore()
        store[VISITOR] = visitor
        store.create()
        cookies.append({"name": settings.SESSION_COOKIE_NAME, "value": store.session_key})
    return session, cookies


async def test_a_friend_who_closes_their_tab_is_marked_away(new_page, site, provider, monkeypatch):
    monkeypatch.setattr("games.live.roll_call.GRACE_SECONDS", 0.2)
    provider.respond = word_wolf.respond
    session, cookies = await sync_to_async(seat_two)()
    url, pages = f"{site.url}/games/{session.id}/", {}
    for cookie in cookies:
        page = await new_page()
        await page.context.add_cookies([cookie | {"url": site.url}])
        await page.goto(url)
        pages[await page.locator("#stage").get_attribute("data-viewer")] = page
    order = (await session.turns.aget(kind="round")).data["order"]
    first, second = sorted(pages, key=order.index)
    friend, notice = pages[first], pages[second].locator("#stall")
    await expect(friend.get_by_text("Your turn.")).to_be_visible()

    await friend.goto("about:blank")
    await expect(notice).to_contain_text(f"Away: {first}.", use_inner_text=True)
    await friend.goto(url)

    await expect(notice).not_to_contain_text("Away")
