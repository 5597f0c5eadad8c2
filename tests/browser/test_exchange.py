import json
import zipfile

import pytest
from asgiref.sync import sync_to_async
from playwright.async_api import expect

from games.models import Origin, Session, Turn
from tests.analysis.reported import interrogations
from tests.support.stored_games import store_games


@pytest.fixture
def games(site, admin_user):
    store_games("free_chat", 1, origin=Origin.MODELS)
    # More than a page of the list holds.
    interrogations(60, 110, origin=Origin.MODELS)


@sync_to_async
def said():
    turns = Turn.objects.filter(session__game="interrogation").order_by("session", "position")
    return list(turns.values_list("session", "seat", "text", "data", "call__model__name"))


async def test_a_filtered_list_is_exported_and_imported_again(page, site, games, tmp_path):
    before = await said()
    await page.goto(f"{site.url}/admin/games/session/?game=interrogation")
    await page.get_by_label("Username").fill("admin")
    await page.get_by_label("Password").first.fill("password")
    await page.get_by_role("button", name="Log in").click()

    await page.locator("#action-toggle").check()
    await page.get_by_role("link", name="Select all 110").click()
    await page.locator("select[name=action]").select_option("export_games")
    await page.locator("button[name=index]").click()
    await expect(page.get_by_role("heading", name="Export 110 games")).to_be_visible()
    await page.get_by_label("Parquet").check()
    await page.get_by_label("Unmasked").check()
    async with page.expect_download() as download:
        await page.get_by_role("button", name="Download").click()
    await (await download.value).save_as(saved := tmp_path / "games.zip")
    with zipfile.ZipFile(saved) as archive:
        assert json.loads(archive.read("manifest.json"))["tables"]["sessions"]["rows"] == 110

    await Session.objects.all().adelete()
    await page.get_by_role("link", name="Back to the list").click()
    await page.get_by_role("link", name="Import games").click()
    for outcome in ("110 new", "0 new, 110 here already"):
        await page.get_by_label("A ZIP file").set_input_files(saved)
        await page.get_by_role("button", name="Import", exact=True).click()
        await expect(page.get_by_role("status")).to_contain_text(f"sessions: {outcome}")

    assert await said() == before
