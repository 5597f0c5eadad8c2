"""What a comparison found, in plain words."""

from collections.abc import Sequence
from functools import reduce

from django.utils.translation import gettext_noop as _

from analysis.reports.figures import CAVEATS, Figure, number, signed, size
from analysis.reports.sentences import Sentence
from analysis.reports.wording import ALL_GAMES
from analysis.statistics.clusters import Estimate


def labelled(label: str, amount: str) -> str:
    return Sentence.of("%(label)s (%(amount)s)", label=label, amount=amount) if amount else label


def followed(sentence: str, following: str) -> str:
    return (
        Sentence.of("%(one)s %(other)s", one=sentence, other=following) if following else sentence
    )


def amount_of_margin(margin: float, figure: Figure) -> str:
    if figure.kind == "mean":
        return number(margin)
    return Sentence.of(_("%(size)s points"), size=number(margin * 100))


def amount_of_gap(gap: float, figure: Figure, *, has_sign: bool = True) -> str:
    text = signed(gap, figure.kind) if has_sign else size(gap, figure.kind)
    return Sentence.of(_("%(size)s points"), size=text) if figure.kind == "rate" else text


def against_chance(title: str, figure: Figure, standing: str, withheld: str) -> str:
    if figure.value is None:
        return Sentence.of(_("%(title)s has no scored observations."), title=title)
    if figure.chance is None:
        wording = (
            _("%(title)s was %(amount)s; %(why)s.") if withheld else _("%(title)s was %(amount)s.")
        )
        return Sentence.of(wording, title=title, amount=figure.amount, why=withheld)
    wording = {
        "above": _("%(title)s was %(amount)s, above the chance level of %(chance)s."),
        "below": _("%(title)s was %(amount)s, below the chance level of %(chance)s."),
        "unclear": _(
            "%(title)s was %(amount)s, which the data cannot tell from the chance level of "
            "%(chance)s."
        ),
        "unknown": _("%(title)s was %(amount)s, beside the chance level of %(chance)s; %(why)s."),
    }[standing]
    chance, why = figure.chance_amount, withheld or figure.why_no_interval
    return Sentence.of(wording, title=title, amount=figure.amount, chance=chance, why=why)


def of_two(title: str, one: str, other: str, standing: str, why: str) -> str:
    wording = {
        "above": _("%(title)s was higher for %(one)s than for %(other)s."),
        "below": _("%(title)s was lower for %(one)s than for %(other)s."),
        "unclear": _("On %(title)s, the data cannot tell %(one)s from %(other)s."),
        "unknown": _("%(title)s cannot be compared between %(one)s and %(other)s: %(why)s."),
    }[standing]
    return Sentence.of(wording, title=title, one=one, other=other, why=why)


def of_a_trend(title: str, figure: Figure, slope: Estimate, standing: str, withheld: str) -> str:
    if figure.label != ALL_GAMES:
        title = Sentence.of("%(title)s (%(condition)s)", title=title, condition=figure.label)
    if slope.value is None:
        return Sentence.of(
            _("%(title)s has no trend: no series has two scored games."), title=title
        )
    wording = {
        "above": _("%(title)s rose over a series, by %(gap)s a game."),
        "below": _("%(title)s fell over a series, by %(gap)s a game."),
        "unclear": _("%(title)s changed by %(gap)s a game, which the data cannot tell from none."),
        "unknown": _("%(title)s changed by %(gap)s a game; %(why)s."),
    }[standing]
    why = withheld or Sentence.of(CAVEATS["one_series" if slope.clusters == 1 else "no_spread"])
    gap = amount_of_gap(slope.value, figure, has_sign=standing not in ("above", "below"))
    return Sentence.of(wording, title=title, gap=gap, why=why)


def of_measures(one: str, other: str, standing: str, why: str) -> str:
    wording = {
        "above": _("%(one)s was higher than %(other)s."),
        "below": _("%(one)s was lower than %(other)s."),
        "unclear": _("The data cannot tell %(one)s from %(other)s."),
        "unknown": _("%(one)s cannot be compared with %(other)s: %(why)s."),
    }[standing]
    return Sentence.of(wording, one=one, other=other, why=why)


def of_parts(title: str, what: str, one: str, other: str, standing: str, why: str) -> str:
    """Of two gaps, or two slopes. `what` says which."""
    wording = {
        "above": _("On %(title)s, %(what)s was higher for %(one)s than for %(other)s."),
        "below": _("On %(title)s, %(what)s was lower for %(one)s than for %(other)s."),
        "unclear": _(
            "On %(title)s, the data cannot tell whether %(what)s differs between %(one)s and "
            "%(other)s."
        ),
        "unknown": _(
            "On %(title)s, %(what)s cannot be compared between %(one)s and %(other)s: %(why)s."
        ),
    }[standing]
    return Sentence.of(wording, title=title, what=what, one=one, other=other, why=why)


def of_nothing(title: str, empty: Sequence[str]) -> str:
    groups = reduce(lambda a, b: Sentence.of(_("%(one)s or %(other)s"), one=a, other=b), empty)
    wording = _("%(title)s cannot be compared: nothing was scored for %(groups)s.")
    return Sentence.of(wording, title=title, groups=groups)


def on_margin(sameness: str, margin: str) -> str:
    wording = {
        "within": _("The whole interval is within the margin of ±%(margin)s."),
        "beyond": _("The whole interval is beyond the margin of ±%(margin)s."),
        "unclear": _("The data cannot tell whether it is within the margin of ±%(margin)s."),
    }.get(sameness)
    return Sentence.of(wording, margin=margin) if wording else ""
