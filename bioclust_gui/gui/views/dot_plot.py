"""The markers of single cells: a dot for each cluster and gene."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter

from bioclust_gui.datatypes import DATA_TYPE, single_cell, type_of
from bioclust_gui.gui.charts.chart import Chart, Mapping, draw_upright
from bioclust_gui.gui.charts.legend import Key
from bioclust_gui.gui.charts.marks import pen
from bioclust_gui.gui.charts.theme import Theme, hue_colour, ramp, translucent
from bioclust_gui.gui.state.document import Document
from bioclust_gui.gui.views.view import ChartView
from bioclust_gui.pipeline.dot_plot import Dots, dots

REDS = ("#fff5f0", "#fcbba1", "#fb6a4a", "#cb181d", "#67000d")
SHARES = (0.1, 0.5, 1.0)  # in the key to the sizes
LARGEST = 13  # pixels of radius
LONGEST = 170  # pixels of a name
KEY = 0.09  # of the plot's width, at its right


def _name_rows(chart: Chart, names: list[str], *_: object) -> None:
    """In letters that shrink to the height of a row."""
    font = QFont(chart.font())
    if (room := chart.view.height() / len(names)) < QFontMetricsF(font).height():
        font.setPixelSize(max(int(0.85 * room), 5))
    metrics = QFontMetricsF(font)
    texts = [metrics.elidedText(name, Qt.TextElideMode.ElideMiddle, LONGEST) for name in names]
    chart.y_axis.setStyle(tickFont=font)
    chart.y_axis.setTicks([[(at + 0.5, text) for at, text in enumerate(texts)]])
    chart.y_axis.setWidth(max(map(metrics.horizontalAdvance, texts)) + 14)


class DotPlotView(ChartView):
    title = "Dot plot"
    help = "Each cluster's best markers: how many of the cells express them, and how strongly."

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.dots: Dots | None = None

    def applies(self) -> bool:
        dataset, recipe = self.document.dataset, self.document.recipe
        return bool(
            dataset
            and recipe
            and self.document.has_values
            and type_of(dataset, recipe.given(DATA_TYPE)) is single_cell.DATA_TYPE
            and single_cell.rows_are_cells(dataset)
        )

    def refresh(self) -> None:
        document = self.document
        result, prepared = document.current, document.ready
        if not self.inputs.differs(result, prepared, document.running):
            self.redraw()
            return
        self.dots = None
        work = dots(prepared, result) if result and prepared and result.clusters > 1 else None
        self.say("…" if work else "Markers need two clusters." if result else self.without_result())
        self.fetch(work, self._take)

    def _take(self, found: Dots) -> None:
        self.dots = found
        if found.genes:
            self.plot()
        else:
            self.say("No gene is higher in one cluster than in the others.")

    def figure(self, theme: Theme) -> Sequence[Chart]:
        grouping, found = self.document.grouping, self.dots
        if not grouping or not found:
            return []
        count, width = found.level.shape
        chart = Chart(theme, partial(self._draw, theme, found))
        chart.x_axis.names = found.genes
        name_rows = partial(_name_rows, chart, [grouping.title(at + 1) for at in range(count)])
        name_rows()
        chart.view.sigResized.connect(name_rows)
        chart.legend.show_key(Key("Mean expression, scaled for each gene", scale=(REDS, 0, 1)))
        notes = [
            "A dot's area is the share of the cluster's cells in which the gene is detected.",
            f"Estimated from {found.sampled:,} cells." * bool(found.sampled),
            f"The first {count} clusters are drawn." * (count < len(grouping.sizes)),
        ]
        chart.caption.say("dots", " ".join(filter(None, notes)))
        chart.view.invertY()
        chart.frame((-0.9, (width + 0.4) / (1 - KEY) - 0.9), (0, count), 0)
        chart.view.clicked.connect(partial(self._pick, count))
        return [chart]

    def _pick(self, count: int, position: QPointF) -> None:
        if 0 <= position.y() < count:
            self.document.select_cluster(int(position.y()) + 1)

    def _draw(self, theme: Theme, found: Dots, painter: QPainter, mapping: Mapping) -> None:
        count, width = found.level.shape
        if not (grouping := self.document.grouping) or len(grouping.sizes) < count:
            return
        radius = min(0.47 * min(mapping.x_scale, mapping.y_scale), LARGEST)
        right, colours = mapping.point(width - 0.5, 0).x(), ramp(REDS, 101).tolist()
        chosen = () if theme.on_paper else self.document.selected_clusters
        for at in range(count):
            top, height = mapping.point(0, at).y(), mapping.y_scale
            if at + 1 in chosen:
                painter.fillRect(QRectF(0, top, right, height), translucent(theme.ink, 0.1))
            painter.fillRect(QRectF(0, top, 4, height), QColor(hue_colour(int(grouping.hues[at]))))
        for end in (*np.flatnonzero(np.diff(found.owners)).tolist(), width - 1):
            draw_upright(painter, mapping, end + 0.5, pen(theme.faint, 0.5))
        painter.setPen(pen(theme.soft, 0.5))
        for at, gene in np.argwhere(found.detected > 0).tolist():
            size = radius * float(np.sqrt(found.detected[at, gene]))
            painter.setBrush(QColor(*colours[round(100 * found.level[at, gene])]))
            painter.drawEllipse(mapping.point(gene, at + 0.5), size, size)
        painter.setBrush(QColor(theme.faint))
        middle, line = (right + mapping.width) / 2, painter.fontMetrics().height()
        for at, share in enumerate(SHARES):
            y, size, text = (
                at * (2 * radius + line + 8) + radius + 2,
                radius * share**0.5,
                f"{share:.0%}",
            )
            painter.setPen(pen(theme.soft, 0.5))
            painter.drawEllipse(QPointF(middle, y), size, size)
            painter.setPen(QColor(theme.ink))
            left = middle - painter.fontMetrics().horizontalAdvance(text) / 2
            painter.drawText(QPointF(left, y + size + line), text)
