"""Agreement in words. What is undefined is said, never shown as a number."""

from collections.abc import Sequence

from analysis.labelling.checks import JudgeCheck
from analysis.reports.figures import amount, counted
from analysis.statistics.agreement import Agreement, Coefficient


def shown(value: float, *, percent: bool = False) -> str:
    if percent:
        return amount(round(value, 9), "rate")
    # Rounding must not make agreement perfect.
    return ">0.99" if 0.995 <= value < 1 - 1e-9 else f"{round(value, 2) + 0:.2f}".replace("-", "−")


def value_and_span(found: Coefficient, *, percent: bool = False) -> tuple[str, str]:
    if found.value is None:
        return "undefined", found.caveat
    if found.low is None or found.high is None:
        return shown(found.value, percent=percent), found.caveat
    low, high = (shown(end, percent=percent) for end in (found.low, found.high))
    return shown(found.value, percent=percent), f"{low} to {high}"


def in_brief(checks: Sequence[JudgeCheck], judges: int) -> str:
    if not checks:
        return "Model-labelled, and not yet checked against people."
    if judges > 1 or len(checks) > 1:
        return "Model-labelled, and checked against people as its results say."
    (check,) = checks
    kappa = _said(check.with_judge.kappa)
    return f"Model-labelled; checked against people on {_basis(check)}: kappa {kappa}."


def in_full(check: JudgeCheck) -> str:
    people = check.among_people
    text = (
        f"Under {check.rubric}, “{check.judge}” was checked against "
        f"{counted(check.people, 'person', 'people')} on {_basis(check)} from "
        f"{counted(check.with_judge.clusters, 'game')}: {_figures(check.with_judge)}. "
    )
    if not people.items:
        return f"{text}No item had two labellers, so how well people agree is not known."
    text += (
        f"Among themselves, on {counted(people.items, 'item')}, people had agreement "
        f"{_said(people.percent, percent=True)} and alpha {_said(people.alpha)}."
    )
    if check.disputed:
        text += f" {counted(check.disputed, 'disagreement')} had no ruling."
    return text


def _basis(check: JudgeCheck) -> str:
    items = check.with_judge.items
    blindness = {0: "blind", items: "not blind"}.get(
        check.not_blind, f"{check.not_blind} not blind"
    )
    return f"{counted(items, 'item')} ({blindness})"


def _figures(found: Agreement) -> str:
    return (
        f"{'weighted ' * found.weighted}agreement {_said(found.percent, percent=True)}, "
        f"kappa {_said(found.kappa)}, alpha {_said(found.alpha)}"
    )


def _said(found: Coefficient, *, percent: bool = False) -> str:
    return "{} ({})".format(*value_and_span(found, percent=percent))
