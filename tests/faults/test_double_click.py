"""Double clicks in a browser. Those that reach the server are in test_public_site.py."""

from concurrent.futures import ThreadPoolExecutor

import httpx2
import pytest
from playwright.async_api import expect

from games.models import Session, Verdict
from rogue_games.interrogation.kit import CASE
from scenarios.saving import save_case
from tests.browser.room import Line, Room, in_role


@pytest.fixture(autouse=True)
def jar(site, provider):
    save_case(CASE, slug="jar").publish()
    provider.respond = in_role


async def test_a_double_click_on_play_starts_one_game(page, site):
    async def unanswered(route):
        """The site takes it, and the page stays as it does while an answer is on its way."""
        await route.fetch(max_redirects=0)
        await route.fulfill(status=204)

    await page.clock.set_fixed_time(0)
    await page.goto(site.url)
    await page.route("**/cases/jar/", unanswered)
    play = page.get_by_role("button", name="Open the case")

    async with page.expect_response("**/cases/jar/"):
        await play.click()
    await play.click()
    assert await Session.objects.acount() == 1

    # An answer that never comes does not leave the button dead.
    await page.unroute_all(behavior="wait")
    await page.clock.set_fixed_time(60)
    await play.click()
    await page.wait_for_url("**/games/*/")
    assert await Session.objects.acount() == 2


async def test_a_double_click_sends_one_question_and_one_verdict(page, site):
    twice = "button => { button.click(); button.click() }"
    line = await Line.tap(page)
    room = await Room.enter(page, site)

    await room.question.fill("Who opened the jar?")
    await page.get_by_role("button", name="Ask", exact=True).evaluate(twice)
    await expect(room.answers).to_have_count(2)
    await page.get_by_role("button", name="Shut off", exact=True).click()
    await page.locator("#verdict").get_by_role("radio").first.check()
    await page.locator("#pull").evaluate(twice)

    await expect(page.locator("#ask")).to_have_count(0)
    assert [frame["action"]["kind"] for frame in line.frames("act")] == ["ask", "verdict"]
    assert await Verdict.objects.acount() == 1


def test_a_new_sites_first_visitors_can_all_press_play_at_once(site):
    def play(_):
        with httpx2.Client(base_url=site.url, trust_env=False, timeout=60) as browser:
            token = browser.get("/cases/jar/").cookies["csrftoken"]
            return browser.post("/cases/jar/", data={"csrfmiddlewaretoken": token}).status_code

    with ThreadPoolExecutor(12) as visitors:
        assert list(visitors.map(play, range(12))) == [302] * 12
    assert Session.objects.count() == 12
