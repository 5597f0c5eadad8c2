"""What a player reads while a provider is down."""

import pytest
from asgiref.sync import sync_to_async
from playwright.async_api import expect

from rogue_games.interrogation.kit import CASE
from scenarios.saving import save_case
from tests.browser.room import Room
from tests.browser.test_word_wolf import as_the_wolf, sit_down  # noqa: F401
from tests.games.word_wolf.scripted import add_pairs, respond
from tests.support.browser import PHONE
from tests.support.provider import Fault


@pytest.fixture(autouse=True)
def _down(provider, site, monkeypatch):
    monkeypatch.setattr("providers.patience.WAITS_SECONDS", (60, 60))
    provider.respond = lambda body: Fault(401)
    add_pairs()


async def test_a_table_waits_and_goes_on_after_try_again(new_page, site, provider, as_the_wolf):  # noqa: F811
    page = await new_page(**PHONE)
    await sit_down(page, site)
    await expect(page.locator("#stall")).to_contain_text("not answering", use_inner_text=True)

    provider.respond = respond
    await page.get_by_role("button", name="Try again").click()

    await expect(page.get_by_text("Your turn.")).to_be_visible()
    await expect(page.locator("#stall")).to_be_hidden()
    await expect(page.get_by_text("on a slow Sunday").first).to_be_visible()


async def test_the_room_says_that_a_failed_game_has_no_result(page, site, monkeypatch):
    await sync_to_async(lambda: save_case(CASE, slug="jar").publish())()
    room = await Room.enter(page, site)
    await room.ask("Argus", "Hello?")
    await expect(page.get_by_role("button", name="Try again")).to_be_visible()

    monkeypatch.setattr("providers.patience.WAITS_SECONDS", ())
    await page.get_by_role("button", name="Try again").click()

    await expect(page.locator("#stall")).to_contain_text("nobody won or lost", use_inner_text=True)
    await expect(page.get_by_role("button", name="Try again")).to_be_hidden()
    await expect(room.streaming).to_have_count(0)
