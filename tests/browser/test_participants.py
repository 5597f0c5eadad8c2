"""Consent, a study from its link to its code, and deletion, in Chromium."""

import json

import pytest
from asgiref.sync import sync_to_async
from playwright.async_api import expect

from analysis.studies import control
from games.models import Session
from rogue_games.interrogation.kit import CASE
from scenarios.saving import save_case
from tests.analysis.studies.helpers import plan
from tests.browser.room import Room, in_role
from tests.participants.people import tables_holding
from tests.support.browser import PHONE

PEOPLE = {
    "introduction": "It takes five minutes.",
    "debrief": "We are testing whether more questions help.",
    "completion_code": "C0DE42",
    "return_url": "https://recruiter.example/done",
}


@pytest.fixture(autouse=True)
def case(site, provider):
    provider.respond = in_role
    save_case(CASE, slug="jar").publish()


async def entry_link(site, **changes):
    file = plan(games=1, people=PEOPLE, **changes)
    study = await sync_to_async(control.start)(file, control.Venue.SITE)
    return f"{site.url}{study.entry_url()}?PROLIFIC_PID="


async def fits(page):
    return await page.evaluate("document.documentElement.scrollWidth <= innerWidth")


async def test_a_participant_consents_plays_is_debriefed_downloads_and_deletes(new_page, site):
    link = await entry_link(site, game="interrogation", settings={})
    page, latecomer = await new_page(**PHONE), await new_page()
    await page.goto(link + "5f3a9c")
    await expect(page.get_by_text("It takes five minutes.")).to_be_visible()
    assert await fits(page)
    await page.get_by_role("button", name="I agree, start the game").click()
    await page.get_by_role("button", name="To the questioning").click()
    room = Room(page)
    await room.ask("Both", "Who is zqxjmarker?")
    await expect(room.answers).to_have_count(2)

    await latecomer.goto(link + "77aa01")
    await expect(latecomer.get_by_text("Every place in this study is taken")).to_be_visible()
    await page.goto(link + "5f3a9c")
    await expect(room.answers).to_have_count(2)
    await room.shut_off(await room.liar())
    await page.get_by_role("link", name="Finish the study").click()

    await expect(page.get_by_text("whether more questions help")).to_be_visible()
    await expect(page.locator(".completion-code")).to_have_text("C0DE42")
    hand_in = page.get_by_role("link", name="Hand it in")
    await expect(hand_in).to_have_attribute("href", PEOPLE["return_url"])
    await page.get_by_role("link", name="Your data").first.click()
    async with page.expect_download() as downloading:
        await page.get_by_role("link", name="Download my data").click()
    data = json.loads((await (await downloading.value).path()).read_text("utf-8"))
    assert data["studies"][0]["participant_id"] == "5f3a9c"
    assert "zqxjmarker" in json.dumps(data["games"])
    assert await fits(page)
    await page.get_by_label("I understand").check()
    await page.get_by_role("button", name="Delete my data").click()
    await expect(page.get_by_text("We hold no game of yours.")).to_be_visible()
    for trace in ("zqxjmarker", "5f3a9c"):
        assert await sync_to_async(tables_holding)(trace) == set()


async def test_a_participant_who_leaves_a_table_is_debriefed(page, site):
    await page.goto(await entry_link(site, settings={"messages": 6}) + "5f3a9c")
    await page.get_by_role("button", name="I agree, start the game").click()
    await page.wait_for_url("**/games/*/")
    await page.locator("#ask-leave").click()
    await page.locator("#leave").click()
    await expect(page.get_by_text("there is no completion code")).to_be_visible()
    await expect(page.get_by_text("whether more questions help")).to_be_visible()


async def test_the_card_asks_once_and_consent_can_be_withdrawn(page, site):
    await page.goto(site.url)
    await page.get_by_role("link", name="What I agree to").click()
    await page.get_by_role("button", name="I agree").click()
    await expect(page.get_by_role("button", name="Start an interrogation")).to_be_visible()
    await expect(page.locator(".consent-card")).to_have_count(0)
    await Room.enter(page, site)
    assert await Session.objects.for_research().acount() == 1
    await page.goto(f"{site.url}/your-data/")
    await page.get_by_role("button", name="Withdraw my consent").click()
    await expect(page.get_by_text("Your consent is withdrawn.")).to_be_visible()
    assert await Session.objects.for_research().acount() == 0
