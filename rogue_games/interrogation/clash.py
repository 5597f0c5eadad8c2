"""The one answer and the one clue that a verdict may name as the pair that cannot both be true."""

from collections.abc import Mapping, Sequence
from typing import Any

from games.rules.fields import Choice, Field, Group, Number
from games.rules.turns import Turn, sees
from rogue_games.interrogation.seats import INTERROGATOR
from scenarios.case import Case


def fields(case: Case, turns: Sequence[Turn]) -> dict[str, Field]:
    """For the verdict's form. Without a proof a model is not asked, so studies stay comparable."""
    if not (clues := case.clues):
        return {}
    pair = {"answer": Choice(list(_answers(turns))), "clue": Number(1, len(clues))}
    return {"clash": Group(pair, optional=True, only=None if case.proof else "person")}


def stored(case: Case, turns: Sequence[Turn], named: Mapping[str, Any] | None) -> dict[str, Any]:
    """For the verdict's turn. The answer is counted as in a mark, and the clue as in a step."""
    if not named:
        return {"clash": None} if case.clues else {}
    answers = _answers(turns)
    seat = answers[named["answer"]]
    own = [n for n, speaker in answers.items() if speaker == seat]
    return {
        "clash": {"seat": seat, "answer": own.index(named["answer"]), "clue": named["clue"] - 1}
    }


def _answers(turns: Sequence[Turn]) -> dict[str, str]:
    """Who gave each answer, by the answer's `n` in the interrogator's view."""
    seen = (turn for turn in turns if sees(INTERROGATOR, turn))
    return {str(n): turn.seat for n, turn in enumerate(seen, 1) if turn.kind == "answer"}
