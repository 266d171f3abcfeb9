"""Threads that share rounds of work inside a kernel, where a round is too short for Python.

A round has a fixed number of parts. Each thread claims one part after another, and whoever finishes
the last one opens the next round or stops the work:

    while (part := claim_part(schedule)) >= 0:
        effort = ...
        if finish_part(schedule, effort):
            end_round(schedule, go_on=...)

Nobody waits for a thread that holds no part, so one thread alone can do everything. A thread with
nothing to claim polls only briefly and then sleeps, since the part that it waits for may belong
to a thread that needs its core.
"""

import time
from collections.abc import Callable, Sequence
from typing import TypeVar

import numpy as np

from bioclust_gui.compute.jit import inlined
from bioclust_gui.compute.simd.scalars import atomic_add, atomic_read, compare_and_swap
from bioclust_gui.compute.threads import each
from bioclust_gui.core.arrays import Ints

T = TypeVar("T")

POLLS = 400_000  # a fraction of a millisecond: longer than most waits, shorter than a time slice
SHORTEST_SLEEP, LONGEST_SLEEP = 2e-5, 1e-3  # seconds
# A schedule is an array of these counters. Those that change often are a cache line apart.
# The first three count parts over all rounds.
_CLAIMED, _FINISHED, _OPENED, _STOPPED, _PARTS, _EFFORT_LEFT, _SIZE = 0, 8, 16, 17, 18, 24, 32


def make_schedule(parts: int) -> Ints:
    """With its first round open."""
    schedule = np.zeros(_SIZE, np.int64)
    schedule[_PARTS] = schedule[_OPENED] = parts
    return schedule


def stopped(schedule: Ints) -> bool:
    return bool(schedule[_STOPPED])


def share(schedule: Ints, kernel: Callable[[T], None], scratches: Sequence[T], effort: int) -> None:
    """Run the kernel on one thread for each scratch space, until it stops or has spent the effort.

    A later call carries on from there.
    """
    schedule[_EFFORT_LEFT] = effort

    def work(scratch: T) -> None:
        pause = SHORTEST_SLEEP
        while not schedule[_STOPPED] and schedule[_EFFORT_LEFT] > 0:
            opened = schedule[_OPENED]
            kernel(scratch)
            if schedule[_STOPPED] or schedule[_EFFORT_LEFT] <= 0:
                return
            pause = min(2 * pause, LONGEST_SLEEP) if schedule[_OPENED] == opened else SHORTEST_SLEEP
            time.sleep(pause)

    each(work, scratches)


@inlined
def claim_part(schedule: Ints) -> int:
    """A part of the open round, or -1 if the kernel is to return."""
    if atomic_read(schedule, _EFFORT_LEFT) <= 0:
        return -1
    for _ in range(POLLS):
        claimed = atomic_read(schedule, _CLAIMED)
        if claimed < atomic_read(schedule, _OPENED):
            if compare_and_swap(schedule, _CLAIMED, claimed, claimed + 1):
                return claimed % schedule[_PARTS]
        elif atomic_read(schedule, _STOPPED):
            break
    return -1


@inlined
def finish_part(schedule: Ints, effort: int) -> bool:
    """Whether that was the round's last. If so, the caller works alone until `end_round`."""
    atomic_add(schedule, _EFFORT_LEFT, -effort)
    return (atomic_add(schedule, _FINISHED, 1) + 1) % schedule[_PARTS] == 0


@inlined
def end_round(schedule: Ints, go_on: bool) -> None:
    if go_on:
        atomic_add(schedule, _OPENED, schedule[_PARTS])
    else:
        atomic_add(schedule, _STOPPED, 1)
