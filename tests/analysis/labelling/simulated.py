"""Studies with a planted truth and an erring judge. Run it to print the coverage in the docs.

python -m tests.analysis.labelling.simulated
"""

from typing import NamedTuple

import numpy as np

from analysis.statistics.agreement import Unit, between_two
from analysis.statistics.clusters import Estimate
from analysis.statistics.correction import Checked, corrected

ITEMS_A_GAME, CORRELATION = 8, 0.2


class World(NamedTuple):
    truth: float
    sensitivity: float
    specificity: float
    games: int
    sampled: int
    stratified: bool

    @property
    def kappa(self):
        hits, alarms = self.truth * self.sensitivity, (1 - self.truth) * (1 - self.specificity)
        said = hits + alarms
        by_chance = said * self.truth + (1 - said) * (1 - self.truth)
        return (hits + 1 - self.truth - alarms - by_chance) / (1 - by_chance)


WORLDS = [
    World(0.30, 0.70, 0.80, 200, 100, False),
    World(0.10, 0.80, 0.85, 200, 100, True),
    World(0.50, 0.60, 0.95, 40, 150, True),
    World(0.20, 0.95, 0.97, 200, 60, True),
]


def one_study(world, chance):
    """The judge's rate over all items, and the sample that people labelled."""
    spread = 1 / CORRELATION - 1
    rates = chance.beta(world.truth * spread, (1 - world.truth) * spread, world.games)
    games = np.repeat(np.arange(world.games), ITEMS_A_GAME)
    true = chance.random(len(games)) < rates[games]
    said = chance.random(len(games)) < np.where(true, world.sensitivity, 1 - world.specificity)
    strata = [said, ~said] if world.stratified else [said | ~said]
    sample = []
    for stratum in map(np.flatnonzero, strata):
        size = min(world.sampled // len(strata), len(stratum))
        sample += [
            Checked(games[n], said[n], float(true[n]), len(stratum) / size)
            for n in chance.choice(stratum, size, replace=False)
        ]
    return Estimate.of(games, said), sample


def corrections(world, studies):
    """The mean corrected rate, and how often its interval and the judge's own held the truth."""
    chance, found = np.random.default_rng(1), []
    for _ in range(studies):
        judged, sample = one_study(world, chance)
        rate = corrected(judged, sample)
        raw = judged.interval()
        found.append(
            (rate.value, rate.low <= world.truth <= rate.high, raw.low <= world.truth <= raw.high)
        )
    return np.mean(found, axis=0)


def kappa_coverage(world, studies):
    chance, held = np.random.default_rng(1), 0
    for _ in range(studies):
        kappa = between_two(
            Unit(each.cluster, [str(bool(each.people)), str(each.judge)], each.weight)
            for each in one_study(world, chance)[1]
        ).kappa
        held += kappa.low <= world.kappa <= kappa.high
    return held / studies


if __name__ == "__main__":
    for world in WORLDS:
        mean, held, raw = corrections(world, 1000)
        print(world, f"mean {mean:.1%}, held {held:.1%}, uncorrected held {raw:.1%},", end=" ")
        print(f"kappa held {kappa_coverage(world, 1000):.1%}", flush=True)
