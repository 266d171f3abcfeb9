"""Finding the nearest centre quickly, yet exactly.

Rows and centres are rounded onto a grid of 16-bit integers, where a processor multiplies four
times as many numbers at once. Rounding moves a point by a known amount at most, so the grid either
proves which centre is nearest or leaves a few candidates, and float64 decides among those.

A point's code is its grid coordinates, two to a 32-bit word, then half its squared length.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from bioclust_gui.compute import instructions
from bioclust_gui.compute.instructions import (
    QUAD,
    WIDTH,
    add,
    add_products,
    if_less,
    load,
    repeat,
)
from bioclust_gui.compute.jit import kernel
from bioclust_gui.compute.machine import inlined
from bioclust_gui.core.arrays import Floats, Ints

REACH = 32_000.0  # the longest code; half of any squared distance then fits 32 bits
OFF_GRID = -1  # in place of a row's length
GROUP = 4  # centres compared at once
FARTHEST = 2**31 - 1
ANY_ORDER = {"reassoc", "contract"}  # lets a sum along one row use vector instructions


class Grid(NamedTuple):
    origin: Floats
    scale: float  # grid steps in one unit of the data
    rounding: Floats  # one value: the farthest that a row was moved, in grid steps


class Targets(NamedTuple):
    """The centres, in both forms."""

    centres: Floats
    codes: Ints  # negated, and padded to whole groups
    # float32: the margin that proves a centre nearest. It is infinite for one beyond the grid,
    # whose code is pulled in and so is nearer to every row than the centre is.
    proofs: Any
    blur: Floats  # one value: the most that rounding has changed any distance, in grid steps


class Tile(NamedTuple):
    """One thread's room for WIDTH rows."""

    codes: Ints  # words by rows, with room after it for a last QUAD of words
    scores: Ints  # centres by rows: half the squared distance, less the row's own part
    stale: Ints  # the centres whose remembered scores are out of date
    nearest: Ints
    margins: Any  # float32: at least how many grid steps farther the next centre is


def make_grid(points: Floats) -> Grid:
    origin = np.empty(points.shape[1])
    radius = _span_bulk(points, origin, np.zeros(min(len(points), max(400, 4096 // len(origin)))))
    worst = np.array([len(origin) ** 0.5 / 2])  # until the rows are coded
    return Grid(origin, REACH / radius, worst)


def code_words(columns: int) -> int:
    return (columns + 1) // 2 + 1


def make_targets(centres: Floats) -> Targets:
    k, columns = centres.shape
    codes = np.zeros((k + -k % GROUP, code_words(columns)), np.int32)
    return Targets(centres, codes, np.zeros(len(codes), np.float32), np.zeros(1))


def aligned_zeros(shape: tuple[int, ...], kind: type) -> Any:
    """Vectors that straddle two cache lines are slower, and numpy aligns to less than a line."""
    room = np.zeros(math.prod(shape) * np.dtype(kind).itemsize + 64, np.uint8)
    return np.ndarray(shape, kind, room, -room.__array_interface__["data"][0] % 64)


def make_tile(targets: Targets) -> Tile:
    k, words = targets.codes.shape
    lines = aligned_zeros((words + QUAD + k + 2, WIDTH), np.int32)
    return Tile(
        lines[:words],
        lines[words + QUAD : -2],
        np.zeros(k, np.int64),
        lines[-2],
        lines[-1].view(np.float32),
    )


@kernel(_nrt=False, fastmath=ANY_ORDER, forceinline=True)
def squared_distance(a: Floats, i: int, b: Floats, j: int) -> float:
    total = 0.0
    for column in range(a.shape[1]):
        total += (a[np.uint64(i), column] - b[np.uint64(j), column]) ** 2
    return total


@kernel(_nrt=False, fastmath=ANY_ORDER)
def _span_bulk(points: Floats, origin: Floats, squares: Floats) -> float:
    """Set the middle of a spread of rows and return a radius, both ignoring wild outliers."""
    stride = len(points) // len(squares)
    limit = np.inf
    while True:
        kept = 0
        for column in range(len(origin)):
            origin[column] = 0.0
        for i in range(len(squares)):
            if squares[i] <= limit:
                kept += 1
                for column in range(len(origin)):
                    origin[column] += points[i * stride, column]
        for column in range(len(origin)):
            origin[column] /= kept
        total = largest = 0.0
        for i in range(len(squares)):
            square = 0.0
            for column in range(len(origin)):
                square += (points[i * stride, column] - origin[column]) ** 2
            if squares[i] <= limit:
                total += square
                largest = max(largest, square)
            squares[i] = square
        tighter = 256 * total / kept
        if not tighter < min(largest, limit):
            return 1.2 * np.sqrt(largest) if largest > 0 else 1.0
        limit = tighter


@kernel(_nrt=False, fastmath=ANY_ORDER, no_cpython_wrapper=True)
def encode_rows(
    points: Floats, grid: Grid, codes: Ints, start: int, stop: int
) -> tuple[float, float]:
    """Returns the farthest that rounding moved a row, and the sum of squared lengths before it."""
    halves = codes.view(np.int16)
    origin, scale = grid.origin, grid.scale
    last = np.uint64(codes.shape[1] - 1)
    worst = spread = 0.0
    for row in range(np.uint64(start), np.uint64(stop)):
        square = error = length = 0.0
        for column in range(points.shape[1]):
            exact = (points[row, column] - origin[column]) * scale
            length += exact * exact
            step = np.rint(exact)
            square += step * step
            error += (step - exact) ** 2
            halves[row, column] = np.int32(step)
        spread += length
        if square <= REACH**2:
            codes[row, last] = np.int32(square / 2)
            worst = max(worst, error)
        else:
            for word in range(last):
                codes[row, word] = 0
            codes[row, last] = OFF_GRID
    return np.sqrt(worst), spread


@kernel(_nrt=False, fastmath=ANY_ORDER)
def encode_centres(targets: Targets, grid: Grid) -> None:
    centres, origin, scale = targets.centres, grid.origin, grid.scale
    worst = 0.0
    for centre in range(len(centres)):
        square = 0.0
        for column in range(len(origin)):
            square += (centres[centre, column] - origin[column]) ** 2
        # Rows lie within REACH only once rounded, hence the margin.
        room = (REACH + grid.rounding[0]) / np.sqrt(square)
        targets.proofs[centre] = np.inf if room < scale else 0.0
        halves = targets.codes[centre].view(np.int16)
        square = error = 0.0
        for column in range(len(origin)):
            exact = (centres[centre, column] - origin[column]) * min(room, scale)
            step = np.rint(exact)
            square += step * step
            error += (step - exact) ** 2
            halves[column] = -np.int32(step)
        worst = max(worst, error)
        targets.codes[centre, -1] = np.int32(square / 2)
    for centre in range(len(centres), len(targets.codes)):
        targets.codes[centre, -1] = FARTHEST
    targets.blur[0] = grid.rounding[0] + np.sqrt(worst) + 0.05  # the last for float32 roots


@inlined
def fetch(table: Any, row: int) -> None:
    """Ask for a row ahead of its use."""
    width, per_line = table.shape[1], 16 if table.itemsize == 4 else 8
    for line in range(min((width * table.itemsize + 63) // 64, 32)):
        instructions.prefetch(table, row * width + line * per_line)
    instructions.prefetch(table, row * width + width - 1)


@inlined
def _rank(scores: Ints, centre: int, score: Any, ranking: Any) -> Any:
    best, second, nearest = ranking
    instructions.store(scores, centre * WIDTH, score)
    loser = if_less(best, score, score, best)
    return (
        if_less(score, best, score, best),
        if_less(loser, second, loser, second),
        if_less(score, best, repeat(centre), nearest),
    )


@inlined
def _score(tile: Tile, codes: Ints, group: tuple[int, int, int, int]) -> Any:
    i, j, m, n = np.uint64(group[0]), np.uint64(group[1]), np.uint64(group[2]), np.uint64(group[3])
    a, b = repeat(codes[i, -1]), repeat(codes[j, -1])
    c, d = repeat(codes[m, -1]), repeat(codes[n, -1])
    for word in range(codes.shape[1] - 1):
        rows = load(tile.codes, word * WIDTH)
        a = add_products(a, rows, repeat(codes[i, word]))
        b = add_products(b, rows, repeat(codes[j, word]))
        c = add_products(c, rows, repeat(codes[m, word]))
        d = add_products(d, rows, repeat(codes[n, word]))
    return a, b, c, d


@inlined
def screen_tile(
    tile: Tile, row_codes: Ints, queue: Ints, place: int, targets: Targets, scattered: bool,
    memory: Ints, stale: int,
) -> int:  # fmt: skip
    """Score WIDTH rows of the queue against all centres. Returns a bit for each left in doubt.

    Unless `stale` is negative, the rows are side by side and only so many scores in their memory
    need renewing.
    """
    codes = targets.codes
    last = codes.shape[1] - 1
    for quad in range(last // QUAD + 1):
        instructions.transpose(tile.codes, row_codes, last + 1, queue, place, quad * QUAD)
    ranking = repeat(FARTHEST), repeat(FARTHEST), repeat(0)
    start = queue[0, place] * len(codes)
    groups = (len(codes) if stale < 0 else stale + GROUP - 1) // GROUP
    share = np.uint32(WIDTH + groups - 1) // np.uint32(groups) if scattered and groups else 0
    for group in range(groups):
        # The next tile's rows arrive from memory, a few at a time, while this one is worked on.
        for lane in range(group * share, min((group + 1) * share, WIDTH)):
            fetch(row_codes, np.int64(queue[0, np.uint64(place + WIDTH + lane)]))
        first = group * GROUP
        if stale < 0:
            a, b, c, d = _score(tile, codes, (first, first + 1, first + 2, first + 3))
            ranking = _rank(tile.scores, first, a, ranking)
            ranking = _rank(tile.scores, first + 1, b, ranking)
            ranking = _rank(tile.scores, first + 2, c, ranking)
            ranking = _rank(tile.scores, first + 3, d, ranking)
        else:
            own = tile.stale
            centres = own[first], own[first + 1], own[first + 2], own[first + 3]
            scores = _score(tile, codes, centres)
            for at in range(GROUP):
                instructions.store(memory, start + centres[at] * WIDTH, scores[at])
    for centre in range(0 if stale < 0 else len(codes)):
        ranking = _rank(tile.scores, centre, load(memory, start + centre * WIDTH), ranking)
    best, second, nearest = ranking
    # Halving the two lengths lost up to 1 in all, which the upper bound gets back.
    lengths = load(tile.codes, last * WIDTH)
    second = if_less(lengths, repeat(0), best, second)  # off the grid, nothing is proved
    best, second = add(add(best, lengths), repeat(1)), add(second, lengths)
    instructions.store_margins(tile.margins, second, best, 2 * targets.blur[0])
    instructions.store(tile.nearest, 0, nearest)
    return instructions.not_above(tile.margins, targets.proofs, tile.nearest, 0)


@inlined
def decide(points: Floats, row: int, targets: Targets, grid: Grid, tile: Tile, lane: int) -> Any:
    """The nearest centre in float64, and at least how many grid steps farther the next one is."""
    length = tile.codes[-1, lane]
    nearest: Any = np.int64(tile.nearest[lane])
    guess = nearest
    best = squared_distance(points, row, targets.centres, guess)
    second = skipped = np.inf
    bar = (np.sqrt(best) * grid.scale + targets.blur[0]) ** 2 / 2 - length
    if length == OFF_GRID:
        bar = np.inf
    for centre in range(len(targets.centres)):
        score = tile.scores[centre, lane]
        if score > bar:
            skipped = min(skipped, score)
        elif centre != guess:
            square = squared_distance(points, row, targets.centres, centre)
            if square < best or (square == best and centre < nearest):
                best, square, nearest = square, best, centre
            second = min(second, square)
    beyond = min(np.sqrt(second) * grid.scale, np.sqrt(2 * (skipped + length)) - targets.blur[0])
    return nearest, beyond * (1 - 1e-10) - np.sqrt(best) * grid.scale
