"""What a player reads while the model is busy, capped or paused."""

import asyncio
import re

from asgiref.sync import sync_to_async
from playwright.async_api import expect

from games.live import announce
from games.models import Session
from providers.models import Endpoint
from providers.selection import default_model
from rogue_games.interrogation.kit import CASE
from scenarios.saving import save_case
from tests.browser.room import Room, in_role
from tests.support.browser import PHONE
from tests.support.provider import Answer, Gate


def prepare():
    save_case(CASE, slug="jar").publish()
    Endpoint.objects.filter(pk=default_model().endpoint_id).update(calls_at_once=1)


async def test_the_room_says_why_it_waits_and_a_capped_player_gives_a_verdict(
    new_page, site, provider, set_caps
):
    await sync_to_async(prepare)()
    provider.respond = in_role
    provider.script(Answer("Held here.", gate=(gate := Gate())))
    page = await new_page(**PHONE)
    room, notice = await Room.enter(page, site), page.locator("#connection")

    await room.ask("Both", "Who opened the jar?")
    await expect(notice).to_have_text("The model is busy. Your place in line: 1.")
    await sync_to_async(set_caps)(paused=True, notice="Back after lunch.")
    gate.release()
    await expect(notice).to_contain_text("Back after lunch.")
    await page.reload()
    await expect(notice).to_contain_text("Back after lunch.")

    await sync_to_async(set_caps)(paused=False)
    await expect(room.answers).to_have_count(2)
    await expect(notice).to_be_empty()

    await sync_to_async(set_caps)(visitor_tokens=10)
    await room.ask("Both", "Are you sure?")
    await expect(notice).to_contain_text("share for today")
    await page.get_by_role("button", name="Shut off", exact=True).click()
    await page.locator("#verdict").get_by_role("radio").first.check()
    await page.locator("#pull").click()
    await expect(page.locator("#ask")).to_have_count(0)


async def test_a_long_silence_is_explained_where_the_model_is_the_embedded_one(
    page, site, provider, monkeypatch
):
    await sync_to_async(prepare)()
    monkeypatch.setattr("games.waiting_status.uses_embedded", lambda: True)
    provider.script(Answer("At last.", gate=(gate := Gate(after=0))))
    room, notice = await Room.enter(page, site), page.locator("#connection")

    await room.ask("Argus", "Who opened the jar?")
    await expect(notice).to_contain_text("A reply can take a minute", timeout=60_000)
    gate.release()

    await expect(room.answers).to_have_text(["At last."])
    await expect(notice).to_be_empty()


async def test_one_bar_shows_the_reading_of_the_case_and_a_player_may_ask_meanwhile(
    page, site, provider
):
    async def read(percent):
        session = await Session.objects.aget()
        await asyncio.to_thread(site.run, announce.reading(session.id, percent))

    await sync_to_async(prepare)()
    provider.respond = in_role
    room, bar = await Room.enter(page, site), page.get_by_role("progressbar")
    await expect(bar).to_have_count(0)

    await read(40)
    await expect(bar).to_have_attribute("value", "40")
    await expect(bar).to_have_accessible_name(re.compile("reading the case"))
    await room.ask("Both", "Who opened the jar?")
    await expect(room.answers).to_have_count(2)

    await read(100)
    await expect(bar).to_have_count(0)
