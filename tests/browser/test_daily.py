"""The daily case and the ladder in Chromium."""

import re

import pytest
from asgiref.sync import sync_to_async
from playwright.async_api import expect

from games.models import Session
from rogue_games.interrogation.seats import AGENTS, other
from tests.browser.room import Room, in_role
from tests.support.browser import DESKTOP, PHONE


@pytest.fixture(autouse=True)
def _agents(site, provider):
    provider.respond = in_role


def button(page, name):
    return page.get_by_role("button", name=name)


async def question(page):
    await button(page, "To the questioning").click()
    room = Room(page)
    await room.ask("Both", "What happened?")
    await expect(room.answers).to_have_count(2)


async def decide(page, *, caught=True):
    rogue = await sync_to_async(lambda: Session.objects.latest("created_at").load().rogue)()
    await page.locator(".room-bar [data-opens-verdict]").click()
    name = AGENTS[rogue if caught else other(rogue)]
    await page.locator("#verdict").get_by_role("radio", name=name).check()
    await page.locator("#pull").click()


@pytest.mark.parametrize("device", [DESKTOP, PHONE], ids=["desktop", "phone"])
async def test_the_daily_case_across_midnight(new_page, site, calendar, device):
    page = await new_page(**device, permissions=["clipboard-read", "clipboard-write"])
    calendar.go_on(hours=11, minutes=30)
    await page.goto(site.url)
    await expect(button(page, "Play today’s case")).to_be_in_viewport(ratio=1)
    await button(page, "Play today’s case").click()
    await question(page)

    other_tab = await page.context.new_page()
    await other_tab.clock.install()
    await other_tab.goto(f"{site.url}/daily/")
    await expect(other_tab.get_by_role("link", name="Resume my game")).to_be_visible()
    await expect(other_tab.get_by_role("timer")).to_have_text(re.compile(r"0:29:\d\d"))
    calendar.go_on(minutes=31)
    await other_tab.clock.fast_forward("31:00")
    await expect(other_tab.get_by_role("link", name="A new case is in")).to_be_visible()
    await other_tab.close()

    await decide(page)
    await expect(page.locator("#what-follows h2")).to_contain_text("Monday 2 March")
    await expect(page.locator("#streak")).to_have_text("1")
    await button(page, "Copy my result").click()
    await expect(button(page, "Copied")).to_be_visible()
    copied = await page.evaluate("navigator.clipboard.readText()")
    assert copied.splitlines()[2:] == [
        "Caught it with 2 questions",
        f"{site.url}/daily/2026-03-02/",
    ]

    await page.get_by_role("link", name="A new case is in").click()
    await button(page, "Play today’s case").click()
    await question(page)
    await decide(page)
    await expect(page.locator("#streak")).to_have_text("2")


async def test_the_ladder_remembers_the_climb_on_a_wide_screen_and_a_narrow_one(page, site):
    await page.goto(site.url)
    await page.get_by_role("link", name="Climb the ladder").click()
    await button(page, "Play level 1").click()
    await question(page)
    await decide(page, caught=False)
    await expect(page.locator("#what-follows h2")).to_contain_text("Level 1 is still open")

    await page.set_viewport_size(PHONE["viewport"])
    await button(page, "Another like this").click()
    await question(page)
    await decide(page)
    await expect(button(page, "Play level 2")).to_be_visible()

    await page.get_by_role("link", name="All levels").click()
    await expect(page.locator(".rungs .cleared")).to_contain_text("Caught: 1 of 2")
    await expect(page.locator(".rungs [aria-current]")).to_contain_text("Play level 2")
