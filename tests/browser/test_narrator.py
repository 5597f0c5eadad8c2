import pytest
from asgiref.sync import sync_to_async
from playwright.async_api import expect

from narrator.kit import DRAFT
from tests.browser.room import Line
from tests.narrator.making import NAMES, add_strategies, use_a_small_model
from tests.support.browser import DESKTOP, PHONE
from tests.support.provider import Answer, Gate


@pytest.fixture(autouse=True)
def strategies(provider, site):
    add_strategies()


async def enter(page, site):
    await page.goto(site.url)
    await page.get_by_role("link", name="Invent your own case").click()
    await page.get_by_role("button", name="Invent a case").click()
    await expect(page.get_by_text("5 messages left")).to_be_visible()


@pytest.mark.parametrize("screen", [DESKTOP, PHONE], ids=["desktop", "phone"])
async def test_a_theme_becomes_a_case_that_is_played_and_shared(new_page, site, provider, screen):
    await sync_to_async(use_a_small_model)()
    gate = Gate(after=0)
    provider.script("Splendid! <b>Who</b> is there?", *NAMES[:3], Answer(NAMES[3], gate=gate))
    provider.script(*NAMES[4:])
    page = await new_page(**screen)
    await enter(page, site)

    await page.locator("#themes .chip").first.click()
    await expect(page.locator(".reply")).to_have_text("Splendid! <b>Who</b> is there?")
    await expect(page.get_by_text("4 messages left")).to_be_visible()
    await page.get_by_role("button", name="Write the case").click()
    await gate.wait()
    await page.reload()
    await expect(page.locator("#board .paper")).to_have_count(3)
    await expect(page.locator("#talk li")).to_have_count(2)
    gate.release()

    await expect(page.locator(".manuscript")).to_contain_text("Captain Hook")
    await expect(page.get_by_role("button", name="Play it now")).to_be_in_viewport()
    assert await page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    friend = await new_page()
    await friend.goto(await page.locator("#case-link").input_value())
    await expect(friend.get_by_role("button", name="Open the case")).to_be_visible()
    await page.get_by_role("button", name="Play it now").click()
    await expect(page.locator("#file")).to_contain_text("a pirate ship")


async def test_failures_lose_nothing_and_an_unsent_idea_reaches_the_draft(page, site, provider):
    refusal = "I cannot help with that."
    provider.script(refusal, "Soup it is.", refusal, DRAFT)
    line = await Line.tap(page)
    await enter(page, site)

    await page.get_by_label("Your idea").fill("Cold soup")
    with line.states_held():
        await page.keyboard.press("Enter")
        await expect(page.get_by_role("button", name="Try again")).to_be_disabled()
    await page.get_by_role("button", name="Try again").click()
    await expect(page.get_by_text("4 messages left")).to_be_visible()
    await page.get_by_label("Your idea").fill("A bent spoon")
    await page.get_by_role("button", name="Write the case").click()
    await page.get_by_role("button", name="Write it again").click()

    await expect(page.locator(".manuscript h2")).to_have_text(DRAFT["title"])
    await expect(page.locator("#talk li")).to_have_text(
        ["Cold soup", "Soup it is.", "A bent spoon"]
    )
    assert "A bent spoon" in provider.requests[-1].prompt
