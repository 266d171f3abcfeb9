"""The clustered heat map, to explore and to select from."""

from collections.abc import Sequence
from functools import partial
from weakref import proxy

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QCursor, QGuiApplication
from PySide6.QtWidgets import QToolTip

from bioclust_gui.core.wording import plural
from bioclust_gui.datatypes import DATA_TYPE, type_of
from bioclust_gui.gui.charts.chart import Chart
from bioclust_gui.gui.charts.heat_map_chart import HeatMapChart
from bioclust_gui.gui.charts.theme import Theme
from bioclust_gui.gui.charts.view_box import Drag
from bioclust_gui.gui.state.change_detector import ChangeDetector
from bioclust_gui.gui.state.document import Document
from bioclust_gui.gui.views.heat_map_options import HeatMapOptions
from bioclust_gui.gui.views.view import ChartView
from bioclust_gui.gui.widgets.layouts import column
from bioclust_gui.gui.widgets.plain import tip
from bioclust_gui.pipeline.heat_map import HeatMap, heat_map
from bioclust_gui.pipeline.ordering import Ordering

Modifier = Qt.KeyboardModifier
CLICKABLE = 3  # pixels; a click on a lower row takes its whole cluster


class HeatMapView(ChartView):
    title = "Heat map"
    help = "The values, grouped by cluster. Scroll to zoom; click or Shift-drag to select."

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.map: HeatMap | None = None
        self._row_order: Ordering | None = None  # kept while only the columns change
        self._grouping = ChangeDetector()
        self._changes = {
            name: ChangeDetector() for name in ("data", "offer", "rows", "map", "look", "chosen")
        }
        self.options = HeatMapOptions()
        self.outer.insertLayout(0, column(self.options))
        self.options.changed.connect(self.follow)
        self.options.reset.clicked.connect(self.reset_view)

    @property
    def chart(self) -> HeatMapChart | None:
        chart = self.sheet.charts[0] if self.sheet.charts else None
        return chart if isinstance(chart, HeatMapChart) else None

    def applies(self) -> bool:
        dataset, recipe = self.document.dataset, self.document.recipe
        if dataset and recipe and dataset.kind == "table":
            return not type_of(dataset, recipe.given(DATA_TYPE)).spatial
        return bool(dataset)

    def follow(self) -> None:
        document, changes = self.document, self._changes
        result, prepared = document.current, document.ready
        if changes["data"].differs(
            document.opened, document.dataset and document.dataset.transposed
        ):
            self.options.forget()
        if self.isVisible() and prepared and changes["offer"].differs(prepared):
            self.options.offer(prepared)
        choices = self.options.choices
        selection = document.selection if choices.rows == "selection" else None
        rows = result and result.labels, prepared, choices.rows, choices.count, selection
        if changes["rows"].differs(*rows):
            self._row_order = None
        if changes["map"].differs(*rows, choices):
            self.map = None
            self.fetch(None, self._take)
            self.clear()
            self.inputs.forget()
        if self._grouping.differs(document.grouping) and not self.isVisible():
            self.clear()  # the chart only borrowed the earlier one
            changes["look"].forget()
        super().follow()

    def showEvent(self, event: object) -> None:
        self.follow()

    def refresh(self) -> None:
        document, options = self.document, self.options
        result, prepared = document.current, document.ready
        options.setEnabled(bool(result and prepared))
        if not result or not prepared:
            self.say("…" if document.previewing else self.without_result())
        elif self.map:
            if self._changes["look"].differs(self.map, document.grouping, options.colouring):
                self.plot()
            if self._changes["chosen"].differs(self.chart, document.selection) and self.chart:
                self._mark(self.chart)
        elif self.inputs.differs():
            selected = None
            if options.choices.rows == "selection":
                chosen = document.selection
                selected = None if chosen is None else np.flatnonzero(prepared.narrowed(chosen))
                if selected is None or not len(selected):
                    self.say(f"Select some of the clustered {plural(prepared.noun)} to see them.")
                    return
            self.say("…")
            self.fetch(
                heat_map(prepared, result, options.choices, selected, self._row_order), self._take
            )

    def _take(self, found: HeatMap) -> None:
        self.map, self._row_order = found, found.row_order
        self.options.show_settled(found)
        self.refresh()

    def _mark(self, chart: HeatMapChart) -> None:
        selection, rows = self.document.selection, chart.map.rows
        marked = (
            selection is not None and rows is not None and chart.map.choices.rows != "selection"
        )
        chart.chosen = (
            np.flatnonzero(selection[rows])
            if marked and selection is not None
            else chart.chosen[:0]
        )
        chart.arrange()

    def figure(self, theme: Theme) -> Sequence[Chart]:
        if not self.map or not self.document.grouping:
            return []
        # The view owns the data, so that a chart that awaits collection keeps none alive.
        chart = HeatMapChart(
            theme, proxy(self.map), proxy(self.document.grouping), self.options.colouring
        )
        if self.chart:
            chart.view.setRange(self.chart.view.viewRect(), padding=0)
        self._mark(chart)
        chart.picked.connect(self._select)
        chart.view.clicked.connect(self._pick)
        chart.view.double_clicked.connect(chart.reset_view)
        chart.view.hovered.connect(self._hover)
        chart.view.begin_drag = self._begin_drag
        return [chart]

    def _cell(self, position: QPointF) -> tuple[int, int]:
        assert self.map is not None
        last = np.array(self.map.numbers.shape) - 1
        row, column = np.clip((position.y(), position.x()), 0, last).astype(int).tolist()
        return row, column

    def describe(self, position: QPointF) -> str:
        found, grouping = self.map, self.document.grouping
        if not found or not grouping:
            return ""
        row, column = self._cell(position)
        value, filled = (
            found.numbers[row, column],
            found.filled and found.filled.levels[0][row, column],
        )
        lines = [] if found.rows is None else found.row_names(np.array([row]))
        lines += [grouping.title(int(found.labels[row])), found.columns[column]]
        lines.append(
            f"{found.title}: "
            + ("none" if np.isnan(value) else f"{value:.4g}")
            + " (filled in)" * bool(filled)
        )
        for bars, at in ((found.row_bars, row), (found.column_bars, column)):
            lines += [f"{bar.name}: {bar.text(at)}" for bar in bars if bar.text(at)]
        return "\n".join(lines)

    def _hover(self, position: QPointF | None) -> None:
        QToolTip.showText(
            QCursor.pos(), "" if position is None else tip(self.describe(position), wrap=False)
        )

    def _select(self, first: int, end: int) -> None:
        found = self.map
        if not found or found.choices.rows == "selection":  # or the map would shrink at each click
            return
        add = bool(QGuiApplication.keyboardModifiers() & Modifier.ControlModifier)
        if found.rows is not None:
            self.select_rows(found.rows[first:end], add)
        elif result := self.document.current:
            self.select_rows(np.flatnonzero(np.isin(result.labels, found.labels[first:end])), add)

    def _pick(self, position: QPointF) -> None:
        if self.map and self.chart:
            row, _ = self._cell(position)
            same = np.flatnonzero(self.map.labels == self.map.labels[row])
            first, last = (row, row) if self.chart.rows.pitch >= CLICKABLE else same[[0, -1]]
            self._select(first, last + 1)

    def _begin_drag(self, start: QPointF) -> Drag | None:
        sweeping = QGuiApplication.keyboardModifiers() & Modifier.ShiftModifier
        return (
            partial(self._sweep, start)
            if sweeping or not (self.chart and self.chart.zoomed)
            else None
        )

    def _sweep(self, start: QPointF, position: QPointF, last: bool) -> None:
        if self.map:
            top, bottom = sorted(self._cell(each)[0] for each in (start, position))
            self._select(top, bottom + 1)
