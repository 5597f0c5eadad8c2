"""A real Chromium. Any console error, script error or CSP violation fails the test.

Playwright's async API is used, because its sync API would leave an event loop running in the
main thread and break every asyncio test after it. So browser tests are `async def`.
"""

import os
import shutil
from pathlib import Path

import pytest
from playwright.async_api import async_playwright, expect

from tests.support.needs import missing

DESKTOP = {"viewport": {"width": 1280, "height": 800}}
PHONE = {"viewport": {"width": 390, "height": 780}, "is_mobile": True, "has_touch": True}
PATIENCE_MS = 30_000
FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
REPORT_VIOLATIONS = """addEventListener("securitypolicyviolation",
    (event) => console.error(`CSP: ${event.violatedDirective} ${event.blockedURI}`))"""

expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture
def _site_outlives_it(request):
    """A page that outlived the site's clean-up would reconnect, and play on into the next test."""
    if "site" in request.fixturenames:
        request.getfixturevalue("site")


@pytest.fixture
async def browser(_site_outlives_it):
    async with async_playwright() as playwright:
        on_path = map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])
        path = next(filter(None, on_path), playwright.chromium.executable_path)
        if not shutil.which(path):
            missing("Chromium")
        chromium = await playwright.chromium.launch(executable_path=path, args=FLAGS)
        yield chromium
        await chromium.close()


@pytest.fixture
def browser_errors():
    """What the pages complained of. A test that expects a complaint removes it."""
    errors = []
    yield errors
    assert errors == []


@pytest.fixture
def delayed_frames():
    """Every page of the test gets and sends its websocket frames late, at random but in order.

    Setting FRAME_SEED gives other delays, and gives them to every browser test.
    """
    script = Path(__file__).with_name("delayed_frames.js").read_text()
    return f"window.frameSeed = {int(os.environ.get('FRAME_SEED', 1))};\n{script}"


@pytest.fixture
async def new_page(browser, browser_errors, request):
    """`await new_page(**PHONE)` gives a page with cookies of its own: another person."""
    scripts = [REPORT_VIOLATIONS]
    if "delayed_frames" in request.fixturenames or "FRAME_SEED" in os.environ:
        scripts.append(request.getfixturevalue("delayed_frames"))

    def note(message):
        if message.type == "error":
            browser_errors.append(f"{message.text} ({message.location['url']})")

    async def open_page(**options):
        context = await browser.new_context(**{"reduced_motion": "reduce", **DESKTOP, **options})
        context.set_default_timeout(PATIENCE_MS)
        for script in scripts:
            await context.add_init_script(script)
        context.on("console", note)
        context.on("weberror", lambda failure: browser_errors.append(str(failure.error)))
        return await context.new_page()

    return open_page


@pytest.fixture
async def page(new_page):
    return await new_page()
