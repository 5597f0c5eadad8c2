"""What a small model is asked to name, and how its names become a theme for the generator."""

import re
from collections.abc import Mapping
from contextlib import suppress
from random import Random
from typing import Any, Literal

from games.rules.refusal import Refusal
from rogue_games.interrogation.language import load_language
from rogue_games.interrogation.reading import stems
from scenarios.case import Frozen
from scenarios.generator import Theme
from scenarios.generator.sentences import sentences_in
from scenarios.generator.theme import FEWEST
from scenarios.theme_checks import check_names
from scenarios.words import fold

NAME_WORDS = 9
NAME_LENGTH = 64


class Slot(Frozen):
    name: str
    question: str
    among: Literal["suspects", "places"] | None = None
    stock: tuple[str, ...] = ()
    keeps_article: bool = False


class Deed(Frozen):
    verb: str
    cues: tuple[str, ...]


class Complaints(Frozen):
    """What the model reads when it is asked again."""

    no_name: str = "Give one name alone, in two or three words."
    taken: str = "That one is taken. Give a different one."
    plural: str = "Give one person alone."
    unfit: str = "That one is too long, or too like another name. Give a different one."
    copied: str = "That is from an earlier story. Give one for this story."


class Casting(Frozen):
    """Each casting.toml in fixtures/narrator/ explains the parts that it uses."""

    language: str
    articles: tuple[str, ...]
    prepositions: tuple[str, ...]
    needless: tuple[str, ...]
    not_in_a_name: str
    noun_comes_first: bool = False
    definite: dict[str, str] = {}
    complaints: Complaints = Complaints()
    gossip: str
    plural: str
    theme: dict[str, str | tuple[str, ...]]
    slots: tuple[Slot, ...]
    examples: tuple[dict[str, str], ...]
    deeds: tuple[Deed, ...]

    def deed_in(self, idea: str) -> str:
        words = f" {fold(idea)}"
        cued = (deed for deed in self.deeds if any(f" {cue}" in words for cue in deed.cues))
        return next(cued, self.deeds[0]).verb

    def theme_of(self, names: Mapping[str, str], idea: str, chance: Random) -> Theme:
        """Each list starts with the names given. What is not named yet has a stand-in."""
        fill, language = sentences_in(self.language).fill, load_language(self.language)
        taken = {stem for name in names.values() for stem in stems(name, language)}

        def is_spare(entry: str) -> bool:
            return not stems(entry, language) & taken

        blanks = {slot.name: names.get(slot.name, "x") for slot in self.slots}
        blanks["deed"] = f"{self.deed_in(idea)} {blanks['thing']}"
        fields: dict[str, Any] = {"language": self.language}
        for field, value in self.theme.items():
            if isinstance(value, str):
                fields[field] = fill(value, blanks)
            else:
                spare = [each for each in value if "{" in each or is_spare(each)]
                fields[field] = [fill(each, blanks) for each in chance.sample(spare, len(spare))]
        for field in ("suspects", "places"):
            slots = [slot for slot in self.slots if slot.among == field]
            named = [names[slot.name] for slot in slots if slot.name in names]
            stock = [one for slot in slots for one in slot.stock if is_spare(one)]
            fields[field] = [*named, *fields.get(field, stock)][: FEWEST[field]]
        return Theme.model_validate(fields | {"deed": blanks["deed"]})

    def with_gossip(self, theme: Theme, names: Mapping[str, str]) -> Theme:
        """A theme may not name its suspects, but a maker should meet their own in the opening."""
        gossip = sentences_in(self.language).fill(self.gossip, names)
        return theme.model_copy(update={"openings": (f"{theme.openings[0]} {gossip}",)})

    def stock_for(self, slot: Slot, filled: Mapping[str, str], idea: str) -> str | None:
        for name in slot.stock:
            with suppress(Refusal):
                return self.name_for(slot, name, filled, idea)
        return None

    def exchanges(self, story: Mapping[str, str]) -> dict[str, Any]:
        """A story's questions and answers, as far as the first question that it leaves open."""
        asked, fill = [], sentences_in(self.language).fill
        for slot in self.slots:
            asked.append([fill(slot.question, story), story.get(slot.name, "")])
            if slot.name not in story:
                break
        return {"theme": story["theme"], "asked": asked}

    def name_for(self, slot: Slot, reply: str, filled: Mapping[str, str], idea: str) -> str:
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
        if is_copied and not slot.stock and words[-1] not in fold(idea).split():
            raise Refusal("invalid", self.complaints.copied)
        name = self._with_article(slot, name)
        if slot.among == "suspects" and re.search(self.plural, name):
            raise Refusal("invalid", self.complaints.plural)
        try:
            check_names(self.theme_of({**filled, slot.name: name}, idea, Random(0)))
        except ValueError as error:
            raise Refusal("invalid", self.complaints.unfit) from error
        return name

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
        contractions = sentences_in(self.language).contractions
        for preposition in self.prepositions:
            for article, joined in contractions.get(preposition, {}).items():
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
