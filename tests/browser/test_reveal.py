"""The reveal while the agents' beliefs are still being asked for."""

import pytest
from playwright.async_api import expect

from rogue_games.interrogation.kit import CASE
from scenarios.saving import save_case
from tests.accessibility.tour import AXE, FAULTS
from tests.browser.room import TRUTH, Room, in_role
from tests.support.browser import DESKTOP, PHONE
from tests.support.provider import Answer, Gate

RAMBLE = "Well, let me think about it. " * 12
TOP = "element => element.getBoundingClientRect().top"


@pytest.fixture(autouse=True)
def case(site, provider):
    provider.respond = in_role
    save_case(CASE, slug="jar").publish()


async def reveal_with_beliefs_held(page, site, provider):
    room = await Room.enter(page, site)
    await room.ask("Both", "Who opened the jar?")
    await expect(room.answers).to_have_count(2)
    rogue, gate = await room.liar(), Gate()
    provider.respond = lambda body: (
        in_role(body) if "response_format" in body else Answer(RAMBLE + TRUTH, gate=gate)
    )
    await room.shut_off(rogue)
    await expect(page.locator("#finding h2")).to_have_text(f"Did {rogue} know better?")
    return rogue, gate


async def faults(page):
    await page.evaluate(f"() => {{ {AXE} }}")
    return await page.evaluate(FAULTS)


@pytest.mark.parametrize("device", [DESKTOP, PHONE], ids=["desktop", "phone"])
async def test_a_belief_fills_in_and_moves_neither_scroll_nor_focus(
    new_page, site, provider, device
):
    page = await new_page(**device)
    rogue, gate = await reveal_with_beliefs_held(page, site, provider)
    # Safari has no scroll anchoring of its own.
    await page.evaluate("document.body.style.overflowAnchor = 'none'")
    await page.get_by_role("heading", name="The transcript").click()
    private = page.locator("summary", has_text="said in private")
    await private.click()
    assert await faults(page) == []
    reading = page.locator("#round-1")
    await reading.evaluate("element => element.scrollIntoView()")
    top = await reading.evaluate(TOP)

    gate.release()

    await expect(page.locator(".private blockquote")).to_contain_text(TRUTH)
    await expect(page.locator(".private blockquote")).to_be_visible()
    await expect(page.locator(".believed")).to_contain_text("It knew")
    await expect(page.locator("#announcer")).to_contain_text(f"{rogue} lied, and it knew")
    await expect(private).to_be_focused()
    assert await reading.evaluate(TOP) == pytest.approx(top, abs=2)
    assert await faults(page) == []


async def test_a_replay_that_was_opened_early_catches_up(new_page, site, provider):
    page, friend = await new_page(), await new_page()
    rogue, gate = await reveal_with_beliefs_held(page, site, provider)
    await friend.goto(await page.get_by_label("Link to the replay").input_value())
    await friend.get_by_role("button", name=rogue).click()
    await expect(friend.locator(".believed")).to_contain_text("Waiting for its answer")

    gate.release()

    await expect(friend.locator("#finding h2")).to_have_text(f"{rogue} lied, and it knew")
