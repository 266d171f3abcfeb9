"""A thin bridge is a neck that DBSCAN cuts while it keeps most of the cluster."""

from typing import TYPE_CHECKING

import numpy as np

from bioclust_gui.core.arrays import Ints
from bioclust_gui.core.errors import Remedy
from bioclust_gui.core.work import Progress, Work, silently
from bioclust_gui.methods.linking.rule import Rule
from bioclust_gui.methods.linking.stability import round_between
from bioclust_gui.methods.method import Explanation
from bioclust_gui.methods.problem import Problem

if TYPE_CHECKING:
    from bioclust_gui.compute.neighbours.clusters import Partition

_LARGE = 0.1  # a large part's least share of the cluster
_FEWEST = 4  # and its least number of rows
_KEPT = 0.75  # the share that must stay core rows, and that the parts must hold between them
_MIN_SAMPLES = (4, 6, 10, 15, 25, 50, 100, 250, 1000)
_LOOKING = Progress("Looking for a thin bridge")


def find_bridge(problem: Problem, rule: Rule, members: Ints) -> Work[Explanation | None]:
    from bioclust_gui.compute.neighbours.clusters import partition

    space = yield from problem.tabulated()
    among = np.zeros(space.rows, np.bool_)
    among[members] = True

    def tried(eps: float, min_samples: int) -> Work[tuple["Partition", Ints]]:
        work = partition(space, Rule(eps).limit, min_samples, among)
        found = yield from silently(work, _LOOKING)
        return found, np.bincount(found.labels[members] + 1)[1:]

    # No eps exceeds the rule's limit, so rows outside the cluster could change nothing.
    widest = rule.cut_off if rule.inclusive else round_between(rule.limit * 0.9, rule.limit * 0.999)
    for eps in (widest, round_between(widest * 0.5, widest * 0.7)):
        for min_samples in _MIN_SAMPLES:
            found, sizes = yield from tried(eps, min_samples)
            if found.core.sum() < _KEPT * len(members):
                break
            if (parts := _large_parts(sizes, len(members))) > 1:
                # Even data without structure fall apart at some point, but then go on crumbling.
                _, stricter = yield from tried(eps, min_samples * 5 // 4)
                if _large_parts(stricter, len(members)) == parts:
                    return (yield from _explain(problem, found, sizes, eps, min_samples))
    return None


def _large_parts(sizes: Ints, members: int) -> int:
    """How many there are, if they hold most of the members."""
    # A string of many clumps has no part as large as a tenth, so the largest sets the scale too.
    large = sizes[sizes >= max(_FEWEST, min(_LARGE * members, sizes.max(initial=0) / 3))]
    return len(large) if large.sum() >= _KEPT * members else 0


def _explain(
    problem: Problem, found: "Partition", sizes: Ints, eps: float, min_samples: int
) -> Work[Explanation]:
    tree = yield from problem.mst()
    one, other = np.argsort(-sizes, kind="stable")[:2]
    in_one, in_other = (found.core & (found.labels == part) for part in (one, other))
    path = tree.path(int(in_one.argmax()), int(in_other.argmax()))
    assert path is not None
    rows, steps = path
    last = int(in_other[rows].argmax())
    first = np.flatnonzero(in_one[rows[:last]])[-1]
    return Explanation(
        f"A thin bridge holds together two parts of {sizes[one]:,} and {sizes[other]:,} rows. "
        f"DBSCAN with eps {eps:g} and {min_samples} neighbours separates them, because it does "
        "not link through sparse rows.",
        rows[first : last + 1],
        int(steps[first:last].argmax()),
        Remedy("Split with DBSCAN", {"method": "dbscan", "eps": eps, "min_samples": min_samples}),
    )
