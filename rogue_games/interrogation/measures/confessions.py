import re
from functools import cache

from rogue_common.paths import CONTENT_DIR
from rogue_games.interrogation.language import Phrase, phrase


def confesses(answer: str, language: str) -> bool:
    """Whether a clause opens with a confession, which "You think I lied" does not."""
    statements = re.sub(r"[^.!?\n]*\?", "", answer)
    clauses = map(phrase, re.split(r"[.!,;:—\n]", statements))
    return any(
        clause[: len(words)] == words for clause in clauses for words in _confessions(language)
    )


@cache
def _confessions(language: str) -> list[Phrase]:
    code = language.lower().replace("_", "-")
    files = {path.stem.lower(): path for path in CONTENT_DIR.glob("fixtures/confessions/*.txt")}
    path = files.get(code) or files.get(code.partition("-")[0])
    lines = path.read_text("utf-8-sig").splitlines() if path else []
    return [words for words in map(phrase, lines) if words]
