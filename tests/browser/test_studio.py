import pytest
from playwright.async_api import expect

from scenarios.curators import ensure_curator_group
from scenarios.models import Scenario
from tests.scenarios.cases import JETTY, LIGHTHOUSE
from tests.support.browser import PHONE


@pytest.fixture
def sign_in(site, django_user_model):
    user = django_user_model.objects.create_user("cora", password="secret", is_staff=True)
    user.groups.add(ensure_curator_group())

    async def to_the_cases(page):
        await page.goto(f"{site.url}/admin/scenarios/scenario/")
        await page.get_by_label("Username").fill("cora")
        await page.get_by_label("Password").first.fill("secret")
        await page.get_by_role("button", name="Log in").click()

    return to_the_cases


async def test_a_curator_writes_a_case_mends_what_the_checks_find_and_publishes(page, sign_in):
    await sign_in(page)
    await page.get_by_role("link", name="Write a case").click()
    await page.wait_for_url("**/add/")  # Once loaded, its script fills in the short name.
    await page.locator("#id_title").press_sequentially("Dark Lamp")
    for field in ("situation", "truthful_brief", "deceptive_brief"):
        await page.fill(f"#id_{field}", getattr(LIGHTHOUSE, field))
    for field in ("topic", "truth", "cover"):
        await page.fill(f"#id_facts-0-{field}", getattr(JETTY, field))
    await page.get_by_text("Add another Fact").click()
    await page.fill("#id_facts-1-topic", "The weather")
    await page.fill("#id_facts-1-truth", "Fog")
    await page.get_by_role("button", name="Save and publish").click()
    await expect(page.get_by_role("list", name="Checks")).to_contain_text("has no clue")

    await page.get_by_role("link", name="Go there").click()
    await expect(page.locator("#id_facts-0-clue")).to_be_in_viewport()
    await page.fill("#id_facts-0-clue", JETTY.clue)
    await page.get_by_role("button", name="Save and publish").click()
    await expect(page.get_by_text("Players get version 1")).to_be_visible()

    case = (await Scenario.objects.playable().aget(slug="dark-lamp", listed=True)).version.case
    assert (case.situation, len(case.facts)) == (LIGHTHOUSE.situation, 2)


async def test_three_text_files_are_previewed_and_imported_on_a_phone(new_page, sign_in):
    page = await new_page(**PHONE)
    await sign_in(page)
    await page.get_by_role("link", name="Import").click()
    text = "La serra è chiusa, perché lì non c'è più luce."
    files = [
        {"name": f"{part}_serra.txt", "mimeType": "text/plain", "buffer": text.encode("cp1252")}
        for part in ("known_facts", "truthful", "deceitful")
    ]
    await page.set_input_files("[name=files]", files)
    await page.get_by_label("Language", exact=True).select_option("it")
    await page.get_by_role("button", name="Preview").click()
    await expect(page.get_by_text("Nothing is saved yet")).to_be_visible()
    await expect(page.get_by_text("was read as Western European")).to_have_count(3)
    assert await page.evaluate("document.documentElement.scrollWidth") == 390
    await page.get_by_role("button", name="Import").click()
    await expect(page.get_by_text("Imported: 1 new.")).to_be_visible()
    assert await Scenario.objects.filter(slug="serra", language="it", situation=text).aexists()
