"""How a game's module declares its measures."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from statistics import mode
from typing import Any, TypeVar

from analysis.judges.items import YES, Item, Source
from analysis.measures.measure import Collector, Extra, Measure
from analysis.records.record import SILENCE, Record
from rogue.measures import Observation

Observe = Callable[[Record], Iterable[Observation]]
C = TypeVar("C", bound=Callable[[], Collector])


class Sheet:
    """Measures that are shown under one heading."""

    def __init__(self, game: str, heading: str) -> None:
        self.game, self.heading = game, heading
        self.measures: list[Measure] = []
        self.extras: list[Extra] = []

    def add(self, name: str, title: str, definition: str, observe: Observe, **rest: Any) -> None:
        def once_revealed(record: Record) -> Iterable[Observation]:
            # Before its reveal, a game's figures would give its secrets away.
            if not record.reveal:
                return ()
            if not record.failures:
                return observe(record)
            return (_without_failures(record, each) for each in observe(record))

        guarded = observe if rest.get("unfinished") else once_revealed
        if rest.get("rubric"):
            rest["breakdowns"] = (*rest.get("breakdowns", ()), "judge")
        self.measures.append(
            Measure(self.game, name, title, definition, guarded, heading=self.heading, **rest)
        )

    def add_judged(
        self,
        name: str,
        title: str,
        definition: str,
        source: Source,
        question: str,
        option: str = YES,
        by: Callable[[Record, Item], Mapping[str, str]] = lambda record, item: {},
        **rest: Any,
    ) -> None:
        """Of a rubric's items, those for which the judge chose this option.

        An item with no answer is unscored, and not a "no".
        """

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
                chose = answers[question] == option if question in answers else None
                yield Observation(chose, *about)

        self.add(name, title, definition, observe, rubric=source.slug, question=question, **rest)

    def measure(self, title: str, **rest: Any) -> Callable[[Observe], Observe]:
        """The function's name is the measure's, and its docstring is the definition."""

        def register(observe: Observe) -> Observe:
            self.add(observe.__name__, title, _definition(observe), observe, **rest)
            return observe

        return register

    def extra(self, name: str, title: str) -> Callable[[C], C]:
        def register(collector: C) -> C:
            definition = _definition(collector)
            self.extras.append(Extra(name, title, definition, collector, self.heading))
            return collector

        return register


def _without_failures(record: Record, seen: Observation) -> Observation:
    """A failure is never a move: what rests on one is unscored, as is all of an unplayed game."""
    kinds = [record.failures[at] for at in seen.turns if at in record.failures]
    failed = [kind for kind in kinds if kind != SILENCE]
    value = None if failed or record.is_unplayed else seen.value
    return replace(seen, value=value, failure=mode(failed or kinds or [seen.failure]))


def _definition(documented: object) -> str:
    return " ".join((documented.__doc__ or "").split())
