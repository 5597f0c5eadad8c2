import pytest
from playwright.async_api import expect

from analysis.annotation.models import Annotation
from tests.analysis.annotation.desk import WORDS, codes, game, rita  # noqa: F401
from tests.support.browser import PHONE

SELECT = """(element, words) => {
    const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT), places = [];
    while (walker.nextNode())
        for (let n = 0; n < walker.currentNode.length; n++) places.push([walker.currentNode, n]);
    const from = element.textContent.indexOf(words), [last, at] = places[from + words.length - 1];
    getSelection().setBaseAndExtent(...places[from], last, at + 1);
}"""


@pytest.fixture
def open_transcript(site, game, codes, rita):  # noqa: F811
    async def at_the_answer(page):
        cookies = [{"name": n, "value": c.value, "url": site.url} for n, c in rita.cookies.items()]
        await page.context.add_cookies(cookies)
        await page.goto(f"{site.url}/admin/games/session/{game.pk}/change/")
        await page.locator("#annotations[data-ready]").wait_for()
        return page.locator(f"#turn-{game.said}")

    return at_the_answer


async def spans():
    return [WORDS[row.start : row.end] async for row in Annotation.objects.current()]


async def test_overlapping_spans_are_annotated_edited_and_withdrawn(page, open_transcript):
    turn = await open_transcript(page)
    text = turn.locator("[data-turn-text]")
    for words, key in (("👩‍👩‍👧 I was 𝒽ome", "1"), ("𝒽ome all night", "2")):
        await text.evaluate(SELECT, words)
        for pressed in ("a", key, "Enter"):
            await page.keyboard.press(pressed)
        await expect(turn.get_by_text(f"“{words}”")).to_be_visible()
    assert await spans() == ["👩‍👩‍👧 I was 𝒽ome", "𝒽ome all night"]
    for marks, words in (("mark", "👩‍👩‍👧 I was 𝒽ome all night"), ("mark[data-depth='2']", "𝒽ome")):
        assert "".join(await text.locator(marks).all_text_contents()) == words
    assert await text.text_content() == WORDS

    await turn.get_by_role("button", name="Edit alibi").click()
    await page.get_by_label("The turn’s words").focus()
    for pressed in ("Control+Home", "x", "Shift+ArrowRight", "Shift+ArrowRight"):
        await page.keyboard.press(pressed)
    await page.get_by_role("textbox", name="Note").fill("<i>narrower</i>")
    await page.keyboard.press("Control+Enter")
    await turn.get_by_text("1 earlier version").click()
    await expect(turn).to_contain_text("<i>narrower</i>")
    await turn.get_by_role("button", name="Withdraw évasion").click()
    await expect(text.locator("mark")).to_have_text(["Sì"])
    assert await spans() == ["Sì"]
    await page.get_by_label("Show withdrawn").check()
    await expect(turn.get_by_text("“𝒽ome all night”")).to_be_visible()


async def test_a_span_and_the_game_are_annotated_on_a_phone(new_page, open_transcript):
    page = await new_page(**PHONE)
    turn = await open_transcript(page)
    await turn.locator("[data-turn-text]").evaluate(SELECT, "all night")
    await page.get_by_role("button", name="Annotate the selection").tap()
    await page.get_by_role("button", name="Save").tap()
    await expect(page.get_by_text("Choose a label or write a note.")).to_be_visible()
    await page.get_by_role("radio", name="alibi").tap()
    await page.get_by_role("button", name="Save").tap()
    await expect(turn.locator("mark")).to_have_text("all night")

    await page.get_by_role("button", name="Annotate the game").tap()
    await page.get_by_role("textbox", name="Note").fill("A slow start")
    await page.get_by_role("button", name="Save").tap()
    await expect(page.locator("[data-of-game]")).to_contain_text("A slow start")
    assert await page.evaluate("document.documentElement.scrollWidth") == 390
