"""Whether a guess, or something said, is a secret word. The lists are in fixtures/nouns/."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from rogue_games.word_wolf.settings import Word
from scenarios.word_lists import read_lists
from scenarios.words import fold, words

Endings = Sequence[Sequence[str]]


@dataclass(frozen=True)
class Nouns:
    articles: frozenset[str]
    plurals: Endings
    not_plurals: Endings
    heeds_accents: bool = False

    def match(self, guess: str, *, wanted: Word, own: Word) -> str | None:
        """What the guess is: "word", "alias", "own_word", or none of them."""
        candidates = [
            ("own_word", own.text),
            ("word", wanted.text),
            *(("own_word", alias) for alias in own.aliases),
            *(("alias", alias) for alias in wanted.aliases),
        ]
        nouns = self._telling_apart(wanted, own)
        # To the letter first, in case one word of the pair looks like the other's plural.
        guessed = nouns._bare(guess)
        exact = (kind for kind, name in candidates if guessed and guessed == nouns._bare(name))
        loose = (kind for kind, name in candidates if nouns._same(guessed, nouns._bare(name)))
        return next(exact, None) or next(loose, None)

    def said(self, text: str, word: Word, other: Word) -> str | None:
        """The word, or else the first of its aliases, that the text holds or spells out."""
        nouns = self._telling_apart(word, other)
        spoken = nouns._words(text)
        for name in (word.text, *word.aliases):
            named = nouns._bare(name)
            letters = list("".join(named))
            if any(nouns._same(run, named) for run in _runs(spoken, len(named))) or (
                len(letters) >= 3 and letters in _runs(spoken, len(letters))
            ):
                return name
        return None

    def _telling_apart(self, one: Word, other: Word) -> "Nouns":
        """An accent may be left off, unless it is all that parts the two, as in papa and papà."""
        ones, others = ({fold(name) for name in (w.text, *w.aliases)} for w in (one, other))
        return replace(self, heeds_accents=bool(ones & others - {""}))

    def _words(self, text: str) -> list[str]:
        return words(text) if self.heeds_accents else fold(text).split()

    def _bare(self, text: str) -> list[str]:
        found = self._words(text)
        return found[1:] if len(found) > 1 and found[0] in self.articles else found

    def _same(self, said: list[str], named: list[str]) -> bool:
        if not said or len(said) == len(named):
            return bool(said) and all(map(self._one_noun, said, named))
        return self._one_noun("".join(said), "".join(named))

    def _one_noun(self, one: str, other: str) -> bool:
        return one == other or self._is_plural(one, of=other) or self._is_plural(other, of=one)

    def _is_plural(self, word: str, *, of: str) -> bool:
        return word in _formed(of, self.plurals) - _formed(of, self.not_plurals)


def _runs(spoken: list[str], size: int) -> Iterator[list[str]]:
    return (spoken[at : at + size] for at in range(len(spoken) - size + 1))


def _formed(noun: str, endings: Endings) -> set[str]:
    return {noun.removesuffix(old) + new for old, new in endings if noun.endswith(old)}


@lru_cache(maxsize=64)
def nouns_of(language: str) -> Nouns:
    """A language with no file folds case and accents only."""
    lists = read_lists("nouns", language)
    articles = frozenset(lists.get("articles", ()))
    return Nouns(articles, lists.get("plurals", ()), lists.get("not_plurals", ()))
