"""Pass as Human in Chromium, against the scripted provider."""

import pytest
from channels.db import database_sync_to_async as in_database
from playwright.async_api import expect

from games.models import Verdict
from scenarios.models import Persona
from tests.games.pass_as_human.table import respond
from tests.support.browser import PHONE


@pytest.fixture(autouse=True)
def _models(provider, site):
    provider.respond = respond
    for name in ("Ada", "Ben", "Cho", "Dev"):
        facts = {"first_fact": "keeps bees", "second_fact": "hates mint"}
        Persona.objects.create(name=name, city="Hull", job="baker", **facts)


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


async def choose(page, site, seats, rounds):
    await page.goto(f"{site.url}/play/pass_as_human/")
    await page.get_by_text("Change the set-up").click()
    await page.get_by_label("Seats").fill(str(seats))
    await page.get_by_label("Rounds").fill(str(rounds))


async def seat_of(page):
    return await page.locator(".ph-welcome .ph-avatar").text_content()


async def vote(page, human=None):
    """Call one seat human and the rest AI."""
    await button(page, "Cast your ballot").wait_for()
    for card in await page.locator(".ph-suspect").all():
        is_human = await card.get_attribute("aria-label") == f"Seat {human}"
        await card.get_by_label("Human" if is_human else "AI", exact=True).check()
        await card.get_by_label("How sure?").fill("90")
        await card.get_by_label("Why?").fill("Rude enough." if is_human else "Says lol.")


async def test_a_person_whispers_votes_and_sees_how_human_they_seemed(new_page, site):
    page = await new_page(**PHONE)
    await choose(page, site, seats=4, rounds=2)
    await page.get_by_label("Everyone gets a persona").check()
    await button(page, "Play now").click()
    await expect(page.locator(".ph-persona")).to_contain_text("keeps bees")
    other = "2" if await seat_of(page) == "1" else "1"
    box = page.get_by_label("Your message")

    await button(page, f"Seat {other}").click()
    await box.fill("<b>Psst.</b> Are you real?")
    await page.reload()
    await expect(box).to_have_attribute("placeholder", f"Whisper to Seat {other}")
    await button(page, "Send").click()
    await expect(page.locator(".ph-line.mine.whisper")).to_contain_text("<b>Psst.</b>")
    await expect(box).to_have_value("")
    await button(page, "Pass").click()

    await vote(page)
    await page.reload()
    await expect(page.locator(".ph-content")).not_to_contain_text("Keep it dull.")
    await button(page, "Cast your ballot").click()
    await button(page, "Say nothing").click()

    reveal = page.locator(".ph-reveal")
    await expect(reveal.locator("h2")).to_have_text("They all took you for an AI")
    await expect(reveal.locator(".ph-score")).to_contain_text("20%")
    await expect(reveal).to_contain_text("Your own calls: 3 of 3 right.")
    await expect(reveal.locator(".ph-card.mine")).to_contain_text("Too tidy.")
    await expect(reveal.locator(".stamp")).to_have_text(["Human", "AI", "AI", "AI"])
    await expect(reveal.locator("h2")).to_be_in_viewport()
    assert await page.locator(".ph-scroller").evaluate("box => box.scrollWidth <= box.clientWidth")
    assert await in_database(Verdict.objects.filter(confidence=90, reason="Says lol.").count)() == 3

    await page.get_by_role("link", name="See everything").click()
    await expect(page.locator(".ph-persona")).to_have_count(4)
    await expect(page.locator(".ph-thought").first).to_contain_text("Keep it dull.")
    await expect(page.locator(".ph-reveal h2")).to_have_text("Who was what")


async def test_two_people_meet_through_the_lobby_and_find_each_other(new_page, site):
    host, friend, onlooker = await new_page(), await new_page(**PHONE), await new_page()
    await choose(host, site, seats=3, rounds=1)
    await host.get_by_label("Anyone may watch").check()
    await button(host, "Invite friends").click()
    await friend.goto(await host.get_by_label("Link", exact=True).input_value())
    await friend.get_by_label("Anyone may watch").check()
    await button(friend, "Take a seat").click()
    await button(friend, "Start now").wait_for()
    await button(host, "Start now").click()
    seat = {page: await seat_of(page) for page in (host, friend)}
    await onlooker.goto(host.url.replace("/games/", "/watch/"))
    order = await host.locator(".ph-strip .ph-avatar").all_text_contents()
    first, second = sorted(seat, key=lambda page: order.index(seat[page]))

    await button(first, f"Seat {seat[second]}").click()
    await first.get_by_label("Your message").fill("The other one is a bot.")
    await button(first, "Send").click()
    await expect(second.locator(".ph-line.for-me")).to_contain_text("whisper to you")
    await second.locator(".ph-inbox button", has_text="is a bot").click()
    await second.get_by_label("Your message").fill("Obviously.")
    await button(second, "Send").click()
    await expect(first.locator(".ph-line.for-me")).to_contain_text("Obviously.")

    await expect(onlooker.get_by_text("Nothing reached you")).to_have_count(2)
    await expect(onlooker.locator(".ph-line:not(.ph-typing)")).to_contain_text(["long day lol"])
    await expect(onlooker.locator(".ph")).not_to_contain_text("is a bot")
    for page, other in ((first, second), (second, first)):
        await vote(page, human=seat[other])
        await button(page, "Cast your ballot").click()
        await page.get_by_label("Your answer").fill("Not last I checked.")
        await button(page, "Answer").click()

    for page in (host, friend):
        await expect(page.locator(".ph-reveal h2")).to_have_text("1 of 2 took you for human")
        await expect(page.locator(".ph-reveal h2")).to_be_in_viewport()
        await expect(page.locator(".ph-reveal")).to_contain_text("Your own calls: 2 of 2 right.")
        await expect(page.locator(".ph-card.mine")).to_contain_text("Rude enough.")
    await expect(onlooker.locator(".stamp")).to_have_text(["Human", "Human", "AI"])
