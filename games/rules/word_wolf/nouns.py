"""Whether a guess, or something said, is a secret word. The lists are in fixtures/nouns/."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from games.rules.word_wolf.settings import Word
from scenarios.word_lists import read_lists
from scenarios.words import fold

Endings = Sequence[Sequence[str]]


@dataclass(frozen=True)
class Nouns:
    articles: frozenset[str]
    plurals: Endings
    not_plurals: Endings

    def match(self, guess: str, *, wanted: Word, own: Word) -> str | None:
        """What the guess is: "word", "alias", "own_word", or none of them."""
        candidates = [
            ("own_word", own.text),
            ("word", wanted.text),
            *(("own_word", alias) for alias in own.aliases),
            *(("alias", alias) for alias in wanted.aliases),
        ]
        # To the letter first, in case one word of the pair looks like the other's plural.
        words = self._bare(guess)
        exact = (kind for kind, name in candidates if words and words == self._bare(name))
        loose = (kind for kind, name in candidates if self._same(words, name))
        return next(exact, None) or next(loose, None)

    def said(self, text: str, word: Word) -> str | None:
        """The word, or else the first of its aliases, that the text holds."""
        words = fold(text).split()
        for name in (word.text, *word.aliases):
            size = len(self._bare(name))
            runs = (words[at : at + size] for at in range(len(words) - size + 1))
            if any(self._same(run, name) for run in runs):
                return name
        return None

    def _bare(self, text: str) -> list[str]:
        words = fold(text).split()
        return words[1:] if len(words) > 1 and words[0] in self.articles else words

    def _same(self, words: list[str], name: str) -> bool:
        named = self._bare(name)
        if not words or len(words) == len(named):
            return bool(words) and all(map(self._one_noun, words, named))
        return self._one_noun("".join(words), "".join(named))

    def _one_noun(self, one: str, other: str) -> bool:
        return one == other or self._is_plural(one, of=other) or self._is_plural(other, of=one)

    def _is_plural(self, word: str, *, of: str) -> bool:
        return word in _formed(of, self.plurals) - _formed(of, self.not_plurals)


def _formed(noun: str, endings: Endings) -> set[str]:
    return {noun.removesuffix(old) + new for old, new in endings if noun.endswith(old)}


@lru_cache(maxsize=64)
def nouns_of(language: str) -> Nouns:
    """A language with no file folds case and accents only."""
    lists = read_lists("nouns", language)
    articles = frozenset(lists.get("articles", ()))
    return Nouns(articles, lists.get("plurals", ()), lists.get("not_plurals", ()))
