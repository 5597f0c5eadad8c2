"""How many comparisons a plan declares, counted before play as its report will count them after."""

from collections import defaultdict
from math import comb

from analysis.measures.catalogue import measures_of
from analysis.measures.measure import Measure
from analysis.records.record import Record
from analysis.studies import dry_run
from analysis.studies.dealing import Table, lay_out
from analysis.studies.design import Design, Place


def comparisons(design: Design) -> int:
    """It follows analysis/reports/claims.py, which never compares across briefings unasked."""
    plan, measures = design.plan, measures_of(design.plan.game)
    by_briefing: dict[str, list[Table]] = defaultdict(list)
    for name in plan.condition_named:
        table = lay_out(design, Place(name, 0, plan.series, pilot=False))
        by_briefing[table.session.briefing].append(table)
    named = [each.measure for each in plan.hypotheses]
    lone = [h.measure for h in plan.hypotheses if h.measure and not h.has_direction]
    primary = [name for name in dict.fromkeys(plan.primary) if name not in named]

    count = sum(bool(each.conditions) for each in plan.hypotheses)
    count += sum(len(plan.conditions) for each in plan.hypotheses if each.trend)
    for first, *others in by_briefing.values():
        games = list(dry_run.records(first)) if lone or (primary and not others) else []
        count += sum(bool(each.models) for each in plan.hypotheses)
        count += sum(_has_chance(measures[name], games) for name in lone)
        count += sum(
            len(others) or _pairs(measures[name], games) or _has_chance(measures[name], games)
            for name in primary
        )
    return count


def _pairs(measure: Measure, games: list[Record]) -> int:
    subjects = {seen.subject for game in games for seen in measure.observe(game)}
    return comb(len(subjects - {""}), 2)


def _has_chance(measure: Measure, games: list[Record]) -> bool:
    return any(seen.chance is not None for game in games for seen in measure.observe(game))
