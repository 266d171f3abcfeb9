"""Repeated rows. In many columns a tree cannot set them aside, so they are found by hashing."""

import numpy as np
from numba import uint64

from bioclust_gui.compute.jit import bare_kernel
from bioclust_gui.compute.row_hash import hash_row
from bioclust_gui.compute.threads import spans
from bioclust_gui.core.arrays import Floats, Ints, read_only
from bioclust_gui.core.work import Progress, Work

_CELLS_PER_STEP = 4_000_000


def originals(points: Floats, rows: Ints, kept: int) -> Work[Ints]:
    """For each of the rows, the first that equals it; or itself if among the first `kept` such."""
    bits = read_only(points).view(np.uint64)
    table = np.zeros((2 << len(rows).bit_length(), 2), np.int32)
    found = rows.copy()
    for start, stop in spans(len(rows), max(1, _CELLS_PER_STEP // points.shape[1])):
        _look_up(bits, found[start:stop], kept, table)
        yield Progress("Looking for repeated rows", stop / len(rows))
    return found


@bare_kernel
def _look_up(bits: Ints, rows: Ints, kept: int, table: Ints) -> None:
    """Each slot of the table holds a row and how often it has been seen."""
    for at in range(len(rows)):
        own = bits[rows[at]]
        slot = hash_row(bits, np.int64(rows[at])) & uint64(len(table) - 1)
        while table[slot, 1]:
            other, column = bits[table[slot, 0]], 0
            while column < len(own) and own[column] == other[column]:
                column += 1
            if column == len(own):
                break
            slot = (slot + uint64(1)) & uint64(len(table) - 1)
        table[slot, 1] += 1
        if table[slot, 1] == 1:
            table[slot, 0] = rows[at]
        elif table[slot, 1] > kept:
            rows[at] = table[slot, 0]
