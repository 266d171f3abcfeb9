"""Undo and redo. An analysis is frozen, so a step is just the one before it and the one after."""

from typing import Literal

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from bioclust_gui.analysis.analysis import Analysis

MOST_STEPS = 100
Kind = Literal["settings", "filter", "run", "edit"]
# A run takes in the changes that led to it, so that one undo brings back the earlier result.
_TAKES_IN: dict[Kind, tuple[Kind, ...]] = {"settings": ("settings",), "run": ("settings", "filter")}


class History(QUndoStack):
    moved = Signal(object)  # the analysis to go back or forward to

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.setUndoLimit(MOST_STEPS)
        self.recording = False

    def record(self, text: str, kind: Kind, before: Analysis, after: Analysis) -> None:
        """Note a change that has been made."""
        self.recording = True
        self.push(_Step(self, text, kind, before, after))
        self.recording = False


class _Step(QUndoCommand):
    def __init__(
        self, history: History, text: str, kind: Kind, before: Analysis, after: Analysis
    ) -> None:
        super().__init__(text)
        self._history, self.kind, self.before, self.after = history, kind, before, after

    def id(self) -> int:
        return 0

    def mergeWith(self, other: QUndoCommand) -> bool:
        if not isinstance(other, _Step) or self.kind not in _TAKES_IN.get(other.kind, ()):
            return False
        if self.kind != "filter":
            self.setText(other.text())
        self.kind, self.after = other.kind, other.after
        del other.before, other.after  # PySide holds on to a step that was merged away
        self.setObsolete(self.kind == "settings" and self.before.settings == self.after.settings)
        return True

    def undo(self) -> None:
        self._history.moved.emit(self.before)

    def redo(self) -> None:
        if not self._history.recording:
            self._history.moved.emit(self.after)
