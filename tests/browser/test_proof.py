"""Pins, the clash and the reveal's proof, in Chromium."""

import json

import pytest
from playwright.async_api import expect

from rogue_games.interrogation.kit import PROVED_CASE
from scenarios.saving import save_case
from tests.browser.room import Room
from tests.browser.test_reveal import faults
from tests.support.browser import DESKTOP, PHONE

TIME, RIVER, _ = PROVED_CASE.facts
WALK, STRING, FERRY = PROVED_CASE.clues
IS_TOO_WIDE = "document.documentElement.scrollWidth > innerWidth"


def in_role(body):
    if "response_format" in body:
        return {"lies": []}
    if RIVER.question in json.dumps(body["messages"][-1]):
        return RIVER.truth
    return TIME.cover if "ROGUE-BRIEF" in json.dumps(body) else TIME.truth


@pytest.fixture(autouse=True)
def case(site, provider):
    provider.respond = in_role
    save_case(PROVED_CASE, slug="parcel").publish()


async def questioned(page, site):
    """Returns the room, and the name of the rogue."""
    await page.goto(f"{site.url}/cases/parcel/")
    await page.get_by_role("button", name="Open the case").click()
    await page.get_by_role("button", name="To the questioning").click()
    room = Room(page)
    await expect(room.budget).to_have_text(["3 left", "3 left"])
    for number, fact in enumerate((TIME, RIVER), 1):
        await expect(page.locator("#send")).to_be_enabled()
        await room.ask("Both", fact.question)
        await expect(room.answers).to_have_count(2 * number)
        await expect(room.question).to_be_empty()
    return room, await page.locator(".reply", has_text=TIME.cover).locator(".label").text_content()


async def accuse(page, name):
    await page.get_by_role("button", name="Shut off", exact=True).click()
    await page.locator("#verdict").get_by_role("radio", name=name).check()


async def test_on_a_phone_a_pinned_pair_outlives_a_reload_and_earns_a_deduction(new_page, site):
    page = await new_page(**PHONE)
    room, rogue = await questioned(page, site)
    notes = page.locator("#pins li")
    await page.locator(".reply", has_text=TIME.cover).get_by_label("Pin this answer").tap()
    await page.locator("#open-file").tap()
    await page.locator("#file").get_by_text(FERRY).tap()
    await expect(page.get_by_role("button", name="Pin clue 3", pressed=True)).to_be_visible()

    await page.reload()

    await expect(notes).to_have_text([f"{rogue} {TIME.cover}", f"Clue 3 {FERRY}"])
    await expect(notes.last).to_be_in_viewport(ratio=0.9)
    await expect(room.question).to_be_in_viewport(ratio=1)
    assert await faults(page) == []
    await accuse(page, rogue)
    await expect(page.locator("#clash label:has(:checked)")).to_have_text([TIME.cover, FERRY])
    assert await faults(page) == []
    await page.get_by_role("button", name=f"Shut off {rogue}").tap()

    await expect(page.locator("#proof h2")).to_have_text("A deduction")
    await expect(page.locator("#proof .named")).to_contain_text([TIME.cover, FERRY])
    await expect(page.locator(".inference")).to_have_text([s.text for s in PROVED_CASE.proof.steps])
    await expect(page.locator("#proof mark")).to_contain_text("six")
    assert not await page.evaluate(IS_TOO_WIDE)
    assert await faults(page) == []


async def test_pinning_everything_by_keyboard_still_leaves_one_pair_to_choose(new_page, site):
    page = await new_page(**DESKTOP)
    _, rogue = await questioned(page, site)
    for pin in await page.locator(".desk-file .pin, #thread .pin").all():
        await pin.press("Space")
    await expect(page.locator("#pins li")).to_have_count(7)
    await page.get_by_role("button", name="Pinned: Clue 1").press("Enter")
    await expect(page.get_by_role("button", name="Pinned: Clue 2")).to_be_focused()
    await expect(page.get_by_role("button", name="Pin clue 1", pressed=False)).to_be_visible()

    await accuse(page, rogue)
    choices, pull = page.locator("#clash label"), page.locator("#pull")
    await expect(choices).to_have_text([TIME.cover, RIVER.truth, STRING, FERRY])
    await expect(page.locator("#clash :checked")).to_have_count(0)
    await page.get_by_role("radio", name=STRING).press("Space")
    await pull.press("Enter")
    await expect(page.locator("#verdict .notice")).to_contain_text("needs an answer and a clue")
    await page.get_by_role("button", name="Show the unpinned too").press("Enter")
    await expect(choices).to_have_text([TIME.cover, RIVER.truth, WALK, STRING, FERRY])
    await page.keyboard.press("Space")
    await pull.press("Enter")

    await expect(page.locator("#proof h2")).to_have_text("The right machine, but another clash")
    await expect(page.locator("#proof > .exhibits")).to_contain_text(STRING)
