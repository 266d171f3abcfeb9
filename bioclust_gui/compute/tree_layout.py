"""Places a forest of discs in the plane, so that no links cross.

Felsenstein's equal-angle layout has no crossings, but crowds the leaves. Springs and repulsion then
spread it, and a move that would make two links cross is refused, as in Bertault's PrEd.
"""

import numpy as np

from bioclust_gui.compute.jit import kernel
from bioclust_gui.core.arrays import Floats, Ints
from bioclust_gui.core.work import Progress, Work

CLEARANCE = 0.6  # sought around each disc, in the units of the radii
PAIRS_IN_ALL, PAIRS_AT_ONCE = 8e8, 2e6  # a sweep looks at every pair of nodes
FEWEST_SWEEPS, MOST_SWEEPS = 40, 800
REPULSION, WALL = 1.5, 0.2  # beside a link's stiffness of 1
ASPECT = 1.7  # of the page


def lay_out(radii: Floats, ends: Ints, gaps: Floats) -> Work[Floats]:
    """The nodes' places. `gaps` are the wanted lengths of the links, from rim to rim.

    Ties are settled by the nodes' numbers, and the order of the links has no effect.
    """
    neighbours: list[dict[int, float]] = [{} for _ in radii]
    for (first, second), gap in zip(ends.tolist(), gaps.tolist(), strict=True):
        neighbours[first][second] = neighbours[second][first] = gap
    places, trees = np.zeros((len(radii), 2)), []
    waiting = np.ones(len(radii), dtype=bool)
    for start in range(len(radii)):
        if waiting[start]:
            nodes, parents = _rooted(neighbours, _centroid(*_rooted(neighbours, start)))
            if len(nodes) > 1:
                links = zip(nodes[1:].tolist(), nodes[parents[1:]].tolist(), strict=True)
                above = np.array([0, *(neighbours[node][parent] for node, parent in links)])
                places[nodes] = yield from _one_tree(parents, radii[nodes], above)
            waiting[nodes] = False
            trees.append(nodes)
    _pack(places, radii, trees)
    return places


def _rooted(neighbours: list[dict[int, float]], root: int) -> tuple[Ints, Ints]:
    """A tree's nodes, breadth first, and each one's parent as a place in that order."""
    nodes, parents = [root], [0]
    for at, node in enumerate(nodes):
        children = sorted(neighbours[node].keys() - {nodes[parents[at]]})
        nodes += children
        parents += [at] * len(children)
    return np.array(nodes), np.array(parents)


def _subtree_sums(parents: Ints, values: Floats) -> Floats:
    sums = values.astype(float)
    for node in range(len(parents) - 1, 0, -1):
        sums[parents[node]] += sums[node]
    return sums


def _centroid(nodes: Ints, parents: Ints) -> int:
    """The node that leaves no branch with more than half of the tree."""
    sizes = _subtree_sums(parents, np.ones(len(nodes)))
    return int(nodes[np.flatnonzero(sizes > len(nodes) / 2)[-1]])


def _one_tree(parents: Ints, radii: Floats, gaps: Floats) -> Work[Floats]:
    # A hub's links must be long enough for its neighbours to stand around it.
    ring = np.bincount(parents[1:], 2 * radii[1:] + CLEARANCE, len(parents)) / (1.6 * np.pi)
    lengths = np.maximum(gaps + radii + radii[parents], ring[parents])
    places = _lying(_equal_angle(parents, radii, lengths))
    speeds, pairs = np.zeros_like(places), len(places) ** 2
    sweeps = int(np.clip(PAIRS_IN_ALL / pairs, FEWEST_SWEEPS, MOST_SWEEPS))
    at_once = int(np.clip(PAIRS_AT_ONCE / pairs, 1, sweeps))
    for done in range(0, sweeps, at_once):
        yield Progress("Laying out the network", done / sweeps)
        _relax(parents, radii, lengths, places, speeds, done, min(done + at_once, sweeps), sweeps)
    return _lying(places)


def _lying(places: Floats) -> Floats:
    """Turned so that they are largest on the page, and centred."""
    turned = (places @ (1, 1j)) * np.exp(1j * np.radians(np.arange(0, 180, 3)))[:, None]
    widths, heights = np.ptp(turned.real, axis=1), np.ptp(turned.imag, axis=1)
    best = turned[np.maximum(widths / ASPECT, heights).round(6).argmin()]
    places = np.column_stack([best.real, best.imag])
    return places - (places.min(axis=0) + places.max(axis=0)) / 2


def _equal_angle(parents: Ints, radii: Floats, lengths: Floats) -> Floats:
    """Each branch gets a wedge of its own, in proportion to the discs that it holds."""
    weights = _subtree_sums(parents, radii)
    wedges, starts = np.full(len(parents), 2 * np.pi), np.zeros(len(parents))
    places = np.zeros((len(parents), 2))
    for node, parent in enumerate(parents.tolist()[1:], 1):
        wedges[node] = wedges[parent] * weights[node] / (weights[parent] - radii[parent])
        starts[node] = starts[parent]
        starts[parent] += wedges[node]
        # The slight bend keeps chains off a straight line, along which they could never fold.
        angle = starts[node] + wedges[node] * (0.5 + 0.05 * np.sin(node))
        places[node] = places[parent] + lengths[node] * np.array([np.cos(angle), np.sin(angle)])
    return places


def _pack(places: Floats, radii: Floats, trees: list[Ints]) -> None:
    """Set the trees side by side on shelves, the tallest first."""
    boxes = []
    for nodes in trees:
        reach = radii[nodes, None] + 2 * CLEARANCE
        places[nodes] -= (places[nodes] - reach).min(axis=0)
        boxes.append((places[nodes] + reach).max(axis=0))
    widths, heights = np.array(boxes).T
    page = max(widths.max(), np.sqrt(ASPECT * (widths * heights).sum()))
    x = top = bottom = 0.0
    for tree in np.argsort(-heights, kind="stable").tolist():
        if x + widths[tree] > page:
            x, top = 0.0, bottom
        places[trees[tree]] += (x, top - heights[tree])
        x, bottom = x + widths[tree], min(bottom, top - heights[tree])


@kernel
def _relax(
    parents: Ints,
    radii: Floats,
    lengths: Floats,
    places: Floats,
    speeds: Floats,
    first: int,
    last: int,
    sweeps: int,
) -> None:
    count = len(parents)
    forces, stiffness, boxes = np.empty((count, 2)), np.empty(count), np.empty((4, count))
    near = np.empty(count, np.bool_)
    for sweep in range(first, last):
        _spread(parents, lengths, places, forces, stiffness)
        for link in range(count):
            _bound(parents, places, link, boxes)
        _keep_clear(parents, radii, places, boxes, near, forces, stiffness)
        longest = min(1.0, 0.02 + 4 * (1 - sweep / sweeps))
        child = 1  # breadth first, each node's children follow those of the node before
        for node in range(count):
            eldest = child
            while child < count and parents[child] == node:
                child += 1
            dx = 0.9 * speeds[node, 0] + forces[node, 0] / stiffness[node]
            dy = 0.9 * speeds[node, 1] + forces[node, 1] / stiffness[node]
            share = min(1.0, longest / (np.hypot(dx, dy) + 1e-12))
            speeds[node, 0], speeds[node, 1] = dx * share, dy * share
            x, y = places[node, 0], places[node, 1]
            places[node, 0], places[node, 1] = x + dx * share, y + dy * share
            refused = node > 0 and _crosses(parents, places, node, boxes, near)
            for link in range(eldest, child):
                refused = refused or _crosses(parents, places, link, boxes, near)
            if refused:
                places[node, 0], places[node, 1] = x, y
                speeds[node, 0] = speeds[node, 1] = 0
            _bound(parents, places, node, boxes)
            for link in range(eldest, child):
                _bound(parents, places, link, boxes)


@kernel
def _bound(parents: Ints, places: Floats, link: int, boxes: Floats) -> None:
    """The box around a link, which goes by the number of its lower node."""
    for axis in range(2):
        boxes[axis, link] = min(places[link, axis], places[parents[link], axis])
        boxes[2 + axis, link] = max(places[link, axis], places[parents[link], axis])


@kernel
def _meeting(
    boxes: Floats, left: float, bottom: float, right: float, top: float, near: Ints
) -> None:
    for link in range(len(near)):
        across = (boxes[0, link] <= right) & (boxes[2, link] >= left)
        near[link] = across & (boxes[1, link] <= top) & (boxes[3, link] >= bottom)


@kernel(fastmath={"reassoc"})
def _spread(
    parents: Ints, lengths: Floats, places: Floats, forces: Floats, stiffness: Floats
) -> None:
    """Nodes repel one another, links are springs, and soft walls fold branches onto the page."""
    xs, ys = places[:, 0].copy(), places[:, 1].copy()
    height = 3 * np.sqrt(len(xs)) + 4
    for node in range(len(xs)):
        across = up = 0.0
        for other in range(len(xs)):
            dx, dy = xs[node] - xs[other], ys[node] - ys[other]
            square = dx * dx + dy * dy + 1
            push = REPULSION / (square * np.sqrt(square))
            across += dx * push
            up += dy * push
        forces[node, 0] = across - WALL * min(max(xs[node] / (ASPECT * height), -1), 1) ** 3
        forces[node, 1] = up - WALL * min(max(ys[node] / height, -1), 1) ** 3
        stiffness[node] = 1
    for node in range(1, len(xs)):
        parent = parents[node]
        dx, dy = xs[node] - xs[parent], ys[node] - ys[parent]
        push = lengths[node] / (np.hypot(dx, dy) + 1e-12) - 1
        _apply(forces, stiffness, node, dx * push, dy * push, 1.0)
        _apply(forces, stiffness, parent, -dx * push, -dy * push, 1.0)


@kernel
def _apply(
    forces: Floats, stiffness: Floats, node: int, dx: float, dy: float, weight: float
) -> None:
    forces[node, 0] += weight * dx
    forces[node, 1] += weight * dy
    stiffness[node] += weight


@kernel
def _keep_clear(
    parents: Ints,
    radii: Floats,
    places: Floats,
    boxes: Floats,
    near: Ints,
    forces: Floats,
    stiffness: Floats,
) -> None:
    """Push discs off one another, and off the links of others."""
    widest = radii.max()
    for node in range(len(parents)):
        x, y, room = places[node, 0], places[node, 1], radii[node] + CLEARANCE
        reach = room + widest
        _meeting(boxes, x - reach, y - reach, x + reach, y + reach, near)
        for other in range(len(parents)):
            if not near[other] or other == node:
                continue
            dx, dy = x - places[other, 0], y - places[other, 1]
            push = (room + radii[other]) / (np.hypot(dx, dy) + 1e-12) - 1
            if push > 0:
                _apply(forces, stiffness, node, dx * push, dy * push, 3.0)
            parent = parents[other]
            ux, uy = places[parent, 0] - places[other, 0], places[parent, 1] - places[other, 1]
            along = (dx * ux + dy * uy) / (ux * ux + uy * uy + 1e-12)
            dx, dy = dx - along * ux, dy - along * uy
            push = room / (np.hypot(dx, dy) + 1e-12) - 1
            if parent != node and 0 < along < 1 and push > 0:
                _apply(forces, stiffness, node, dx * push, dy * push, 2.0)
                _apply(forces, stiffness, other, -dx * push, -dy * push, 2 * (1 - along))
                _apply(forces, stiffness, parent, -dx * push, -dy * push, 2 * along)


@kernel
def _side(places: Floats, start: int, end: int, node: int) -> float:
    dx, dy = places[end, 0] - places[start, 0], places[end, 1] - places[start, 1]
    return dx * (places[node, 1] - places[start, 1]) - dy * (places[node, 0] - places[start, 0])


@kernel
def _crosses(parents: Ints, places: Floats, link: int, boxes: Floats, near: Ints) -> bool:
    _bound(parents, places, link, boxes)
    _meeting(boxes, boxes[0, link], boxes[1, link], boxes[2, link], boxes[3, link], near)
    a, b = link, parents[link]
    for c in range(1, len(parents)):
        if near[c]:
            d = parents[c]
            if c == a or c == b or d == a or d == b:  # noqa: SIM109, as numba is slow at `in`
                continue
            astride = _side(places, a, b, c) * _side(places, a, b, d) < 0
            if astride and _side(places, c, d, a) * _side(places, c, d, b) < 0:
                return True
    return False
