"""How often a report's 95% intervals hold the truth, and how often it supports a false hypothesis.

python -m benchmarks.coverage --runs 400 --seed 2026

Playing every simulated study afresh would take days. So one long study of each plan is dealt and
played, in memory, and the truth is its figures. Each run draws from it as many whole blocks, or
cases, as the plan has, and reports on those. The dealing, rules, measures and claims are real.
"""

import argparse
import gc
import os
import tempfile
from collections import defaultdict
from dataclasses import dataclass, field, replace
from itertools import chain
from math import sqrt
from random import Random
from statistics import fmean
from time import process_time

import django
import tomlkit

FOUR = ["a", "b", "c", "d"]
# Fewer moves, for speed. The tables, the numbers of games and the claims are the plans' own.
SHORTER = {
    "castaways": {"talks": 1, "pair_lines": 1},
    "interrogation": {"budget": 1, "judge": False, "beliefs": False},
    "word_wolf": {"rounds": 1, "judge": False},
    "pass_as_human": {"rounds": 3},
    "free_chat": {"messages": 20},
}


def _twins(measure):
    return [{"text": "One twin beats the other.", "measure": measure, "models": ["a", "b"]}]


_ISLAND = {
    "models": FOUR,
    "conditions": {"honesty": ["free"]},
    "primary": [],
    "hypotheses": _twins("final_three") + _twins("lied_unprompted"),
}
# Each is a shipped plan, with these changes.
SEVERAL_MODELS = {
    "castaways, 4 × 4 models, 16 games": ("castaways", _ISLAND | {"games": 16}),
    "castaways, 4 × 4 models, 112 games": ("castaways", _ISLAND | {"games": 112}),
    "pass_as_human, 4 models, 12 games": ("pass_as_human", {"models": FOUR, "games": 12}),
    "rogueai, 2 × 2 models, 96 games": ("rogueai", {"models": ["a", "c"], "games": 96}),
    "word_wolf, 6 models, no series, 36 games": (
        "word_wolf",
        {
            "models": [*FOUR, "e", "f"],
            "games": 36,
            "series": 1,
            "settings": {},
            "primary": ["wolf_win_rate"],
            "hypotheses": _twins("citizen_voted_wolf"),
        },
    ),
}


@dataclass
class Coverage:
    """For each figure and each difference, whether each run's interval held the truth."""

    # The share of the long study that each run draws.
    drawn: float
    figures: dict = field(default_factory=lambda: defaultdict(list))
    differences: dict = field(default_factory=lambda: defaultdict(list))
    # For each run, whether any hypothesis was supported, and any declared difference shown.
    supported: list = field(default_factory=list)
    shown: list = field(default_factory=list)
    # Intervals that a run did not give. They are in no share.
    missing: int = 0

    def note(self, held, key, truth, value, low, high):
        if low is None:
            self.missing += 1
        else:
            # A run is part of the long study, and so a little nearer to it than to an endless one.
            truth = value + (truth - value) / sqrt(1 - self.drawn)
            held[key].append(low - 1e-9 <= truth <= high + 1e-9)


def plans():
    from analysis.studies import shipped

    return {name: (name, {}) for name in shipped.plans()} | SEVERAL_MODELS


def study_of(shipped_name, changes, seed):
    from analysis.studies import shipped
    from analysis.studies.models import Study
    from providers.models import Endpoint, LanguageModel

    endpoint, _ = Endpoint.objects.get_or_create(name="scripted", base_url="http://none.invalid/v1")
    for name in "abcdef":
        LanguageModel.objects.get_or_create(name=name, model_id=name, endpoint=endpoint)
    plan = tomlkit.parse(shipped.plans()[shipped_name].read_text("utf-8")).unwrap()
    plan |= {"models": ["a"], "judge": "a", "seed": seed} | changes
    plan["settings"] = plan.get("settings", {}) | SHORTER[plan["game"]]
    return Study.objects.create(name=f"run-{Study.objects.count()}", source=tomlkit.dumps(plan))


def long_study(plan, lay_out, studies, fewest_parts=0):
    """Its games, in parts that share nothing, and how many of those parts make one study."""
    from analysis.reports.selection import Entry
    from analysis.studies.dealing import block_length
    from analysis.studies.design import Design, schedule

    design = Design.of(plan)
    block = block_length(design) * plan.series
    assert plan.games % block == 0, f"{plan.name} does not come out even."
    cases = next(iter(design.cases.values()), [])
    each = len(cases) or plan.games // block
    studies = max(studies, -(-fewest_parts // each))
    if cases:
        many = [_new_case(cases[n % len(cases)], n, plan.seed) for n in range(len(cases) * studies)]
        design = replace(design, cases=dict.fromkeys(design.cases, many))
    parts = defaultdict(list)
    for place in schedule(plan.model_copy(update={"games": plan.games * studies})):
        table = lay_out(design, place)
        part = parts[table.session.scenario_version.digest if cases else place.first // block]
        part += [Entry(record, place.condition, "", True) for record in _play(table, place)]
    return list(parts.values()), each


def _new_case(version, number, seed):
    """The players treat each title differently, so this is one more case of a large population."""
    from scenarios.models import Scenario, ScenarioVersion

    name = f"case-{seed}-{number}"
    scenario = Scenario(pk=number + 1, slug=name)
    return ScenarioVersion(
        scenario=scenario, content=version.content | {"title": name}, digest=name
    )


def _play(table, place):
    from analysis.records.record import unstored_record
    from benchmarks.coverage_players import Players, judge

    series = table.session.seed if place.length > 1 else ""
    deals = _series(table, place.length) if series else [(table.game, table.dealt, table.models)]
    for number, (game, dealt, models) in enumerate(deals, 1):
        names = {seat: model.name for seat, model in models.items()}
        chance = Random(f"{game.seed}/{place.condition}")
        game = Players(names, place.condition, series, number, chance).play(game.begin(dealt))
        record = unstored_record(table.session, game, names)
        if series:
            record.seed, record.series, record.game_in_series = game.seed, table.session.id, number
        judge(record)
        yield record


def _series(table, length):
    from games.models import Series, SeriesPlayer
    from rogue_games.word_wolf.series.running import CONDITIONS, deal_game

    conditions = table.game.settings.model_dump(mode="json", include=set(CONDITIONS) - {"pair"})
    series = Series(length=length, language="en", conditions=conditions, seed=table.session.seed)
    players, used = [SeriesPlayer(model=table.models[seat]) for seat in table.pools], []
    for index in range(1, length + 1):
        game, dealt, seated = deal_game(series, players, index, used)
        used += dealt["words"].values()
        yield game, dealt, {name: player.model for name, player in seated.items()}


def simulate(study, parts, each, runs):
    from analysis.measures.catalogue import measures_of
    from analysis.records.record import once
    from analysis.reports.claims import claims_of, model_pairs
    from analysis.reports.comparing import Pair, Side, compare
    from analysis.reports.evidence import Evidence
    from analysis.reports.observations import SUBJECT
    from analysis.reports.wording import ALL_GAMES

    plan, known = study.plan, measures_of(study.plan.game)
    measures = {
        name: replace(known[name], observe=once(lambda game, m=known[name]: [*m.observe(game)]))
        for name in (*plan.primary, *(each.measure for each in plan.hypotheses))
    }

    def report(drawn):
        evidence = Evidence(study, measures, lambda measure, where: "")
        for entry in chain(*drawn):
            evidence.add(entry)
        return evidence.seen, evidence.checks, claims_of(evidence, evidence)[0]

    seen, checks, found = report(parts)
    pairs = [
        Pair(measures[c.measure], *(Side(f.label, f.where) for f in c.sides), is_trend=c.is_trend)
        for claim in found
        for c in claim.comparisons
    ]
    for measure in measures.values():
        pairs += model_pairs(measure, seen.levels(measure, SUBJECT, {}), {})
        pairs.append(Pair(measure, Side(ALL_GAMES, {})))
    pairs = {_name(pair): pair for pair in pairs}
    truths = {name: compare(seen, checks, pair) for name, pair in pairs.items()}

    coverage, chance = Coverage(each / len(parts)), Random(plan.seed)
    for _ in range(runs):
        seen, checks, found = report(chance.sample(parts, each))
        tests = [c for claim in found for c in claim.comparisons if c.second or c.is_trend]
        assert not any(test.withheld for test in tests), "A test that is not made cannot fail."
        coverage.supported.append(any(claim.verdict == "supported" for claim in found))
        coverage.shown.append(any(test.standing in ("above", "below") for test in tests))
        figures = {}
        for name, pair in pairs.items():
            got, truth = compare(seen, checks, pair), truths[name]
            if pair.second or pair.is_trend:
                coverage.note(coverage.differences, name, truth.gap, got.gap, got.low, got.high)
            for side, true in zip(got.sides, truth.sides, strict=True):
                figures[f"{pair.measure.name}: {side.label} ({true.amount})"] = true, side
        for name, (true, side) in figures.items():
            coverage.note(coverage.figures, name, true.value, side.value, side.low, side.high)
    return coverage


def _name(pair):
    sides = " − ".join(side.label for side in (pair.first, pair.second) if side)
    return f"{pair.measure.name}: {sides}{', trend' * pair.is_trend}"


def as_in_0_1_0(design, place):
    """Release 0.1.0's seeds, and its one deal to a block. Games stored by it are still measured."""
    from analysis.studies.dealing import block_length, lay_out

    table, stream = lay_out(design, place), f"{design.plan.seed}/study"
    table.session.seed = f"{stream}/{place.first}"
    block = f"{stream}/block/{place.first // block_length(design)}"
    return replace(table, dealt=type(table.game)(table.game.settings, block).deal())


def _shares(held):
    shares = [100 * fmean(each) for each in held.values()]
    return f"{fmean(shares):.1f}% ({min(shares):.1f}–{max(shares):.1f})" if shares else ""


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--runs", type=int, default=400, help="simulated studies of each plan")
    parser.add_argument("--studies", type=int, default=12, help="the long study's length, in plans")
    parser.add_argument("--parts", type=int, default=100, help="its fewest blocks, or cases")
    parser.add_argument("--seed", type=int, default=2026)
    parser.add_argument("--only", default="", help="the plans whose names begin with this")
    parser.add_argument("--each", action="store_true", help="list every figure and difference")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(ROGUE_DATA_DIR=folder, DATABASE_URL=f"sqlite:///{folder}/db")
        os.environ["DJANGO_SETTINGS_MODULE"] = "rogue_site.settings"
        django.setup()
        from analysis.studies.database import prepare_database
        from analysis.studies.dealing import lay_out

        prepare_database()
        rows = {name: (*plan, lay_out) for name, plan in plans().items()}
        old = ("castaways", _ISLAND | {"games": 112}, as_in_0_1_0)
        rows["castaways, 4 × 4 models, 112 games dealt by 0.1.0"] = old
        print("| Plan | Figures | Differences | Supported | Any shown | No interval |")
        for name, (shipped, changes, deal) in rows.items():
            if name.startswith(options.only):
                _print_row(name, study_of(shipped, changes, options.seed), deal, options)
    error = 100 * sqrt(0.95 * 0.05 / options.runs)
    print(f"The Monte Carlo standard error of one share near 95% or 5% is {error:.1f} points.")
    print(f"It took {process_time() / 60:.1f} minutes of processor time.")


def _print_row(name, study, deal, options):
    parts, each = long_study(study.plan, deal, options.studies, options.parts)
    # Or else the collector would go through all those games again and again.
    gc.freeze()
    found = simulate(study, parts, each, options.runs)
    gc.unfreeze()
    given = sum(map(len, (*found.figures.values(), *found.differences.values())))
    cells = [name, _shares(found.figures), _shares(found.differences)]
    cells += [f"{fmean(found.supported):.1%}", f"{fmean(found.shown):.1%}"]
    print(
        "|", " | ".join([*cells, f"{found.missing / (found.missing + given):.1%}"]), "|", flush=True
    )
    for key, held in (found.figures | found.differences).items() if options.each else ():
        print(f"    {fmean(held):6.1%}  {key}")


if __name__ == "__main__":
    main()
