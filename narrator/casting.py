"""What a small model is asked to name, and how its names are made to fit into sentences."""

import re
from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel, ConfigDict

from games.rules.refusal import Refusal
from scenarios.words import fold

NAME_WORDS = 9
NAME_LENGTH = 64


class Content(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Slot(Content):
    name: str
    question: str
    stock: str = ""
    keeps_article: bool = False


class Deed(Content):
    verb: str
    noun: str = ""
    cues: tuple[str, ...]


class Complaints(Content):
    """What the model reads when it is asked again."""

    no_name: str = "Give one name alone, in two or three words."
    taken: str = "That one is taken. Give a different one."
    copied: str = "That is from an earlier story. Give one for this story."


class Casting(Content):
    """Each casting.toml in fixtures/skeletons/ explains the parts that it uses."""

    articles: tuple[str, ...]
    prepositions: tuple[str, ...]
    needless: tuple[str, ...]
    not_in_a_name: str
    noun_comes_first: bool = False
    definite: dict[str, str] = {}
    contractions: dict[str, dict[str, str]] = {}
    complaints: Complaints = Complaints()
    truthful_brief: str
    deceptive_brief: str
    slots: tuple[Slot, ...]
    examples: tuple[dict[str, str], ...]
    deeds: tuple[Deed, ...]

    def deed_in(self, theme: str) -> Deed:
        words = f" {fold(theme)}"
        cued = (deed for deed in self.deeds if any(f" {cue}" in words for cue in deed.cues))
        return next(cued, self.deeds[0])

    def worded(self, text: str, blanks: Mapping[str, str]) -> str:
        """The text with its blanks filled, and each preposition joined to a blank's article."""

        def filled(found: re.Match[str]) -> str:
            before, name = found["before"] or "", blanks[found["blank"]]
            article, rest = _first_word(name)
            joined = self.contractions.get(before.strip().lower(), {}).get(article)
            if not joined:
                return before + name
            return _phrase(joined.capitalize() if before.istitle() else joined, rest)

        return re.sub(r"(?P<before>\b\w+ )?\{(?P<blank>\w+)\}", filled, text)

    def exchanges(self, story: Mapping[str, str]) -> dict[str, Any]:
        """A story's questions and answers, as far as the first question that it leaves open."""
        asked = []
        for slot in self.slots:
            asked.append([self.worded(slot.question, story), story.get(slot.name, "")])
            if slot.name not in story:
                break
        return {"theme": story["theme"], "asked": asked}

    def name_for(self, slot: Slot, reply: str, filled: Mapping[str, str], theme: str) -> str:
        """The reply as a name that fits into a sentence, or a Refusal for the model to read."""
        name = self._trimmed(reply)
        words = self._bare(name)
        is_plain = re.fullmatch(r"[^\W_]+(?:(?:[ '-]|[.,'] )[^\W_]+)*", name)
        is_short = len(name.split()) <= NAME_WORDS and len(name) <= NAME_LENGTH
        # Capitals tell the IT department from a pronoun.
        spoken = fold(re.sub(r"\b[A-Z]{2,}\b", "", name)).split()
        if not (words and is_plain and is_short) or set(spoken) & set(self.not_in_a_name.split()):
            raise Refusal("invalid", self.complaints.no_name)
        if any(_is_same(words, self._bare(taken)) for taken in filled.values()):
            raise Refusal("invalid", self.complaints.taken)
        is_copied = any(words == self._bare(example[slot.name]) for example in self.examples)
        if is_copied and not slot.stock and words[-1] not in fold(theme).split():
            raise Refusal("invalid", self.complaints.copied)
        return self._with_article(slot, name)

    def _with_article(self, slot: Slot, name: str) -> str:
        article, rest = _first_word(name)
        if article.lower() not in self.articles:
            if not name[0].islower():
                return name
            if self.definite:
                raise Refusal("invalid", self.complaints.no_name)
            return _phrase(self.articles[0], name)
        name = _phrase(article.lower(), rest)
        if slot.keeps_article:
            return name
        for pattern, definite in self.definite.items():
            if found := re.match(pattern, name, re.IGNORECASE):
                return _phrase(definite, name[found.end() :])
        return name if self.definite else _phrase(self.articles[0], rest)

    def _trimmed(self, reply: str) -> str:
        name = reply.strip(' \n.!"“”«»*').replace("’", "'")
        first, rest = _first_word(name)
        if first.lower() in self.prepositions:
            name = rest
        for preposition in self.prepositions:
            for article, joined in self.contractions.get(preposition, {}).items():
                if first.lower() == joined:
                    name = _phrase(article, rest)
        return " ".join(word for word in name.split(" ") if word not in self.needless)

    def _bare(self, name: str) -> list[str]:
        """Its words without articles, in the order that puts its noun last."""
        articles = {fold(article) for article in self.articles}
        words = [word for word in fold(name).split() if word not in articles]
        return words[::-1] if self.noun_comes_first else words


def _first_word(name: str) -> tuple[str, str]:
    """A word ends at a space, or after an apostrophe."""
    first, *rest = re.split(r"(?<=') ?| ", name, maxsplit=1)
    return first, "".join(rest)


def _phrase(first: str, rest: str) -> str:
    return first + rest if first.endswith("'") else f"{first} {rest}"


def _is_same(one: list[str], other: list[str]) -> bool:
    """The “captain” is the “pirate captain”, but not the “captain's parrot”."""
    return one in (other, other[1:]) or other == one[1:]
