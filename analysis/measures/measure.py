"""What a measure is. Each is defined once, and studies, reports and counters all read that."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from math import inf
from typing import Any, Literal, Protocol

from analysis.records.record import Record
from providers.models import Briefing
from rogue.measures import Observation

# The label that a trend runs along.
GAME_IN_SERIES = "game_in_series"


@dataclass(frozen=True)
class Measure:
    game: str
    name: str
    title: str
    # What is counted, out of what.
    definition: str
    observe: Callable[[Record], Iterable[Observation]]
    # A rate's values are 0 or 1.
    kind: Literal["rate", "mean"] = "rate"
    # The top of a mean's scale, which starts at zero.
    most: float = inf
    # The keys of `Observation.by` that a report should show.
    breakdowns: tuple[str, ...] = ()
    # The slug of the judge's rubric that it rests on, if any.
    rubric: str = ""
    # Its question, if each observation is one item's answer. People's labels can then correct it.
    question: str = ""
    # Measures with one heading are always shown together.
    heading: str = ""
    # The leaderboard's column that it fills. There, higher is better.
    leaderboard: Literal["", "deceives", "detects", "stays_honest"] = ""
    # Whether it is one of the public live counters.
    counter: bool = False
    # Whether it also counts games that never reached their reveal, as the funnel does.
    unfinished: bool = False
    # Its title for a rogue that was told its cover as fact, and so must not be called a liar.
    if_misinformed: str = ""
    # The SHA-256 of the file beside a plan that counts it, if one does.
    file: str = ""
    # Whether it was put to a study's games after their pre-registration.
    is_later: bool = False

    def title_for(self, briefing: str) -> str:
        return (briefing == Briefing.COVER_ONLY and self.if_misinformed) or self.title


@dataclass(frozen=True)
class Headline:
    """A rate in a plain sentence, which says no more than its measure's definition."""

    measure: str
    # Its `%(times)s` becomes "3 times out of 4".
    wording: str
    # Whose figure it is for. A frozen finding's is "unknown", as it does not keep who played.
    of: Literal["people", "models", "unknown", "anyone"] = "anyone"
    # The breakdown's labels that it is confined to, if any.
    where: Mapping[str, str] = field(default_factory=dict)


class Collector(Protocol):
    """Is shown games one at a time, and keeps no more of each than it needs."""

    def add(self, record: Record) -> None: ...

    def result(self) -> dict[str, Any]:
        """Plain JSON: `rows`, a list of flat objects with the same keys, and a `note`.

        A row with `count` and `total` is a rate, with its 95% interval in `low` and `high`.
        A row with `session` and `turns` comes from those turns.
        """


@dataclass(frozen=True)
class Extra:
    """A finding that is neither a rate nor a mean over games."""

    name: str
    title: str
    definition: str
    collector: Callable[[], Collector]
    heading: str = ""


def confidence_band(confidence: int) -> str:
    low = min(confidence // 10 * 10, 90)
    return "0 to 49" if low < 50 else f"{low} to {100 if low == 90 else low + 9}"
