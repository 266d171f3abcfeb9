"""What the views and tabs have in common."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from bioclust_gui.core.arrays import Ints
from bioclust_gui.core.work import Work
from bioclust_gui.gui.charts.chart import Chart
from bioclust_gui.gui.charts.chart_row import ChartRow
from bioclust_gui.gui.charts.theme import Theme, screen_theme
from bioclust_gui.gui.state.change_detector import ChangeDetector
from bioclust_gui.gui.state.document import Document
from bioclust_gui.gui.widgets.layouts import column, holding
from bioclust_gui.gui.widgets.plain import plain_label


class View(QWidget):
    title = ""
    help = ""
    has_figure = False

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        self.inputs = ChangeDetector()
        self.rows = column(spacing=0)
        self.content = holding(self.rows)
        self.notice = plain_label(quiet=True)
        self.notice.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.outer = column((self.content, 1), (self.notice, 1), spacing=0)
        self.setLayout(self.outer)
        document.changed.connect(self.follow)

    def applies(self) -> bool:
        """Whether the tab makes sense for the data and the method."""
        return True

    def refresh(self) -> None:
        raise NotImplementedError

    def fetch(self, work: Work[Any] | None, done: Callable[[Any], None], part: str = "") -> None:
        """Replace this tab's background job with another or, given None, with none."""
        self.document.worker.cancel((self.title, part))
        if work is not None:
            self.document.worker.submit((self.title, part), work, done)

    def follow(self) -> None:
        if self.isVisible():
            self.refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        """Drop unfinished work: the document may have moved on by the time it would arrive."""
        worker = self.document.worker
        if slots := [
            slot for slot in worker.jobs if isinstance(slot, tuple) and slot[0] == self.title
        ]:
            worker.cancel(*slots)
            self.inputs.forget()

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def without_result(self, advice: str = "Press Run to see this.") -> str:
        return "Running…" if self.document.running else advice

    def say(self, text: str) -> None:
        """Show a line of text in place of the content or, with "", the content again."""
        self.notice.setText(text)
        self.notice.setVisible(bool(text))
        self.content.setVisible(not text)


class ChartView(View):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.sheet = ChartRow()
        self.rows.addWidget(self.sheet, 1)
        self._theme = screen_theme()

    def figure(self, theme: Theme) -> Sequence[Chart]:
        raise NotImplementedError

    def say(self, text: str) -> None:
        self.has_figure = not text
        super().say(text)

    def plot(self) -> None:
        self._theme = screen_theme()
        self.sheet.show_charts(self.figure(self._theme), self._theme)
        self.say("")

    def clear(self) -> None:
        self.has_figure = False
        if self.sheet.charts:
            self.sheet.show_charts([], self._theme)

    def select_rows(self, rows: Ints | None, add: bool) -> None:
        """Rows that make up a whole cluster are selected as that cluster."""
        document, result = self.document, self.document.current
        if rows is not None and result and (label := int(result.labels[rows[0]])) > 0:
            whole = len(rows) == result.sizes[label - 1] and (result.labels[rows] == label).all()
            if whole and document.selected_clusters != (result.number(label),):
                document.select_cluster(label, add)
            if whole:
                return
        document.select(rows, add)

    def zoom(self, factor: float) -> None:
        for chart in self.sheet.charts:
            chart.zoom(factor)

    def reset_view(self) -> None:
        for chart in self.sheet.charts:
            chart.reset_view()

    def redraw(self) -> None:
        for chart in self.sheet.charts:
            chart.redraw()

    def changeEvent(self, event: QEvent) -> None:
        restyled = event.type() == QEvent.Type.PaletteChange and screen_theme() != self._theme
        if restyled and self.has_figure:
            self.plot()
        super().changeEvent(event)
