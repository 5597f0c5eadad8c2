"""A rate from a sample whose items had unequal chances of being drawn."""

from functools import cached_property
from math import isclose

import numpy as np
from numpy.typing import ArrayLike

from analysis.statistics.clusters import Estimate


class Weighted(Estimate):
    """Its sizes are sums of weights, so a heavy item moves the jackknife as a large game does."""

    @classmethod
    def share(cls, clusters: ArrayLike, values: ArrayLike, weights: ArrayLike) -> "Weighted":
        """Each value lies between 0 and 1."""
        keys, places = np.unique(np.asarray(clusters, dtype=int), return_inverse=True)
        given = np.asarray(weights, dtype=float)
        # Scaled to add up to Kish's effective sample size. Equal weights all become 1.
        even = given * given.sum() / (given @ given) if len(given) else given
        sums = np.bincount(places, even * np.asarray(values, dtype=float)).astype(float)
        return cls(keys, sums, np.bincount(places, even))

    @cached_property
    def total(self) -> float:  # type: ignore[override]
        return float(self.sizes.sum())

    @property
    def is_independent(self) -> bool:
        return isclose(self.clusters, self.total) and bool(np.allclose(self.sizes, 1))
