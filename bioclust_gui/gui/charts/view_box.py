"""pyqtgraph's pan and zoom, with clicks and drags open to the plot's owner."""

from collections.abc import Callable
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QPointF, Qt, Signal

NOTCH = 1.5  # how much one notch of the wheel zooms
# Called with each position of a drag, in the plot's units, and whether it is the last.
Drag = Callable[[QPointF, bool], None]


class ViewBox(pg.ViewBox):
    clicked = Signal(QPointF)
    double_clicked = Signal()
    hovered = Signal(object)  # a position, or None on leaving

    def __init__(self) -> None:
        super().__init__(enableMenu=False, enableMouse=False)
        self.disableAutoRange()
        self.begin_drag: Callable[[QPointF], Drag | None] = lambda start: None  # None pans
        self._drag: Drag | None = None
        self.zoom: Callable[[float, QPointF], None] | None = None  # by a factor, around a position

    def wheelEvent(self, event: Any, axis: int | None = None) -> None:
        if self.zoom is None:
            super().wheelEvent(event, axis)
        else:
            event.accept()
            self.zoom(NOTCH ** (event.delta() / 120), self.mapToView(event.pos()))

    def mouseClickEvent(self, event: Any) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            event.accept()
            if event.double():
                self.double_clicked.emit()
            else:
                self.clicked.emit(self.mapToView(event.pos()))

    def mouseDragEvent(self, event: Any, axis: int | None = None) -> None:
        if event.isStart():
            ours = axis is None and event.button() == Qt.MouseButton.LeftButton
            self._drag = self.begin_drag(self.mapToView(event.buttonDownPos())) if ours else None
        if self._drag is None:
            super().mouseDragEvent(event, axis)
        else:
            event.accept()
            self._drag(self.mapToView(event.pos()), event.isFinish())

    def hoverEvent(self, event: Any) -> None:
        self.hovered.emit(None if event.isExit() else self.mapToView(event.pos()))
