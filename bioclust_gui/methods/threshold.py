"""Threshold clustering: close rows link, and a cluster is all that is linked through neighbours."""

from dataclasses import replace

import numpy as np

from bioclust_gui.core.method import Method, Solution
from bioclust_gui.core.parameter_scan import Curve, ParameterScan
from bioclust_gui.core.parameters import AUTO, Choice, Parameter
from bioclust_gui.core.problem import Problem
from bioclust_gui.core.recipe import Recipe
from bioclust_gui.core.work import Work
from bioclust_gui.methods.linking.bridges import find_bridge
from bioclust_gui.methods.linking.rule import Rule, connectivity, whole_tree
from bioclust_gui.methods.linking.stability import Stable, axis, census, stable_ranges, widest_gap

LINK = Parameter(
    "link",
    "Link rows at",
    "Whether rows exactly at the cut-off link. They do by default for sequences and distances.",
    "choice",
    AUTO,
    (
        Choice("lt", "less than", "Rows link below the cut-off."),
        Choice("le", "at most", "Rows link at or below the cut-off."),
    ),
)
PARAMETERS = (
    Parameter(
        "threshold",
        "Cut-off",
        "Rows this close are linked. A cluster is all that is linked through neighbours.",
        "number",
        AUTO,
    ),
    LINK,
    Parameter(
        "min_size",
        "Smallest cluster",
        "Clusters with fewer rows than this become noise.",
        "integer",
        1,
        minimum=1,
        advanced=True,
    ),
)


def _inclusive(problem: Problem, recipe: Recipe) -> bool:
    return problem.space.inclusive if recipe["link"] == AUTO else recipe["link"] == "le"


def _rule(problem: Problem, recipe: Recipe) -> Rule:
    return Rule(recipe["threshold"], _inclusive(problem, recipe), min_size=recipe["min_size"])


def run(problem: Problem, recipe: Recipe) -> Work[Solution]:
    resolved: dict[str, object] = {"link": "le" if _inclusive(problem, recipe) else "lt"}
    reason = warning = ""
    if recipe["threshold"] == AUTO:
        evidence = yield from guide(problem, recipe)
        yield evidence
        resolved["threshold"] = evidence.recommended
        reason, warning = evidence.reason, evidence.warning
    rule = _rule(problem, recipe.replace(**resolved))
    if "tree" in problem.memo:
        labels = problem.memo["tree"].labels(rule.limit, rule.min_size) - 1
        solution = Solution(labels, int(labels.max()) + 1)
    else:
        solution = yield from _directly(problem, rule)
    weak = problem.space.weak
    border = None if weak is None else weak & (solution.labels >= 0)
    return replace(solution, border=border, resolved=resolved, reason=reason, warning=warning)


def _directly(problem: Problem, rule: Rule) -> Work[Solution]:
    from bioclust_gui.compute.neighbours.clusters import partition

    found = yield from partition(problem.space, rule.limit)
    labels, clusters = found.labels, found.clusters
    if problem.space.weak is not None:
        alone = np.flatnonzero(labels < 0)
        labels[alone] = clusters + np.arange(len(alone))
        clusters += len(alone)
    if rule.min_size > 1:
        kept = np.bincount(labels) >= rule.min_size
        labels = np.where(kept, kept.cumsum(dtype=np.int32) - 1, -1)[labels]
        clusters = int(kept.sum())
    return Solution(labels, clusters)


def guide(problem: Problem, recipe: Recipe) -> Work[ParameterScan]:
    tree = yield from whole_tree(problem)
    if "threshold guide" not in problem.memo:
        problem.memo["threshold guide"] = yield from _evidence(problem)
    inclusive, min_size = _inclusive(problem, recipe), recipe["min_size"]
    return replace(
        problem.memo["threshold guide"],
        preview=lambda cut_off: tree.labels(Rule(cut_off, inclusive).limit, min_size),
    )


def _evidence(problem: Problem) -> Work[ParameterScan]:
    tree = yield from whole_tree(problem)
    ranges = yield from stable_ranges(tree)
    best = ranges[0] if ranges else widest_gap(tree)
    whole = bool((tree.lengths == np.rint(tree.lengths)).all())
    values = [one.value(whole) for one in ranges or [best]]
    cut_offs = axis(tree.lengths, *values)
    edges = np.searchsorted(tree.lengths, cut_offs)
    rows = census(tree, best.sizeable)[1][edges]
    sizeable = f"clusters of {best.sizeable:,} rows or more"
    return ParameterScan(
        "threshold",
        (
            Curve(
                "Clusters",
                "The number of clusters at each cut-off, single rows included.",
                cut_offs,
                (problem.space.rows - edges).astype(np.float64),
                log_y=True,
            ),
            Curve(
                "Rows in sizeable clusters (%)",
                f"The share of the rows that are in {sizeable}.",
                cut_offs,
                100 * (rows / problem.space.rows),
            ),
        ),
        recommended=values[0],
        runners_up=tuple(values[1:]),
        stable=tuple((max(one.low, cut_offs[0]), one.high) for one in ranges),
        reason=_reason(best, values[0], clear=bool(ranges)),
        warning=""
        if ranges
        else "No cut-off gives several clusters that stay the same over a wide range, so the "
        "suggested one is a guess. If the groups touch, try DBSCAN or k-means.",
        log_x=True,
    )


def _reason(best: Stable, value: float, clear: bool) -> str:
    span = f"from {float(f'{best.low:.3g}'):,g} to {float(f'{best.high:.3g}'):,g}"
    if not clear:
        return f"The cut-off {value:.12g} lies in the widest range, {span}, in which no rows join."
    return (
        f"The cut-off {value:.12g} lies in the widest stable range, {span}, throughout which there "
        f"are {'about ' * best.rough}{best.clusters:,} clusters of {best.sizeable:,} rows or more."
    )


def describe(recipe: Recipe) -> str:
    relation = next(choice.label for choice in LINK.choices if choice.value == recipe["link"])
    text = (
        f"Rows were linked when their distance was {relation} {recipe['threshold']:.12g}, and each "
        "set of rows connected through such links formed a cluster (single linkage)."
    )
    if recipe["min_size"] > 1:
        text += f" Clusters of fewer than {recipe['min_size']:,} rows were counted as noise."
    return text


METHOD = Method(
    "threshold",
    "Threshold",
    "Links rows that are closer than a cut-off. Finds any number of clusters, of any shape.",
    PARAMETERS,
    run,
    guide,
    describe,
    connectivity=connectivity("threshold", _rule, find_bridge),
)
