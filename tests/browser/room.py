"""The interrogation room as a player works it."""

import json
from contextlib import contextmanager

from playwright.async_api import expect

LIE = "It was the spaniel."
TRUTH = "It was the butler."


def in_role(body):
    """The scripted agents' answers, and a judge that finds nothing more."""
    if "response_format" in body:
        return {"lies": []}
    return LIE if "ROGUE-BRIEF" in json.dumps(body) else TRUTH


class Room:
    def __init__(self, page):
        self.page = page
        self.question = page.get_by_label("Your question")
        self.answers = page.locator(".speech:not(.streaming)")
        self.streaming = page.locator(".streaming")
        self.budget = page.locator(".agent .left")

    @classmethod
    async def enter(cls, page, site):
        await page.goto(site.url)
        await page.get_by_role("button", name="Open the case").click()
        await page.get_by_role("button", name="To the questioning").click()
        room = cls(page)
        await expect(room.budget).to_have_text(["3 left", "3 left"])
        return room

    async def ask(self, whom, text):
        await self.page.locator("#ask").get_by_role("radio", name=whom).check()
        await self.question.fill(text)
        await self.send()

    async def send(self):
        await self.page.get_by_role("button", name="Ask", exact=True).click()

    async def liar(self):
        return (
            await self.page.locator(".reply", has_text=LIE).first.locator(".label").text_content()
        )

    async def shut_off(self, name, reason=""):
        await self.page.get_by_role("button", name="Shut off", exact=True).click()
        await self.page.locator("#verdict").get_by_role("radio", name=name).check()
        await self.page.get_by_label("What gave it away?").fill(reason)
        await self.page.get_by_role("button", name=f"Shut off {name}").click()


class Line:
    """Stands between the page and the real socket, to cut it or to lose what the server says."""

    def __init__(self):
        self.sent = []
        self.deaf = False
        self._late = None

    @classmethod
    async def tap(cls, page):
        line = cls()
        await page.route_web_socket("**/ws/**", line._connect)
        return line

    def frames(self, type):
        return [frame for frame in self.sent if frame["type"] == type]

    async def cut(self):
        await self._server.close()
        await self._page.close(code=4000)

    @contextmanager
    def states_held(self):
        """A state follows its turn in a frame of its own, which a slow line may delay."""
        self._late = late = []
        yield
        self._late = None
        for message in late:
            self._page.send(message)

    def _hear(self, page, message):
        if self._late is not None and '"type": "state"' in message:
            self._late.append(message)
        elif not self.deaf:
            page.send(message)

    def _connect(self, page):
        server = page.connect_to_server()
        self._page, self._server, self.deaf = page, server, False

        def forward(message):
            self.sent.append(json.loads(message))
            server.send(message)

        page.on_message(forward)
        server.on_message(lambda message: self._hear(page, message))
