"""The key above a plot: marks with their names, or a colour scale."""

from dataclasses import dataclass

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter

from bioclust_gui.gui.charts.marks import Mark, draw_mark
from bioclust_gui.gui.charts.theme import Theme, ramp

LINE = 19
BAR = 120
LINES_ON_PAPER = 6
MOST_ENTRIES = 40


@dataclass(frozen=True)
class Key:
    title: str = ""
    entries: tuple[tuple[Mark, str], ...] = ()
    more: int = 0  # entries beyond those listed
    scale: tuple[tuple[str, ...], float, float] | None = None  # colours, and where they end
    aside: tuple[Mark, str] | None = None  # stands apart, at the end of the first line


class Legend(pg.GraphicsWidget):
    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._theme = theme
        self._key = Key()
        self._lines = LINES_ON_PAPER if theme.on_paper else 1
        self._growing = theme.on_paper
        self.setFixedHeight(0)

    def show_key(self, key: Key) -> None:
        self._key = key
        self._fit()

    def hold_height(self) -> None:
        """Keep the present number of lines, so that the plot below stays still."""
        self._lines, self._growing = int(self.height() // LINE), False

    def resizeEvent(self, event: object) -> None:
        self._fit()

    def _fit(self) -> None:
        height = 0.0
        if self._key != Key():
            placed = self._placed() if self._growing else []
            height = 3 + (placed[-1][0].y() + LINE / 2 if placed else LINE * self._lines)
        self.setFixedHeight(height)
        self.update()

    def _placed(self) -> list[tuple[QPointF, Mark | None, str]]:
        """Entries flow along the line. Those that do not fit are counted at its end."""
        metrics, key, lines = QFontMetricsF(self.font()), self._key, self._lines
        items: list[tuple[Mark | None, str]] = [(None, key.title)] if key.title else []
        items += key.entries
        placed, x, line = [], 0.0, 0
        aside = metrics.horizontalAdvance(key.aside[1]) + 16 if key.aside else 0
        room = self.width() - aside
        longest = room - 14 if self._theme.on_paper or not key.entries else 260
        for index, (mark, text) in enumerate(items):
            text = metrics.elidedText(text, Qt.TextElideMode.ElideMiddle, longest)
            width = metrics.horizontalAdvance(text) + 14 * (1 + bool(mark))
            left = len(items) - index + key.more
            reserve = metrics.horizontalAdvance(f"and {left:,} more") * (left > 1)
            if x and x + width > room and line + 1 < lines:
                x, line = 0, line + 1
            if x and x + width + reserve > room and line + 1 == lines:
                break
            placed.append((QPointF(x, (line + 0.5) * LINE), mark, text))
            x += width
        if left := len(items) - len(placed) + key.more:
            placed.append((QPointF(x, (line + 0.5) * LINE), None, f"and {left:,} more"))
        if key.aside:
            placed.insert(0, (QPointF(room, LINE / 2), *key.aside))
        if key.scale:  # an empty entry shows where it starts
            if x and x + BAR + 110 > room and line + 1 < lines:
                x, line = 0, line + 1
            placed.append((QPointF(x - 14, (line + 0.5) * LINE), None, ""))
        return placed

    def paint(self, painter: QPainter, *_: object) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(self.font())
        metrics = QFontMetricsF(self.font())
        baseline, end = metrics.capHeight() / 2, QPointF(0, LINE / 2)

        def write(at: QPointF, text: str) -> QPointF:
            painter.setPen(QColor(self._theme.ink))
            painter.drawText(at + QPointF(0, baseline), text)
            return at + QPointF(metrics.horizontalAdvance(text) + 8, 0)

        for at, mark, text in self._placed():
            if mark:
                draw_mark(painter, mark, at + QPointF(6, 0), 4.2, self._theme)
            end = write(at + QPointF(14 if mark else 0, 0), text)
        if self._key.scale:
            stops, low, high = self._key.scale
            end = write(end + QPointF(6, 0), f"≤ {low:.3g}")
            for step, colour in enumerate(ramp(stops, BAR // 2).tolist()):
                painter.fillRect(QRectF(end.x() + 2 * step, end.y() - 5, 3, 10), QColor(*colour))
            write(end + QPointF(BAR + 8, 0), f"≥ {high:.3g}")
