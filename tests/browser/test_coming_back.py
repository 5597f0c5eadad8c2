"""A player who comes back to a game, or sends its link, is told where things stand."""

import pytest
from channels.db import database_sync_to_async as in_database
from playwright.async_api import expect

from games.models import Session
from moderation.models import Review, Standing
from participants.erasing import forget
from rogue_games.interrogation.kit import CASE
from scenarios.models import Scenario
from scenarios.saving import save_case
from tests.browser.room import Room, in_role
from tests.support.browser import PHONE

pytestmark = pytest.mark.usefixtures("delayed_frames")


@pytest.fixture(autouse=True)
def case(site, provider):
    provider.respond = in_role
    save_case(CASE, slug="jar").publish()


@pytest.fixture
async def room(new_page, site, case):
    room = await Room.enter(await new_page(**PHONE), site)
    await room.ask("Both", "Who opened the jar?")
    await expect(room.answers).to_have_count(2)
    return room


def overlook_not_found(errors):
    errors[:] = [error for error in errors if "404" not in error]


async def test_starting_a_case_that_is_under_way_offers_to_resume_it(room, site):
    page = room.page
    for choice, statuses in [
        ("Resume my game", ["playing"]),
        ("Start again", ["abandoned", "playing"]),
    ]:
        await page.goto(site.url)
        await page.get_by_role("button", name="Open the case").click()
        await page.get_by_text(choice, exact=True).click()
        await page.wait_for_url("**/games/**")
        assert sorted([game.status async for game in Session.objects.all()]) == statuses


async def test_whoever_copies_the_link_of_a_held_game_is_told(room, browser_errors):
    page = room.page
    await room.shut_off(await room.liar())
    async with page.expect_response("**/replay/**") as asked:
        await page.locator("#copy").click()
    assert (await asked.value).ok

    assert await Review.objects.aupdate(standing=Standing.HELD) == 1
    await page.locator("#copy").click()

    await expect(page.get_by_text("Others cannot open this link")).to_be_visible()
    overlook_not_found(browser_errors)


async def test_a_player_is_told_that_the_maker_of_their_case_deleted_it(room, browser_errors):
    await Scenario.objects.filter(slug="jar").aupdate(maker="maker", listed=False)
    await in_database(forget)("maker")

    await expect(room.page.get_by_role("heading", name="This game was deleted")).to_be_visible()
    await expect(room.page.get_by_text("who made its case")).to_be_visible()
    overlook_not_found(browser_errors)
