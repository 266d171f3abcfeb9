"""The E step: share each row among the components, and sum each component's moments.

A Gaussian's log density is linear in the terms 1, x and x xᵀ, and its moments are sums of those
same terms. So one pass serves every form of covariance, and a form only says how many terms it
needs. They come in the order 1, the columns, their squares, and the products below the diagonal.
"""

import math
from typing import NamedTuple

import numpy as np
from numba import uint64

from bioclust_gui.compute.jit import bare_kernel, inlined
from bioclust_gui.compute.simd.arithmetic import divide, exp_of_negative, multiply, subtract
from bioclust_gui.compute.simd.scalars import lowest_bit
from bioclust_gui.compute.simd.vectors import (
    WIDTH,
    Lanes,
    add,
    aligned_zeros,
    at_most,
    larger,
    load,
    load_repeated,
    repeat,
    store,
)
from bioclust_gui.core.arrays import Floats, Ints

TILE = 4 * WIDTH  # rows that are worked on together
_QUEUE_COST = 100  # of moving a value to a queue, in products; from timings
_LEAST_SHARE = 1e-9  # that is worth queueing
Tile = tuple[Lanes, Lanes, Lanes, Lanes]  # one value for each of them


class Scratch(NamedTuple):
    """One thread's room."""

    shares: Floats  # of each component in each row of the tile
    peaks: Floats  # each row's highest log density, and the sum of its densities over that
    sums: Floats  # the moments, lane by lane
    queues: Floats  # for each component a tile of rows to be added, with their shares in line 0
    lengths: Ints  # of the queues


def make_scratch(shape: tuple[int, ...], columns: int) -> Scratch:
    """In many columns a row has a share in few components, so it is added to those alone."""
    k, terms = shape  # of the moments
    queued = terms > 5 * columns and terms * k > _QUEUE_COST * columns
    shapes = (k, TILE), (2, TILE), (k, terms, WIDTH), (k * queued, columns + 1, TILE)
    shares, peaks, sums, queues = (aligned_zeros(shape, np.float64) for shape in shapes)
    return Scratch(shares, peaks, sums, queues, np.zeros(k, np.int64))


def tiled(points: Floats, rows: Ints, origin: Floats) -> Floats:
    """The rows less the origin, after their weight of 1. The last tile is filled up with zeros.

    The rows of a tile may be given another weight, so long as it is the same for all.
    """
    tiles = aligned_zeros((-(-len(rows) // TILE), points.shape[1] + 1, TILE), np.float64)
    _fill_tiles(points, rows, origin, tiles)
    return tiles


@bare_kernel
def _fill_tiles(points: Floats, rows: Ints, origin: Floats, tiles: Floats) -> None:
    for at in range(len(rows)):
        tiles[at // TILE, 0, at % TILE] = 1.0
        for column in range(points.shape[1]):
            tiles[at // TILE, column + 1, at % TILE] = points[rows[at], column] - origin[column]


@inlined
def _load(array: Floats, line: int) -> Tile:
    at = line * TILE
    return (
        load(array, at),
        load(array, at + WIDTH),
        load(array, at + 2 * WIDTH),
        load(array, at + 3 * WIDTH),
    )


@inlined
def _store(array: Floats, line: int, values: Tile) -> None:
    for part in range(4):
        store(array, line * TILE + part * WIDTH, values[part])


@inlined
def _times(a: Tile, b: Tile) -> Tile:
    return multiply(a[0], b[0]), multiply(a[1], b[1]), multiply(a[2], b[2]), multiply(a[3], b[3])


@inlined
def _plus(a: Tile, b: Tile) -> Tile:
    return add(a[0], b[0]), add(a[1], b[1]), add(a[2], b[2]), add(a[3], b[3])


@inlined
def _everywhere(array: Floats, index: int) -> Tile:
    value = load_repeated(array, index)
    return value, value, value, value


@inlined
def _log_density(tiles: Floats, line: int, coefficients: Floats, component: int) -> Tile:
    """For the tile that starts at a line."""
    count, width = coefficients.shape[1], tiles.shape[1]
    own = component * count
    total, at = _everywhere(coefficients, own), own + 2 * width - 1
    for column in range(1, width):
        values, factor = _load(tiles, line + column), _everywhere(coefficients, own + column)
        if count > width:
            square = _everywhere(coefficients, own + width - 1 + column)
            factor = _plus(factor, _times(values, square))
        if count >= 2 * width:
            for other in range(line + 1, line + column):
                factor = _plus(factor, _times(_load(tiles, other), _everywhere(coefficients, at)))
                at += 1
        total = _plus(total, _times(values, factor))
    return total


@inlined
def _accumulate(sums: Floats, term: int, p: Tile) -> None:
    at = term * WIDTH
    store(sums, at, add(load(sums, at), add(add(p[0], p[1]), add(p[2], p[3]))))


@inlined
def _add_moments(tiles: Floats, line: int, share: Tile, sums: Floats, component: int) -> None:
    count, width = sums.shape[1], tiles.shape[1]
    own = component * count
    at = own + 2 * width - 1
    _accumulate(sums, own, share)
    for column in range(1, width):
        values = _load(tiles, line + column)
        weighted = _times(share, values)
        _accumulate(sums, own + column, weighted)
        if count > width:
            _accumulate(sums, own + width - 1 + column, _times(weighted, values))
        if count >= 2 * width:
            for other in range(line + 1, line + column):
                _accumulate(sums, at, _times(weighted, _load(tiles, other)))
                at += 1


@inlined
def _flush(scratch: Scratch, component: int) -> None:
    queues, line = scratch.queues, component * scratch.queues.shape[1]
    for place in range(scratch.lengths[component], TILE):
        queues[component, 0, place] = 0.0
    _add_moments(queues, line, _load(queues, line), scratch.sums, component)
    scratch.lengths[component] = 0


@inlined
def _enqueue(tiles: Floats, tile: int, scratch: Scratch, component: int) -> None:
    shares, _, _, queues, lengths = scratch
    for part in range(0, TILE, WIDTH):
        rows = at_most(repeat(_LEAST_SHARE), load(shares, component * TILE + part))
        while rows:
            row, place = part + lowest_bit(rows), lengths[component]
            rows &= rows - 1
            queues[component, 0, place] = shares[component, row]
            for column in range(1, tiles.shape[1]):
                queues[component, column, uint64(place)] = tiles[tile, column, uint64(row)]
            lengths[component] += 1
            if place == TILE - 1:
                _flush(scratch, component)


@inlined
def _share_out(tiles: Floats, tile: int, coefficients: Floats, scratch: Scratch) -> None:
    """Leave each density, over the row's highest, in `shares`."""
    shares, peaks, k, zero = scratch.shares, scratch.peaks, len(coefficients), repeat(0.0)
    for component in range(k):
        _store(
            shares, component, _log_density(tiles, tile * tiles.shape[1], coefficients, component)
        )
    for lane in range(0, TILE, WIDTH):
        peak, total = load(shares, lane), zero
        for at in range(lane + TILE, k * TILE, TILE):
            peak = larger(peak, load(shares, at))
        for at in range(lane, k * TILE, TILE):
            density = exp_of_negative(subtract(load(shares, at), peak))
            store(shares, at, density)
            total = add(total, density)
        store(peaks, lane, peak)
        store(peaks, TILE + lane, total)


@bare_kernel
def expect(
    tiles: Floats, start: int, stop: int, coefficients: Floats, scratch: Scratch, moments: Floats
) -> float:
    """Fill in the moments of some tiles, and return their log-likelihood."""
    shares, peaks, sums, queues, _ = scratch
    k, count = moments.shape
    for at in range(k * count):
        store(sums, at * WIDTH, repeat(0.0))
    likelihood = 0.0
    for tile in range(start, stop):
        _share_out(tiles, tile, coefficients, scratch)
        line = tile * tiles.shape[1]
        a, b = _load(tiles, line), _load(peaks, 1)
        scale = divide(a[0], b[0]), divide(a[1], b[1]), divide(a[2], b[2]), divide(a[3], b[3])
        for component in range(k):
            share = _times(_load(shares, component), scale)
            if len(queues):
                _store(shares, component, share)
                _enqueue(tiles, tile, scratch, component)
            else:
                _add_moments(tiles, line, share, sums, component)
        highest, product = 0.0, 1.0  # one logarithm serves the whole tile
        for row in range(TILE):
            if tiles[tile, 0, row]:
                highest += peaks[0, row]
                product *= peaks[1, row]
        likelihood += tiles[tile, 0, 0] * (highest + math.log(product))
    for component in range(k):
        if len(queues):
            _flush(scratch, component)
        for term in range(count):
            total = 0.0
            for lane in range(WIDTH):
                total += sums[component, term, lane]
            moments[component, term] = total
    return likelihood


@bare_kernel
def classify(
    tiles: Floats, coefficients: Floats, scratch: Scratch, labels: Ints, probabilities: Floats
) -> None:
    """Each row's most probable component, and that probability."""
    for tile in range(len(tiles)):
        _share_out(tiles, tile, coefficients, scratch)
        for row in range(min(TILE, len(labels) - tile * TILE)):
            best = 0
            for component in range(len(coefficients) - 1, -1, -1):
                best = component if scratch.shares[component, row] == 1.0 else best
            labels[tile * TILE + row] = best
            probabilities[tile * TILE + row] = 1 / scratch.peaks[1, row]
