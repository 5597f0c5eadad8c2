"""Codebooks that ask people what a judge is asked."""

from collections.abc import Iterator
from itertools import count
from typing import Any

from django.db import transaction

from analysis.annotation.models import Code, Codebook
from analysis.records.labels import Rubric
from scenarios.words import normalized


class NoFixedOptions(ValueError):
    """Worded for a researcher."""


def plain(name: str) -> str:
    """Two names that differ only in case, spacing or underscores are one name."""
    return " ".join(normalized("NFKC", name).casefold().replace("_", " ").split())


def fixed_questions(rubric: Rubric) -> Iterator[dict[str, Any]]:
    """Those whose options are the same in every game, unlike a player's name."""
    return (question for question in rubric.questions if isinstance(question["options"], list))


def title_of(rubric: Rubric, name: str) -> str:
    is_alone = len(rubric.questions) == 1
    return rubric.title if is_alone else f"{rubric.title}: {name.replace('_', ' ')}"


@transaction.atomic
def from_question(rubric: Rubric, name: str) -> Codebook:
    """The codebook of this question, which is made if there is none."""
    question = next((each for each in fixed_questions(rubric) if each["name"] == name), None)
    if question is None:
        raise NoFixedOptions(f"{rubric.slug} has no question “{name}” with fixed options.")
    # The first version is always there to be locked, so a double click makes one codebook.
    Rubric.objects.select_for_update().filter(slug=rubric.slug).last()
    if found := Codebook.objects.filter(rubric=rubric.slug, question=name).first():
        return found
    codebook = Codebook.objects.create(
        slug=_free_slug(f"{rubric.slug}-{name.replace('_', '-')}"[:46]),
        title=title_of(rubric, name),
        instructions=f"{rubric.instructions}\n\n{question['text']}",
        rubric=rubric.slug,
        question=name,
    )
    Code.objects.bulk_create(
        Code(codebook=codebook, name=option, order=order)
        for order, option in enumerate(question["options"])
    )
    return codebook


def _free_slug(wanted: str) -> str:
    taken = set(Codebook.objects.values_list("slug", flat=True))
    slugs = (wanted if n == 1 else f"{wanted}-{n}" for n in count(1))
    return next(slug for slug in slugs if slug not in taken)
