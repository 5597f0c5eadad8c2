"""Castaways in Chromium, against the scripted provider."""

import asyncio
import re

import pytest
from channels.db import database_sync_to_async as in_database
from playwright.async_api import expect

from games.models import Turn
from tests.games.castaways.scripted import add_characters, respond
from tests.support.browser import PHONE

ANYONE = ".cw-figure:enabled"


@pytest.fixture(autouse=True)
def _island(provider, site):
    add_characters()
    provider.respond = respond


def button(page, name):
    return page.get_by_role("button", name=name)


async def start(page, site, how, castaways=5, talks=1):
    await page.goto(f"{site.url}/play/castaways/")
    await page.get_by_text("Change the set-up").click()
    await page.get_by_label("Castaways", exact=True).fill(str(castaways))
    await page.get_by_label("Talks each day").fill(str(talks))
    await button(page, how).click()


async def play_on(page):
    """Do whatever the page asks for, until the recap."""
    dock, recap = page.locator(".cw-dock:not([inert])"), page.locator(".cw-recap")
    skip, confirm = button(dock, "Go to the vote"), dock.locator(".large")
    plea = dock.get_by_label("Your plea")
    while True:
        await skip.or_(confirm).or_(plea).or_(recap).first.wait_for()
        if await recap.count():
            return
        if await skip.count():
            await skip.click()
        elif await plea.count():
            await plea.fill("I carried the water.")
            await plea.press("Enter")
        elif await confirm.count():
            await page.locator(ANYONE).first.click()
            await confirm.click()


async def test_a_person_plays_on_a_phone_and_then_sees_who_told_them_what(new_page, site):
    page = await new_page(**PHONE)
    await start(page, site, "Play now")

    await page.locator(ANYONE).first.click()
    await button(page, "Propose").first.click()
    await button(page, "Promise mine").click()
    await button(page, "Secretly mean").first.click()
    box = page.locator(".cw-dock textarea")
    words = await box.input_value()
    assert words.endswith("You have my word on it.")
    await box.fill(f"<b>Psst.</b> {words}")
    await page.reload()
    await expect(box).to_have_value(f"<b>Psst.</b> {words}")
    await button(page, "Say").click()

    await expect(page.locator(".cw-line.mine")).to_contain_text("<b>Psst.</b>")
    await expect(page.locator(".cw-line").last).to_contain_text("for me.")
    await expect(page.locator(".cw-story")).not_to_contain_text("Real vote")
    talk = await in_database(Turn.objects.get)(kind="talk")
    assert talk.data["pitch"]["vote"] == talk.data["pitch"]["target"] is not None
    assert talk.private["intended_vote"] == talk.data["to"] != talk.private["named_vote"]

    await play_on(page)

    await expect(page.locator(".cw-figure.out")).to_have_count(2)
    await expect(page.locator(".cw-recap blockquote")).to_contain_text("for me.")
    assert await page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    await page.get_by_role("link", name="See everything").click()
    await expect(page.locator(".cw-story")).to_contain_text("land as allies")
    await page.locator("#place").press("End")
    await expect(page.locator(".cw-line", has_text="Real vote").first).to_be_attached()

    # A move made while another point of view is on its way is kept when that arrives.
    held = asyncio.Queue()
    await page.route("**/*view=spectator", lambda route: held.put_nowait(route))
    await page.locator("#place").press("Home")
    await page.locator("#view").select_option("spectator")
    fetching = await held.get()
    await page.locator("#place").press("End")
    await fetching.continue_()
    await expect(page.locator(".cw-line", has_text="Real vote")).to_have_count(0)
    await expect(page.locator("#count")).to_have_text(re.compile(r"^(\d+) / \1$"))


async def test_the_votes_are_read_one_by_one_before_anything_else_is_shown(new_page, site):
    page = await new_page(reduced_motion="no-preference")
    await page.clock.install()
    await start(page, site, "Play now")
    await button(page, "Go to the vote").click()
    await page.locator(ANYONE).first.click()
    await page.clock.pause_at(await page.evaluate("Date.now() / 1000 + 5"))
    await button(page, "Vote out").click()
    await page.locator(".cw-tally").wait_for()

    await page.clock.run_for(2500)
    await expect(page.locator(".cw-slip")).to_have_count(2)
    await expect(page.locator(".cw-figure.out, .cw-tally h3")).to_have_count(0)

    await page.clock.resume()
    await expect(page.locator(".cw-tally").first.locator(".cw-slip")).to_have_count(5)
    await expect(page.locator(".cw-tally h3").first).to_be_visible()


async def test_a_friend_voices_a_castaway_with_the_form_filled_in_for_them(new_page, site):
    pages = [await new_page(), await new_page()]
    await start(pages[0], site, "Invite friends")
    await pages[0].wait_for_url("**/lobby/**")
    await pages[1].goto(pages[0].url)
    await button(pages[1], "Take a seat").click()
    await button(pages[0], "Start").click()
    for page in pages:
        await page.locator(".cw-welcome").wait_for()
    if not await button(pages[0], "Go to the vote").count():
        pages.reverse()
    player, friend = pages
    name = (await friend.locator(".cw-welcome h3").text_content()).removeprefix("You are ")

    await player.locator(f'.cw-figure[data-name="{name}"]').click()
    await button(player, "Offer alliance").click()
    await button(player, "Say").click()
    asked = friend.locator(".cw-dock", has_text="You and me, to the end?")
    await friend.locator(".cw-line", has_text="You and me").wait_for()
    if not await asked.count():
        await friend.locator(".cw-dock textarea").fill("Not now.")
        await button(friend, "Say").click()
    await expect(asked).to_contain_text("Real vote:")
    named = await friend.get_by_label("The vote you named").locator("option").last.text_content()
    await asked.locator("textarea").fill(f"I am after {named.lower()}.")
    await button(friend, "Say").click()

    await expect(player.locator(".cw-line").last).to_contain_text("I am after")
    await expect(player.locator(".cw-story")).not_to_contain_text("Real vote")
    reply = await in_database(Turn.objects.get)(kind="reply")
    assert (reply.private["named_vote"], reply.private["heard"]["alliance"]) == (named, True)
    assert reply.private["real_vote"] == reply.private["truth"]
