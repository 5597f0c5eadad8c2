"""How many comparisons a plan declares, counted before play as its report will count them after."""

from collections import defaultdict
from functools import cache
from math import comb

from analysis.measures.measure import Measure
from analysis.records.record import Record
from analysis.studies.dealing import Table, trial_table
from analysis.studies.design import Design
from analysis.studies.groups import groups_of, strata_of
from analysis.studies.own_measures import dry_records


def comparisons(design: Design) -> int:
    """It follows analysis/reports/claims.py, which never compares across briefings unasked."""
    plan, measures = design.plan, design.measures
    tables = {name: trial_table(design, name) for name in plan.condition_named}
    by_briefing: dict[str, list[Table]] = defaultdict(list)
    for table in tables.values():
        by_briefing[table.session.briefing].append(table)

    @cache
    def played(briefing: str) -> list[Record]:
        return list(dry_records(design, by_briefing[briefing][0]))

    count = 0
    for each in plan.hypotheses:
        groups = groups_of(plan, each)
        briefings = ({tables[n].session.briefing for n in g.conditions.values()} for g in groups)
        shared = set.intersection(*briefings)
        if each.pair:
            count += len(shared) or 1
        elif each.trend:
            count += len(strata_of(plan, groups))
        elif each.measure:
            count += sum(_has_chance(measures[each.measure], played(one)) for one in shared)
    for briefing, (_, *others) in by_briefing.items():
        count += sum(
            len(others)
            or _pairs(measures[name], played(briefing))
            or _has_chance(measures[name], played(briefing))
            for name in plan.primary_alone
        )
    return count


def _pairs(measure: Measure, games: list[Record]) -> int:
    subjects = {seen.subject for game in games for seen in measure.observe(game)}
    return comb(len(subjects - {""}), 2)


def _has_chance(measure: Measure, games: list[Record]) -> bool:
    return any(seen.chance is not None for game in games for seen in measure.observe(game))
