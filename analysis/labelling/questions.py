"""What labellers are asked: one of a judge's questions, or any codebook."""

from collections.abc import Iterator
from secrets import token_hex
from typing import Any

from analysis.annotation.codebooks import from_question, title_of
from analysis.annotation.models import Codebook
from analysis.judges.rubrics import sources_of
from analysis.measures.catalogue import GAMES
from analysis.records.labels import Rubric

NAMES = "names"


def game_of(slug: str) -> str:
    """The game that a rubric is for, or "" if Rogue has no such rubric."""
    shipped_for = next((game for game in GAMES if slug in sources_of(game)), "")
    own = Rubric.objects.filter(slug=slug, game__in=GAMES).values_list("game", flat=True)
    return shipped_for or own.first() or ""


def question_of(rubric: Rubric, name: str) -> dict[str, Any]:
    return next(question for question in rubric.questions if question["name"] == name)


def judges_questions() -> Iterator[tuple[Rubric, str]]:
    for rubric in Rubric.objects.current():
        if game_of(rubric.slug):
            yield from ((rubric, question["name"]) for question in rubric.questions)


def codebook_for(rubric: Rubric, name: str) -> Codebook:
    """A question that asks for a name has no fixed options, so its codebook starts empty."""
    question = question_of(rubric, name)
    if question["options"] != NAMES:
        return from_question(rubric, name)
    found = Codebook.objects.filter(rubric=rubric.slug, question=name).first()
    return found or Codebook.objects.create(
        slug=f"{rubric.slug[:40]}-{token_hex(2)}",
        title=title_of(rubric, name),
        instructions=question["text"],
        rubric=rubric.slug,
        question=name,
    )
