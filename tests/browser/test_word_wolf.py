"""Word Wolf in Chromium, against the scripted provider."""

import asyncio

import pytest
from channels.db import database_sync_to_async as in_database
from playwright.async_api import expect

from games.models import Seat, Session, Turn
from scenarios.models import WordPair
from tests.games.word_wolf.scripted import add_pairs, asked_for, respond
from tests.support.browser import DESKTOP, PHONE
from tests.support.provider import Answer, Gate


@pytest.fixture(autouse=True)
def _table(provider, site):
    add_pairs()
    provider.respond = respond


async def sit_down(page, site, way="Play now", **options):
    await page.goto(f"{site.url}/play/word_wolf/")
    await page.get_by_text("Change the set-up").click()
    for label, value in {"Players": 4, "Wolves": 1, "Rounds": 1, **options}.items():
        await page.get_by_label(label, exact=True).fill(str(value))
    await page.get_by_role("button", name=way).click()
    await expect(page.locator(".ww-seat").first).to_be_visible()


async def speak(page, text):
    await expect(page.get_by_text("Your turn.")).to_be_visible()
    await page.get_by_label("Your statement").fill(text)
    await page.get_by_role("button", name="Say it").click()


async def vote(page):
    await expect(page.get_by_role("button", name="Pick a player")).to_be_disabled()
    await page.locator(".ww-seat").filter(has_not_text="(you)").last.click()
    await page.get_by_role("button", name="Vote out").click()


@pytest.fixture
def as_the_wolf(monkeypatch):
    """The person is Alice, whom the scripted models vote out, and she is the wolf."""
    rules = "rogue_games.word_wolf.rules.WordWolf"
    deal = {
        "words": {"citizen": "pancake", "wolf": "waffle"},
        "wolves": ["Alice"],
        "orders": [["Bob", "Alice", "Charlie", "Diana"]],
    }
    monkeypatch.setattr(f"{rules}.deal", lambda game: deal)
    monkeypatch.setattr(
        "rogue_games.word_wolf.setup.SETUP.seats_for_people", lambda game: ["Alice"]
    )
    WordPair.objects.exclude(first="pancake").delete()


@pytest.mark.parametrize("device", [DESKTOP, PHONE], ids=["desktop", "phone"])
async def test_a_caught_wolf_wins_with_the_comeback_guess(site, new_page, as_the_wolf, device):
    page = await new_page(**device)
    await sit_down(page, site)

    await expect(page.locator(".ww-card")).to_contain_text("waffle")
    await page.get_by_label("Your statement").fill("I love a Waffle!")
    await expect(page.get_by_text("That is your secret word.")).to_be_visible()
    await page.reload()
    await expect(page.get_by_label("Your statement")).to_have_value("I love a Waffle!")
    await speak(page, "<b>Waffles</b> have pockets.")
    await expect(page.get_by_text("<b>Waffles</b> have pockets.")).to_be_visible()
    await vote(page)
    await expect(page.locator(".ww-unmasking")).to_contain_text("You are out. And you were…Wolf")
    assert "pancake" not in await page.content()
    assert "Musings" not in await page.content()
    await page.get_by_label("The citizens’ word").fill("The Pancakes")
    await page.get_by_role("button", name="Guess").click()

    await expect(page.get_by_role("heading", name="Wolves win")).to_be_visible()
    await expect(page.locator(".ww-talk")).to_contain_text("You were a wolf, and you won")
    await expect(page.get_by_text("Said “waffle”")).to_be_attached()
    assert await page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    await page.get_by_role("link", name="See everything").click()
    await expect(page.locator(".ww-seat [data-role=wolf]")).to_have_count(1)
    await expect(page.locator(".ww-thought").first).to_contain_text("Musings of Bob.")


async def test_a_statement_streams_and_its_thinking_does_not(site, page, provider, as_the_wolf):
    await sit_down(page, site)
    await expect(page.get_by_text("Your turn.")).to_be_visible()
    gate = Gate(after=7)
    reply = '{"thinking": "Musings here.", "statement": "Flat and round and warm."}'
    provider.script(Answer(reply, gate=gate, token_delay=0.1))
    await speak(page, "It has pockets.")

    charlie = page.locator(".ww-move[data-seat=Charlie]")
    await expect(charlie.locator(".streaming")).to_contain_text("Flat")
    await expect(page.locator(".ww-seat.lit")).to_have_text("Charlie")
    assert "Musings" not in await page.content()
    gate.release()
    await expect(charlie).to_have_text("CharlieFlat and round and warm.")


async def test_a_player_can_leave_before_the_stage_has_loaded(site, page):
    held = asyncio.Queue()
    await page.route("**/word_wolf/stage.js", lambda route: held.put_nowait(route))
    await page.goto(f"{site.url}/play/word_wolf/")
    await page.get_by_text("Change the set-up").click()
    await page.get_by_role("button", name="Play now").click()
    stage = await held.get()

    await page.locator("#ask-leave").click()
    await page.locator("#leave").click()
    await stage.continue_()

    await expect(page.get_by_text("Abandoned", exact=True)).to_be_visible()


async def test_the_reveal_waits_for_the_count(site, new_page, as_the_wolf):
    page = await new_page(reduced_motion="no-preference")
    await page.goto(f"{site.url}/play/word_wolf/?chosen=1&players=4&wolves=1&rounds=1&games=1")
    await page.get_by_role("button", name="Play now").click()
    await speak(page, "It has pockets.")
    await page.clock.install()
    await page.clock.pause_at(await page.evaluate("Date.now() / 1000 + 5"))
    await vote(page)

    await expect(page.locator("#afterwards")).not_to_have_attribute("hidden", "")
    await expect(page.get_by_role("heading", name="The count")).to_be_visible()
    await expect(page.locator("#afterwards")).to_be_hidden()
    await expect(page.locator(".ww-reveal, .ww-seat [data-role]")).to_have_count(0)
    await page.clock.run_for(20_000)
    await expect(page.get_by_role("heading", name="Citizens win")).to_be_visible()
    await expect(page.locator("#afterwards")).to_be_visible()


async def test_a_person_plays_a_series_and_reads_the_lessons(site, page, provider):
    def spare_the_person(body):
        if "vote" not in asked_for(body):
            return respond(body)
        return {"thinking": "", "vote": next(n for n in asked_for(body)["vote"]["enum"] if n != me)}

    provider.respond = spare_the_person
    await sit_down(page, site, **{"Games in a row": 2})
    for game, onward in [(1, "Next game"), (2, "Final score")]:
        await expect(page.get_by_text(f"Game {game} of 2")).to_be_visible()
        me = await page.locator("#stage").get_attribute("data-viewer")
        await speak(page, "Hard to say.")
        await vote(page)
        await expect(page.locator(".ww-reveal")).to_be_visible()
        await expect(page.locator(".ww-dock")).to_be_hidden()
        await page.get_by_role("link", name=onward).click()

    await page.wait_for_url("**/series/*/")
    while await (again := page.get_by_role("link", name="Look again")).count():
        async with page.expect_navigation():
            await again.click()
    await expect(page.locator(".series-player").first.locator("ins")).to_have_count(2)
    reflected = await in_database(list)(
        Turn.objects.filter(kind="reflection").values_list("session", "seat")
    )
    people = await in_database(list)(Seat.objects.filter(model=None).values_list("session", "name"))
    assert len(reflected) == 6
    assert not set(reflected) & set(people)
    assert await Session.objects.filter(status="finished").acount() == 2
