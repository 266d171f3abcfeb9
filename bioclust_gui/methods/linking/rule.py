"""When two rows link, and what the method then has to say about them."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from bioclust_gui.core.arrays import Bools, Floats, Ints
from bioclust_gui.core.recipe import Recipe
from bioclust_gui.core.space import Space
from bioclust_gui.core.wording import counted
from bioclust_gui.core.work import Work
from bioclust_gui.methods.method import Connectivity, Explanation
from bioclust_gui.methods.problem import Problem

if TYPE_CHECKING:
    from bioclust_gui.compute.neighbours.hierarchy import Hierarchy

TIE = 1e-9  # a distance this close to the cut-off, relatively, equals it
_LARGEST = float(np.finfo(np.float64).max)


@dataclass(frozen=True)
class Rule:
    cut_off: float
    inclusive: bool = True
    min_samples: int = 1
    min_size: int = 1
    keeps_strays: bool = False  # whether a row that joins nothing is a cluster, not noise

    @property
    def limit(self) -> float:
        """The greatest distance that links, which is negative if none does."""
        if self.inclusive:
            return min(self.cut_off * (1 + TIE), _LARGEST)
        return math.nextafter(self.cut_off * (1 - TIE), -1)

    def components(self, space: Space) -> Work[tuple[Ints, Bools]]:
        """Labels from 0 with -1 for noise, and which rows are core rows."""
        from bioclust_gui.compute.neighbours.clusters import partition

        found = yield from partition(space, self.limit, self.min_samples)
        labels = found.labels
        if space.weak is not None and self.keeps_strays:
            alone = np.flatnonzero(labels < 0)
            labels[alone] = found.clusters + np.arange(len(alone))
        if self.min_size > 1:
            kept = np.bincount(labels) >= self.min_size
            labels = np.where(kept, kept.cumsum(dtype=np.int32) - 1, -1)[labels]
        return labels, found.core


def tree_for(problem: Problem, rule: Rule) -> Work["Hierarchy"]:
    """The tree that gives the rule's clusters when it is cut at the rule's limit."""
    return problem.mst() if rule.min_samples == 1 else problem.cached(_core_tree, rule)


def _core_tree(problem: Problem, rule: Rule) -> Work["Hierarchy"]:
    from bioclust_gui.compute.neighbours.clusters import forest

    return (yield from forest((yield from problem.tabulated()), rule.limit, rule.min_samples))


def connectivity(
    rule_of: Callable[[Problem, Recipe], Rule],
    bridge: Callable[[Problem, Rule, Ints], Work[Explanation | None]],
) -> Connectivity:
    return Connectivity(
        lambda problem, recipe, a, b: _chain(problem, rule_of(problem, recipe), a, b),
        lambda problem, recipe, members: bridge(problem, rule_of(problem, recipe), members),
        lambda problem, recipe: _skeleton(problem, rule_of(problem, recipe)),
        lambda problem, recipe: _pairs(problem, rule_of(problem, recipe)),
    )


def _skeleton(problem: Problem, rule: Rule) -> Work[Ints]:
    tree = yield from tree_for(problem, rule)
    edges = tree.edges(rule.limit)
    return edges[tree.labels(rule.limit, rule.min_size)[edges[:, 0]] > 0]


def _pairs(problem: Problem, rule: Rule) -> Iterator[tuple[Ints, Ints, Floats]]:
    from bioclust_gui.compute.neighbours.clusters import partition
    from bioclust_gui.compute.neighbours.spatial import search_in

    if rule.min_samples == 1 and problem.space.weak is None:
        yield from search_in(problem.space).pairs(rule.limit)
        return
    # A row that is not core links only to core rows, and only to those of the cluster it joined.
    work = partition(problem.space, rule.limit, rule.min_samples)
    try:
        while True:
            next(work)
            yield np.empty(0, np.int64), np.empty(0, np.int64), np.empty(0)
    except StopIteration as stop:
        found = stop.value
    for first, second, lengths in search_in(problem.space).pairs(rule.limit):
        linked: Bools = found.core[first] | found.core[second]
        linked &= found.labels[first] == found.labels[second]
        yield first[linked], second[linked], lengths[linked]


def _chain(problem: Problem, rule: Rule, first: int, second: int) -> Work[Explanation]:
    if first == second:
        return Explanation("Pick two different rows.", np.array([first]), 0)
    tree = yield from tree_for(problem, rule)
    path = tree.path(first, second)
    if path is None:
        text = (
            "These are not together: at least one of them is noise, with no core row within eps, "
            "or they cannot be compared."
            if rule.min_samples > 1
            else "No cut-off would join these: they share too few sites, or are too different for "
            "their distance to be estimated, and no other rows lie between them."
        )
        return Explanation(text, np.array([first, second]), 0)
    rows, steps = path
    longest = int(steps.argmax())
    length = _shown(steps[longest], rule.cut_off)
    chain = f"a chain of {counted(len(steps), 'step')}"
    if steps[longest] <= rule.limit:
        text = (
            f"These are neighbours, {length} apart."
            if len(steps) == 1
            else f"These are together through {chain}. The longest step is {length}, and no other "
            "chain between them has a shorter longest step."
        )
        if rule.min_size > 1 and not tree.labels(rule.limit, rule.min_size)[first]:
            text += " Their group is below the smallest cluster size, so it counts as noise."
    elif rule.min_samples > 1:
        text = (
            f"These are in different clusters. The best chain of core rows between them has a gap "
            f"of {length}, which is more than eps."
        )
    else:
        needed = "of" if rule.inclusive else "above"
        text = f"These are not together. They would join at a cut-off {needed} {length}, "
        text += "their own distance." if len(steps) == 1 else f"through {chain}."
    return Explanation(text, rows, longest)


def _shown(length: float, cut_off: float) -> str:
    """Four digits, rounded up so that the figure does join; more if it passes for the cut-off."""
    for digits in range(4, 11):
        step = 10.0 ** (math.floor(math.log10(length or 1)) + 1 - digits)
        shown = math.ceil(length * (1 - TIE / 2) / step) * step
        if length >= cut_off * (1 - TIE) or shown < cut_off * (1 - TIE):
            break
    return f"{shown:,.12g}"
