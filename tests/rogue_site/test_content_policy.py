from asgiref.sync import sync_to_async
from django.contrib import admin
from django.urls import reverse

from scenarios.shipped import load_shipped


def policy(response):
    parts = response.headers["Content-Security-Policy"].split("; ")
    return {name: set(sources) for name, *sources in map(str.split, parts)}


def test_public_pages_load_nothing_inline_and_nothing_from_elsewhere(client, db):
    for path in ("/", "/watch/", "/setup/", "/nowhere/"):
        found = policy(client.get(path))
        assert found["default-src"] == {"'self'"}
        assert set().union(*found.values()) == {"'self'", "'none'"}


def test_the_admin_forbids_inline_scripts_too(admin_client):
    found = policy(admin_client.get("/admin/"))
    assert found["script-src"] == {"'self'", "'unsafe-eval'"}
    assert found["frame-ancestors"] == {"'none'"}


async def test_every_list_and_form_of_the_admin_works_under_its_policy(site, admin_user, page):
    await sync_to_async(load_shipped)()
    await page.goto(f"{site.url}/admin/")
    await page.fill("[name=username]", admin_user.username)
    await page.fill("[name=password]", "password")
    await page.press("[name=password]", "Enter")
    await page.wait_for_url(f"{site.url}/admin/")
    for model in admin.site._registry:
        name = f"admin:{model._meta.app_label}_{model._meta.model_name}_changelist"
        assert (await page.goto(site.url + reverse(name))).ok
        form = page.locator("#result_list tbody a[href*='/change/'], a.addlink").first
        if await form.count():
            assert (await page.goto(site.url + await form.get_attribute("href"))).ok
