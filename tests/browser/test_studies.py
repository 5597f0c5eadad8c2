import pytest
from playwright.async_api import expect

from analysis.studies import control
from analysis.studies.people import monitoring
from analysis.studies.run import BACKLOG
from analysis.studies.runner import keep_playing
from games.live import clock
from tests.support.browser import PHONE
from tests.support.provider import Answer, Gate


@pytest.fixture
def researcher(site, provider, django_user_model, monkeypatch):
    async def attend():
        await clock.stop()
        clock.spawn(monitoring.attend())
        clock.spawn(keep_playing(BACKLOG))

    # As on SQLite, whichever database the tests use.
    monkeypatch.setattr(control, "has_workers", lambda: False)
    django_user_model.objects.create_superuser("rita", password="secret")
    site.run(attend())


async def test_a_researcher_writes_a_study_starts_it_pauses_it_and_sees_it_end(
    new_page, site, provider, researcher
):
    gate = Gate()
    provider.script(Answer("Hello there.", gate=gate))
    page = await new_page(**PHONE)
    await page.goto(f"{site.url}/admin/analysis/study/add/")
    await page.get_by_label("Username").fill("rita")
    await page.get_by_label("Password").first.fill("secret")
    await page.get_by_role("button", name="Log in").click()

    await page.fill("#id_name", "chats")
    await page.select_option("#id_game", "free_chat")
    await expect(page.get_by_text("stop_on_loop")).to_be_visible()
    await expect(page.get_by_text("early_verdict")).to_be_hidden()
    await page.get_by_text("measures of Free chat").click()
    await expect(page.get_by_text("goodbyes_after_first")).to_be_visible()
    await page.fill("#id_games", "1")
    await page.fill("#id_conditions", "messages = [2, 3]")
    await page.get_by_role("button", name="Save and check").click()
    await page.get_by_role("link", name="Pre-register and start").click()
    await expect(page.get_by_text("This cannot be undone.")).to_be_visible()
    await page.get_by_role("button", name="Pre-register and start").click()
    await gate.wait(30)
    await page.get_by_role("button", name="Pause").click()
    await expect(page.get_by_text("It was paused by hand.")).to_be_visible()
    gate.release()
    await page.get_by_role("button", name="Resume").click()

    await expect(page.get_by_text("2 of 2 games")).to_be_visible()
    await expect(page.get_by_role("link", name="Report")).to_be_visible()
    assert len(provider.requests) == 5
    assert await page.evaluate("document.documentElement.scrollWidth <= innerWidth")
