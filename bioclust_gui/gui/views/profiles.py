"""Each cluster's mean and spread across the columns."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainter

from bioclust_gui.core.arrays import Floats
from bioclust_gui.gui.charts.chart import Chart, Mapping, draw_line
from bioclust_gui.gui.charts.legend import Key
from bioclust_gui.gui.charts.marks import Mark, draw_mark, hue_mark, pen
from bioclust_gui.gui.charts.theme import Theme, translucent
from bioclust_gui.gui.state.change_detector import ChangeDetector
from bioclust_gui.gui.state.document import Document
from bioclust_gui.gui.views.view import ChartView
from bioclust_gui.pipeline.summaries import MOST_PROFILES, Profiles, profiles

MOST_MARKED = 30  # columns
MOST_DRAWN = 300


class ProfileView(ChartView):
    title = "Profiles"
    help = "Each cluster's mean across the columns, with a band of one standard deviation."

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.clusters: Profiles | None = None
        self.selected: Profiles | None = None
        self._selection = ChangeDetector()

    def applies(self) -> bool:
        return self.document.has_values

    def refresh(self) -> None:
        document = self.document
        result, prepared, selection = document.current, document.ready, document.selection
        if self.inputs.differs(result, prepared, document.running):
            self.clusters, work = None, None
            self._selection.forget()
            if result and prepared and result.clusters:
                work = profiles(prepared, result.labels, min(result.clusters, MOST_PROFILES))
            self.say("…" if work else "Every row is noise." if result else self.without_result())
            self.fetch(work, self._take_clusters)
        if self._selection.differs(selection):
            self._take_selection(None)
            chosen = None if selection is None else selection.view(np.int8)
            work = profiles(prepared, chosen, 1) if prepared and chosen is not None else None
            self.fetch(work, self._take_selection, "selection")

    def _take_clusters(self, found: Profiles) -> None:
        self.clusters = found
        self.plot()

    def _take_selection(self, found: Profiles | None) -> None:
        self.selected = found
        if self.has_figure and self.document.current:
            self._dress(self.sheet.charts[0])

    def _lines(self, theme: Theme) -> list[tuple[Mark, str, Floats, Floats]]:
        grouping, found, lines = self.document.grouping, self.clusters, []
        if found and grouping and self.document.current:
            for index, (mean, spread) in enumerate(zip(found.means, found.spreads, strict=True)):
                name = f"{grouping.short(index + 1)} ({grouping.sizes[index]:,})"
                lines.append((hue_mark(int(grouping.hues[index])), name, mean, spread))
        if self.selected and np.isfinite(self.selected.means).all():
            lines.append(
                (Mark(theme.ink), "Selected", self.selected.means[0], self.selected.spreads[0])
            )
        return lines

    def _dress(self, chart: Chart) -> None:
        lines, result = self._lines(chart.theme), self.document.current
        if result and result.clusters > MOST_PROFILES:
            drawn = f"The first {MOST_PROFILES} of {result.clusters:,} clusters are drawn."
            chart.caption.say("clusters", drawn)
        if len(chart.x_axis.names) > MOST_DRAWN:
            chart.caption.say("columns", "Neighbouring columns are averaged.")
        entries = tuple((mark, name) for mark, name, _, _ in lines)
        chart.legend.show_key(Key("Mean ± SD", entries))
        bounds = [mean + side * spread for _, _, mean, spread in lines for side in (-1, 1)]
        chart.frame((-0.4, len(chart.x_axis.names) - 0.6), bounds, 0.01)
        chart.redraw()

    def figure(self, theme: Theme) -> Sequence[Chart]:
        result = self.document.current
        if not result or not self.clusters:
            return []
        chart = Chart(
            theme, partial(self._draw, theme), "Column" * theme.on_paper, self.clusters.title
        )
        chart.x_axis.names = result.columns
        chart.view.clicked.connect(self._pick)
        self._dress(chart)
        return [chart]

    def _pick(self, position: QPointF) -> None:
        if self.clusters:
            means = self.clusters.means
            column = min(max(round(position.x()), 0), means.shape[1] - 1)
            self.document.select_cluster(1 + int(np.abs(means[:, column] - position.y()).argmin()))

    def _draw(self, theme: Theme, painter: QPainter, mapping: Mapping) -> None:
        lines = self._lines(theme)
        width = len(lines[0][2]) if lines else 0
        starts = np.arange(0, width, -(-width // MOST_DRAWN) or 1)  # neighbours are averaged
        counts = np.diff(starts, append=width)
        xs = starts + (counts - 1) / 2
        lines = [
            (
                mark,
                name,
                np.add.reduceat(mean, starts) / counts,
                np.add.reduceat(spread, starts) / counts,
            )
            for mark, name, mean, spread in lines
        ]
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, theme.on_paper)
        for mark, _, mean, spread in lines:
            edge, upper, lower = xs, mean + spread, mean - spread
            if width == 1:
                edge, upper, lower = np.array([-0.1, 0.1]), upper.repeat(2), lower.repeat(2)
            outline = np.column_stack([np.r_[edge, edge[::-1]], np.r_[upper, lower[::-1]]])
            painter.setBrush(translucent(mark.colour, 0.13 if len(lines) < 7 else 0.06))
            painter.drawPolygon(mapping.polygon(outline))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for mark, _, mean, _ in lines:
            draw_line(painter, mapping, xs, mean, pen(mark.colour, 1.8 if width <= 60 else 1))
            for x, y in enumerate(mean.tolist() if width <= MOST_MARKED else ()):
                draw_mark(painter, mark, mapping.point(x, y), 3.4, theme)
