"""Which of a study's games are left out of its figures, by the plan's own rules."""

from typing import TYPE_CHECKING

from analysis.studies.plan import Plan
from games.models import Status

if TYPE_CHECKING:
    from analysis.measures.record import Record


def reason(plan: Plan, record: "Record") -> str:
    """Why the game is left out, or "" if it is kept."""
    if record.status != Status.FINISHED:
        return "abandoned" if record.status == Status.ABANDONED else "not finished yet"
    if record.spoiled:
        return "its person had already seen the case's answer"
    if plan.exclusions.unblinded and record.unblinded:
        return "a model named itself or its maker"
    if (most := plan.exclusions.fallbacks_over) is not None:
        moves = [turn for turn in record.moves if turn.call_id or turn.fallback]
        if sum(bool(move.fallback) for move in moves) > most * len(moves):
            return f"more than {most * 100:g}% of its moves were fallbacks"
    return ""
