"""A person on a phone, in Italian, whose words are the longer ones. Each stop is inspected."""

from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

from django.urls import Resolver404, resolve
from django.utils import translation
from django.utils.translation.trans_real import DjangoTranslation

from tests.support.browser import PHONE

LANGUAGE = "it"
AXE = Path(__file__).with_name("axe-core").joinpath("axe.min.js").read_text("utf-8")
FAULTS = """async () => {
    await document.fonts.ready;
    // Contrast cannot be worked out over the room's glow or the paper's grain.
    for (const each of document.querySelectorAll("body, .paper"))
        each.style.backgroundImage = "none";
    const { violations } = await axe.run({ resultTypes: ["violations"], preload: false });
    const faults = violations
        .filter(({ impact }) => ["serious", "critical"].includes(impact))
        .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.target}`));
    for (const button of document.querySelectorAll(".button:not(.skip-link)"))
        if (button.scrollWidth > button.clientWidth + 1)
            faults.push(`too narrow for its words: ${button.textContent}`);
    if (document.documentElement.scrollWidth > document.documentElement.clientWidth)
        faults.push("the page is wider than the screen");
    return faults;
}"""


class Tour:
    def __init__(self, site, new_page, provider, set_caps):
        self.site, self.new_page = site, new_page
        self.provider, self.set_caps = provider, set_caps
        self.page = None
        self.routes, self.error_pages, self.faults = set(), set(), []
        self._scripts = DjangoTranslation(LANGUAGE, domain="djangojs")

    async def become_a_newcomer(self):
        if self.page:
            await self.page.context.close()
        self.page = await self.new_page(**PHONE, locale=LANGUAGE)
        self.page.on("response", self._note_error_page)

    def _note_error_page(self, response):
        if response.request.is_navigation_request() and not response.ok:
            self.error_pages.add(response.url)

    def translated(self, english):
        with translation.override(LANGUAGE):
            return self._scripts.gettext(translation.gettext(english))

    def control(self, english):
        name = self.translated(english)
        button, link = (self.page.get_by_role(role, name=name) for role in ("button", "link"))
        return button.or_(link).first

    async def press(self, english):
        await self.control(english).click()

    async def visit(self, name, path, ready="main", status=200):
        response = await self.page.goto(self.site.url + path)
        assert response.status == status, name
        await self.inspect(name, ready)

    async def inspect(self, name, ready):
        """`ready` selects something that only the state meant shows."""
        await self.page.locator(ready).first.wait_for()
        await self.page.wait_for_load_state()
        if not await self.page.evaluate("'axe' in window"):
            await self.page.evaluate(f"() => {{ {AXE} }}")
        self.faults += [f"{name}: {fault}" for fault in await self.page.evaluate(FAULTS)]
        with suppress(Resolver404):
            self.routes.add(resolve(urlsplit(self.page.url).path).route)
