"""axe-core (by Deque Systems, from its npm package, under the MPL 2.0) on every public page."""

import pytest
from django.urls import URLResolver, get_resolver

from scenarios.shipped import load_shipped
from tests.accessibility.tour import Tour
from tests.accessibility.walks import WALKS
from tests.support import browser as chromium
from tests.support.filling import fill_any_form

STAFF_ONLY = ("admin/", "narrator/studio/")
NOT_PAGES = {
    "api/sessions",
    "booth/begin/",
    "booth/busy/",
    "booth/reset/",
    "booth/score/boards/",
    "games/<uuid:session_id>/dictation/",
    "games/<uuid:session_id>/dictation/audio/",
    "games/<uuid:session_id>/service/",
    "healthz",
    "i18n/catalog.js",
    "i18n/setlang/",
    "livez",
    "lobby/<slug:token>/presence/",
    "replay/<slug:token>/frames/",
    "study/<slug:token>/presence/",
    "your-data/delete/",
    "your-data/download/",
    "your-data/withdraw/",
}


def routes(resolver, prefix=""):
    for entry in resolver.url_patterns:
        route = prefix + str(entry.pattern)
        yield from routes(entry, route) if isinstance(entry, URLResolver) else [route]


@pytest.fixture(autouse=True)
def _microphone(monkeypatch):
    monkeypatch.setattr(chromium, "FLAGS", [*chromium.FLAGS, "--use-fake-device-for-media-stream"])


@pytest.fixture
def tour(site, provider, new_page, set_caps):
    load_shipped()
    provider.respond = fill_any_form
    return Tour(site, new_page, provider, set_caps)


async def test_no_public_page_has_a_serious_fault_on_a_phone(tour, browser_errors):
    for walk in WALKS:
        await tour.become_a_newcomer()
        await walk(tour)

    assert tour.faults == []
    public = {route for route in routes(get_resolver()) if not route.startswith(STAFF_ONLY)}
    assert public - tour.routes == NOT_PAGES
    # The browser logs the status of each error page.
    logged = tuple(f"({url})" for url in tour.error_pages)
    browser_errors[:] = [error for error in browser_errors if not error.endswith(logged)]


async def test_faults_are_noticed(site, new_page):
    tour = Tour(site, new_page, provider=None, set_caps=None)
    await tour.become_a_newcomer()
    await tour.page.goto(f"{site.url}/your-data/")
    await tour.page.evaluate("""() => {
        document.querySelector("h1").style.color = "#222";
        document.querySelector("main .button").style.cssText = "width: 3rem; white-space: nowrap";
        document.querySelector("footer").style.width = "200vw";
    }""")

    await tour.inspect("spoiled", "main")

    assert tour.faults == [
        "spoiled: color-contrast: h1",
        "spoiled: too narrow for its words: Leggi il modulo di consenso",
        "spoiled: the page is wider than the screen",
    ]
