"""The rows' values as colours, grouped by cluster."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QImage, QPainter

from bioclust_gui.core.arrays import Ints
from bioclust_gui.core.wording import counted
from bioclust_gui.gui.charts.chart import Chart, Mapping
from bioclust_gui.gui.charts.legend import Key
from bioclust_gui.gui.charts.marks import pen
from bioclust_gui.gui.charts.theme import DIVERGING, Theme, hue_colour, ramp
from bioclust_gui.gui.state.change_detector import ChangeDetector
from bioclust_gui.gui.state.document import Document
from bioclust_gui.gui.views.view import ChartView
from bioclust_gui.pipeline.summaries import HeatMap, heat_map

STRIP = 0.02  # the share of the width that each side strip takes
SHARP = 1500  # pixels; a smaller image is enlarged, since some viewers would blur it


def _image(colours: Ints) -> QImage:
    data = np.ascontiguousarray(colours)
    height, width, _ = data.shape
    return QImage(data.data, width, height, 3 * width, QImage.Format.Format_RGB888).copy()


class HeatMapView(ChartView):
    title = "Heat map"
    help = "All rows, grouped by cluster. Click a cluster, or drag over rows, to select them."

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.map: HeatMap | None = None
        self.marked: Ints = np.empty(0, dtype=np.int64)  # the bands that hold a selected row
        self._selection = ChangeDetector()

    def applies(self) -> bool:
        return self.document.has_values

    def refresh(self) -> None:
        document = self.document
        result, prepared = document.current, document.ready
        clusters = result and result.labels, result and result.names
        if self.inputs.differs(*clusters, prepared, document.running):
            self.map = None
            self.say("…" if result else self.without_result())
            self.fetch(heat_map(prepared, result) if result and prepared else None, self._take)
        if self._selection.differs(document.selection, self.map):
            self.marked = self.marked[:0]
            if self.map and document.selection is not None:
                chosen = self.map.bands[document.selection[self.map.order]]
                self.marked = np.flatnonzero(np.bincount(chosen))
            self.redraw()

    def _take(self, found: HeatMap) -> None:
        self.map = found
        self.plot()
        self.refresh()

    def figure(self, theme: Theme) -> Sequence[Chart]:
        found, result, grouping = self.map, self.document.current, self.document.grouping
        if not found or not result or not grouping:
            return []
        levels = ((found.values / found.limit).clip(-1, 1) * 127 + 127).round().astype(np.uint8)
        colours = ramp(DIVERGING, 255)[levels]
        if theme.on_paper:
            for axis in (0, 1):
                colours = colours.repeat(max(1, SHARP // colours.shape[axis]), axis)
        starts = np.flatnonzero(np.diff(found.band_labels, prepend=-2)).tolist()
        height, width = len(found.values), len(result.columns)
        ends = [*starts[1:], height]
        blocks = [
            (int(found.band_labels[top]), top, end) for top, end in zip(starts, ends, strict=True)
        ]
        inks = [
            hue_colour(grouping.hues[label - 1]) if label else theme.faint for label, _, _ in blocks
        ]
        draw = partial(
            self._draw, theme, _image(colours), width, list(zip(inks, starts, ends, strict=True))
        )
        chart = Chart(theme, draw, "Column" * theme.on_paper, "Cluster")
        chart.x_axis.names = result.columns
        chart.y_axis.blocks = [(grouping.short(label), top, end) for label, top, end in blocks]
        if unseen := result.clusters - sum(label > 0 for label, _, _ in blocks):
            chart.caption.say("rows", f"Too small to show: {counted(unseen, 'cluster')}.")
        if found.values.shape[1] < width:
            chart.caption.say("columns", "Neighbouring columns are averaged.")
        averaged = ", neighbouring rows averaged" * (height < len(found.order))
        chart.legend.show_key(
            Key(found.title + averaged, scale=(DIVERGING, -found.limit, found.limit))
        )
        chart.view.invertY()
        margin = 1.2 * STRIP * width
        chart.frame((-0.5 - margin, width - 0.5 + margin), (0, height), 0)
        chart.view.clicked.connect(self._pick)
        chart.view.begin_drag = lambda start: partial(self._sweep, start)
        return [chart]

    def _pick(self, position: QPointF) -> None:
        if self.map:
            band = min(max(int(position.y()), 0), len(self.map.values) - 1)
            self.document.select_cluster(int(self.map.band_labels[band]))

    def _sweep(self, start: QPointF, position: QPointF, last: bool) -> None:
        if self.map:
            top, bottom = sorted((int(start.y()), int(position.y())))
            first, end = np.searchsorted(self.map.bands, (top, bottom + 1))
            self.document.select(self.map.order[first:end])

    def _draw(
        self,
        theme: Theme,
        image: QImage,
        width: int,
        blocks: list[tuple[str, int, int]],
        painter: QPainter,
        mapping: Mapping,
    ) -> None:
        def box(left: float, top: float, right: float, bottom: float) -> QRectF:
            return QRectF(mapping.point(left - 0.5, top), mapping.point(right - 0.5, bottom))

        strip, height = STRIP * width, blocks[-1][2]
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.drawImage(box(0, 0, width, height), image)
        painter.setPen(pen(theme.ground, 1))
        for ink, top, end in blocks:
            painter.fillRect(box(-1.2 * strip, top, -0.2 * strip, end), ink)
            if top and (end - top) * mapping.y_scale > 4:
                painter.drawLine(mapping.point(-0.5, top), mapping.point(width - 0.5, top))
        for band in self.marked.tolist():
            mark = box(width + 0.2 * strip, band, width + 1.2 * strip, band + 1)
            mark.setHeight(max(mark.height(), 1))
            painter.fillRect(mark, theme.ink)
