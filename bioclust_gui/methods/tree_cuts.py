"""The clusters at each cut of a hierarchical tree, and the evidence for choosing one."""

from dataclasses import dataclass, replace

import numpy as np

from bioclust_gui.compute.centres.rows import too_few_rows
from bioclust_gui.compute.centres.subsample import Solver, Subsample, squares_within
from bioclust_gui.compute.dendrogram import merged_rows
from bioclust_gui.compute.linkage import linkage
from bioclust_gui.compute.neighbours.hierarchy import Hierarchy, arrange
from bioclust_gui.core.arrays import Floats, Ints
from bioclust_gui.core.errors import InputError, Remedy
from bioclust_gui.core.parameter_scan import Curve, ParameterScan
from bioclust_gui.core.recipe import Recipe
from bioclust_gui.core.work import Progress, Work, silently
from bioclust_gui.methods import choose_k
from bioclust_gui.methods.centre_settings import K_MAX, K_MIN
from bioclust_gui.methods.linking.rule import Rule
from bioclust_gui.methods.linking.stability import axis, round_between
from bioclust_gui.methods.lloyd_run import subsample_of
from bioclust_gui.methods.problem import Problem

_SAMPLE = 5_000  # rows on which the cuts are compared


@dataclass(frozen=True, eq=False)
class Cuts:
    """Labels run from 1 by size. A row that cannot be compared with any other gets 0."""

    tree: Floats
    heights: Floats  # the finite ones
    merges: Hierarchy  # with each merge's place in the tree as its length, so that none tie
    failed: Ints

    @property
    def fewest(self) -> int:
        return len(self.tree) + 1 - len(self.failed) - len(self.heights)

    @property
    def most(self) -> int:
        """Equal rows are never parted."""
        return self.fewest + int(np.count_nonzero(self.heights))

    def require(self, k: int) -> None:
        if k > self.most:
            raise too_few_rows(k, self.most)
        if k < self.fewest:
            raise InputError(
                f"The rows fall into {self.fewest:,} groups between which some distances are "
                f"unknown or infinite, so the tree cannot be cut into {k:,}. Ask for "
                f"{self.fewest:,} clusters or more, or cut at a height.",
                setting="k",
                remedy=Remedy(f"Use k = {self.fewest}", {"k": self.fewest}),
            )

    def into(self, k: float) -> Ints:
        """As near to k clusters as the tree allows."""
        spare = int(np.clip(k, self.fewest, self.most)) - self.fewest
        return self._after(len(self.heights) - spare)

    def at(self, height: float) -> Ints:
        """A merge at the height itself is made, as in scipy's `fcluster` and R's `cutree`."""
        return self._after(int(np.searchsorted(self.heights, Rule(height).limit, side="right")))

    def _after(self, merges: int) -> Ints:
        labels = self.merges.labels(merges - 0.5, 1)
        if not len(self.failed):
            return labels
        labels[self.failed] = 0
        return np.append(0, np.cumsum(np.bincount(labels)[1:] > 0)).astype(np.int32)[labels]


def cuts_of(problem: Problem, how: str) -> Work[Cuts]:
    return problem.cached(_cuts, how)


def _cuts(problem: Problem, how: str) -> Work[Cuts]:
    space = problem.space
    tree = yield from linkage(space, how)
    heights = tree[np.isfinite(tree[:, 2]), 2]
    places = np.arange(len(heights), dtype=np.float64)
    work = arrange(space.rows, merged_rows(tree)[: len(heights)], places)
    merges = yield from silently(work, Progress("Working out every cut"))
    failed = np.zeros(0) if space.failed is None or space.failed.all() else space.failed
    return Cuts(tree, heights, merges, np.flatnonzero(failed))


def scan_k(problem: Problem, recipe: Recipe, how: str) -> Work[ParameterScan]:
    """The cuts are judged as the solutions of k-means are."""
    cuts = yield from cuts_of(problem, how)
    if cuts.fewest > (recipe.given(K_MAX) or choose_k.USUAL_TOP) or cuts.fewest == cuts.most > 1:
        ks = np.arange(cuts.fewest, min(cuts.most, cuts.fewest + choose_k.WIDEST) + 1)
        heights = np.append(0, cuts.heights)[len(cuts.heights) + cuts.fewest - ks]
        curve = Curve("Height", "The height of the last merge made.", ks.astype(float), heights)
        reason = (
            f"k = {cuts.fewest:,} is the fewest possible, as some distances between these groups "
            "are unknown or infinite."
        )
        return ParameterScan("k", (curve,), cuts.fewest, reason=reason, preview=cuts.into)
    possible = recipe.replace(k_min=max(recipe[K_MIN], cuts.fewest))
    advice = yield from choose_k.scan(_sweep_inputs, how, problem, possible)
    assert advice.recommended is not None
    return replace(advice, recommended=min(advice.recommended, cuts.most), preview=cuts.into)


def _sweep_inputs(
    problem: Problem, how: str, top: int, rng: np.random.Generator
) -> Work[tuple[Subsample, Solver, int]]:
    cuts = yield from cuts_of(problem, how)
    subsample = yield from subsample_of(problem, _SAMPLE, rng)

    def solve(k: int) -> Work[tuple[Ints, float]]:
        yield from ()
        labels = _by_first_row(cuts.into(k)[subsample.rows]) if k > 1 else subsample.rows * 0
        return labels, squares_within(subsample, labels)

    return subsample, solve, 2


def _by_first_row(labels: Ints) -> Ints:
    _, firsts, codes = np.unique(labels, return_index=True, return_inverse=True)
    return firsts.argsort().argsort()[codes]


def scan_heights(problem: Problem, recipe: Recipe, how: str) -> Work[ParameterScan]:
    """The suggested height is one that gives the suggested k."""
    cuts = yield from cuts_of(problem, how)
    advice = yield from silently(scan_k(problem, recipe, how), choose_k.CHOOSING)
    assert advice.recommended is not None
    made = len(cuts.heights) + cuts.fewest - int(advice.recommended)
    steps = np.concatenate([[0], cuts.heights, [2 * cuts.heights.max(initial=0) or 1]])
    low, high = steps[made : made + 2].tolist()
    best = round_between(low + (high - low) / 4, high - (high - low) / 4)
    heights = axis(cuts.heights, best)
    clusters = cuts.fewest + len(cuts.heights) - np.searchsorted(cuts.heights, heights, "right")
    words = "The number of clusters at each cut-off, single rows included."
    return ParameterScan(
        "threshold",
        (Curve("Clusters", words, heights, clusters.astype(np.float64), log_y=True),),
        recommended=best,
        stable=(low, high) if low < high else None,
        reason=f"The cut-off {best:.12g} is where the tree is best cut. {advice.reason}",
        log_x=True,
        preview=cuts.at,
    )
