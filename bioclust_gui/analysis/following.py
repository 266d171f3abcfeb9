"""Colours and names follow a cluster into the next run, as long as most of its rows do."""

from dataclasses import replace

import numpy as np

from bioclust_gui.core.arrays import Ints
from bioclust_gui.core.result import LEFT_OUT, NOISE, Result

FOLLOWED = 40  # how many clusters hand their colour on; the palette repeats beyond
SAMPLE = 20_000


def free_hues(taken: Ints, count: int) -> Ints:
    return np.setdiff1d(np.arange(len(taken) + count), taken)[:count]


def followed_hues(labels: Ints, own: Ints, earlier: Ints, earlier_hues: Ints) -> Ints:
    """Each cluster takes the colour that most of its rows had, or else one that is free."""
    stride = -(-len(labels) // SAMPLE)
    new, old = labels[::stride], earlier[::stride]
    large = (new > 0) & (new <= FOLLOWED) & (old > 0) & (old <= FOLLOWED)
    shared = np.bincount((new[large] - 1).astype(np.int64) * FOLLOWED + old[large] - 1)
    if not shared.any():
        return own
    hues = own.copy()
    first = hues[:FOLLOWED]
    first[:] = -1
    for pair in np.argsort(-shared, kind="stable")[: np.count_nonzero(shared)].tolist():
        cluster, hue = pair // FOLLOWED, earlier_hues[pair % FOLLOWED]
        if first[cluster] < 0 and hue not in first:
            first[cluster] = hue
    first[first < 0] = free_hues(first, int(np.count_nonzero(first < 0)))
    return hues


def followed(result: Result, earlier: Result) -> tuple[Result, list[str]]:
    """The result with what it inherits, and the names that found no cluster to follow."""
    hues = followed_hues(result.labels, result.hues, earlier.labels, earlier.hues)
    named = (
        [label for label in range(1, earlier.clusters + 1) if earlier.name(label)]
        if earlier.names
        else []
    )
    names, lost = {}, []
    for label in named:
        destinations = np.bincount(result.labels[earlier.labels == label] - LEFT_OUT, minlength=2)[
            1:
        ]
        heir = int(destinations.argmax())
        if heir != NOISE and 2 * destinations[heir] > destinations.sum():
            # Where several clusters run together, the one that gives the most rows names them.
            sources = np.bincount(earlier.labels[result.labels == heir] - LEFT_OUT, minlength=3)[2:]
            if earlier.name(int(sources.argmax()) + 1) == earlier.name(label):
                names[result.number(heir)] = earlier.name(label)
        lost.append(earlier.name(label))
    lost = [name for name in dict.fromkeys(lost) if name not in names.values()]
    return replace(result, colours=hues, names=names), lost
