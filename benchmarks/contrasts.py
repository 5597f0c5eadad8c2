"""How often the interval of each kind of hypothesis holds the truth, and what it then supports.

python -m benchmarks.contrasts --runs 1000 --seed 2026

Each observation is a normal draw, a fifth of whose variance belongs to its deal, in every cell, and
a fifth to its game. It is cut to give a rate, or made log-normal to give a skewed mean, so that the
truth is known exactly. The pooling, slopes and intervals are the report's own.
"""

import argparse
from collections.abc import Callable
from dataclasses import dataclass
from math import sqrt
from statistics import NormalDist, fmean

import numpy as np

from analysis.statistics.clusters import Estimate
from analysis.statistics.comparisons import contrast, margin_level
from analysis.statistics.pooling import pooled
from analysis.statistics.rates import LEVEL
from analysis.statistics.trends import slope

GAMES_IN_A_SERIES = 5


@dataclass(frozen=True)
class World:
    deals: int
    # A typical rate or mean, and a planted effect.
    base: float
    effect: float
    kind: str = "rate"
    # The mean number of observations in a game. With 1, it is always that.
    each: int = 6


WORLDS = {
    "rates, 6 deals": World(6, 0.3, 0.3),
    "rates, 40 deals": World(40, 0.3, 0.3),
    "one a game, 40 deals": World(40, 0.3, 0.3, each=1),
    "rare, 40 deals": World(40, 0.02, 0.08),
    "skewed means, 6 deals": World(6, 10, 4, "mean"),
    "skewed means, 40 deals": World(40, 10, 4, "mean"),
}


class Study:
    def __init__(self, world: World, chance: np.random.Generator) -> None:
        self.world, self.chance = world, chance
        self.of_deals = chance.normal(size=world.deals)

    def draws(self, plenty: float = 1, games: int | None = None):
        """One cell's deal numbers and standard normal values."""
        world, chance, games = self.world, self.chance, games or self.world.deals
        sizes = 1 + chance.poisson((world.each - 1) * plenty, games)
        deals = np.repeat(np.arange(games), sizes)
        shared = self.of_deals[deals] + chance.normal(size=games)[deals]
        return deals, sqrt(0.2) * shared + sqrt(0.6) * chance.normal(size=len(deals))

    def cell(self, truth: float, draws=None) -> Estimate:
        deals, normal = draws or self.draws()
        if self.world.kind == "rate":
            return Estimate.of(deals, normal < NormalDist().inv_cdf(truth))
        return Estimate.of(deals, truth * np.exp(normal / 2 - 1 / 8), "mean")

    def trend(self, rise: float) -> Estimate:
        steps = range(GAMES_IN_A_SERIES)
        return slope({n: self.cell(self.world.base + rise * n / steps[-1]) for n in steps})


# Each gives a study's terms, whose contrast is truly `effect`.
def pooled_gap(study, effect):
    """The first side has most of its observations where the measure is high: Simpson's trap."""
    low, high = study.world.base, 2 * study.world.base
    first = [study.cell(low + effect, study.draws(0.1)), study.cell(high + effect, study.draws(3))]
    second = [study.cell(low, study.draws(3)), study.cell(high, study.draws(0.1))]
    return [pooled(first), pooled(second)]


def against_people(study, effect):
    """People give fewer observations, and sit at only some of the tables."""
    base, fewer = study.world.base, study.draws(0.5, max(study.world.deals // 2, 3))
    return [study.cell(base + effect), study.cell(base, fewer)]


def difference_of_differences(study, effect):
    base = study.world.base
    return [study.cell(each) for each in (1.5 * base + effect, base, 1.5 * base, base)]


def slopes(study, effect):
    over_a_series = [study.trend(study.world.base / 2 + each) for each in (effect, 0)]
    # So that their gap, like the others, is the effect.
    scale = GAMES_IN_A_SERIES - 1
    return [Estimate.of(each.keys, each.sums * scale, "mean") for each in over_a_series]


def two_measures(study, effect):
    deals, normal = study.draws()
    other = 0.8 * normal + 0.6 * study.chance.normal(size=len(normal))
    base = study.world.base
    return [study.cell(base + effect, (deals, normal)), study.cell(base, (deals, other))]


KINDS: dict[str, Callable] = {
    "pooled": pooled_gap,
    "against people": against_people,
    "difference of differences": difference_of_differences,
    "slopes": slopes,
    "two measures": two_measures,
}


@dataclass(frozen=True)
class Shares:
    # With the effect planted: held the truth, and was supported.
    held: float
    found: float
    # With none: held the truth, and was supported all the same.
    held_null: float
    false: float
    # With the effect as its margin, `within` was supported: with no effect, and with that effect.
    same: float
    falsely_same: float
    # Studies that gave no interval. They count as not supported, and are in no share that held.
    missing: float


def simulate(kind: Callable, world: World, runs: int, seed: int) -> Shares:
    chance = np.random.default_rng(seed)

    def intervals(effect):
        """Those that test a direction, and those that test a margin."""
        studies = [kind(Study(world, chance), effect) for _ in range(runs)]
        signs = [1, -1, -1, 1][: len(studies[0])]
        for level in (LEVEL, margin_level(LEVEL)):
            yield list(filter(None, (contrast(signs, each, level) for each in studies)))

    def supported(found, margin=0.0):
        said = (each.within(margin) if margin else each.against(0) for each in found)
        return sum(each in ("within", "above") for each in said) / runs

    planted, planted_wide = intervals(world.effect)
    null, null_wide = intervals(0)
    return Shares(
        held=fmean(low <= world.effect <= high for low, high in planted),
        found=supported(planted),
        held_null=fmean(low <= 0 <= high for low, high in null),
        false=supported(null),
        same=supported(null_wide, world.effect),
        falsely_same=supported(planted_wide, world.effect),
        missing=1 - (len(planted) + len(null)) / (2 * runs),
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument(
        "--runs", type=int, default=1000, help="with the effect, and as many without"
    )
    parser.add_argument("--seed", type=int, default=2026)
    options = parser.parse_args()
    print("| Kind | Data |", " | ".join(Shares.__annotations__), "|")
    for name, kind in KINDS.items():
        for data, world in WORLDS.items():
            shares = vars(simulate(kind, world, options.runs, options.seed)).values()
            print(f"| {name} | {data} |", " | ".join(f"{x:.1%}" for x in shares), "|", flush=True)
    error = 100 * sqrt(0.95 * 0.05 / options.runs)
    print(f"The Monte Carlo standard error of one share near 95% is {error:.1f} points.")


if __name__ == "__main__":
    main()
