"""Rows as EM takes them: in tiles, about their median, in an order that ignores the file's."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bioclust_gui.compute.mixture.expectation import TILE, expect, make_scratch
from bioclust_gui.compute.mixture.maximisation import FULL, TIED, term_count
from bioclust_gui.compute.threads import each, spans, thread_count
from bioclust_gui.core.arrays import Floats
from bioclust_gui.core.work import Progress, Work, drain

FITTING = Progress("Fitting the mixture")
_PART = 2_000_000  # products that are worth another thread's waking
_FEWEST_TILES = 16  # in a part, whose sums cost as much to clear and add as a few tiles


@dataclass(frozen=True, eq=False)
class Observations:
    tiles: Floats
    count: int
    weight: float  # of all rows together
    floors: Floats  # the least variance of each column

    @property
    def columns(self) -> int:
        return len(self.floors)

    def totals(self, form: int) -> Floats:
        """The moments of all rows together, if the form needs them."""
        return self._totals if form == TIED else np.zeros(0)

    @cached_property
    def _totals(self) -> Floats:
        return drain(self.expect(np.zeros((1, term_count(FULL, self.columns)))))[1][0]

    def parts(self, coefficients: int) -> list[tuple[int, int]]:
        tiles = len(self.tiles)
        size = max(_PART // (TILE * (coefficients + 64)), _FEWEST_TILES)
        pairs = tiles // (2 * size)
        return spans(tiles, -(-tiles // (2 * pairs)) if pairs else tiles)

    def expect(self, coefficients: Floats) -> Work[tuple[float, Floats]]:
        """The log-likelihood and the moments, from all threads."""

        def of_part(part: tuple[int, int]) -> tuple[float, Floats]:
            found = np.empty_like(coefficients)
            scratch = make_scratch(coefficients.shape, self.columns)
            return expect(self.tiles, *part, coefficients, scratch, found), found

        parts = self.parts(coefficients.size)
        likelihood, moments = 0.0, np.zeros_like(coefficients)
        for first, last in spans(len(parts), 16 * thread_count()):
            for own, found in each(of_part, parts[first:last]):
                likelihood += own
                moments += found
            yield FITTING
        return likelihood, moments


def variance_floors(ascending: Floats) -> Floats:
    """From each column's sorted values, one column to a line: how narrow a component may be.

    Values that were rounded to a step say nothing of finer detail. At a variance of step² / 2π, a
    component already gives one such value all of its probability. The step is the lower quartile
    of the gaps, so that a few filled-in values do not hide it.
    """
    gaps = np.sort(np.diff(ascending, prepend=ascending[:, :1]))
    ties = np.count_nonzero(gaps == 0, axis=1)
    places = np.minimum(ties + (gaps.shape[1] - ties) // 4, gaps.shape[1] - 1)
    return gaps[np.arange(len(gaps)), places] ** 2 / (2 * np.pi)
