"""From a study's report to what a frozen finding keeps."""

from typing import Any

from django.core.exceptions import ValidationError

from analysis.findings.corrections import EDITION
from analysis.privacy import published
from analysis.reports.comparing import Comparison
from analysis.reports.drawing import Scale
from analysis.reports.figures import Figure
from analysis.reports.report import build
from analysis.reports.results import Result
from analysis.reports.sentences import taken_apart
from analysis.studies.models import Study


def frozen_content(study: Study) -> dict[str, Any]:
    """The declared results, each with the measures that belong beside it. No link to the admin."""
    report = published(build(study, site="", prompts=False))
    if not report.kept:
        raise ValidationError(
            f"“{study}” has no finished game to freeze. Pilots and excluded games do not count."
        )
    lines = [
        _line(each, claim.text, claim.verdict, amended=claim.amended, declared=not claim.amended)
        for claim in report.claims
        for each in claim.comparisons
    ] + [_line(each, "", "", amended=False, declared=False) for each in report.highlights]
    compared = [*(c for claim in report.claims for c in claim.comparisons), *report.highlights]
    leading = {name for each in compared for name in each.measures}
    parts = []
    for part in (part for part in report.parts if part.games):
        headings = {each.heading for each in part.results if each.measure in leading}
        shown = [each for each in part.results if each.heading in headings and not each.is_empty]
        parts.append({"title": part.title, "results": list(map(_result, shown))})
    return {
        "edition": EDITION,
        "games": report.kept,
        "left_out": report.begun - report.kept,
        "cautions": [*map(taken_apart, report.cautions)],
        "lines": lines,
        "parts": parts,
        "methods": list(report.methods.items()),
        "digest": report.digest,
        "amendments": len(report.amendments),
    }


def shown(figures: list[Figure]) -> list[dict[str, Any]]:
    """Figures as the public pages print and draw them."""
    scale = Scale.of(figures)

    def place(value: float | None) -> str:
        return "" if value is None else scale.across(value)

    return [
        {
            "label": each.label,
            "amount": each.amount,
            "span": each.span,
            "count": each.count,
            "total": each.total,
            "checked": each.checked,
            "pooled": len(each.pooled),
            "unscored": each.unscored,
            "failures": list(each.failures.items()),
            "out_of": each.total + each.unscored,
            "caveat": each.caveat,
            "chance": each.chance_amount,
            "at": {name: place(getattr(each, name)) for name in ("value", "low", "high", "chance")},
        }
        for each in figures
    ]


def _line(comparison: Comparison, hypothesis: str, verdict: str, **flags: bool) -> dict[str, Any]:
    return {
        "measure": comparison.measure,
        "sentence": taken_apart(comparison.sentence),
        "hypothesis": hypothesis,
        "verdict": verdict,
        "judged": comparison.judged,
        "rows": shown(comparison.sides),
        "gap": taken_apart(comparison.amount),
        "span": taken_apart(comparison.span),
        "is_trend": comparison.is_trend,
        "is_plain": comparison.is_plain,
        "level": comparison.level_amount,
        **flags,
    }


def _result(result: Result) -> dict[str, Any]:
    return {
        "title": result.title,
        "definition": result.definition,
        "declared": result.declared,
        "judged": result.judges is not None,
        "rows": shown(result.shown),
    }
