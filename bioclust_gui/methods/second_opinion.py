"""What Automatic has to say about a method that the user chose."""

import numpy as np

from bioclust_gui.core.arrays import Ints
from bioclust_gui.core.errors import Remedy
from bioclust_gui.core.recipe import Recipe
from bioclust_gui.core.work import Work
from bioclust_gui.methods.centre_settings import SEED
from bioclust_gui.methods.choose_k import NO_CLUSTERS, TOO_FEW
from bioclust_gui.methods.choose_method import GRADIENT, SAME, choose, named
from bioclust_gui.methods.problem import Problem
from bioclust_gui.methods.valley_sample import valley_sample


def second_opinion(
    problem: Problem, settings: Recipe, labels: Ints, warning: str
) -> Work[tuple[str, Remedy | None]]:
    """The warning to give in place of the method's own, and what to use instead."""
    drawn, name = (yield from valley_sample(problem, settings[SEED])), str(settings["method"])
    labels = labels[drawn.rows]
    if not warning:  # methods are weighed only if the valleys give cause
        groups = yield from drawn.groups()
        if not groups.any() or not _cuts_across(labels, groups):
            return "", None
    choice = yield from choose(problem, settings)
    if choice.labels is None or choice.warning in (NO_CLUSTERS, TOO_FEW):
        return warning, None
    simple = choice.method.name in (name, "kmeans", "kmedoids")
    if simple or choice.warning == GRADIENT or not _cuts_across(labels, choice.labels):
        return warning and (choice.warning or ""), None
    best = choice.options[0]
    text = (
        f"These groups are the wrong shape for {named(name)}, which cuts across them. "
        f"Automatic uses {named(choice.method.name)} here, and finds {best.note}."
    )
    return text, Remedy(f"Use {best.title}", best.changes)


def _cuts_across(labels: Ints, groups: Ints) -> bool:
    """Whether many rows are parted from the bulk of their group."""
    table = np.zeros((labels.max() + 1, groups.max() + 1))
    np.add.at(table, (labels, groups), 1)
    return bool(table.max(axis=0).sum() < SAME * len(labels))
