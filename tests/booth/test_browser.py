"""The kiosk, the projector and the microphone in Chromium."""

import array
import io
import wave

import pytest
from asgiref.sync import sync_to_async
from playwright.async_api import expect

from booth.kiosk import pairing_code
from booth.models import Kiosk
from games.models import Seat, Session, Status, Turn
from tests.booth import played
from tests.browser.room import Room
from tests.support import browser as chromium
from tests.support.provider import Answer, Gate
from tests.support.stored_games import store_games

HALL = {"viewport": {"width": 1920, "height": 1080}}
FAKE_MICROPHONE = ["--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream"]
# The real one would call the browser's maker.
RECOGNISER = """window.SpeechRecognition = class {
    start() { window.heardIn = this.lang; this.onstart(); }
    stop() { %s; this.onend(); }
    abort() {}
}"""


@pytest.fixture(autouse=True)
def _microphone(monkeypatch, site, case):
    monkeypatch.setattr(chromium, "FLAGS", chromium.FLAGS + FAKE_MICROPHONE)


@pytest.fixture
async def tablet(new_page, site):
    page = await new_page()
    await page.clock.install()
    await page.goto(f"{site.url}/booth/pair/")
    await page.locator("[name=code]").fill(pairing_code(await Kiosk.objects.acreate(name="Left")))
    await page.keyboard.press("Enter")
    await expect(button(page, "Touch to play")).to_be_visible()
    return page


def button(page, name):
    return page.get_by_role("button", name=name)


async def sit_down(page, answer="I agree"):
    await page.mouse.click(20, 20)
    await button(page, answer).click()
    await button(page, "Start an interrogation").click()
    await button(page, "To the questioning").click()
    room = Room(page)
    await expect(room.budget).to_have_text(["3 left", "3 left"])
    return room


async def next_player(page):
    await button(page, "Next player").click()
    await expect(button(page, "Touch to play")).to_be_visible()


async def test_the_next_visitor_finds_nothing_of_the_last(tablet, site, browser_errors):
    room = await sit_down(tablet)
    await room.ask("Both", "MARKER, who opened it?")
    await expect(room.answers).to_have_count(2)
    await room.shut_off(await room.liar())
    await expect(tablet.get_by_role("heading", level=1)).to_have_text("You caught the rogue")
    await expect(tablet.locator("#copy")).to_be_hidden()
    copying = "document.body.dispatchEvent(new Event('copy', {bubbles: true, cancelable: true}))"
    assert not await tablet.evaluate(copying)
    await tablet.goto(await tablet.get_by_label("Link to the replay").input_value())
    await expect(tablet.locator("body")).to_contain_text("MARKER")
    await tablet.goto(site.url)
    await button(tablet, "Start an interrogation").click()
    await button(tablet, "To the questioning").click()
    await room.question.fill("MARKER, half written")
    other_tab = await tablet.context.new_page()
    await other_tab.goto(tablet.url)

    await next_player(tablet)
    assert "MARKER" not in await tablet.evaluate("JSON.stringify([sessionStorage, localStorage])")
    await expect(button(other_tab, "Touch to play")).to_be_visible()
    await other_tab.close()
    for _ in ("the home page", "the replay", "the reveal"):
        async with tablet.expect_event("load", lambda page: page.url.endswith("/booth/")):
            await tablet.evaluate("history.back()")
        await expect(tablet.locator("body")).not_to_contain_text("MARKER")
    browser_errors[:] = [error for error in browser_errors if "404" not in error]

    await sit_down(tablet, "No thanks")
    await expect(room.question).to_be_empty()
    seats = Seat.objects.exclude(visitor="").order_by("pk")
    rows = await sync_to_async(list)(seats.values_list("visitor", "consent", "session__status"))
    assert [row[1:] for row in rows] == [(1, "finished"), (1, "abandoned"), (None, "playing")]
    assert rows[0][0] == rows[1][0] != rows[2][0]


async def test_a_tables_replay_offers_no_link_to_copy(tablet, site):
    [game] = await sync_to_async(store_games)("word_wolf", 1, public=True)
    await tablet.goto(f"{site.url}/replay/{game.share_token}/")
    await expect(tablet.locator("#replay")).to_be_visible()
    await expect(tablet.locator("#copy")).to_have_css("display", "none")


async def test_idleness_is_counted_down_but_never_while_a_model_answers(tablet, provider):
    room = await sit_down(tablet)
    countdown = tablet.locator(".kiosk-countdown")
    provider.script(Answer("Let me think.", gate=(gate := Gate(after=0))))
    await room.ask("Argus", "Well?")
    await gate.wait()
    async with tablet.expect_response("**/booth/busy/"):
        await tablet.clock.fast_forward("10:00")
    await expect(countdown).to_be_hidden()
    gate.release()
    await expect(room.answers).to_have_text(["Let me think."])
    async with tablet.expect_response("**/booth/busy/"):
        pass

    await tablet.clock.fast_forward("01:15")
    await expect(countdown).to_be_visible()
    await tablet.mouse.click(5, 300)
    await expect(countdown).to_be_visible()
    await button(tablet, "Keep playing").click()
    await expect(countdown).to_be_hidden()
    assert (await Session.objects.aget()).status == Status.PLAYING

    await tablet.clock.fast_forward("01:31")
    await expect(button(tablet, "Touch to play")).to_be_visible()
    assert (await Session.objects.aget()).status == Status.ABANDONED


async def test_a_page_opened_long_after_the_last_touch_does_not_resume_the_visit(tablet):
    await sit_down(tablet)
    game = tablet.url
    await tablet.goto("about:blank")
    await tablet.clock.fast_forward("10:00")
    await tablet.goto(game, wait_until="commit")
    await expect(button(tablet, "Touch to play")).to_be_visible()
    assert (await Session.objects.aget()).status == Status.ABANDONED


async def test_a_language_left_on_the_attract_screen_goes_back_to_the_booths(tablet):
    await button(tablet, "Italiano").click()
    await expect(tablet.locator("html")).to_have_attribute("lang", "it")
    await tablet.wait_for_load_state()
    await tablet.clock.fast_forward("01:31")
    await expect(tablet.locator("html")).to_have_attribute("lang", "en")


async def test_a_reset_with_the_site_out_of_reach_blanks_the_screen(tablet, browser_errors):
    room = await sit_down(tablet)
    await room.question.fill("MARKER")
    await tablet.route("**/booth/reset/", lambda route: route.abort())
    await button(tablet, "Next player").click()
    await expect(tablet.locator("body")).to_have_text("ONE MOMENT…", use_inner_text=True)
    await tablet.unroute("**/booth/reset/")
    await expect(button(tablet, "Touch to play")).to_be_visible()
    browser_errors[:] = [error for error in browser_errors if "/booth/reset/" not in error]


async def test_the_projector_keeps_up_and_fits_the_screen(new_page, site, settings, browser_errors):
    settings.ROGUE_SITE_URL = "http://192.168.1.20:8000"
    page = await new_page(**HALL)
    await page.goto(f"{site.url}/booth/score/")
    await expect(page.get_by_text("Nobody has played yet today")).to_be_visible()
    await expect(page.locator(".qr")).to_be_in_viewport(ratio=1)

    store = sync_to_async(played.store)
    for briefing in ("informed", "cover_only"):
        await store(2, person=briefing == "informed", rule=False, briefing=briefing)
        await store(person=True, rule=None, briefing=briefing)
    await expect(page.locator(".standing h2")).to_have_text(["People lead", "Dead level"])
    await expect(page.locator(".lane b")).to_have_text(["2", "0", "0", "0"])
    assert await page.evaluate("document.documentElement.scrollHeight") == 1080

    await page.route("**/boards/*", lambda route: route.abort())
    await expect(page.get_by_text("Connection lost")).to_be_visible()
    await expect(page.locator(".standing")).to_have_count(2)
    await page.close()
    browser_errors[:] = [error for error in browser_errors if "/boards/" not in error]


async def test_a_spoken_question_waits_in_the_box(page, site, transcriber):
    room = await Room.enter(page, site)
    await button(page, "Dictate").click()
    await expect(page.locator(".dictation")).to_contain_text("this site’s own server")
    await button(page, "Start listening").click()
    await expect(button(page, "Dictate")).to_have_attribute("aria-pressed", "true")
    await page.wait_for_timeout(300)
    await button(page, "Cancel").click()
    await expect(page.locator(".dictation")).to_be_empty()
    await button(page, "Dictate").click()
    await expect(button(page, "Dictate")).to_have_attribute("aria-pressed", "true")
    await page.wait_for_timeout(1500)
    await button(page, "Dictate").click()
    await expect(room.question).to_have_value("Who opened it?")
    assert not await Turn.objects.filter(kind="question").aexists()
    (uncancelled,) = transcriber.requests
    with wave.open(io.BytesIO(uncancelled["file"])) as sound:
        assert max(array.array("h", sound.readframes(10**6))) > 1000
    await room.send()
    await expect(room.answers).to_have_count(2)


async def dictate_to_the_browser(page, site, on_stop):
    await page.add_init_script(RECOGNISER % on_stop)
    room = await Room.enter(page, site)
    await button(page, "Dictate").click()
    await expect(page.locator(".dictation")).to_contain_text("send your voice to its maker")
    assert await page.evaluate("window.heardIn") is None
    await button(page, "Start listening").click()
    await button(page, "Dictate").click()
    return room


async def test_the_browser_transcribes_by_default(page, site):
    heard = "this.onresult({results: [[{transcript: 'who was there'}]]})"
    room = await dictate_to_the_browser(page, site, heard)
    await expect(room.question).to_have_value("who was there")
    assert await page.evaluate("window.heardIn") == "en"


async def test_a_recogniser_with_no_service_is_put_out_of_use(page, site):
    await dictate_to_the_browser(page, site, "this.onerror({error: 'network'})")
    await expect(page.locator(".dictation")).to_contain_text("cannot transcribe here")
    await expect(button(page, "Dictate")).to_be_disabled()


@pytest.mark.parametrize(
    ("lack", "reason"),
    [
        ("delete window.SpeechRecognition; delete webkitSpeechRecognition", "cannot transcribe"),
        ("navigator.mediaDevices.enumerateDevices = async () => []", "blocked or missing"),
        ("Object.defineProperty(window, 'isSecureContext', {value: false})", "HTTPS"),
    ],
    ids=["recogniser", "microphone", "https"],
)
async def test_a_microphone_that_cannot_work_says_why(page, site, lack, reason):
    await page.add_init_script(lack)
    await Room.enter(page, site)
    await expect(button(page, "Dictate")).to_be_disabled()
    await button(page, "Dictate").click(force=True)
    await expect(page.locator(".dictation")).to_contain_text(reason)
