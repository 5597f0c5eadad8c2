"""Three people come to one study, in Chromium. One closes the tab, and one leaves the table."""

from channels.db import database_sync_to_async as in_database
from playwright.async_api import expect

from analysis.studies import control
from analysis.studies.people import room
from analysis.studies.people.models import QuestionnaireAnswer
from tests.analysis.studies.helpers import plan
from tests.browser.test_participants import fits
from tests.browser.test_pass_as_human import button, vote
from tests.games.pass_as_human.table import respond
from tests.support.browser import PHONE
from tests.support.waiting import eventually

PEOPLE = {
    "debrief": "We are testing who passes for human.",
    "completion_code": "C0DE42",
    "left_over_code": "W41TED",
    "at_a_table": 2,
    "before": [
        {"name": "sky", "text": "Please choose Green.", "options": ["Blue", "Green"]}
        | {"expect": "Green"},
    ],
    "after": [
        {"name": "sure", "text": "How sure were you?", "scale": [1, 7], "ends": ["Not", "Very"]},
        {"name": "more", "text": "Anything else?", "optional": True},
    ],
}


async def test_three_people_come_through_one_waiting_room(new_page, site, provider):
    provider.respond = respond
    settings = {"players": 3, "rounds": 1, "pacing": "raw"}
    file = plan(game="pass_as_human", games=1, settings=settings, people=PEOPLE)
    study = await in_database(control.start)(file, control.Venue.SITE)
    link = f"{site.url}{study.entry_url()}?participant="
    ada, bo, cy = await new_page(), await new_page(**PHONE), await new_page()

    async def come(page, name):
        await page.goto(link + name)
        await button(page, "I agree").click()
        await page.get_by_label("Green").check()
        await button(page, "Go on").click()

    async with ada.expect_response("**/presence/"):
        await come(ada, "ada")
    await ada.close()
    await in_database(eventually)(lambda: not room.present(study).exists())
    async with bo.expect_response("**/presence/"):
        await come(bo, "bo")
    await expect(bo.get_by_role("timer")).to_contain_text(":")
    assert await fits(bo) and not await study.games.aexists()

    await come(cy, "cy")
    for page in (bo, cy):
        await page.wait_for_url("**/games/*/")
    assert bo.url == cy.url
    await cy.locator("#ask-leave").click()
    await cy.locator("#leave").click()
    await expect(cy.get_by_text("there is no completion code")).to_be_visible()

    await button(bo, "Pass").click()
    await vote(bo)
    await button(bo, "Cast your ballot").click()
    await button(bo, "Say nothing").click()
    await bo.get_by_role("link", name="Finish the study").click()
    await bo.get_by_label("6", exact=True).check()
    assert await fits(bo)
    await button(bo, "Go on").click()
    await expect(bo.locator(".completion-code")).to_have_text("C0DE42")

    ada = await ada.context.new_page()
    await ada.goto(link + "ada")
    await expect(ada.locator(".completion-code")).to_have_text("W41TED")
    given = QuestionnaireAnswer.objects.filter(enrolment__participant="bo")
    assert [each.answer async for each in given] == ["Green", "6", ""]
