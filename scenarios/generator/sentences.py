"""A language's wordings of every answer, clue and step, which all themes share."""

import re
import tomllib
from collections.abc import Mapping
from functools import cache

from rogue_common.paths import CONTENT_DIR
from scenarios.case import Frozen

FOLDER = CONTENT_DIR / "fixtures" / "plots"
Wordings = tuple[str, ...]
# Marks where a blank began, until its article has been joined to the word before.
_BLANK = "\0"


class Question(Frozen):
    topic: str
    questions: Wordings
    answers: Wordings


class Sentences(Frozen):
    """fixtures/plots/en.toml explains each part."""

    clock: str
    numbers: Wordings
    how_many: dict[str, str]
    contractions: dict[str, dict[str, str]] = {}
    words: dict[str, Wordings]
    props: dict[str, Wordings]
    frame: dict[str, Wordings]
    facts: dict[str, Question]
    clues: dict[str, Wordings]
    steps: dict[str, str]
    clashes: dict[str, str]

    def fill(self, wording: str, blanks: Mapping[str, str]) -> str:
        """With a capital to each sentence, and each preposition joined to a blank's article."""
        text = re.sub(r"\{(\w+)\}", lambda blank: _BLANK + blanks[blank[1]], wording)
        text = re.sub(rf"\b(\w+) {_BLANK}(\w+'|\w+ )", self._joined, text)
        text = re.sub(rf"(?:^|(?<=[.!?] )){_BLANK}\w", lambda start: start[0].upper(), text)
        return text.replace(_BLANK, "")

    def _joined(self, found: re.Match[str]) -> str:
        preposition, article = found.groups()
        joined = self.contractions.get(preposition.lower(), {}).get(article.strip())
        if not joined:
            return found[0]
        joined += " " * article.endswith(" ")
        return joined.capitalize() if preposition.istitle() else joined


@cache
def languages() -> tuple[str, ...]:
    return tuple(sorted(path.stem for path in FOLDER.glob("*.toml")))


@cache
def sentences_in(language: str) -> Sentences:
    if language not in languages():
        raise ValueError(f"Cases can be generated in {', '.join(languages())}, not “{language}”.")
    return Sentences(**tomllib.loads((FOLDER / f"{language}.toml").read_text(encoding="utf-8")))
