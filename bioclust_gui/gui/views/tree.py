"""The method's own tree, to cut and to select from."""

from collections.abc import Sequence
from weakref import proxy

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QCheckBox

from bioclust_gui.gui.charts.chart import Chart
from bioclust_gui.gui.charts.theme import Theme
from bioclust_gui.gui.charts.tree_chart import TreeChart
from bioclust_gui.gui.charts.view_box import Drag
from bioclust_gui.gui.state.change_detector import ChangeDetector
from bioclust_gui.gui.state.document import Document
from bioclust_gui.gui.state.scanner import Scanner
from bioclust_gui.gui.views.view import ChartView
from bioclust_gui.gui.widgets.icons import icon_button
from bioclust_gui.gui.widgets.layouts import row
from bioclust_gui.gui.widgets.plain import plain_label, tip
from bioclust_gui.pipeline.branches import Branches
from bioclust_gui.pipeline.ordering import LOW_CUT, linkage_words, own_tree
from bioclust_gui.pipeline.prepared import Prepared
from bioclust_gui.pipeline.settings import cut_off


class TreeView(ChartView):
    title = "Tree"
    help = "Drag the line to cut the tree, click a branch to select it, and scroll to zoom."

    def __init__(self, document: Document, scanner: Scanner) -> None:
        super().__init__(document)
        self.tree: Branches | None = None
        self._scanner = scanner
        self._prepared: Prepared | None = None  # that the tree is of
        self._linkage, self._asked = "", False
        self._held: float | None = None  # the height at which the mouse holds the line
        self._selection = ChangeDetector()
        self.logarithmic = QCheckBox("Logarithmic heights")
        self.logarithmic.setToolTip(tip("Gives the low branches as much room as the high ones."))
        reset = icon_button("fit", "Show the whole tree (or double-click).")
        hint = plain_label(self.help, quiet=True, wrap=False)
        self.rows.insertLayout(0, row((hint, 1), self.logarithmic, reset, margins=(8, 4, 4, 4)))
        self.logarithmic.clicked.connect(self.plot)
        reset.clicked.connect(self.reset_view)
        scanner.changed.connect(self.follow)

    @property
    def chart(self) -> TreeChart | None:
        chart = self.sheet.charts[0] if self.sheet.charts else None
        return chart if isinstance(chart, TreeChart) else None

    def applies(self) -> bool:
        return bool(self.document.method and self.document.method.tree)

    def follow(self) -> None:
        """The tree outlives its cuts, but nothing else that the settings say."""
        document, method = self.document, self.document.method
        others = [document.recipe and document.recipe.get("linkage"), method and method.name]
        if self.inputs.differs(document.ready and document.ready.problem, others):
            self.tree, self._prepared, self._asked = None, None, False
            self.fetch(None, self._take)
            self.clear()
        super().follow()

    def showEvent(self, event: object) -> None:
        self._asked = False
        self.follow()

    def refresh(self) -> None:
        document = self.document
        result, prepared = document.current, document.ready
        if self.tree is None:
            self.say("…" if result else self.without_result())
            if result and prepared and self.applies() and not self._asked:
                self._asked, self._linkage = True, linkage_words(result)
                self._prepared = prepared
                self.fetch(own_tree(prepared, result), self._take)
        elif chart := self.chart:
            self._dress(chart, self._selection.differs(document.selection, chart))
            self.has_figure = result is not None

    def _take(self, tree: Branches) -> None:
        self.tree = tree
        self.logarithmic.setChecked(0 < (self._cut() or 0) < LOW_CUT * tree.tallest)
        self.plot()

    def _cut(self) -> float | None:
        """The cut-off or else a height, halfway between two joins, that leaves so many clusters."""
        document, result = self.document, self.document.current
        recipe = result.settings if result else document.recipe
        if self._held is not None or not self.tree or not recipe:
            return self._held
        if (height := cut_off(recipe)) is not None:
            return height
        if not isinstance(count := recipe.get("k"), int):
            return None
        joins = np.clip(len(self.tree.order) - count, 0, len(self.tree.rising))
        heights = np.concatenate([[0], self.tree.rising, [self.tree.tallest * 1.06]])
        return float(heights[joins : joins + 2].mean())

    def _dress(self, chart: TreeChart, reselected: bool = True) -> None:
        document = self.document
        if reselected:
            chosen = document.selection
            chart.chosen = (
                chart.chosen[:0] if chosen is None else np.flatnonzero(chosen[chart.rows])
            )
        fresh = document.current or document.previewing or document.running
        chart.show_cut(self._cut(), document.grouping if fresh else None)

    def figure(self, theme: Theme) -> Sequence[Chart]:
        prepared = self._prepared
        if not self.tree or not prepared:
            return []
        what = "Differences" if prepared.problem.space.counts else "Distance"
        # The view owns the data, so that a chart that awaits collection keeps none alive.
        chart = TreeChart(
            theme,
            proxy(prepared),
            proxy(self.tree),
            f"{what} ({self._linkage} linkage)",
            self.logarithmic.isChecked(),
        )
        if self.chart:
            chart.view.setRange(xRange=self.chart.view.viewRange()[0], padding=0)
        self._dress(chart)
        chart.view.begin_drag = self._begin_drag
        chart.view.clicked.connect(self._pick)
        chart.view.double_clicked.connect(chart.reset_view)
        chart.view.hovered.connect(self._hover)
        return [chart]

    def _hover(self, position: QPointF | None) -> None:
        if self.chart:
            on_cut = position is not None and self.chart.is_on_cut(position)
            shapes = Qt.CursorShape
            self.chart.view.setCursor(shapes.SplitVCursor if on_cut else shapes.ArrowCursor)

    def _pick(self, position: QPointF) -> None:
        if chart := self.chart:
            branch = chart.branch_at(position)
            add = QGuiApplication.keyboardModifiers() & Qt.KeyboardModifier.ControlModifier
            self.select_rows(chart.rows[slice(*branch)] if branch else None, bool(add))

    def _begin_drag(self, start: QPointF) -> Drag | None:
        chart = self.chart
        return self.drag_cut if chart and (chart.is_on_cut(start) or not chart.zoomed) else None

    def drag_cut(self, position: QPointF, settled: bool) -> None:
        chart, guide = self.chart, self._scanner.guide
        if not chart or not self.tree or not guide:
            return
        value = height = chart.height_at(position)
        by_count = guide.setting == "k"
        if by_count:
            value = len(self.tree.order) - int(np.searchsorted(self.tree.rising, height, "right"))
        self._held = height if by_count and not settled else None
        self._scanner.slide(value, settled)
        self.follow()
