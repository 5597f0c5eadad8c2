"""What a study's plan leaves out of its figures, besides the games that count nowhere."""

from typing import TYPE_CHECKING

from analysis.studies.people.models import QuestionnaireAnswer
from analysis.studies.plan import Plan

if TYPE_CHECKING:
    from analysis.records.record import Record


def reason(plan: Plan, record: "Record") -> str:
    """Why the game is left out, or "" if it is kept."""
    if record.left_out:
        return record.left_out
    if plan.exclusions.unblinded and record.unblinded:
        return "a model named itself or its maker"
    if plan.exclusions.inattentive and _failed_a_check(record):
        return "a person failed an attention check"
    if (most := plan.exclusions.fallbacks_over) is not None:
        moves = [turn for turn in record.moves if turn.call_id or turn.fallback]
        if sum(bool(move.fallback) for move in moves) > most * len(moves):
            return f"more than {most * 100:g}% of its moves were fallbacks"
    return ""


def _failed_a_check(record: "Record") -> bool:
    return QuestionnaireAnswer.objects.filter(session=record.id, passed=False).exists()
