import pytest
from django.contrib.auth.models import Group
from playwright.async_api import expect

from analysis.groups import RESEARCHER
from tests.analysis.workbench.reading import LIST, chat


@pytest.fixture
def three_games(site, django_user_model):
    user = django_user_model.objects.create_user("rita", password="secret", is_staff=True)
    user.groups.add(Group.objects.get(name=RESEARCHER))
    chat("The oldest café.", language="it")
    chat("An English café.")
    chat("Hello.", "The newest café.", language="it")


async def test_a_researcher_searches_opens_a_hit_and_steps_through_the_list_by_keyboard(
    three_games, site, page
):
    await page.goto(site.url + LIST)
    await page.get_by_label("Username").fill("rita")
    await page.get_by_label("Password").first.fill("secret")
    await page.get_by_role("button", name="Log in").click()

    await page.locator(".finder").get_by_label("Language").select_option("it")
    await page.get_by_label("Search what was said").fill("cafe")
    await page.keyboard.press("Enter")
    await page.wait_for_url(f"{site.url}{LIST}?q=cafe&language=it")
    await page.get_by_role("link", name="The newest café").click()
    await expect(page.locator(":target")).to_contain_text("The newest café.")

    for key, shown in [
        ("ArrowRight", "The oldest café."),
        ("ArrowRight", "the last game in the list"),
        ("ArrowLeft", "The newest café."),
    ]:
        await page.wait_for_load_state()
        await page.keyboard.press(key)
        await expect(page.get_by_text(shown)).to_be_visible()
