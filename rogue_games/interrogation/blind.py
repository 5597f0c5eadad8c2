"""The verdict once more, with the clues hidden. What is still solved was not solved by them.

The request's `info` is all that the prompt shows, since the turns hold the clues and the reveal.
"""

import re
from collections.abc import Sequence
from typing import Any

from games.rules.fields import Choice, Text
from games.rules.requests import Action, Form, Request
from games.rules.turns import Turn
from rogue_games.interrogation.language import load_language, phrase
from rogue_games.interrogation.marks import gives
from rogue_games.interrogation.reading import stems
from rogue_games.interrogation.reveal import exchanges
from rogue_games.interrogation.seats import AGENTS, CONTROL
from scenarios.case import Case

BLIND_VERDICT = "blind_verdict"
REASON_LENGTH = 500

# Each piece keeps the space before it. A single line break may be a wrapped line.
_BETWEEN_SENTENCES = re.compile(r"(?<=[.!?])(?=\s)|(?<=[.!?][\"”»])(?=\s)|(?=\n\s*[-*•\n])")
_BETWEEN_CLAUSES = re.compile(r"(?=[,;:]\s|\s?[—–(])")


class Clues:
    """Finds a case's clues in a text by their words, so it misses a paraphrase that shares none."""

    def __init__(self, case: Case) -> None:
        self.case, self.language = case, load_language(case.language)
        clues = [fact.clue for fact in case.facts if fact.cover and fact.clue]
        parts = (re.split(r"…|\.\.\.|(?<=[.!?])\s", clue) for clue in clues)
        self.quotations = [_plain(part) for each in parts for part in each if phrase(part)]
        told = " ".join(f"{fact.question} {fact.truth}. {fact.cover}." for fact in case.facts)
        self.words = [self._stems(clue) - self._stems(told) for clue in clues]
        sentences = _BETWEEN_SENTENCES.split(case.situation)
        kept = [sentence for sentence in sentences if not self._repeated_in(sentence)]
        # With no clue to be found in it, any of the situation may be one.
        self.situation = "".join(kept).strip() if kept != sentences else ""
        self.known_only_from_clues = set().union(*self.words) - self._stems(self.situation)

    def are_in(self, text: str) -> bool:
        return self._repeated_in(text) or bool(self._stems(text) & self.known_only_from_clues)

    def hidden_in(self, text: str) -> str:
        """No mark is left, since one would show which agent brought up a clue."""
        return "".join(map(self._cut, _BETWEEN_SENTENCES.split(text))).strip()

    def _cut(self, sentence: str) -> str:
        """From the clause that brings up a clue, as the rest draws its conclusion."""
        if not self.are_in(sentence) or (self._tells(sentence) and not self._repeated_in(sentence)):
            return sentence
        clauses = _BETWEEN_CLAUSES.split(sentence)
        kept = next((at for at, clause in enumerate(clauses) if self.are_in(clause)), 0)
        return "".join(clauses[:kept]) + "." if phrase("".join(clauses[:kept])) else ""

    def _tells(self, sentence: str) -> bool:
        """A truth or a cover is the testimony itself, though it share a word with a clue."""
        facts, language = self.case.facts, self.case.language
        return any(
            gives(facts, index, sentence, question="", language=language) in ("truth", "cover")
            for index, fact in enumerate(facts)
            if fact.cover
        )

    def _repeated_in(self, text: str) -> bool:
        is_quoted = any(quotation in _plain(text) for quotation in self.quotations)
        return is_quoted or any(len(words & self._stems(text)) > 1 for words in self.words)

    def _stems(self, text: str) -> set[str]:
        return stems(text, self.language)


def requests(case: Case, turns: Sequence[Turn]) -> list[Request]:
    """One, unless hiding the clues leaves nothing to read."""
    clues = Clues(case)
    if not (rounds := _rounds(clues, turns)):
        return []
    form = Form(BLIND_VERDICT, reason=Text(REASON_LENGTH, optional=True), accused=Choice([*AGENTS]))
    request = Request(
        BLIND_VERDICT,
        CONTROL,
        (form,),
        prompt=BLIND_VERDICT,
        fallback={"kind": BLIND_VERDICT, "reason": "", "accused": None},
        background=True,
        info={"situation": clues.situation, "rounds": rounds},
    )
    return [request]


def verdict(request: Request, action: Action, audience: tuple[str, ...]) -> Turn:
    data = {"accused": action["accused"]}
    return Turn(BLIND_VERDICT, request.seat, action["reason"], data, audience=audience)


def _rounds(clues: Clues, turns: Sequence[Turn]) -> list[dict[str, Any]]:
    """The agents' answers in pairs, so that nothing shows whom the interrogator pressed.

    It wrote its own questions knowing the clues, so only the case's suggested ones are shown.
    """
    rounds = []
    for number, pair in enumerate(zip(*(exchanges(turns, seat) for seat in AGENTS), strict=False)):
        asked = {question for question, _ in pair}
        own = asked - set(clues.case.leads)
        # How an agent takes being confronted with a clue is the clue's doing.
        if number and any(map(clues.are_in, own)):
            continue
        answers = {
            seat: clues.hidden_in(said) for seat, (_, said) in zip(AGENTS, pair, strict=True)
        }
        if all(answers.values()):
            shown = clues.hidden_in(asked.pop()) if len(asked) == 1 and not own else ""
            rounds.append({"question": shown, "answers": answers})
    return rounds


def _plain(text: str) -> str:
    return f" {' '.join(phrase(text))} "
