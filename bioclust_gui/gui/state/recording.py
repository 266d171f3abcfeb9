"""The history of a run, kept small by storing mostly the rows that switched."""

from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from bioclust_gui.core.arrays import Floats, Ints
from bioclust_gui.core.frame import Frame
from bioclust_gui.core.shapes import Shapes
from bioclust_gui.core.work import Work

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Entry:
    rows: Ints | None  # those that switched; None when `labels` is for all rows
    labels: Ints
    sizes: Ints  # for each centre, and then for the rows that none reaches
    switches: int
    objective: float
    centres: Floats | None
    medoids: Ints | None
    caption: str
    jumped: tuple[int, ...]
    shapes: Shapes | None
    iteration: int | None
    after_move: float | None


class Recording:
    """The worker only appends entries, and an entry never changes, so any thread may read."""

    def __init__(self) -> None:
        self.entries: list[Entry] = []
        self.hues: Ints = np.zeros(0, np.int64)  # each centre's colour, which only the GUI changes
        self._latest: Ints | None = None
        self._since_whole = 0

    def add(self, frame: Frame) -> None:
        centres = frame.centres if frame.medoids is None else frame.medoids
        assert centres is not None
        count = len(centres) + 1  # the last place is for rows that no centre reaches
        labels = frame.labels.astype(np.min_scalar_type(count))
        np.minimum(labels, count - 1, out=labels)  # -1 has wrapped around
        rows: Ints | None = None
        if self._latest is None:
            self.hues = np.arange(len(centres))
            switches, sizes = 0, np.bincount(labels, minlength=count)
        else:
            rows = np.flatnonzero(labels != self._latest).astype(np.int32)
            switches = len(rows)
            sizes = self.entries[-1].sizes + np.bincount(labels[rows], minlength=count)
            sizes -= np.bincount(self._latest[rows], minlength=count)
        self._latest = labels
        self._since_whole += switches
        if self._since_whole > len(labels) // 5:  # a whole copy is now smaller, and quick to seek
            rows, self._since_whole = None, 0
        self.entries.append(
            Entry(
                rows,
                labels if rows is None else labels[rows],
                sizes,
                switches,
                frame.objective,
                None if frame.centres is None else frame.centres.copy(),
                None if frame.medoids is None else frame.medoids.copy(),
                frame.caption,
                frame.jumped,
                frame.shapes,
                frame.iteration,
                frame.after_move,
            )
        )

    def labels(self, index: int) -> Ints:
        whole = next(at for at in range(index, -1, -1) if self.entries[at].rows is None)
        labels = self.entries[whole].labels.copy()
        for entry in self.entries[whole + 1 : index + 1]:
            labels[entry.rows] = entry.labels
        return labels

    def switched(self, index: int) -> Ints:
        rows = self.entries[index].rows
        if rows is None:
            return np.flatnonzero(self.labels(index) != self.labels(max(index - 1, 0)))
        return rows

    @property
    def bytes(self) -> int:
        arrays = ((e.rows, e.labels, e.sizes, e.centres, e.medoids) for e in self.entries)
        return sum(array.nbytes for group in arrays for array in group if array is not None)


def recorded(work: Work[T]) -> Work[T]:
    """The same work, yielding its growing Recording in place of each Frame."""
    recording = Recording()
    try:
        while True:
            event = next(work)
            if isinstance(event, Frame):
                recording.add(event)
                event = recording
            yield event
    except StopIteration as stop:
        return stop.value
    finally:
        work.close()
