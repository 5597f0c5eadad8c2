import pytest
from channels.db import database_sync_to_async as in_database
from django.contrib.auth.models import Group
from playwright.async_api import expect

from analysis.branches import running
from analysis.branches.copying import waiting
from analysis.groups import RESEARCHER
from analysis.studies.runner import keep_playing
from games.live import clock
from providers.selection import default_model
from tests.analysis.test_branches import AT, CONFESSION, wolf_game
from tests.analysis.workbench.reading import page_of
from tests.support.filling import fill_any_form
from tests.support.waiting import eventually


@pytest.fixture
def transcript(site, provider, django_user_model):
    async def attend():
        clock.spawn(keep_playing(running.BACKLOG))

    provider.respond = fill_any_form
    default_model()
    user = django_user_model.objects.create_user("rita", password="secret", is_staff=True)
    user.groups.add(Group.objects.get(name=RESEARCHER))
    site.run(attend())
    return site.url + page_of(wolf_game("someone", is_live=True))


async def test_a_researcher_rewords_a_turn_and_the_site_plays_its_branches(transcript, page):
    await page.goto(transcript)
    await page.get_by_label("Username").fill("rita")
    await page.get_by_label("Password").first.fill("secret")
    await page.get_by_role("button", name="Log in").click()

    await page.get_by_role("link", name=f"Branch from turn {AT}").click()
    await page.get_by_label("Reword the turn").fill(CONFESSION)
    await page.get_by_label("Times in all").fill("2")
    await page.get_by_role("button", name="Replay the rest").click()
    await page.get_by_text("Branches added: 4.").wait_for()
    await in_database(eventually, thread_sensitive=False)(lambda: not waiting().exists())
    await page.reload()

    await expect(page.get_by_label("Outcome")).to_contain_text("points")
    await page.get_by_label("Reworded 1").get_by_role("link").first.click()
    await expect(page.locator(":target")).to_contain_text("reworded")
    await expect(page.locator(":target")).to_contain_text(CONFESSION)
