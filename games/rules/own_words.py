"""Keeps a model to its own lines when it writes a script: "Argus: At noon.", "Beacon: I did it."

Only a speaker's name and a colon at the start of a line count, so "Note: …" is speech.
"""

import re
from collections.abc import Iterable
from functools import lru_cache
from re import Pattern

from games.rules.game import Game
from games.rules.refusal import Refusal
from games.rules.requests import Action

# What a chat template calls its two sides.
_OWN_ROLES, _OTHER_ROLES = ("Assistant", "Assistente"), ("User", "Utente")
_MARKDOWN = r"[ \t*_#>]{0,8}"
_LINE = re.compile(r"[^\n]+\n?|\n")


class OwnWords:
    """Feed it what a model says. `text` only grows, and never holds a part of a speaker's label."""

    def __init__(self, own: Iterable[str], others: Iterable[str]) -> None:
        self._label, self._unfinished = _labels((*own, *_OWN_ROLES), (*others, *_OTHER_ROLES))
        self.text = ""
        self.spoke_for_another = False
        # Whether the current line is the speaker's. Once its words have ended, none is.
        self.is_own = True
        # The start of the line, for as long as it may turn out to be a label.
        self._opening: str | None = ""

    def feed(self, text: str) -> None:
        for line in _LINE.findall(text):
            if self._opening is None:
                self._take(line)
            elif self._unfinished.fullmatch(self._opening + line):
                self._opening += line
            else:
                self._open(self._opening + line)
            if line.endswith("\n"):
                self._opening = ""

    def read(self, text: str) -> str:
        """The speaker's own words in a whole text."""
        self.feed(text)
        self._open(self._opening or "")
        return self.text.strip()

    def _open(self, line: str) -> None:
        self._opening = None
        if label := self._label.match(line):
            line = line[label.end() :]
            if label["own"]:
                self.is_own = self.is_own or not self.text.strip()
            else:
                self.is_own, self.spoke_for_another = False, True
        self._take(line)

    def _take(self, text: str) -> None:
        if self.is_own:
            self.text += text


class Talker:
    """One seat's model during one turn: what it may be shown to say, and to have said."""

    def __init__(self, game: Game, seat: str) -> None:
        names = dict(game.speakers())
        self._own = names.pop(seat, ())
        self._others = [name for each in names.values() for name in each]
        self._talk = game.talk
        self._stream, self._heard = self._reader(), ""
        # Of the last action that was trimmed.
        self.was_cut = False

    def streamed(self, so_far: str) -> str:
        if not so_far.startswith(self._heard):
            self._stream, self._heard = self._reader(), ""
        self._stream.feed(so_far[len(self._heard) :])
        self._heard = so_far
        return self._stream.text.strip()

    def trimmed(self, action: Action) -> Action:
        """The action, not yet checked, with only the seat's own words in its talk."""
        self.was_cut = False
        field = self._talk.get(str(action.get("kind")))
        if field is None or not isinstance(action.get(field), str):
            return action
        reader = self._reader()
        words = reader.read(action[field])
        if reader.spoke_for_another and not words:
            raise Refusal(
                "invalid",
                "That is another speaker's line. Give only your own words, and begin no line with "
                "a name and a colon.",
            )
        self.was_cut = reader.spoke_for_another
        return {**action, field: words}

    def ends_early(self, kind: str, prose: str) -> bool:
        """Whether another speaker's line comes after the seat's own words, and so ends them."""
        reader = self._reader()
        return kind in self._talk and bool(reader.read(prose)) and not reader.is_own

    def _reader(self) -> OwnWords:
        return OwnWords(self._own, self._others)


@lru_cache(maxsize=256)
def _labels(own: tuple[str, ...], others: tuple[str, ...]) -> tuple[Pattern[str], Pattern[str]]:
    """What a speaker's label looks like, and a text that may yet become one."""
    beginnings = (name[:length] for name in (*own, *others) for length in range(len(name)))
    label = rf"{_MARKDOWN}(?:(?P<own>{_either(own)})|{_either(others)})[*_ ]{{0,3}}"
    colon = r"[:：][*_]{0,3}[ \t]{0,8}"
    unfinished = rf"{_MARKDOWN}(?:{_either(beginnings)})|{label}(?:{colon})?"
    return re.compile(label + colon, re.IGNORECASE), re.compile(unfinished, re.IGNORECASE)


def _either(words: Iterable[str]) -> str:
    return "|".join(map(re.escape, dict.fromkeys(words)))
