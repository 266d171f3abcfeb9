"""The objective and the number of switches, iteration by iteration."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor, QPainter

from bioclust_gui.core.arrays import Floats
from bioclust_gui.gui.charts.chart import Chart, Mapping, draw_line, draw_upright
from bioclust_gui.gui.charts.legend import Key
from bioclust_gui.gui.charts.marks import UPRIGHT, Mark, pen
from bioclust_gui.gui.charts.theme import Theme, hue_colour
from bioclust_gui.gui.state.change_detector import ChangeDetector
from bioclust_gui.gui.state.document import Document
from bioclust_gui.gui.views.view import ChartView


class Convergence(ChartView):
    title = "Convergence"
    help = "How the fit improves with each iteration. Click to go to that moment."

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._series: list[Floats] = []
        self._refinements: list[int] = []
        self._shown, self._kind = 0, ChangeDetector()
        document.playback.moved.connect(self.follow)

    def applies(self) -> bool:
        return bool(self.document.method and self.document.method.iteration)

    def refresh(self) -> None:
        playback, method = self.document.playback, self.document.method
        recording = playback.recording
        if recording is None or method is None:
            self.inputs.forget()
            self.say(self.without_result("Press Run to watch the clusters settle."))
            return
        count = len(recording.entries)
        if self.inputs.differs(recording, count):
            entries = recording.entries[:count]
            switches = [np.nan, *(entry.switches for entry in entries[1:])]
            self._series = [np.array([entry.objective for entry in entries]), np.array(switches)]
            self._refinements = [at for at, entry in enumerate(entries) if entry.caption]
            if self._kind.differs(method.name, bool(self._refinements)) or not self.has_figure:
                self.plot()
            self._frame(self.sheet.charts)
        shown = (int(playback.position) + 1) // 2
        if shown != self._shown:
            self._shown = shown
            self.redraw()

    def _frame(self, charts: Sequence[Chart]) -> None:
        steps = (0, max(len(self._series[0]) - 1, 1))
        charts[0].frame(steps, self._series[0], 0.07)
        charts[1].frame(steps, [0, 1, *self._series[1]], 0.07)
        for chart in charts:
            chart.redraw()

    def figure(self, theme: Theme) -> Sequence[Chart]:
        iteration = self.document.method and self.document.method.iteration
        objective = iteration.objective if iteration else ""
        charts = []
        for index, name in enumerate((objective.capitalize(), "Rows that switched")):
            chart = Chart(theme, partial(self._draw, theme, index))
            chart.set_heading(name if theme.on_paper else f"{name}, step by step", "Steps taken")
            chart.x_axis.whole, chart.y_axis.whole = True, index == 1
            chart.view.clicked.connect(self._seek)
            chart.view.begin_drag = lambda start: self._seek
            charts.append(chart)
        if self._refinements:
            title = "" if theme.on_paper else objective.capitalize()
            charts[0].legend.show_key(Key(title, ((Mark(theme.accent, UPRIGHT), "Refinement"),)))
        self._frame(charts)
        return charts

    def _seek(self, position: QPointF, *_: object) -> None:
        self.document.playback.seek(2 * round(position.x()) + 1)

    def _draw(self, theme: Theme, index: int, painter: QPainter, mapping: Mapping) -> None:
        values = self._series[index]
        steps, shown = np.arange(len(values)), min(self._shown, len(values))
        for at in self._refinements:
            draw_upright(painter, mapping, at, pen(theme.accent, 1, dashed=True))
        if theme.on_paper:
            shown = len(values)
        draw_line(painter, mapping, steps, values, pen(theme.faint, 1))
        draw_line(painter, mapping, steps[:shown], values[:shown], pen(hue_colour(index), 2))
        if shown and np.isfinite(values[shown - 1]):
            painter.setBrush(QColor(hue_colour(index)))
            painter.drawEllipse(mapping.point(shown - 1, values[shown - 1]), 3, 3)
