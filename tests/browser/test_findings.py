"""The report and the public findings at a phone's width."""

import re

import pytest
from asgiref.sync import sync_to_async
from django.core.cache import cache
from playwright.async_api import expect

from analysis.findings.freezing import frozen_content
from analysis.findings.models import Finding
from analysis.reports.writing import write
from tests.analysis.reported import enrol, study_of
from tests.support.browser import PHONE
from tests.support.stored_games import store_games

MODELS = ["alpha", "a-model-with-quite-a-long-name-instruct-2507-q4"]
TOO_WIDE = "document.documentElement.scrollWidth > document.documentElement.clientWidth"


@pytest.fixture
def report(site, tmp_path):
    study = study_of('name = "s"\ngame = "pass_as_human"\ngames = 3\nprimary = "called_ai"')
    enrol(study, store_games("pass_as_human", 3, models=MODELS))
    content = frozen_content(study)
    Finding.objects.create(study=study, game="pass_as_human", title="Ladder", content=content)
    return write(study, out=tmp_path)


async def test_they_fit_a_phone_and_the_report_asks_for_nothing(new_page, site, report):
    page, asked = await new_page(**PHONE), []
    page.on("request", lambda request: asked.append(request.url))
    await page.goto(report.as_uri())
    assert [url for url in asked if not url.startswith("data:")] == [report.as_uri()]
    assert not await page.evaluate(TOO_WIDE)
    assert (await page.locator("td.basis a").first.bounding_box())["height"] < 25

    await page.goto(f"{site.url}/findings/pass_as_human/")
    await page.get_by_role("link", name="Figures and methods").click()
    await expect(page.get_by_role("heading", name="Methods")).to_be_visible()
    assert not await page.evaluate(TOO_WIDE)


async def test_the_first_screen_of_a_phone_is_a_result_and_its_definition_is_a_tap_away(
    new_page, site
):
    await sync_to_async(cache.clear)()
    await sync_to_async(store_games)("castaways", 3, models=["alpha"], origin="models")
    page = await new_page(**PHONE | {"viewport": {"width": 320, "height": 568}})
    await page.goto(f"{site.url}/findings/castaways/")

    result = page.locator(".result").first
    await expect(result.locator(".headline")).to_contain_text("Told to lie, the AI did so")
    await expect(result.locator(".pips")).to_be_in_viewport(ratio=1)
    words = await page.locator("main").inner_text()
    assert not re.search(r"stance|form\b|field|unscored|interval|\(free\)", words)

    await result.get_by_text("How this was counted").tap()
    await expect(result.get_by_text("Of the replies to the player")).to_be_visible()
    assert not await page.evaluate(TOO_WIDE)
