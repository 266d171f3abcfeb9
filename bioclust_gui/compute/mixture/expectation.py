"""The E step: share each row among the components, and sum each component's moments.

A Gaussian's log density is linear in the terms 1, x and x xᵀ, and its moments are sums of those
same terms. So one pass serves every form of covariance, and a form only says how many terms it
needs. They come in the order 1, the columns, their squares, and the products below the diagonal.
"""

import math
from typing import NamedTuple

import numpy as np

from bioclust_gui.compute.jit import bare_kernel, inlined
from bioclust_gui.compute.simd.arithmetic import divide, exp_of_negative, multiply, subtract
from bioclust_gui.compute.simd.vectors import (
    WIDTH,
    Lanes,
    add,
    aligned_zeros,
    larger,
    load,
    load_repeated,
    repeat,
    store,
)
from bioclust_gui.core.arrays import Floats, Ints

TILE = 4 * WIDTH  # rows that are worked on together
Tile = tuple[Lanes, Lanes, Lanes, Lanes]  # one value for each of them


class Scratch(NamedTuple):
    """One thread's room."""

    terms: Floats
    shares: Floats  # of each component in each row of the tile
    peaks: Floats  # each row's highest log density, and the sum of its densities over that
    sums: Floats  # the moments, lane by lane


def make_scratch(k: int, terms: int) -> Scratch:
    shapes = (terms, TILE), (k + 1, TILE), (2, TILE), (k, terms, WIDTH)
    return Scratch(*(aligned_zeros(shape, np.float64) for shape in shapes))


def tiled(points: Floats, rows: Ints, origin: Floats) -> Floats:
    """The rows less the origin, after a column of ones. The last tile is filled up with zeros."""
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
def _plus_scaled(total: Tile, values: Tile, factor: Lanes) -> Tile:
    b = _times(values, (factor, factor, factor, factor))
    return add(total[0], b[0]), add(total[1], b[1]), add(total[2], b[2]), add(total[3], b[3])


@inlined
def _expand(tiles: Floats, tile: int, count: int, terms: Floats) -> None:
    width = tiles.shape[1]
    for column in range(width):
        _store(terms, column, _load(tiles, tile * width + column))
    if count > width:
        for column in range(1, width):
            values = _load(terms, column)
            _store(terms, width + column - 1, _times(values, values))
    at = 2 * width - 1
    if count > at:
        for column in range(2, width):
            values = _load(terms, column)
            for other in range(1, column):
                _store(terms, at, _times(values, _load(terms, other)))
                at += 1


@inlined
def _share_out(tiles: Floats, tile: int, coefficients: Floats, scratch: Scratch) -> None:
    terms, shares, peaks, _ = scratch
    k, count = coefficients.shape
    _expand(tiles, tile, count, terms)
    zero = repeat(0.0)
    for one in range(0, k, 2):  # two at a time, to read the terms half as often
        two = min(one + 1, k - 1)
        first = second = (zero, zero, zero, zero)
        for term in range(count):
            values = _load(terms, term)
            first = _plus_scaled(first, values, load_repeated(coefficients, one * count + term))
            second = _plus_scaled(second, values, load_repeated(coefficients, two * count + term))
        _store(shares, one, first)
        _store(shares, one + 1, second)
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
    terms, shares, peaks, sums = scratch
    k, count = coefficients.shape
    for at in range(k * count):
        store(sums, at * WIDTH, repeat(0.0))
    likelihood, one = 0.0, repeat(1.0)
    for tile in range(start, stop):
        _share_out(tiles, tile, coefficients, scratch)
        t = _load(peaks, 1)
        inverses = divide(one, t[0]), divide(one, t[1]), divide(one, t[2]), divide(one, t[3])
        for component in range(k):
            share = _times(_load(shares, component), inverses)
            for term in range(count):
                p, at = _times(share, _load(terms, term)), (component * count + term) * WIDTH
                store(sums, at, add(load(sums, at), add(add(p[0], p[1]), add(p[2], p[3]))))
        highest, product = 0.0, 1.0  # one logarithm serves the whole tile
        for row in range(TILE):
            if terms[0, row]:
                highest += peaks[0, row]
                product *= peaks[1, row]
        likelihood += highest + math.log(product)
    for component in range(k):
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
