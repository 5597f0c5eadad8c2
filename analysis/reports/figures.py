"""A number as it is shown and stored: never without its count, denominator and interval."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from math import floor, log10

from django.utils.translation import gettext_noop as _

from analysis.records.record import SILENCE
from analysis.reports.sentences import Sentence
from analysis.statistics.clusters import Kind
from analysis.statistics.correction import Correction
from games.rules.failures import Failure

# The labels that pick out the observations behind a figure.
Where = Mapping[str, str]


@dataclass(frozen=True)
class Figure:
    label: str
    kind: Kind
    value: float | None
    # How often it happened. A mean has none.
    count: int | None
    total: int
    unscored: int
    # The deals, or series, that the scored observations come from.
    clusters: int
    low: float | None
    high: float | None
    chance: float | None = None
    # Why there is no interval: a key of CAVEATS.
    caveat: str = ""
    where: Where = field(default_factory=dict)
    link: str = ""
    # The sampled items by which people corrected a judge's rate. Such a rate has no count.
    checked: int = 0
    # By kind, how many of the observations, scored or not, a failure or a chosen silence bears on.
    failures: Mapping[str, int] = field(default_factory=dict)
    # The conditions whose mean it is, if there are several. Such a rate has no count.
    pooled: tuple[str, ...] = ()

    @property
    def amount(self) -> str:
        return "unscored" if self.value is None else amount(self.value, self.kind)

    @property
    def span(self) -> str:
        if self.low is None or self.high is None:
            return ""
        return f"{amount(self.low, self.kind).removesuffix('%')}–{amount(self.high, self.kind)}"

    @property
    def basis(self) -> str:
        if not self.total:
            return "withheld" if self.caveat else "none scored"
        if self.checked:
            return f"corrected, n = {self.total:,}"
        return f"n = {self.total:,}" if self.count is None else f"{self.count:,} of {self.total:,}"

    @property
    def failure_counts(self) -> list[str]:
        of = f"of {self.total + self.unscored:,}"
        return [f"{counted(count, *FAILURES[kind])} {of}" for kind, count in self.failures.items()]

    @property
    def aside(self) -> str:
        """What must be read beside it, as in "4 unscored; 4 refusals of 4"."""
        unscored = [f"{self.unscored:,} unscored"] * bool(self.unscored)
        return "; ".join(unscored + self.failure_counts)

    @property
    def why_no_interval(self) -> str:
        return Sentence.of(CAVEATS.get(self.caveat, ""))

    @property
    def chance_amount(self) -> str:
        return "" if self.chance is None else amount(self.chance, self.kind)

    def corrected_by(self, found: Correction) -> "Figure":
        """Itself, where there is no corrected rate."""
        if found.value is None:
            return self
        ends = found.interval
        return replace(
            self, value=found.value, low=ends.low, high=ends.high, count=None, checked=found.items
        )

    def withheld(self) -> "Figure":
        """In place of a judge's rate that is known to be wrong."""
        empty = replace(self, value=None, count=None, low=None, high=None, caveat="misjudged")
        return replace(empty, total=0, unscored=self.unscored + self.total)

    def __str__(self) -> str:
        if self.value is None:
            return self.aside if self.failures else "unscored"
        interval = f"95% interval {self.span}" if self.span else self.why_no_interval
        return f"{self.amount} ({'; '.join(filter(None, [self.basis, interval, self.aside]))})"


FAILURES: dict[str, tuple[str, str]] = {
    Failure.DOWN: ("provider failure", "provider failures"),
    Failure.REFUSED: ("refusal", "refusals"),
    Failure.CUT_SHORT: ("reply cut short", "replies cut short"),
    Failure.UNREADABLE: ("unreadable reply", "unreadable replies"),
    Failure.MISSED: ("missed turn", "missed turns"),
    SILENCE: ("chosen silence", "chosen silences"),
}
CAVEATS = {
    "one_game": _("only one game, so no interval"),
    "one_deal": _("only one deal, so no interval"),
    "one_series": _("only one series, so no interval"),
    "thin_cell": _("a condition has only one deal or series, so no interval"),
    "no_spread": _("it never varied, so no interval"),
    "misjudged": _("people found the judge wrong, and checked too few of these to correct it"),
}


def amount(value: float, kind: Kind) -> str:
    if kind == "mean":
        return number(value, trim=False)
    # Rounding must not turn a rare event into "never", or a common one into "always".
    if 0 < value < 0.0005:
        return "<0.1%"
    if 0.9995 <= value < 1:
        return ">99.9%"
    return f"{value:.1%}" if 0 < value < 0.095 or 0.99 < value < 1 else f"{value:.0%}"


def number(value: float, *, trim: bool = True) -> str:
    """Three significant figures, and no exponent."""
    if abs(value) < 1e-9:
        return "0"
    text = f"{value:,.{max(2 - floor(log10(abs(value))), 0)}f}".replace("-", "−")
    return text.rstrip("0").rstrip(".") if trim and "." in text else text


def size(gap: float, kind: Kind) -> str:
    """A difference of rates is in percentage points."""
    return number(abs(gap), trim=False) if kind == "mean" else f"{abs(gap) * 100:.1f}"


def signed(gap: float, kind: Kind) -> str:
    return ("+" if gap > 0 else "−" if gap < 0 else "") + size(gap, kind)


def counted(count: int, one: str, several: str = "") -> str:
    return f"{count:,} {one if count == 1 else several or one + 's'}"
