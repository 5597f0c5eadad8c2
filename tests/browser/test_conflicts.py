import pytest
from playwright.async_api import expect

from providers.models import Caps
from scenarios.models import FactRow, Scenario
from scenarios.saving import save_case
from tests.scenarios.cases import LIGHTHOUSE
from tests.support.browser import PHONE


@pytest.fixture
def both_open(site, new_page, django_user_model):
    save_case(LIGHTHOUSE, slug="lamp")
    for name in ("ada", "bo"):
        django_user_model.objects.create_superuser(name, password="secret")

    async def sign_in(name, path, **device):
        page = await new_page(**device)
        await page.goto(site.url + path)
        await page.get_by_label("Username").fill(name)
        await page.get_by_label("Password").first.fill("secret")
        await page.get_by_role("button", name="Log in").click()
        await page.locator("[name=_opened]").wait_for(state="attached")
        return page

    async def both(path, **device):
        return await sign_in("ada", path), await sign_in("bo", path, **device)

    return both


async def save(page):
    async with page.expect_navigation():
        await page.locator("[name=_save]").click()


async def test_two_curators_save_one_case_and_keep_both_their_work(both_open):
    scenario = await Scenario.objects.aget()
    ada, bo = await both_open(f"/admin/scenarios/scenario/{scenario.pk}/change/")
    await ada.locator("#id_teaser").fill("Eleven minutes of fog.")
    await ada.locator("#id_facts-0-cover").fill("In the boathouse")
    await save(ada)
    await bo.locator("#id_teaser").fill("Twelve minutes of darkness.")
    await bo.get_by_text("Add another Fact").click()
    await bo.locator("#id_facts-2-topic").fill("The tide")
    await bo.locator("#id_facts-2-truth").fill("High")
    await save(bo)

    conflict = bo.get_by_role("region", name="Not saved yet")
    await expect(conflict).to_be_in_viewport()
    for text in ("Eleven minutes of fog.", "Twelve minutes of darkness.", "In the boathouse"):
        await expect(conflict).to_contain_text(text)
    await save(bo)

    assert (await Scenario.objects.aget()).teaser == "Twelve minutes of darkness."
    facts = [(row.truth, row.cover) async for row in FactRow.objects.all()]
    assert facts == [("In the lamp room", "In the boathouse"), ("Fog", ""), ("High", "")]


async def test_an_older_caps_form_on_a_phone_keeps_the_pause(both_open):
    ada, bo = await both_open("/admin/providers/caps/1/change/", **PHONE)
    await ada.locator("#id_paused").check()
    await save(ada)
    await bo.locator("#id_daily_dollars").fill("9")
    await save(bo)
    await expect(bo.get_by_role("region", name="Not saved yet")).to_be_in_viewport()
    await save(bo)
    assert await Caps.objects.values_list("paused", "daily_dollars").aget() == (True, 9)
