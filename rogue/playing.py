"""Steps a game by hand, through the site's own rules, prompts and reading of replies."""

import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from pydantic import ValidationError

from games.prompts import languages_of, prompt_for
from games.rules import replies, requests
from games.rules.fields import Thinking
from games.rules.game import Game, Result, Settings
from games.rules.own_words import Talker
from games.rules.registry import games, module_of, packages
from games.rules.turns import Turn
from providers.errors import Kind
from providers.reasoning import ThoughtSplitter
from providers.reply_reading import MAX_ASKS, Reader, Unusable
from providers.request import Messages, alternating
from providers.text import storable
from scenarios.files.shipped import shipped

# A dialogue that writes a case for a site, and is no game without one.
_NARRATOR = "narrator"
# How often an endpoint, by default, sends a request that gets no words back.
_MOST_BLANKS = 3


@dataclass(frozen=True)
class Request:
    """What the site would send to the model in this seat."""

    seat: str
    messages: Messages = field(repr=False)
    # The JSON Schema of the reply, or None if it is plain text.
    schema: dict[str, Any] | None = field(repr=False)
    # It stays the same when the seat is asked again.
    key: str


class _Asking:
    """One request, as the game stood when it opened, and its unusable replies so far."""

    def __init__(self, game: Game, request: requests.Request) -> None:
        asked = request.without(Thinking) if request.thinking is False else request
        self.reader = Reader(
            partial(replies.read, game, asked, Talker(game, asked.seat)),
            replies.schema(asked),
            allow_empty=replies.accepts_silence(asked),
        )
        self._prompt = prompt_for(game, asked)
        self.request = Request(asked.seat, alternating(self._prompt), self.reader.schema, asked.key)
        self._bad = self._blank = 0

    def again(self, text: str, fault: Unusable) -> bool:
        """Whether the seat is asked once more. A refusal stands."""
        if fault.kind == Kind.EMPTY:
            self._blank += 1
            return self._blank < _MOST_BLANKS
        self._bad, self._blank = self._bad + 1, 0
        messages = [*self._prompt, *self.reader.correction(self._prompt, text, str(fault))]
        last = self.request
        self.request = Request(last.seat, alternating(messages), last.schema, last.key)
        return fault.kind != Kind.REFUSAL and self._bad < MAX_ASKS


class Play:
    """A game in which you answer for every seat."""

    def __init__(self, game: Game) -> None:
        self._game = game.begin()
        self._asking: dict[str, _Asking] = {}
        self._is_abandoned = False
        self._open()

    def __repr__(self) -> str:
        seats = ", ".join(request.seat for request in self.requests)
        return f"<{self._game.name}: {f'waiting for {seats}' if seats else self.result}>"

    @property
    def requests(self) -> list[Request]:
        """What the game waits for. They may be answered in any order."""
        return [asking.request for asking in self._asking.values()]

    @property
    def settings(self) -> Settings:
        return self._game.settings

    @property
    def turns(self) -> tuple[Turn, ...]:
        """All that has happened, secrets included."""
        return self._game.turns

    @property
    def result(self) -> Result | None:
        """None until the reveal, or until the game is abandoned."""
        if self._game.revealed:
            return self._game.result()
        return Result("abandoned") if self._is_abandoned else None

    def step(self, request: Request, reply: str, *, seconds: float | None = None) -> None:
        """Play what a model wrote. `seconds` is how long it took, for rules that show that.

        After an unusable reply the request is back in `requests`, with what was wrong. A refusal,
        or a third such reply, takes the rules' fallback.
        """
        if not isinstance(reply, str):
            raise TypeError(f"A reply is the text that a model wrote, not {type(reply).__name__}.")
        if not (asking := self._asking.get(request.key)):
            raise ValueError(f"The game does not wait for “{request.key}”. See game.requests.")
        splitter = ThoughtSplitter()
        splitter.feed(storable(reply))
        splitter.finish()
        text, wanted = splitter.speech.strip(), self._game.open[request.key]
        try:
            if not text and (splitter.depth or not asking.reader.allow_empty):
                raise Unusable(Kind.EMPTY, "The model said nothing.")
            action, _ = asking.reader.read(text)
        except Unusable as fault:
            if asking.again(text, fault):
                return
            if wanted.fallback is None:
                self._is_abandoned = True
            else:
                self._game = self._game.play(wanted, wanted.fallback, fault.kind.value)
        else:
            action = replies.with_thinking(self._game, action, splitter.thoughts.strip())
            self._game = self._game.play(wanted, wanted.with_seconds(action, seconds))
        self._open()

    def _open(self) -> None:
        game = self._game
        self._is_abandoned |= not game.over and len(game.turns) > game.most_turns
        self._asking = {
            key: self._asking.get(key) or _Asking(game, request)
            for key, request in game.open.items()
            if not (request.optional or self._is_abandoned)
        }


def make(name: str, seed: int | str | None, options: Mapping[str, Any]) -> Play:
    known = [game for game in packages() if game != _NARRATOR]
    if name not in known:
        raise ValueError(f"There is no game “{name}”. There are: {', '.join(known)}.")
    rules, languages = games()[name], sorted(languages_of(name))
    fields = [key for key, each in rules.settings_type.model_fields.items() if not each.exclude]
    # As on a site whose model is not a small one.
    judged = {"judge": True} if "judge" in fields else {}
    chosen: dict[str, Any] = {"language": "en", **judged, **options}
    if chosen["language"] not in languages:
        raise ValueError(f"{name} is played in {' or '.join(languages)}, not {chosen['language']}.")
    seed = secrets.token_urlsafe(16) if seed is None else str(seed)
    try:
        if material := module_of(name, "material"):
            made = material.settings(chosen, seed, shipped)
        else:
            made = rules.settings_type(**chosen)
    except ValidationError as error:
        first = error.errors()[0]
        option = ".".join(map(str, first["loc"]))
        if first["type"] == "extra_forbidden" and len(first["loc"]) == 1:
            cause = f"there is no option “{option}”. The options are: {', '.join(fields)}."
        else:
            cause = f"{option}: " * bool(option) + first["msg"].removeprefix("Value error, ")
        raise ValueError(f"{name}: {cause}") from None
    return Play(rules(made, seed))
