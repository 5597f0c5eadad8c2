"""A seat's result, and the pace of a chat, in Chromium with frames that come late."""

import asyncio

import pytest
from channels.db import database_sync_to_async as in_database
from playwright.async_api import expect

from games.models import Turn
from rogue_games.castaways.kit import deal, island
from rogue_games.castaways.rules import Castaways
from rogue_games.pass_as_human.rules import PassAsHuman
from tests.games.castaways import scripted
from tests.games.castaways.test_votes import ON_PLAYER
from tests.games.pass_as_human import table as chat
from tests.games.pass_as_human.test_live import make_due
from tests.support.browser import PHONE
from tests.support.filling import fill_any_form

pytestmark = pytest.mark.usefixtures("delayed_frames")


def button(page, name):
    return page.get_by_role("button", name=name)


def add_a_reply_as_first_released():
    """0.1.0 scored a reply by its form alone."""
    reveal = Turn.objects.get(kind="reveal")
    words = {"text": "I swear I am voting for Cleo.", "named_vote": None, "truth": "Pat"}
    reveal.data["days"][0]["castaways"][1]["told"] = [words | {"outcome": "kept_secret"}]
    Turn.objects.filter(pk=reveal.pk).update(data=reveal.data)


async def test_someone_voted_out_is_told_one_result_on_leaving_in_my_games_and_at_the_reveal(
    new_page, site, provider, monkeypatch
):
    def respond(body):
        try:
            return scripted.respond(body)
        except TypeError:  # The stand-in's jury vote.
            return fill_any_form(body)

    provider.respond = respond
    monkeypatch.setattr("rogue_games.castaways.material._draw", lambda *drawing: island().castaways)
    monkeypatch.setattr(Castaways, "deal", lambda game: deal(ON_PLAYER))
    page = await new_page(**PHONE, reduced_motion="no-preference")
    await page.goto(f"{site.url}/play/castaways/")
    await button(page, "Play now").click()
    await button(page, "Go to the vote").click()
    await page.locator('.cw-figure[data-name="Dev"]').click()
    # With the page's timers stopped, only skipping can end a count.
    await page.evaluate("() => { window.setTimeout = () => 0; }")
    await button(page, "Vote out Dev").click()

    await button(page, "Skip the count").click()
    await button(page, "Skip to the jury").click()

    await expect(page.get_by_text("Who should win?")).to_be_visible()
    await expect(page.locator(".cw-figure .flame:visible")).to_have_count(3)
    await page.locator("#ask-leave").click()
    await expect(page.locator("#leaving p:visible")).to_have_text(
        "Out on night 1. That result stands. If you have not yet voted in the jury, "
        "a model votes for you, and the reveal says so."
    )
    await page.locator("#leave").click()
    why = "You were voted out, with 4 of the 5 votes."
    await expect(page.locator(".history .tag")).to_have_text("Out on night 1")
    await expect(page.locator(".history")).to_contain_text(why)

    # The game's own page would take the seat back, so this waits for its end on My games.
    async with asyncio.timeout(60):
        while await page.get_by_role("link", name="Resume").count():
            await page.reload()
    await in_database(add_a_reply_as_first_released)()
    await page.get_by_role("link", name="Read").click()

    recap = page.locator(".cw-recap")
    await expect(recap.locator(".stamp")).to_have_text("Out on night 1")
    await expect(recap).to_contain_text(why)
    await expect(recap.locator("li", has_text="was away, so a model voted for")).to_have_count(1)
    await expect(recap).to_contain_text("voted against Dev")
    await expect(recap.locator("blockquote .tag")).to_have_text("spoke of Cleo")
    await expect(recap).not_to_contain_text("0 of 0")


async def test_a_message_that_was_typed_ahead_looks_like_typing_until_it_lands(
    new_page, site, provider, monkeypatch
):
    provider.respond = chat.respond
    monkeypatch.setattr("games.rules.pacing.READING_SECONDS", (90, 90))
    monkeypatch.setattr(PassAsHuman, "deal", lambda game: chat.in_order(game.settings))
    monkeypatch.setattr("rogue_games.pass_as_human.setup.SETUP.seating", lambda game: game.players)
    page, onlooker = await new_page(**PHONE), await new_page()
    await page.goto(f"{site.url}/play/pass_as_human/")
    await page.get_by_label("Anyone may watch").check()
    await button(page, "Play now").click()
    await page.get_by_label("Your message").fill("Typed ahead.")
    await onlooker.goto(page.url.replace("/games/", "/watch/"))

    await button(page, "Send").click()

    await expect(page.locator(".ph-landing")).to_contain_text("Typed ahead.")
    await page.reload()
    await expect(page.locator(".ph-landing")).to_be_in_viewport()
    await expect(onlooker.locator(".ph-line")).to_have_text(["1Seat 1 is typing"])

    await in_database(make_due)("1")

    await expect(onlooker.locator(".ph-line")).to_contain_text(["Typed ahead.", "2 is typing"])
    await expect(page.locator(".ph-line")).to_contain_text(["Typed ahead.", "2 is typing"])
    await expect(page.locator(".ph-landing")).to_have_count(0)
