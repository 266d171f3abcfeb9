"""The minimum spanning tree as a picture. Rows here are the clustered rows."""

from dataclasses import dataclass

import numpy as np

from bioclust_gui.core.arrays import Bools, Floats, Ints
from bioclust_gui.core.work import Work
from bioclust_gui.methods.problem import Problem

# Sizes are in the plot's units, in which a row's dot has a diameter of about 1.
DOT = 0.5
SHORTEST, LONGEST, SHORTENED = 0.9, 3.2, 4.6  # links, from rim to rim
LONG = 3  # times the median link
GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))


@dataclass(frozen=True, eq=False)
class Network:
    """Rows with no distance between them share a node, inside which each has its own place."""

    positions: Floats  # of each row
    nodes: Ints  # of each row
    places: Floats  # of each node
    radii: Floats
    ends: Ints  # the two rows of each link between nodes, the shortest link first
    distances: Floats
    shortened: Bools


def _nodes(labels: Ints, order: Ints) -> tuple[Ints, Ints]:
    """Each row's node and its turn within it, both numbered along that order."""
    _, firsts, groups = np.unique(labels[order], return_index=True, return_inverse=True)
    nodes, turns = np.empty((2, len(labels)), np.int64)
    nodes[order] = np.argsort(np.argsort(firsts))[groups]
    by_node = order[np.argsort(nodes[order], kind="stable")]
    turns[by_node] = np.arange(len(labels)) - np.searchsorted(nodes[by_node], nodes[by_node])
    return nodes, turns


def _within_nodes(turns: Ints, counts: Ints) -> Floats:
    """A few rows stand in a ring, and more in a sunflower's spiral (Vogel 1979)."""
    ring = np.where(counts > 1, 1.05 * DOT / np.sin(np.pi / counts.clip(2)), 0)
    radii = np.where(counts <= 6, ring, 1.35 * DOT * np.sqrt(turns + 0.5))
    angles = turns * np.where(counts <= 6, 2 * np.pi / counts, GOLDEN_ANGLE)
    return radii[:, None] * np.column_stack([np.cos(angles), np.sin(angles)])


def network_of(problem: Problem) -> Work[Network]:
    from bioclust_gui.compute.tree_layout import lay_out

    tree = yield from problem.mst()
    nodes, turns = _nodes(tree.labels(0.0, 1), problem.order())
    counts = np.bincount(nodes)
    offsets = _within_nodes(turns, counts[nodes])
    radii = np.zeros(len(counts))
    np.maximum.at(radii, nodes, np.hypot(*offsets.T))
    radii += np.where(counts > 1, 1.4 * DOT, DOT)
    ends, distances = tree.ends[tree.lengths > 0], tree.lengths[tree.lengths > 0]
    limit = min(LONG * float(np.median(distances)), distances[-1]) if len(distances) else 1.0
    shortened = distances > limit
    gaps = np.where(shortened, SHORTENED, np.interp(distances, (0, limit), (SHORTEST, LONGEST)))
    places = yield from lay_out(radii, nodes[ends], gaps)
    return Network(places[nodes] + offsets, nodes, places, radii, ends, distances, shortened)
