"""The shell around a table game: spectating, the replay's controls, and leaving."""

import pytest
from asgiref.sync import sync_to_async
from playwright.async_api import expect

from scenarios.models import WordPair
from tests.support.browser import PHONE
from tests.support.filling import fill_any_form
from tests.support.provider import Answer, Gate
from tests.support.stored_games import store_games


@pytest.fixture
def start_page(site, provider):
    WordPair.objects.create(first="harbour", second="airport")
    provider.respond = fill_any_form
    return f"{site.url}/play/word_wolf/?chosen=1&players=3&wolves=1&rounds=1&games=1"


async def test_a_spectator_sees_the_talk_live_and_the_thinking_only_in_the_replay(
    start_page, new_page, provider
):
    gate = Gate(after=4)
    provider.script(Answer('{"thinking": "Hidden.", "statement": "Boats come and go."}', gate=gate))
    page = await new_page(**PHONE)
    await page.goto(start_page)
    await page.get_by_role("button", name="Watch models play").click()
    stage = page.locator("#stage")
    await expect(stage).to_contain_text("Round 1")
    gate.release()
    await expect(stage).to_contain_text("Boats come and go.")
    await expect(stage).not_to_contain_text("Hidden.")

    await page.get_by_role("link", name="See everything").click()
    await expect(stage).to_contain_text("Hidden.")
    await page.goto(page.url.removesuffix("?turn=last"))
    await expect(page.locator("#count")).to_contain_text("/")
    await expect(stage).not_to_contain_text("Boats")
    await page.get_by_role("button", name="Next turn").click()
    await expect(stage).to_contain_text("Hidden.")

    await page.get_by_label("Point of view").select_option("spectator")
    await expect(stage).not_to_contain_text("Hidden.")
    await expect(page.locator(".current-turn")).to_contain_text("Boats come and go.")

    await page.get_by_role("button", name="Link to this turn").click()
    friend = await new_page()
    await friend.goto(await page.evaluate("location.href"))
    await expect(friend.locator(".current-turn")).to_contain_text("Boats come and go.")
    await friend.keyboard.press("ArrowLeft")
    await expect(friend.locator("#stage")).not_to_contain_text("Boats")
    await friend.get_by_role("button", name="Run the replay").click()
    await expect(friend.locator("#stage")).to_contain_text("Boats come and go.")


async def test_the_rules_follow_the_options_and_leaving_ends_a_solo_game(start_page, page):
    await page.goto(start_page)
    await page.get_by_label("Rounds").fill("3")
    await page.get_by_label("Rounds").blur()
    await expect(page.locator("#rules")).to_contain_text("3 rounds")
    await page.get_by_role("button", name="Play now").click()
    await expect(page.locator("#stage")).to_contain_text("Your word")

    await page.locator("#ask-leave").click()
    await page.locator("#leave").click()

    await expect(page.locator(".history")).to_contain_text("Abandoned")


async def test_a_point_of_view_that_missed_a_turn_does_not_lose_the_place(page, site):
    (game,) = await sync_to_async(store_games)("word_wolf", 1, public=True, origin="models")
    secret = await game.turns.filter(kind="vote").afirst()
    await page.goto(f"{site.url}/replay/{game.share_token}/?turn={secret.position}")
    count, view = page.locator("#count"), page.get_by_label("Point of view")
    await expect(count).to_contain_text(f"{secret.position + 1} /")
    place = await count.text_content()

    await view.select_option("spectator")
    await expect(count).not_to_have_text(place)
    await view.select_option("all-seeing")

    await expect(count).to_have_text(place)
