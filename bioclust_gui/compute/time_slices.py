"""Jobs of uneven length, run on all threads in slices short enough to cancel between."""

from collections import deque
from collections.abc import Callable, Iterable
from time import perf_counter
from typing import TypeVar

from bioclust_gui.compute.threads import each, thread_count
from bioclust_gui.core.work import Progress, Work

T = TypeVar("T")

_SLICE = 0.05  # seconds


def in_time_slices(advance: Callable[[T], T | None], jobs: Iterable[T], text: str) -> Work[None]:
    """`advance` does a few milliseconds of a job, and returns what is left of it or None."""
    waiting = deque(jobs)
    total = len(waiting)

    def work(deadline: float) -> None:
        while True:
            try:
                job = waiting.popleft()
            except IndexError:
                return
            if (rest := advance(job)) is not None:
                waiting.appendleft(rest)
            if perf_counter() > deadline:
                return

    while waiting:
        each(work, [perf_counter() + _SLICE] * min(thread_count(), len(waiting)))
        yield Progress(text, 1 - len(waiting) / total)
