"""People's answers, gathered by item. A model's labels are never among them."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from uuid import UUID

from django.db.models import Q, QuerySet
from django.db.models.functions import Coalesce

from analysis.annotation.models import Annotation, Codebook
from analysis.judges.plain_turns import turn_key
from analysis.labelling.models import Assignment, Sample, SampleItem
from analysis.records.labels import Label

Place = tuple[UUID, str]
WHOLE_GAME = "game"


@dataclass
class Rated:
    """One item, and what people made of it."""

    session: UUID
    key: str
    # Its game, or its game's series.
    cluster: UUID
    turns: tuple[int, ...] = ()
    # Within each sample the weights average 1, which is what a label made outside one gets.
    weight: float = 1.0
    # By the person's name.
    answers: dict[str, str] = field(default_factory=dict)
    # Those who could see more than the judge did, or who read a model naming itself.
    sighted: set[str] = field(default_factory=set)
    ruling: str = ""

    @property
    def verdict(self) -> dict[str, float]:
        """The ruling, while people differ. Until there is one, an item is split between the
        answers that it got: to leave out the disputed items would flatter the judge."""
        counts = Counter(self.answers.values())
        if self.ruling and len(counts) > 1:
            return {self.ruling: 1.0}
        return {answer: count / counts.total() for answer, count in counts.items()}

    @property
    def is_disputed(self) -> bool:
        return len(self.verdict) > 1


@dataclass
class Ratings:
    items: dict[Place, Rated]
    # Labels made outside a sample that fit no one item, or that their author contradicted.
    left_out: int = 0


def disputes(sample: Sample) -> dict[UUID, Counter[str]]:
    """The answers to each item whose labellers have all answered, and not all alike."""
    given = Assignment.objects.for_research().filter(item__sample=sample)
    waiting = Assignment.objects.open().filter(item__sample=sample).values("item")
    splits: dict[UUID, Counter[str]] = defaultdict(Counter)
    answers = given.exclude(item__in=waiting).exclude(answer=None)
    for item, name in answers.values_list("item", "answer__code__name"):
        splits[item][name] += 1
    return {item: split for item, split in splits.items() if len(split) > 1}


def of_sample(sample: Sample) -> list[Rated]:
    """The items with an answer. They share out the weight of their stratum's unanswered ones."""
    given = Assignment.objects.filter(item__sample=sample)
    given = given.filter(answer__in=Annotation.objects.current().by_people())
    answers: dict[UUID, dict[str, str]] = defaultdict(dict)
    for pk, name, code in given.values_list("item", "labeller_name", "answer__code__name"):
        answers[pk][name] = code
    rulings = dict(
        Annotation.objects.current()
        .by_people()
        .filter(settles__sample=sample)
        .values_list("settles", "code__name")
    )
    # A ruling lapses with its dispute, as the adjudicator can then no longer see or change it.
    disputed = disputes(sample)
    items = (
        SampleItem.objects.for_research()
        .filter(sample=sample)
        .annotate(cluster=Coalesce("session__in_series__series", "session"))
        .order_by("session_id", "key")
    )
    drawn: dict[str, float] = defaultdict(float)
    answered: dict[str, float] = defaultdict(float)
    for item in items:
        drawn[item.stratum] += item.weight
        answered[item.stratum] += item.weight * (item.pk in answers)
    rated = [
        Rated(
            item.session_id,
            item.key,
            item.cluster,  # type: ignore[attr-defined]
            tuple(item.turns),
            item.weight * drawn[item.stratum] / answered[item.stratum],
            answers[item.pk],
            set(answers[item.pk] if item.unblinded else ()),
            rulings.get(item.pk, "") if item.pk in disputed else "",
        )
        for item in items
        if item.pk in answers
    ]
    total = sum(each.weight for each in rated)
    for each in rated:
        each.weight *= len(rated) / total
    return rated


def pooled(samples: Iterable[Sample]) -> Ratings:
    """An item drawn twice is one item, with both weights and each person's later answer."""
    items: dict[Place, Rated] = {}
    for sample in sorted(samples, key=lambda sample: sample.created_at):
        for each in of_sample(sample):
            if earlier := items.get((each.session, each.key)):
                each.weight += earlier.weight
                each.answers = earlier.answers | each.answers
                each.sighted |= earlier.sighted
                each.ruling = each.ruling or earlier.ruling
            items[each.session, each.key] = each
    return Ratings(items)


def with_open_labels(ratings: Ratings, codebooks: Iterable[Codebook]) -> Ratings:
    """Adds labels made on transcripts or imported. A person's blind answer stands before these."""
    codebooks = list(codebooks)
    labels = (
        Annotation.objects.current()
        .by_people()
        .filter(code__codebook__in=codebooks, session__consented=True)
        .filter(assignment=None, settles=None)
    )
    rows = labels.annotate(cluster=Coalesce("session__in_series__series", "session")).values_list(
        "session", "cluster", "item", "position", "author_name", "code__name"
    )
    rubric = codebooks[0].rubric if codebooks else ""
    known = _known_items(rubric, labels) if rubric and rows else {}
    said: dict[tuple[UUID, str, UUID, str], list[str]] = defaultdict(list)
    for session, cluster, item, position, name, code in rows:
        if key := item or _key_at(position, known.get(session)):
            said[session, key, cluster, name].append(code)
        else:
            ratings.left_out += 1
    for (session, key, cluster, name), codes in sorted(said.items()):
        if len(set(codes)) > 1:
            ratings.left_out += len(codes)
            continue
        rated = ratings.items.setdefault((session, key), Rated(session, key, cluster))
        if name not in rated.answers:
            rated.answers[name] = codes[0]
            rated.sighted.add(name)
    return ratings


def only_blind(ratings: Ratings) -> Ratings:
    return Ratings({place: each for place, each in ratings.items.items() if not each.sighted})


def alike(codebook: Codebook) -> QuerySet[Codebook]:
    """Finds this codebook, and any other for the same question of a judge."""
    same = Q(rubric=codebook.rubric, question=codebook.question) if codebook.rubric else Q()
    return Codebook.objects.filter(Q(pk=codebook.pk) | same)


def _known_items(rubric: str, labels: QuerySet[Annotation]) -> dict[UUID, dict[str, list[int]]]:
    """By game, the turns of each item that has been judged or drawn."""
    games = labels.order_by().values("session")
    known: dict[UUID, dict[str, list[int]]] = defaultdict(dict)
    for found in (
        Label.objects.filter(rubric__slug=rubric, session__in=games),
        SampleItem.objects.filter(sample__rubric__slug=rubric, session__in=games),
    ):
        for session, key, turns in found.values_list("session", "key", "turns"):
            known[session][key] = turns
    return known


def _key_at(position: int | None, items: dict[str, list[int]] | None) -> str:
    """The one item that a label on this turn, or on the whole game, can mean."""
    if not items:
        return WHOLE_GAME if position is None else turn_key(position)
    fitting = [key for key, turns in items.items() if position is None or position in turns]
    return fitting[0] if len(fitting) == 1 else ""
