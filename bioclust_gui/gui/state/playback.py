"""Plays a recording against the clock. It only reads, so it cannot change a result.

Step 0 shows the starting centres. Step 2i + 1 assigns the rows to the centres of entry i, and step
2i + 2 moves the centres to those of entry i + 1. A position between steps is a move under way.
"""

import math
import time
from itertools import accumulate

import numpy as np
from PySide6.QtCore import QObject, Qt, QTimer, Signal

from bioclust_gui.core.arrays import Floats
from bioclust_gui.core.wording import counted, plural
from bioclust_gui.gui.state.recording import Entry, Recording

FRAME_MS = 20
LONGEST_STEP = 0.55  # seconds at normal speed
WHOLE_RUN = 9.0
STILL_TO_COME = 12.0  # the weight of steps that a run in progress is assumed to add
STOPS = "Nothing switched, so it stops"


def step_marks(recording: Recording) -> Floats:
    """When each step is due. The first ones get most time, and so do those of a refinement."""
    weights, age = [], 0.0
    for entry in recording.entries:
        age = 2.0 if entry.jumped else age + 1
        weight = 1 / (1 + (age / 5) ** 1.5)
        weights += [3.0 if entry.caption else weight, 1.0 if entry.caption else 0.7 * weight]
    return np.cumsum(weights) - weights[0]


def iterations(recording: Recording) -> list[int]:
    """The iteration in which each entry assigns the rows. A refinement takes none."""
    return list(accumulate(int(not entry.caption) for entry in list(recording.entries)))


def last_words(recording: Recording) -> str:
    """Why the run ended, if that was for want of a switch."""
    *earlier, last = recording.entries
    return STOPS if earlier and not (last.switches or last.caption or last.shapes) else ""


def describe_moment(recording: Recording, position: float, noun: str = "row") -> str:
    step = math.ceil(position) if position % 2 > 1.4 else math.floor(position)
    entry = recording.entries[step // 2]
    if entry.shapes:
        return _describe_mixture(entry, step, noun)
    if step == 0:
        return "Starting centres"
    if entry.caption:
        return entry.caption
    iteration = iterations(recording)[(step - 1) // 2]
    if step % 2 == 0:
        return f"Iteration {iteration}, move: each centre goes to the middle of its {plural(noun)}"
    if step == 1:
        return f"Iteration 1, assign: each {noun} joins its nearest centre"
    following = recording.entries[step // 2 + 1 : step // 2 + 2]
    if not entry.switches and all(later.caption for later in following):
        return STOPS
    return f"Iteration {iteration}, assign: {counted(entry.switches, noun)} switched"


def _describe_mixture(entry: Entry, step: int, noun: str) -> str:
    """Rows that stop switching do not end EM, since their probabilities still change."""
    if step == 0:
        return "Starting ellipses, all alike"
    if step == 1:
        return f"Each {noun} starts with its nearest centre"
    iteration, nouns = f"Iteration {entry.iteration}", plural(noun)
    if step % 2 == 0:
        return f"{iteration}, fit: each ellipse moves and turns to suit its {nouns}"
    switched = counted(entry.switches, noun) if entry.switches else f"no {noun}"
    return f"{iteration}, weigh the {nouns} by probability: {switched} switched"


class Playback(QObject):
    moved = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.recording: Recording | None = None
        self.growing = False
        self.position = 0.0
        self.speed = 1.0
        self._goal: int | None = None  # where a single step ends
        self._time_left = WHOLE_RUN
        self._last_tick = 0.0
        self._timer = QTimer(self, interval=FRAME_MS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)

    @property
    def last(self) -> int:
        return 2 * len(self.recording.entries) - 1 if self.recording else 0

    @property
    def playing(self) -> bool:
        return self._timer.isActive() and self._goal is None

    @property
    def finished(self) -> bool:
        """Whether the picture is that of the result rather than of a moment on the way."""
        return not self.growing and self.position >= self.last

    def load(self, recording: Recording | None, growing: bool = False) -> None:
        self.recording, self.growing = recording, growing
        self.seek(0)

    def seek(self, position: float) -> None:
        self._timer.stop()
        self.position = min(max(position, 0), self.last)
        self.moved.emit()

    def play(self) -> None:
        if self.finished:
            self.position = 0
        self._time_left = WHOLE_RUN
        self._start(None)

    def toggle(self) -> None:
        if self.playing:
            self.seek(round(self.position))
        else:
            self.play()

    def step_back(self) -> None:
        self.seek(math.ceil(self.position) - 1)

    def step_forward(self) -> None:
        if self._timer.isActive():
            self.seek(math.ceil(self.position))
        goal = math.floor(self.position) + 1
        if goal % 2 or goal > self.last:
            self.seek(goal)
        else:
            self._start(goal)  # a move glides

    def skip_to_end(self) -> None:
        self.seek(self.last)
        if self.growing:
            self._time_left = 0  # and keep up with the run
            self._start(None)

    def _start(self, goal: int | None) -> None:
        if self.recording:
            self._goal, self._last_tick = goal, time.monotonic()
            self._timer.start()
            self.moved.emit()

    def _tick(self) -> None:
        assert self.recording is not None
        now = time.monotonic()
        elapsed, self._last_tick = (now - self._last_tick) * self.speed, now
        if self._goal is not None:
            end, position = self._goal, self.position + 2 * elapsed / LONGEST_STEP
        else:
            marks = step_marks(self.recording)
            end, steps = len(marks) - 1, np.arange(len(marks))
            covered = np.interp(self.position, steps, marks)
            ahead = marks[-1] - covered + STILL_TO_COME * self.growing
            pace = max(1 / LONGEST_STEP, ahead / max(self._time_left, 1e-6))
            self._time_left -= elapsed
            position = float(np.interp(covered + pace * elapsed, marks, steps))
        if position >= end and not (self.growing and self._goal is None):
            self.seek(end)
        elif position != self.position:
            self.position = position
            self.moved.emit()
