"""Text under a plot, outside its data."""

import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter

from bioclust_gui.gui.charts.theme import Theme

_WRAP = Qt.TextFlag.TextWordWrap


class Caption(pg.GraphicsWidget):
    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._theme = theme
        self._notes: dict[str, str] = {}
        self._folded = False
        self.setFixedHeight(0)

    @property
    def text(self) -> str:
        return " ".join(filter(None, self._notes.values()))

    def say(self, topic: str, note: str) -> None:
        """Replace what is said about that topic."""
        if note != self._notes.get(topic, ""):
            self._notes[topic] = note
            self._fit()

    def fold(self, folded: bool) -> None:
        if folded != self._folded:
            self._folded = folded
            self._fit()

    def resizeEvent(self, event: object) -> None:
        self._fit()

    def _room(self) -> QRectF:
        return QRectF(0, 2, max(self.width(), 50), 10_000)

    def _fit(self) -> None:
        box = QFontMetricsF(self.font()).boundingRect(self._room(), _WRAP, self.text)
        self.setFixedHeight(box.bottom() if self.text and not self._folded else 0)
        self.update()

    def paint(self, painter: QPainter, *_: object) -> None:
        if self._folded:
            return
        painter.setFont(self.font())
        painter.setPen(QColor(self._theme.soft))
        painter.drawText(self._room(), _WRAP, self.text)
