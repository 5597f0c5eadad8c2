"""Measures that count a judge's answers. An item with no answer is unscored, and not a "no"."""

from collections.abc import Callable, Iterator, Mapping

from analysis.judges.items import YES, Item, Source
from analysis.measures.sheet import Observe
from analysis.records.record import Record
from rogue.measures import Observation


def share_of(
    source: Source,
    question: str,
    option: str = YES,
    by: Callable[[Record, Item], Mapping[str, str]] = lambda record, item: {},
) -> Observe:
    """Of a rubric's items, those for which the judge chose this option. A failure is unscored."""

    def observe(record: Record) -> Iterator[Observation]:
        # The same for each of a rubric's many questions, and so worked out once.
        if (source.slug, by) not in record.derived:
            judge, labels = source.by(record), record.labels.get(source.slug)
            record.derived[source.slug, by] = [
                (
                    labels.answers.get(item.key, {}) if labels else {},
                    (record.subject(item.seat), item.turns, {**by(record, item), **judge}),
                )
                for item in (*source.items_of(record), *source.failures_of(record))
            ]
        for answers, about in record.derived[source.slug, by]:
            yield Observation(answers[question] == option if question in answers else None, *about)

    return observe


def confidence_band(confidence: int) -> str:
    low = min(confidence // 10 * 10, 90)
    return "0 to 49" if low < 50 else f"{low} to {100 if low == 90 else low + 9}"
