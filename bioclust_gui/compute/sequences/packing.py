"""An alignment as bits, 64 sites to a word."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numba import uint64

from bioclust_gui.compute.jit import kernel
from bioclust_gui.compute.threads import spans
from bioclust_gui.compute.time_slices import in_time_slices
from bioclust_gui.core.arrays import Ints
from bioclust_gui.core.work import Work

# In this order, a base's high bit says that it is a pyrimidine.
LETTERS = {"dna": b"AGCT", "protein": b"ACDEFGHIKLMNOPQRSTUVWY"}
GAPS = b"-.~"
_UNKNOWN, _GAP = 30, 31
_LETTERS_PER_JOB = 1 << 21
_TEXT = "Preparing the sequences"


class Packed(NamedTuple):
    """Differences need only the sites that vary. The others count only as sites compared."""

    varying: Ints  # rows by planes by words: whether the letter is known, then its code's bits
    patchy: Ints  # rows by words: whether it is known, at sites of one letter that some rows lack
    runs: Ints  # the patchy words of each base start here, and end where the next base's start
    constant: Ints  # how many sites of each base all rows have
    covered: Ints  # how many sites each row has
    sites: int  # columns that hold nothing but gaps are no sites


def pack(sequences: Sequence[bytes], alphabet: str) -> Work[Packed]:
    letters, length = LETTERS[alphabet], len(sequences[0])
    codes = np.full(256, _UNKNOWN, np.uint8)
    codes[ord("U")] = letters.index(b"T")
    codes[list(letters)] = range(len(letters))
    codes[list(GAPS)] = _GAP
    jobs = spans(len(sequences), max(1, _LETTERS_PER_JOB // max(1, length)))
    seen, seen_by_jobs = np.zeros(length, np.uint32), list[Ints]()
    covered = np.empty(len(sequences), np.int64)

    def block(span: tuple[int, int]) -> Ints:
        joined = np.frombuffer(b"".join(sequences[slice(*span)]), np.uint8)
        return joined.reshape(span[1] - span[0], length)

    def note_letters(span: tuple[int, int]) -> None:
        own = np.zeros(length, np.uint32)
        _note_letters(block(span), codes, own, covered[slice(*span)])
        seen_by_jobs.append(own)

    for progress in in_time_slices(note_letters, jobs, _TEXT):
        while seen_by_jobs:
            seen |= seen_by_jobs.pop()
        yield progress

    known = seen & ((1 << _UNKNOWN) - 1)
    varying = np.flatnonzero(np.bitwise_count(known) > 1)
    alike = np.bitwise_count(known) == 1
    # Only DNA models ask which letter a constant site holds.
    kinds = [
        alike & ((known == 1 << base) if alphabet == "dna" else base == 0) for base in range(4)
    ]
    patchy = [np.flatnonzero(kind & (seen != known)) for kind in kinds]
    runs = np.cumsum([0, *(_words(sites) for sites in patchy)])
    planes = 1 + (len(letters) - 1).bit_length()
    packed = Packed(
        np.zeros((len(sequences), planes, _words(varying)), np.int64),
        np.zeros((len(sequences), runs[-1]), np.int64),
        runs,
        np.array([np.count_nonzero(kind & (seen == known)) for kind in kinds]),
        covered,
        int(np.count_nonzero(seen != 1 << _GAP)),
    )

    def fill(span: tuple[int, int]) -> None:
        own, rows = block(span), slice(*span)
        _fill(own, codes, varying, packed.varying[rows], 0)
        for sites, start in zip(patchy, runs, strict=False):
            _fill(own, codes, sites, packed.patchy[rows].reshape(len(own), 1, runs[-1]), start)

    yield from in_time_slices(fill, jobs, _TEXT)
    return packed


def _words(sites: Ints) -> int:
    return -(-len(sites) // 64)


@kernel
def _note_letters(block: Ints, codes: Ints, seen: Ints, covered: Ints) -> None:
    for row in range(len(block)):
        known = 0
        for site in range(block.shape[1]):
            code = codes[block[row, site]]
            seen[site] |= 1 << code
            known += code < _UNKNOWN
        covered[row] = known


@kernel
def _fill(block: Ints, codes: Ints, sites: Ints, bits: Ints, start: int) -> None:
    found = np.empty(64, np.int64)
    for row in range(len(block)):
        for word in range((len(sites) + 63) // 64):
            own = sites[64 * word : 64 * word + 64]
            for at in range(len(own)):
                code = codes[block[row, uint64(own[at])]]
                found[at] = 2 * code + 1 if code < _UNKNOWN else 0
            for plane in range(bits.shape[1]):
                total = 0
                for at in range(len(own)):
                    total |= (found[at] >> plane & 1) << at
                bits[row, plane, start + word] = total
