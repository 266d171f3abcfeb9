"""An axis of numbers or of named columns."""

import html
from collections.abc import Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFont, QGuiApplication, QPainter

from bioclust_gui.core.wording import distinctive
from bioclust_gui.gui.charts.labels import Labels, column_labels
from bioclust_gui.gui.charts.marks import pen
from bioclust_gui.gui.charts.theme import Theme

SMALLEST_ON_PAPER, SMALLEST_ON_SCREEN = 7, 9  # pixels; 7 is just over the 5 pt that journals allow
TICK = 4
OVERHANG = 18  # how far a number may reach past the end of its axis


def chart_font(theme: Theme) -> QFont:
    font = QGuiApplication.font()
    font.setPixelSize(11 if theme.on_paper else 12)
    return font


def _round_number(value: float, brief: bool | None = None) -> str:
    if abs(value) >= 1e3 and not (abs(value) >= 1e5 if brief is None else brief):
        return f"{value:,.0f}"
    return f"{value:.4g}".replace("e+0", "e").replace("e+", "e")


def _log_ticks(low: float, high: float, most: float) -> list[float]:
    decades = np.arange(np.floor(low), np.ceil(high) + 1)
    for multiples in (range(1, 10), (1, 2, 5), (1, 3), (1,)):
        ticks = (decades[:, None] + np.log10(multiples)).ravel()
        ticks = ticks[(ticks >= low) & (ticks <= high)]
        if len(ticks) < 2 or np.diff(ticks).min() * most >= high - low:
            return ticks.tolist()
    return ticks[:: int(len(ticks) // max(most, 1)) + 1].tolist()


class Axis(pg.AxisItem):
    def __init__(self, side: str, theme: Theme) -> None:
        super().__init__(
            side, pen=pen(theme.soft, 0.8), textPen=pen(theme.soft), maxTickLength=TICK
        )
        self.enableAutoSIPrefix(False)
        self.setStyle(tickFont=chart_font(theme), maxTickLevel=0, maxTextLevel=0, tickAlpha=255)
        self.setStyle(hideOverlappingLabels=OVERHANG)
        self.setTickDensity(1.5 if side == "bottom" else 1.2)
        self.label.setFont(chart_font(theme))
        self.names = ()
        self.labels: Labels | None = None
        self.whole = False
        self._smallest = SMALLEST_ON_PAPER if theme.on_paper else SMALLEST_ON_SCREEN
        self._ink = theme.ink
        self._tick_room = 46 if side == "bottom" else 20

    @property
    def names(self) -> Sequence[str]:
        """Of the whole numbers, for an axis of categories."""
        return self._names

    @names.setter
    def names(self, names: Sequence[str]) -> None:
        self._names, self._short_names = names, distinctive(names)

    def set_title(self, title: str) -> None:
        short = title if len(title) <= 60 else f"{title[:36]}…{title[-22:]}"
        self.setLabel(html.escape(short), color=self._ink)

    def fit_labels(self, depth: float) -> str:
        """Make room for the names up to that depth. Returns a note on any left out."""
        view, font = self.linkedView(), self.style["tickFont"]
        title = self.label.boundingRect().height() * self.label.isVisible()
        if self.names and view.width() >= 1:
            pitch = view.width() / (view.viewRect().width() or 1)
            self.labels = column_labels(self._short_names, font, self._smallest, pitch, depth)
            self.setHeight(TICK + 3 + self.labels.depth + title)
        return self.labels.note if self.labels else ""

    def drawPicture(self, painter: QPainter, *specs: Any) -> None:
        super().drawPicture(painter, *specs)
        if self.labels:
            painter.setClipping(False)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(self.labels.font)
            self._draw_names(painter, self.labels)

    def _write(self, painter: QPainter, at: QPointF, text: str, side: Qt.AlignmentFlag) -> None:
        painter.setPen(self.textPen())
        painter.drawText(QRectF(at, at), int(side) | int(Qt.TextFlag.TextDontClip), text)

    def _draw_names(self, painter: QPainter, labels: Labels) -> None:
        (low, high), align = self.range, Qt.AlignmentFlag
        for index, text in zip(labels.indices, labels.texts, strict=True):
            painter.save()
            painter.translate((index - low) / ((high - low) or 1) * self.size().width(), 0)
            painter.setPen(self.pen())
            painter.drawLine(QPointF(0, 0), QPointF(0, TICK))
            painter.translate(0, TICK + 2)
            side = align.AlignHCenter | align.AlignTop
            if labels.turned:
                painter.rotate(-90)
                side = align.AlignRight | align.AlignVCenter
            self._write(painter, QPointF(), text, side)
            painter.restore()

    def tickValues(self, low: float, high: float, size: float) -> Any:
        if self.names:
            return []
        if self.logMode:
            return [(1, _log_ticks(min(low, high), max(low, high), size / self._tick_room))]
        return super().tickValues(low, high, size)

    def tickSpacing(self, low: float, high: float, size: float) -> Any:
        levels = super().tickSpacing(low, high, size)
        if self.whole:  # a step of 0.5 becomes 1, and one of 2.5 becomes 5
            return [
                (max(step, 1) if step < 1 or step % 1 == 0 else 2 * step, 0) for step, _ in levels
            ]
        return levels

    def tickStrings(self, values: Any, scale: float, spacing: float) -> Any:
        if self.logMode:
            return [_round_number(float(f"{10.0**value:.3g}")) for value in values]
        if spacing >= 1e3:
            return [_round_number(value, brief=spacing >= 5e5) for value in values]
        return super().tickStrings(values, scale, spacing)
