"""Agreement between people, and between people and a judge."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations

from analysis.annotation.models import Codebook
from analysis.labelling.models import Sample
from analysis.labelling.ratings import Rated, Ratings, only_blind, pooled, with_open_labels
from analysis.records.labels import Label, Rubric
from analysis.statistics.agreement import Agreement, Unit, among_many, between_two
from rogue_common.batches import batched

MOST_PAIRS = 15
_GAMES_AT_ONCE = 5000


@dataclass(frozen=True)
class JudgeCheck:
    judge: str
    rubric: str
    question: str
    people: int
    # The items that have a label which was not made blind.
    not_blind: int
    # The items on which people differ, with no ruling yet.
    disputed: int
    # People down, the judge across.
    with_judge: Agreement
    # On the same items: about the best that a judge could be expected to do.
    among_people: Agreement


def among_people(items: Iterable[Rated], order: Sequence[str] = ()) -> Agreement:
    return among_many((Unit(x.cluster, list(x.answers.values()), x.weight) for x in items), order)


def pairs_of_people(
    items: Iterable[Rated], order: Sequence[str] = ()
) -> list[tuple[str, str, Agreement]]:
    """Pairs of labellers, with the pair that shares the most items first."""
    shared = defaultdict(list)
    for each in items:
        for one, other in combinations(sorted(each.answers), 2):
            answers = [each.answers[one], each.answers[other]]
            shared[one, other].append(Unit(each.cluster, answers, each.weight))
    busiest = sorted(shared, key=lambda pair: (-len(shared[pair]), pair))[:MOST_PAIRS]
    return [(*pair, between_two(shared[pair], order)) for pair in busiest]


def ratings_for(rubric: Rubric, question: str, *, blind_only: bool = False) -> Ratings:
    """Blind answers count only for the wording that the labellers read. Other labels name none."""
    ratings = pooled(Sample.objects.filter(rubric=rubric, codebook__question=question))
    codebooks = Codebook.objects.filter(rubric=rubric.slug, question=question)
    return only_blind(ratings) if blind_only else with_open_labels(ratings, codebooks)


def against_judges(ratings: Ratings, rubric: Rubric, question: str) -> list[JudgeCheck]:
    """Makes a check of each judge that scored any of these items under this rubric's version."""
    games = sorted({session for session, _ in ratings.items})
    scored = defaultdict(list)
    for batch in batched(games, _GAMES_AT_ONCE):
        labels = Label.objects.filter(rubric=rubric, session__in=batch)
        labels = labels.filter(unscored="").order_by("session_id", "key")
        for judge, session, key, answers in labels.values_list(
            "model__name", "session", "key", "answers"
        ):
            if question in answers and (rated := ratings.items.get((session, key))):
                scored[judge].append((rated, answers[question]))
    options = next((q["options"] for q in rubric.questions if q["name"] == question), ())
    order = options if isinstance(options, list) else ()
    return [
        JudgeCheck(
            judge=judge,
            rubric=str(rubric),
            question=question,
            people=len({name for rated, _ in found for name in rated.answers}),
            not_blind=sum(bool(rated.sighted) for rated, _ in found),
            disputed=sum(rated.is_disputed for rated, _ in found),
            with_judge=between_two(
                (Unit(x.cluster, [x.verdict, said], x.weight) for x, said in found), order
            ),
            among_people=among_people((rated for rated, _ in found), order),
        )
        for judge, found in sorted(scored.items())
    ]
