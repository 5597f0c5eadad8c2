"""Free chat in Chromium, against the scripted provider."""

from playwright.async_api import expect

from tests.browser.room import Line
from tests.support.browser import PHONE
from tests.support.provider import Answer, Gate


async def test_a_watcher_sees_two_models_fall_into_a_loop(page, site, provider):
    gate = Gate(after=3)
    provider.script("Hello?", Answer("Hi! <i>Who</i> is there?", gate=gate), Answer(""), "Bye now.")
    provider.respond = lambda body: "Bye now!"
    await page.goto(f"{site.url}/play/free_chat/")
    await page.get_by_text("Change the set-up").click()
    await page.get_by_label("Stop at a loop").check()
    await page.get_by_role("button", name="Watch models play").click()
    await expect(page.locator('.fc-line[data-seat="B"] .streaming')).to_be_attached()

    gate.release()

    await expect(page.locator(".fc-summary h2")).to_have_text("A loop from message 5")
    await expect(page.locator(".fc-line")).to_have_count(7)
    await expect(page.locator(".fc-line").nth(1)).to_contain_text("Hi! <i>Who</i> is there?")
    await expect(page.locator(".fc-line").nth(2)).to_contain_text("An empty reply.")
    await expect(page.locator(".fc-loop + .fc-line")).to_contain_text("#5repeats #4")


async def test_a_person_takes_a_side_on_a_phone(new_page, site, provider):
    provider.script("Good evening.", "Quite so.")
    page = await new_page(**PHONE)
    line = await Line.tap(page)
    await page.goto(f"{site.url}/play/free_chat/")
    await page.get_by_text("Change the set-up").click()
    await page.get_by_label("Messages").fill("4")
    await page.get_by_role("button", name="Play now").click()

    await page.get_by_label("Your message").fill("Is anyone there?")
    await page.reload()
    await expect(page.get_by_role("button", name="Send")).to_be_enabled()
    with line.states_held():
        await page.get_by_role("button", name="Send").click()
        await expect(page.locator(".fc-line", has_text="Is anyone there?")).to_be_visible()
        await expect(page.get_by_role("button", name="Say nothing")).to_be_disabled()
    await page.get_by_role("button", name="Say nothing").click()

    await expect(page.locator(".fc-summary h2")).to_have_text("No loop")
    await expect(page.locator(".fc-summary dd")).to_have_text(["4", "0", "1"])
    await expect(page.locator(".fc-composer")).to_be_hidden()
