"""Library calls that release the GIL but cannot be stopped."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from threading import Thread
from typing import TypeVar

from bioclust_gui.compute.threads import thread_count
from bioclust_gui.core.work import Progress, Work

T = TypeVar("T")
_PATIENCE = 0.05  # seconds


def in_background(calls: Sequence[Callable[[], T]], text: str) -> Work[list[T]]:
    """Cancelling returns at once. Calls under way are left to end, and no others start."""
    futures = [Future[T]() for _ in calls]
    jobs = iter(list(zip(calls, futures, strict=True)))

    def work() -> None:
        for call, future in jobs:
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(call())
                except BaseException as error:  # a Rust panic is no Exception
                    future.set_exception(error)

    # Not the pool's threads, for which other work and the program's exit would have to wait.
    for _ in range(min(thread_count(), len(calls))):
        Thread(target=work, daemon=True).start()
    try:
        while waiting := wait(futures, _PATIENCE).not_done:
            yield Progress(text, 1 - len(waiting) / len(calls) if len(calls) > 1 else None)
        return [future.result() for future in futures]
    finally:
        for future in futures:
            future.cancel()
