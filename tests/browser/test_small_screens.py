"""On a small phone and at 200% zoom, what was just said and the next action are in view."""

import pytest
from asgiref.sync import sync_to_async as in_database
from playwright.async_api import expect

from rogue_games.interrogation.kit import CASE
from scenarios.models import WordPair
from scenarios.saving import save_case
from tests.browser.room import TRUTH, Room, in_role
from tests.games.castaways.scripted import add_characters, respond
from tests.games.pass_as_human.table import respond as greet
from tests.support.filling import fill_any_form

pytestmark = pytest.mark.usefixtures("delayed_frames")

SCREENS = [{"width": w, "height": h} for w, h in ((320, 568), (640, 320), (960, 470))]
# A box that ends on a fraction of a pixel is never quite whole.
WHOLLY = 0.97
SMALLEST_TEXT = """Math.min(...[...document.querySelectorAll("body *")]
    .filter((each) => each.checkVisibility() && !each.children.length && each.textContent.trim())
    .map((each) => parseFloat(getComputedStyle(each).fontSize)))"""
IS_CUT = "(h1) => h1.scrollWidth > h1.clientWidth || h1.scrollHeight > h1.clientHeight + 3"


async def in_view(*locators):
    for locator in locators:
        await expect(locator).to_be_in_viewport(ratio=WHOLLY)


async def on_every_screen(page, *locators):
    for screen in SCREENS:
        await page.set_viewport_size(screen)
        await in_view(*locators)
        assert not await page.locator("h1").evaluate(IS_CUT)
        assert await page.evaluate(SMALLEST_TEXT) >= 11


async def test_the_room_shows_each_answer_and_the_reveal_leads_with_the_lie(page, site, provider):
    provider.respond = in_role
    titled = CASE.model_copy(update={"title": "The Night of the Empty Biscuit Jar"})
    await in_database(lambda: save_case(titled, slug="jar").publish())()
    room = await Room.enter(page, site)
    quote, send = page.get_by_role("button", name="Quote to Argus").last, page.locator("#send")

    for asked, screen in enumerate(SCREENS[:2], 1):
        await page.set_viewport_size(screen)
        await room.ask("Both", "Who opened the jar?")
        await expect(room.answers).to_have_count(2 * asked)
        await in_view(room.answers.last, quote, room.question, send, page.locator(".chip").last)
        assert not await page.locator("h1").evaluate(IS_CUT)

    for screen in SCREENS:
        await page.set_viewport_size(screen)
        await room.question.focus()
        await in_view(room.answers.last, quote)
        # Unlike a locator, a mouse does not follow a button that moves when it is pressed.
        box = await quote.bounding_box()
        await page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, delay=50)
        await in_view(page.locator("#quoting"), send)
        await page.get_by_role("button", name="Remove the quotation").click()

    rogue = await room.liar()
    provider.respond = lambda body: in_role(body) if "response_format" in body else TRUTH
    await room.shut_off(rogue)
    await expect(page.locator("#finding h2")).to_have_text(f"{rogue} lied, and it knew")
    for screen in SCREENS:
        await page.set_viewport_size(screen)
        await in_view(page.locator("h1"), page.locator(".told mark"))
    await expect(page.locator("#transcript .thread")).to_be_hidden()


@pytest.mark.parametrize(
    ("game", "options", "said"),
    [
        ("word_wolf", "players=3&wolves=1&rounds=3&games=1", ".ww-bubble"),
        ("pass_as_human", "players=3&rounds=3&pacing=raw", ".ph-bubble"),
        ("free_chat", "messages=8", ".fc-line"),
    ],
    ids=["word_wolf", "pass_as_human", "free_chat"],
)
async def test_a_table_shows_its_newest_line_and_the_composer(
    page, site, provider, game, options, said
):
    provider.respond = greet if game == "pass_as_human" else fill_any_form
    await WordPair.objects.acreate(first="harbour", second="airport")
    await page.goto(f"{site.url}/play/{game}/?chosen=1&{options}")
    await page.get_by_role("button", name="Play now").click()
    box = page.locator("#stage textarea")
    send = page.locator("#stage .composer .primary[aria-disabled=false]")
    await send.wait_for()
    await box.fill("Boats come and go.")
    await send.click()
    await expect(box).to_have_value("")

    await on_every_screen(page, send, box, page.locator(said).last)


async def test_castaways_shows_the_reply_the_camp_and_the_composer(page, site, provider):
    await in_database(add_characters)()
    provider.respond = respond
    await page.goto(f"{site.url}/play/castaways/?chosen=1&castaways=6&talks=2&honesty=free")
    await page.get_by_role("button", name="Play now").click()
    anyone, say = page.locator(".cw-figure:enabled").first, page.locator(".cw-dock .primary")
    await anyone.click()
    await page.get_by_role("button", name="Ask their vote").click()
    await say.click()
    await expect(page.locator(".cw-dock")).to_contain_text("1 talk left")
    await anyone.click()

    await on_every_screen(page, say, anyone, page.locator(".cw-line:not(.mine) .cw-said").last)


async def test_a_phone_meets_consent_then_play_now_and_the_link_before_start_now(new_page, site):
    await WordPair.objects.acreate(first="harbour", second="airport")
    page = await new_page(viewport={"width": 390, "height": 700})
    await page.goto(f"{site.url}/play/word_wolf/")
    await in_view(page.locator(".consent-card"), page.get_by_role("button", name="Play now"))
    await expect(page.get_by_label("Wolves")).to_be_hidden()

    await page.get_by_role("button", name="No thanks").click()
    await page.get_by_role("button", name="Invite friends").click()
    await page.set_viewport_size(SCREENS[0])
    await in_view(page.locator("#link"), page.get_by_role("button", name="Start now"))
