"""Are generated cases fair, and quick to make? See docs/reference/benchmarks.md.

python -m benchmarks.fair_cases [--seeds N] [--first SEED] [--language CODE]
"""

import argparse
import gc
import re
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MaxAbsScaler

from benchmarks.proof_checker import Unfair, confirm
from scenarios.case import LEVELS, Case
from scenarios.checks import check
from scenarios.generator import generate, languages, theme_for

MARGIN = 0.03
MOST_MILLISECONDS = 50
# A witness's answers, in the order of the suggestions.
Account = Sequence[str]


@dataclass(frozen=True)
class Figures:
    level: int
    cases: int
    faults: list[str]
    guessed: float
    guessed_with_a_tell: float
    milliseconds: Sequence[float]

    @property
    def is_met(self) -> bool:
        """A short run gets a wider margin, since chance alone would fail it."""
        margin = max(MARGIN, 2 / self.cases**0.5)
        is_blind = abs(self.guessed - 0.5) <= margin < self.guessed_with_a_tell - 0.5
        return not self.faults and is_blind and max(self.milliseconds) < MOST_MILLISECONDS

    def __str__(self) -> str:
        median, most = np.median(self.milliseconds), max(self.milliseconds)
        return (
            f"level {self.level}: {self.cases - len(self.faults)}/{self.cases} confirmed; "
            f"classifier {self.guessed:.1%}, with a planted tell {self.guessed_with_a_tell:.1%}; "
            f"{median:.1f} ms a case, at most {most:.1f}{'' if self.is_met else '  MISSED'}"
        )


def measure(level: int, seeds: range, language: str) -> Figures:
    pairs, faults, milliseconds = [], [], []
    for seed in seeds:
        theme = theme_for(language, seed)
        began = time.thread_time()
        case = generate(theme, level, seed)
        milliseconds.append(1000 * (time.thread_time() - began))
        try:
            confirm(case, level, theme.asides)
            for finding in check(case):
                raise Unfair(finding.message)
        except Unfair as fault:
            faults.append(f"seed {seed}: {fault}")
        pairs.append(accounts(case))
    rates = guessed(pairs), guessed(with_a_tell(pairs))
    return Figures(level, len(seeds), faults, *rates, milliseconds)


def accounts(case: Case) -> tuple[Account, Account]:
    return [fact.truth for fact in case.facts], [fact.cover or fact.truth for fact in case.facts]


def with_a_tell(pairs: Sequence[tuple[Account, Account]]) -> list[tuple[Account, Account]]:
    """The same accounts, but in two cases of three the longer is called the cover."""
    return [
        (cover, truth) if n % 3 and len("".join(truth)) > len("".join(cover)) else (truth, cover)
        for n, (truth, cover) in enumerate(pairs)
    ]


def guessed(pairs: Sequence[tuple[Account, Account]]) -> float:
    """How often a classifier finds the cover among two accounts, on cases that it has not seen."""
    cover_is_first = Random(0).sample([n % 2 for n in range(len(pairs))], len(pairs))
    rows = [
        _contrast(*(pair[::-1] if is_first else pair))
        for pair, is_first in zip(pairs, cover_is_first, strict=True)
    ]
    model = make_pipeline(DictVectorizer(), MaxAbsScaler(), LogisticRegression(max_iter=1000))
    return float(cross_val_score(model, rows, cover_is_first, cv=5).mean())


def _contrast(one: Account, other: Account) -> dict[str, float]:
    """The words that only one has, and which is longer or has the larger number, fact by fact."""
    found: Counter[str] = Counter()
    found["longer"] = np.sign(len("".join(one)) - len("".join(other)))
    for row, (ours, theirs) in enumerate(zip(one, other, strict=True)):
        words = [set(re.findall(r"[\w:]+", text.lower())) for text in (ours, theirs)]
        found.update(words[0] - words[1])
        found.subtract(words[1] - words[0])
        frame = " ".join(sorted(words[0] & words[1]))
        figures = [int("0" + re.sub(r"\D", "", text)) for text in (ours, theirs)]
        for name, (a, b) in {"longer": (len(ours), len(theirs)), "larger": figures}.items():
            if a != b:
                found[f"{name} in row {row}"] = found[f"{name} in {frame}"] = np.sign(a - b)
    return {name: float(value) for name, value in found.items()}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=10_000, help="at each level (default: 10000)")
    parser.add_argument("--first", type=int, default=1_000_000, help="tune only on lower seeds")
    parser.add_argument("--language", default="en", choices=languages())
    options = parser.parse_args()
    # Or a full collection, through all that was imported, would be timed as part of some case.
    gc.freeze()
    met = True
    for level in LEVELS:
        seeds = range(options.first, options.first + options.seeds)
        figures = measure(level, seeds, options.language)
        print(figures, *figures.faults[:10], sep="\n  ", flush=True)
        met &= figures.is_met
    return 0 if met else 1


if __name__ == "__main__":
    raise SystemExit(main())
