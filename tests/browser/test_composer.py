"""The one composer, in every game, on a line that delays frames."""

import pytest
from asgiref.sync import sync_to_async
from playwright.async_api import expect

from games.models import Turn
from rogue_games.interrogation.kit import CASE
from scenarios.saving import save_case
from tests.browser import test_narrator
from tests.browser.room import Room, in_role
from tests.browser.test_word_wolf import as_the_wolf, speak, vote  # noqa: F401
from tests.games.castaways.scripted import add_characters
from tests.games.word_wolf import scripted as word_wolf
from tests.narrator.making import add_strategies
from tests.support.filling import fill_any_form

pytestmark = pytest.mark.usefixtures("delayed_frames")

HEBREW = "האם Beacon היה שם?"
SAFARIS_ENTER = {"key": "Enter", "keyCode": 229, "bubbles": True, "cancelable": True}
ENTER_TWICE = """(field) => [1, 2].forEach(() =>
    field.dispatchEvent(new KeyboardEvent("keydown", {key: "Enter", cancelable: true})))"""
COUNT_ACTS = """window.acts = 0;
const { send } = WebSocket.prototype;
WebSocket.prototype.send = function (frame) {
    acts += JSON.parse(frame).type === "act";
    send.call(this, frame);
};"""
STARTS_ON_THE_RIGHT = """(message) => {
    const text = document.createTreeWalker(message, NodeFilter.SHOW_TEXT).nextNode();
    const left = (at) => {
        const letter = new Range();
        letter.setStart(text, at);
        letter.setEnd(text, at + 1);
        return letter.getBoundingClientRect().left;
    };
    return left(0) > left(text.length - 1);
}"""
OPTIONS = {
    "word_wolf": "players=4&wolves=1&rounds=1&games=1&comeback=on",
    "pass_as_human": "players=3&rounds=2&pacing=raw",
}


@pytest.fixture(autouse=True)
def _content(site, provider):
    provider.respond = fill_any_form
    save_case(CASE, slug="jar").publish()
    word_wolf.add_pairs()
    add_characters()
    add_strategies()


async def begin(page, site, game):
    if game == "interrogation":
        await Room.enter(page, site)
    elif game == "narrator":
        await test_narrator.enter(page, site)
    else:
        chosen = f"?chosen=1&{OPTIONS[game]}" if game in OPTIONS else ""
        await page.goto(f"{site.url}/play/{game}/{chosen}")
        await page.get_by_role("button", name="Play now").click()
    if game == "castaways":
        await page.locator(".cw-figure:enabled").first.click()


@pytest.mark.parametrize(
    "game", ["interrogation", "narrator", "word_wolf", "pass_as_human", "free_chat", "castaways"]
)
async def test_text_is_kept_until_it_is_sent_once_and_runs_its_own_way(page, site, provider, game):
    if game in ("interrogation", "narrator", "free_chat"):
        provider.respond = in_role
    await page.add_init_script(COUNT_ACTS)
    await begin(page, site, game)
    box = page.locator(".composer textarea")
    await box.fill(HEBREW)
    await page.reload()
    if game == "interrogation":
        await page.get_by_role("button", name="To the questioning").click()
    await expect(box).to_have_value(HEBREW)
    await expect(box).to_have_css("direction", "rtl")
    await expect(page.locator(".composer:has(textarea) .microphone")).to_be_visible()
    await expect(page.locator(".composer:has(textarea) > button").last).to_be_enabled()

    await box.dispatch_event("keydown", SAFARIS_ENTER)
    assert await page.evaluate("acts") == 0
    await box.evaluate(ENTER_TWICE)

    message = page.locator(".verbatim", has_text=HEBREW).first
    assert await message.evaluate(STARTS_ON_THE_RIGHT)
    assert await page.evaluate("acts") == 1


async def test_a_half_typed_guess_outlives_a_reload(page, site, provider, as_the_wolf):  # noqa: F811
    provider.respond = word_wolf.respond
    await begin(page, site, "word_wolf")
    await speak(page, "It has pockets.")
    await vote(page)
    await page.get_by_label("The citizens’ word").fill("panca")

    await page.reload()

    await expect(page.get_by_label("The citizens’ word")).to_be_focused()
    await page.keyboard.press("End")
    await page.keyboard.type("ke\n")
    await expect(page.locator(".ww-reveal")).to_be_visible()
    assert (await sync_to_async(Turn.objects.get)(kind="guess")).text == "pancake"
