"""A theme: the setting, cast and jokes that dress a plot. None of it carries any logic."""

import tomllib
from functools import cache
from random import Random
from typing import Annotated, Any, Self

from pydantic import AfterValidator, Field, ValidationInfo, field_validator, model_validator

from rogue_common.paths import CONTENT_DIR
from scenarios import limits
from scenarios.case import Frozen
from scenarios.generator.kinds.order import ROOMS
from scenarios.generator.sentences import sentences_in
from scenarios.words import fold

FOLDER = CONTENT_DIR / "fixtures" / "themes"
MOST_ENTRIES = 30
# A theme's lists, and the entries that a case may need from each.
FEWEST = {"suspects": 2, "places": ROOMS, "events": 2, "asides": 2}
FEWEST |= dict.fromkeys(["titles", "openings", "things", "remarks"], 1)


class Unfit(ValueError):
    """A fault of a theme as a whole. `field` is where to mend it, if that is known."""

    def __init__(self, field: str | None, cause: str) -> None:
        super().__init__(cause)
        self.field = field


def _text(longest: int) -> AfterValidator:
    def checked(text: str) -> str:
        line = " ".join(text.replace("’", "'").split())
        if not fold(line) or not line.isprintable() or line.startswith("-"):
            raise ValueError(f"“{line[:40]}” must be plain words, with no dash before them")
        if len(line) > longest:
            raise ValueError(f"“{line[:40]}…” is longer than {longest} characters")
        return line

    return AfterValidator(checked)


def _fits_a_sentence(phrase: str) -> str:
    if any(mark in phrase for mark in "!?;:…") or phrase.endswith((".", ",")):
        raise ValueError(f"“{phrase}” goes inside a sentence, so leave out its punctuation")
    return phrase


Name = Annotated[str, _text(40), AfterValidator(_fits_a_sentence)]
Phrase = Annotated[str, _text(80), AfterValidator(_fits_a_sentence)]
Line = Annotated[str, _text(limits.TITLE)]


def _about(description: str) -> Any:
    return Field(description=description)


class Theme(Frozen):
    slug: str = Field(default="", max_length=40, pattern=r"^[a-z0-9-]*$")
    language: str = "en"
    titles: tuple[Line, ...] = _about("Each case takes one.")
    teaser: Annotated[str, _text(limits.TEASER)] = _about("One sentence for a list of cases.")
    openings: tuple[Annotated[str, _text(400)], ...] = _about(
        "What happened, in two or three sentences, with no clock time. Each case takes one."
    )
    job: Phrase = _about("What the two agents do: “guard the dinosaur hall”.")
    notes: Phrase = _about("The heading of the clues: “From the police notebook”.")
    deed: Phrase = _about("What the culprit did: “dressed the dinosaur”.")
    penalty: Phrase = _about("What the culprit faces: “a month of celery”.")
    loot: Name = _about("Small things that the culprit may also have taken: “the sardines”.")
    suspects: tuple[Name, ...] = _about(
        "Each is one person or animal, with a head and feet: “the night porter”."
    )
    places: tuple[Name, ...] = _about("Rooms that one can hide in: “the gift shop”.")
    events: tuple[Name, ...] = _about(
        "Each happened once, in an instant, and is singular: “the thunderclap”."
    )
    things: tuple[Name, ...] = _about("What any of the suspects might drop: “a half-eaten scone”.")
    remarks: tuple[Line, ...] = _about("What any of them might say: “Hold still, darling.”")
    asides: tuple[Line, ...] = _about("Clues that prove nothing: “The tutu is size XXXXXL.”")

    @field_validator(*FEWEST)
    @classmethod
    def _has_enough(cls, entries: tuple[str, ...], info: ValidationInfo) -> tuple[str, ...]:
        fewest = FEWEST[str(info.field_name)]
        if not fewest <= len(entries) <= MOST_ENTRIES:
            raise ValueError(f"give from {fewest} to {MOST_ENTRIES}, not {len(entries)}")
        return entries

    @field_validator("language")
    @classmethod
    def _has_sentences(cls, language: str) -> str:
        sentences_in(language)
        return language

    @field_validator("loot")
    @classmethod
    def _has_a_plural_article(cls, loot: str, info: ValidationInfo) -> str:
        articles = sentences_in(info.data.get("language", "en")).how_many
        article, _, noun = loot.partition(" ")
        if article not in articles or not noun:
            raise ValueError(f"“{loot}” must be a plural that begins with {' or '.join(articles)}")
        return loot

    @model_validator(mode="after")
    def _keeps_out_of_the_logic(self) -> Self:
        """Whatever else the player read of a suspect, a place or an event could be evidence."""
        names = [*self.suspects, *self.places, *self.events]
        texts = [*self.titles, self.teaser, *self.openings, self.job, self.notes, self.deed]
        texts += [*self.things, *self.remarks, *self.asides]
        fields = [field for field in ("suspects", "places", "events") for _ in getattr(self, field)]
        words = {text: f" {fold(text)} " for text in (*names, *texts)}
        for number, name in enumerate(names):
            for text in (*names[:number], *names[number + 1 :], *texts):
                if words[name] in words[text]:
                    raise Unfit(
                        fields[number],
                        f"“{name}” is also in “{text}”. Name a suspect, a place or an event only "
                        "once, in its own list, or players will take it for a clue",
                    )
        return self


@cache
def shipped_themes(language: str) -> tuple[Theme, ...]:
    """In the order of their slugs. A theme's lists match, entry for entry, in every language."""
    sentences_in(language)
    return tuple(
        Theme(slug=path.stem, language=language, **tomllib.loads(path.read_text(encoding="utf-8")))
        for path in sorted((FOLDER / language).glob("*.toml"))
    )


def theme_for(language: str, seed: int | str) -> Theme:
    return Random(f"theme/{seed}").choice(shipped_themes(language))
