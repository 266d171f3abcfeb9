"""A pair of pyqtgraph axes around a surface that is painted in its own pixels.

Painting in pixels makes marks and lines scale with the whole figure, so the same code serves the
screen, a PNG at any resolution, SVG and PDF.
"""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QSizeF, Qt
from PySide6.QtGui import QPainter, QPen, QPolygonF
from PySide6.QtWidgets import QGraphicsGridLayout

from bioclust_gui.core.arrays import Floats
from bioclust_gui.gui.charts.axis import OVERHANG, Axis, chart_font
from bioclust_gui.gui.charts.caption import Caption
from bioclust_gui.gui.charts.legend import Key, Legend
from bioclust_gui.gui.charts.theme import Theme
from bioclust_gui.gui.charts.view_box import ViewBox

FAR = 1e5  # pixels; Qt crawls when asked to stroke lines that are far longer
LOW = 260  # pixels; on screen, a lower chart has no room for turned names or a caption
LABEL_SHARE = 0.35  # of a chart, at most


@dataclass(frozen=True)
class Mapping:
    """From a plot's units to its pixels."""

    x_scale: float
    x_shift: float
    y_scale: float
    y_shift: float
    width: float
    height: float

    @property
    def terms(self) -> Floats:
        return np.array([self.x_scale, self.x_shift, self.y_scale, self.y_shift])

    def pixels(self, points: Floats) -> Floats:
        return points * (self.x_scale, self.y_scale) + (self.x_shift, self.y_shift)

    def point(self, x: float, y: float) -> QPointF:
        return QPointF(x * self.x_scale + self.x_shift, y * self.y_scale + self.y_shift)

    def polygon(self, points: Floats) -> QPolygonF:
        if not np.isfinite(points.sum()):
            points = points[np.isfinite(points).all(axis=1)]
        polygon = pg.functions.create_qpolygonf(len(points))
        if len(points):
            pg.functions.ndarray_from_qpolygonf(polygon)[:] = self.pixels(points).clip(-FAR, FAR)
        return polygon


Draw = Callable[[QPainter, Mapping], None]


def draw_line(painter: QPainter, mapping: Mapping, x: Any, y: Any, stroke: QPen) -> None:
    painter.setPen(stroke)
    painter.drawPolyline(mapping.polygon(np.column_stack([x, y])))


def draw_upright(painter: QPainter, mapping: Mapping, x: float, stroke: QPen) -> None:
    painter.setPen(stroke)
    across = min(max(mapping.point(x, 0).x(), 1), mapping.width - 1)
    painter.drawLine(QPointF(across, 0), QPointF(across, mapping.height))


class _Surface(pg.GraphicsWidget):
    def __init__(self, chart: "Chart") -> None:
        super().__init__(chart.view)
        self._chart = chart
        self.setAcceptedMouseButtons(Qt.MouseButton.NoButton)

    def paint(self, painter: QPainter, *_: Any) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(self._chart.font())
        mapping = self._chart.mapping
        if mapping.width >= 1 and mapping.height >= 1:
            self._chart.guarded(self._chart.draw, painter, mapping)


class Chart(pg.GraphicsWidget):
    def __init__(
        self, theme: Theme, draw: Draw, x_title: str = "", y_title: str = "", with_axes: bool = True
    ) -> None:
        """Without axes, a subclass places the view and the caption itself."""
        super().__init__()
        self.theme, self.draw = theme, draw
        self.setFont(chart_font(theme))
        self.view = ViewBox()
        self.legend, self.caption = Legend(theme), Caption(theme)
        self.x_axis, self.y_axis = Axis("bottom", theme), Axis("left", theme)
        self._with_axes = with_axes
        if with_axes:
            self._add_axes(x_title, y_title)
        else:
            self.view.setParentItem(self)
            self.caption.setParentItem(self)
        self._surface = _Surface(self)
        self.view.sigRangeChanged.connect(self.redraw)
        self.view.sigResized.connect(self._resized)

    def _add_axes(self, x_title: str, y_title: str) -> None:
        self._grid = grid = QGraphicsGridLayout()
        grid.setContentsMargins(2, 2, OVERHANG - 4, 2)
        grid.setSpacing(0)
        grid.addItem(self.legend, 0, 1)
        grid.addItem(self.y_axis, 1, 0)
        grid.addItem(self.view, 1, 1)
        grid.addItem(self.x_axis, 2, 1)
        grid.addItem(self.caption, 3, 0, 1, 2)
        grid.setRowStretchFactor(1, 100)
        grid.setColumnStretchFactor(1, 100)
        self.setLayout(grid)
        for axis, title in ((self.x_axis, x_title), (self.y_axis, y_title)):
            axis.linkToView(self.view)
            axis.set_title(title)

    def _resized(self) -> None:
        self._surface.setGeometry(self.view.rect())
        if not self._with_axes:
            return
        low = self.height() < LOW and not self.theme.on_paper
        self.caption.fold(low)
        self.caption.say("x", self.x_axis.fit_labels(0 if low else LABEL_SHARE * self.height()))

    def settle(self, painter: QPainter) -> None:
        """Axes learn how much room they need by drawing."""
        for axis in (self.y_axis, self.x_axis) if self._with_axes else ():
            axis.paint(painter, None, None)

    def wanted_size(self) -> QSizeF | None:
        """The pixels in which its names would fit on paper, if that depends on what it holds."""
        return None

    @staticmethod
    def guarded(paint: Callable[..., None], *arguments: Any) -> None:
        try:
            paint(*arguments)
        except Exception as error:  # PySide can crash on an error that escapes from painting
            sys.excepthook(type(error), error, error.__traceback__)

    def set_heading(self, what: str, against: str) -> None:
        """Name what is plotted: along the axes on paper, and in one line where room is short."""
        if self.theme.on_paper:
            self.x_axis.set_title(against)
            self.y_axis.set_title(what)
        else:
            self.legend.show_key(Key(what))

    def zoom(self, factor: float) -> None:
        """For the View menu. Only some charts can."""

    def reset_view(self) -> None:
        """Undo any zooming."""

    def redraw(self) -> None:
        self._surface.update()

    def frame(self, x: Any, y: Any, padding: float = 0.05) -> None:
        """Show the range of these values."""

        def span(values: Any) -> tuple[float, float]:
            values = np.asarray(values, dtype=float)
            values = values[np.isfinite(values)]
            low, high = (values.min(), values.max()) if values.size else (0, 1)
            slack = 0 if high > low else abs(low) / 10 or 1
            return low - slack, high + slack

        self.view.setRange(xRange=span(x), yRange=span(y), padding=padding)

    @property
    def mapping(self) -> Mapping:
        (left, right), (bottom, top) = self.view.viewRange()
        if self.view.yInverted():
            bottom, top = top, bottom
        width, height = self.view.width(), self.view.height()
        across, down = width / ((right - left) or 1), height / ((bottom - top) or 1)
        return Mapping(across, -left * across, down, -top * down, width, height)
