"""Work on many parts, spread over the threads and broken into short steps."""

from collections.abc import Callable, Sequence
from typing import TypeVar

import numpy as np

from bioclust_gui.compute.threads import each, spans, thread_count
from bioclust_gui.core.arrays import Ints
from bioclust_gui.core.work import Progress, Work

T = TypeVar("T")
R = TypeVar("R")

CELLS_PER_PART = 80_000


def parts_per_step() -> int:
    return 4 * thread_count()


def row_parts(rows: int, width: int, cells: int = CELLS_PER_PART) -> list[slice]:
    return [slice(*span) for span in spans(rows, max(1, cells // max(1, width)))]


def positions(part: slice) -> Ints:
    return np.arange(part.start, part.stop)


def in_steps(
    text: str,
    function: Callable[[T], R],
    parts: Sequence[T],
    consume: Callable[[R], object] = lambda _: None,
) -> Work[None]:
    """Apply the function to each part, and hand the results in order to `consume`."""
    for start, stop in spans(len(parts), parts_per_step()):
        yield Progress(text, start / len(parts))
        for result in each(function, parts[start:stop]):
            consume(result)
