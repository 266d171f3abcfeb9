"""How a refinement is told: which of its steps to show, and what to say of them."""

import numpy as np

from bioclust_gui.core.arrays import Floats, Ints
from bioclust_gui.core.wording import counted
from bioclust_gui.core.work import Progress

REFINING = Progress("Looking for a better solution")


def worth_showing(objectives: list[float], stuck: float) -> list[int]:
    """The last step, and at most two that made a tenth of the gain and left a tenth to come."""
    if not objectives:
        return []
    gains, tenth = -np.diff([stuck, *objectives]), (stuck - objectives[-1]) / 10
    largest_first = np.argsort(-gains, kind="stable").tolist()
    main = [at for at in largest_first if min(gains[at], objectives[at] - objectives[-1]) > tenth]
    return [*sorted(main[:2]), len(gains) - 1]


def heirs(distances: Floats) -> tuple[Ints, tuple[int, ...]]:
    """Which new centre takes each old one's index, and so its colour, and which indices jumped.

    Given are the distances from the k new centres and then the k old ones, to the old ones.
    """
    new, old = np.split(distances, 2)
    indices = np.arange(len(old))
    closest_first = np.argsort(new.min(axis=1), kind="stable")
    kept, places = np.unique(new.argmin(axis=1)[closest_first], return_index=True)
    order = np.empty_like(closest_first)
    order[kept] = closest_first[places]
    order[np.delete(indices, kept)] = np.delete(closest_first, places)
    spacing = np.partition(old, 1, axis=1)[:, 1]
    jumped = ~np.isin(indices, kept) | (new[order, indices] > spacing)
    return order, tuple(indices[jumped].tolist())


def _lower(ratio: float) -> str:
    return "less than 0.01%" if ratio > 0.9999 else f"{100 * (1 - ratio):.3g}%"


def caption(jumped: int, ratio: float) -> str:
    change = f"moved {counted(jumped, 'centre')} elsewhere" if jumped else "shifted the centres"
    return f"Refinement {change}: {_lower(ratio)} better than where the first run stopped"


def improvement(objective: float, stuck: float) -> tuple[str, ...]:
    """A remark on what refinement gained, if anything."""
    return (
        (f"Refinement lowered the objective by {_lower(objective / stuck)}.",)
        if objective < stuck
        else ()
    )
