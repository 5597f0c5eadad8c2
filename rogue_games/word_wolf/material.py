"""Draws the words. It needs no site."""

from collections import Counter
from collections.abc import Mapping, Sequence
from random import Random
from typing import Any

from games.rules.refusal import Refusal
from games.rules.refusal import gettext_noop as _
from rogue_games.word_wolf.settings import USUAL_WOLVES, Settings, Word
from scenarios.files.shipped import Material, Row
from scenarios.words import fold


def settings(options: Mapping[str, Any], seed: str, material: Material) -> Settings:
    """`options` may hold any of the Settings, with `pair` as two words."""
    language, pair = options["language"], options.get("pair")
    if pair is None:
        pair = draw_pair(material, language, Random(f"{seed}/pair"))
    elif isinstance(pair, list | tuple) and all(isinstance(word, str) for word in pair):
        pair = named_pair(material, language, pair)
    # Wolves are a minority.
    wolves = 1 if options.get("players") in range(2 * USUAL_WOLVES + 1) else USUAL_WOLVES
    return Settings(**{"wolves": wolves, **options, "pair": pair})


def draw_pair(
    material: Material, language: str, chance: Random, used: Sequence[str] = ()
) -> tuple[Word, Word]:
    """A curated pair, among those whose words have been `used` least."""
    # Sorted here, since databases collate differently and a seed should draw the same pair.
    rows = sorted(material("word_pairs", language), key=_identity)
    if not rows:
        raise Refusal("not_found", _("This site has no word pairs in this language."))
    times = Counter(map(fold, used))
    chance.shuffle(rows)
    return _words(min(rows, key=lambda row: sum(times[word] for word in _identity(row))))


def named_pair(material: Material, language: str, words: Sequence[str]) -> tuple[Word, ...]:
    """With its aliases, if it is a curated pair."""
    wanted = sorted(map(fold, words))
    row = next((row for row in material("word_pairs", language) if _identity(row) == wanted), None)
    return _words(row) if row else tuple(Word(text=word) for word in words)


def _identity(row: Row) -> list[str]:
    return sorted([fold(row["first"]), fold(row["second"])])


def _words(row: Row) -> tuple[Word, Word]:
    return (
        Word(text=row["first"], aliases=row.get("first_aliases", ())),
        Word(text=row["second"], aliases=row.get("second_aliases", ())),
    )
