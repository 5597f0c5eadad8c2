"""Draws a sample, and deals it out to the labellers. The same seed and games give the same draw."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from random import Random
from typing import Any

from django.db import transaction
from django.db.models import Count, QuerySet

from analysis.labelling import sampling_frame
from analysis.labelling.item_text import exhibits
from analysis.labelling.models import Assignment, Sample, SampleItem, Strata
from analysis.labelling.questions import game_of
from analysis.labelling.sampling_frame import Candidate
from analysis.records.labels import Label, Rubric
from analysis.studies.models import StudyGame
from games.models import Session, Status
from games.unblinding import names_itself
from providers.models import LanguageModel

MOST_ITEMS, MOST_GAMES, MOST_CODES = 2000, 20_000, 30
NO_CONDITION = "(in no study)"


class CannotDraw(ValueError):
    """No sample can be drawn. The message is worded for a researcher."""


def draw(
    sample: Sample, games: QuerySet[Session], size: int, labellers: Sequence[Any], each: int
) -> Sample:
    """Fills in and saves `sample`, with up to `size` items that each go to `each` labellers."""
    games = _eligible(sample, games)
    if sample.rubric and not sample.judge:
        sample.judge = _busiest_judge(sample.rubric, games)
    strata = _strata(sample, games)
    if size < len(strata):
        raise CannotDraw(f"There are {len(strata)} strata, so draw at least {len(strata)} items.")
    sizes = allocation({name: len(members) for name, members in strata.items()}, size)
    items = [
        SampleItem(
            sample=sample,
            session_id=drawn.session,
            key=drawn.key,
            turns=list(drawn.turns),
            stratum=name,
            weight=len(strata[name]) / count,
        )
        for name, count in sizes.items()
        for drawn in Random(f"{sample.seed}/items/{name}").sample(strata[name], count)
    ]
    _flag_unblinded(sample, items)
    sample.population = sum(map(len, strata.values()))
    with transaction.atomic():
        sample.save()
        SampleItem.objects.bulk_create(items)
        Assignment.objects.bulk_create(_dealt(items, labellers, each, sample.seed))
    return sample


def allocation(populations: Mapping[str, int], size: int) -> dict[str, int]:
    """The strata get equal shares. What a small one cannot fill goes to the larger ones."""
    sizes: dict[str, int] = {}
    for name in sorted(populations, key=lambda name: (populations[name], name)):
        sizes[name] = min(populations[name], size // (len(populations) - len(sizes)))
        size -= sizes[name]
    return sizes


def _eligible(sample: Sample, games: QuerySet[Session]) -> QuerySet[Session]:
    found = Session.objects.for_research().filter(
        pk__in=games.order_by().values("pk"), status=Status.FINISHED
    )
    kind = game_of(sample.rubric.slug) if sample.rubric else ""
    found = found.filter(game=kind) if kind else found
    sample.games = found.count()
    if not sample.games:
        of = f" of {kind}, which this question is for," if kind else ""
        raise CannotDraw(f"No game{of} is both finished and open to research here.")
    if sample.games > MOST_GAMES:
        raise CannotDraw(
            f"A sample is drawn from at most {MOST_GAMES:,} games, and these are "
            f"{sample.games:,}. Narrow them with the filters on the list of games."
        )
    return found


def _busiest_judge(rubric: Rubric, games: QuerySet[Session]) -> LanguageModel | None:
    labels = Label.objects.filter(rubric=rubric, session__in=games, unscored="", leased_until=None)
    judges = labels.values_list("model").annotate(n=Count("pk")).order_by("-n", "model")
    return next((LanguageModel.objects.get(pk=pk) for pk, _ in judges[:1]), None)


def _strata(sample: Sample, games: QuerySet[Session]) -> dict[str, list[Candidate]]:
    if sample.stratified_by == Strata.ANSWER and not sample.judge:
        raise CannotDraw(
            "No judge has answered this question in these games, so the sample cannot be "
            "stratified by its answer."
        )
    if sample.rubric:
        judge = sample.judge.name if sample.judge else ""
        frame = sampling_frame.judges_items(games, sample.rubric, sample.codebook.question, judge)
    else:
        frame = sampling_frame.plain_turns(games)
    placed = StudyGame.objects.filter(session__in=games)
    conditions = dict(placed.values_list("session", "condition"))
    strata = defaultdict(list)
    for each in frame:
        names: dict[str, str] = {
            Strata.CONDITION: conditions.get(each.session, NO_CONDITION),
            Strata.MODEL: each.model,
            Strata.ANSWER: each.answer,
        }
        strata[names.get(sample.stratified_by, "")].append(each)
    if not strata:
        scored = f" that {sample.judge} scored under {sample.rubric}" if sample.judge else ""
        raise CannotDraw(f"These games hold no item{scored} to label.")
    return strata


def _flag_unblinded(sample: Sample, items: Sequence[SampleItem]) -> None:
    """The engine watches what is said aloud, and a labeller may also read thinking."""
    games = Session.objects.filter(pk__in={item.session_id for item in items}, unblinded=True)
    flagged, shown = set(games.values_list("pk", flat=True)), exhibits(sample, items)
    for item in items:
        lines = (*shown[item.pk].context, *shown[item.pk].judged)
        item.unblinded = item.session_id in flagged or any(names_itself(x.text) for x in lines)


def _dealt(
    items: Sequence[SampleItem], labellers: Sequence[Any], each: int, seed: str
) -> list[Assignment]:
    """Items go to the labellers in turn, so that each gets a like share of every stratum."""
    people = sorted(labellers, key=lambda user: user.get_username())
    hands: dict[Any, list[SampleItem]] = {user: [] for user in people}
    for number, item in enumerate(items):
        for step in range(each):
            hands[people[(number + step) % len(people)]].append(item)
    dealt = []
    for user, hand in hands.items():
        name = user.get_username()
        Random(f"{seed}/order/{name}").shuffle(hand)
        dealt += [
            Assignment(item=item, labeller=user, labeller_name=name, order=order)
            for order, item in enumerate(hand)
        ]
    return dealt
