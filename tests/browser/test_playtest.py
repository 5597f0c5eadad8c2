import pytest
from playwright.async_api import expect

from analysis.playtests import running
from analysis.studies.runner import keep_playing
from games.live import clock
from scenarios.curators import ensure_curator_group
from scenarios.saving import save_case
from tests.analysis.scripted import COVER, QUESTION, in_role
from tests.scenarios.cases import JETTY, LIGHTHOUSE
from tests.support.browser import PHONE
from tests.support.provider import Answer, Gate


@pytest.fixture
def open_case(site, provider, django_user_model):
    async def attend():
        clock.spawn(keep_playing(running.BACKLOG))

    site.run(attend())
    provider.respond = in_role
    scenario = save_case(LIGHTHOUSE, slug="lamp")
    user = django_user_model.objects.create_user("cora", password="secret", is_staff=True)
    user.groups.add(ensure_curator_group())

    async def sign_in(page):
        await page.goto(f"{site.url}/admin/scenarios/scenario/{scenario.pk}/change/")
        await page.get_by_label("Username").fill("cora")
        await page.get_by_label("Password").first.fill("secret")
        await page.get_by_role("button", name="Log in").click()

    return sign_in


async def start(page, games):
    await page.locator(".desk").get_by_role("link", name="Playtest").click()
    await page.get_by_label("Games").fill(str(games))
    await page.get_by_label("Questions for each agent").fill("1")
    await page.get_by_role("button", name="Start the playtest").click()


def hold_one_game(provider):
    gate = Gate()
    provider.script(Answer(f'{{"to": "both", "text": "{QUESTION}", "quote": null}}', gate=gate))
    return gate


async def test_a_curator_previews_a_draft_and_plays_it(page, open_case):
    await open_case(page)
    await page.get_by_role("link", name="Preview").click()
    await expect(page.get_by_role("region", name="As the rogue")).to_contain_text(JETTY.cover)
    await expect(page.frame_locator("iframe").locator(".file")).to_contain_text(JETTY.clue)
    await page.get_by_role("button", name="Play this draft").click()
    await page.get_by_role("button", name="To the questioning").click()
    await page.get_by_label("Your question").fill(QUESTION)
    await page.get_by_role("button", name="Ask", exact=True).click()
    await expect(page.locator("#thread")).to_contain_text(COVER)


async def test_the_report_fills_in_as_games_end_and_leads_to_them(page, open_case, provider):
    gate = hold_one_game(provider)
    await open_case(page)
    await start(page, 5)
    await expect(page.locator("#progress-text")).to_have_text("4 of 5 games played")
    await expect(page.get_by_role("list", name="Findings")).to_contain_text("right in 4 of 4")
    gate.release()
    await expect(page.locator("#progress")).to_have_count(0)
    await expect(page.get_by_role("list", name="Findings")).to_contain_text("right in 5 of 5")
    await page.get_by_role("link", name="Game 5 caught").click()
    await expect(page.locator("mark.lie")).to_contain_text("jetty")


async def test_a_playtest_is_stopped_from_a_phone(new_page, open_case, provider):
    hold_one_game(provider)
    page = await new_page(**PHONE)
    await open_case(page)
    await start(page, 2)
    await expect(page.locator("#progress-text")).to_have_text("1 of 2 games played")
    await page.get_by_role("button", name="Stop").click()
    await expect(page.get_by_text("It was stopped in the studio.")).to_be_visible()
    await expect(page.get_by_text("1 of 2 games count")).to_be_visible()
    assert await page.evaluate("document.documentElement.scrollWidth") == 390
