"""The objective and the number of switches, iteration by iteration."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter

from bioclust_gui.core.arrays import Floats, Ints
from bioclust_gui.core.wording import plural
from bioclust_gui.gui.charts.chart import Chart, Mapping, draw_line, draw_upright
from bioclust_gui.gui.charts.legend import Key
from bioclust_gui.gui.charts.marks import UPRIGHT, Mark, draw_mark, hue_mark, pen
from bioclust_gui.gui.charts.theme import Theme, hue_colour
from bioclust_gui.gui.state.change_detector import ChangeDetector
from bioclust_gui.gui.state.document import Document
from bioclust_gui.gui.state.playback import iterations
from bioclust_gui.gui.state.recording import Recording
from bioclust_gui.gui.views.view import ChartView

_ASSIGNED, _MOVED = hue_mark(0), hue_mark(2)


@dataclass(frozen=True, eq=False)
class Curve:
    steps: Ints  # of the playback
    iterations: Floats  # each iteration assigns at its middle, and has moved by its end
    values: Floats


def curves(recording: Recording, count: int) -> tuple[Curve, Curve]:
    """The objective after every half-step, and the switches in every assignment."""
    objective: list[tuple[int, float, float]] = []
    switches = []
    for at, (entry, number) in enumerate(
        zip(recording.entries[:count], iterations(recording), strict=False)
    ):
        place = number - 0.5 if entry.iteration is None else entry.iteration
        if entry.after_move is not None:
            objective.append((2 * at, number - 1, entry.after_move))
        objective.append((2 * at + 1, place, entry.objective))
        switches.append((2 * at + 1, place, entry.switches if at else np.nan))
    first, second = (Curve(*np.array(points).T) for points in (objective, switches))
    return first, second


class Convergence(ChartView):
    title = "Convergence"
    help = "How the fit improves with each iteration. Click to go to that moment."

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.curves: tuple[Curve, ...] = ()
        self._refinements: list[int] = []
        self._step, self._kind = 0, ChangeDetector()
        document.playback.moved.connect(self.follow)

    def applies(self) -> bool:
        return bool(self.document.method and self.document.method.iteration)

    @property
    def _noun(self) -> str:
        return self.document.prepared.noun if self.document.prepared else "row"

    @property
    def _in_halves(self) -> bool:
        """Whether the objective is known after the moves too, which are the even steps."""
        return bool((self.curves[0].steps % 2 == 0).any())

    def refresh(self) -> None:
        playback, method = self.document.playback, self.document.method
        recording = playback.recording
        if recording is None or method is None:
            self.inputs.forget()
            self.say(self.without_result("Press Run to watch the clusters settle."))
            return
        count = len(recording.entries)
        if self.inputs.differs(recording, count):
            self.curves = curves(recording, count)
            entries = recording.entries[:count]
            self._refinements = [at for at, entry in enumerate(entries) if entry.caption]
            kind = method.name, bool(self._refinements), self._in_halves, self._noun
            if self._kind.differs(*kind) or not self.has_figure:
                self.plot()
            self._frame(self.sheet.charts)
        if int(playback.position) != self._step:
            self._step = int(playback.position)
            self.redraw()

    def _frame(self, charts: Sequence[Chart]) -> None:
        objective, switches = self.curves
        span = (0, max(np.ceil(objective.iterations.max()), 1))
        charts[0].frame(span, objective.values, 0.07)
        charts[1].frame(span, [0, 1, *switches.values], 0.07)
        for chart in charts:
            chart.redraw()

    def figure(self, theme: Theme) -> Sequence[Chart]:
        iteration = self.document.method and self.document.method.iteration
        objective = iteration.objective.capitalize() if iteration else ""
        names, charts = (objective, f"{plural(self._noun).capitalize()} that switched"), []
        for index, name in enumerate(names):
            chart = Chart(theme, partial(self._draw, theme, index))
            chart.set_heading(name if theme.on_paper else f"{name}, by iteration", "Iteration")
            chart.x_axis.whole, chart.y_axis.whole = True, index == 1
            chart.view.clicked.connect(self._seek)
            chart.view.begin_drag = lambda start: self._seek
            charts.append(chart)
        halves = ((_ASSIGNED, "Assign"), (_MOVED, "Move")) * self._in_halves
        refinement = ((Mark(theme.accent, UPRIGHT), "Refinement"),) * bool(self._refinements)
        for chart, name, entries in zip(charts, names, (halves, refinement), strict=True):
            if entries:
                chart.legend.show_key(Key("" if theme.on_paper else name, entries))
        self._frame(charts)
        return charts

    def _seek(self, position: QPointF, *_: object) -> None:
        curve = self.curves[0]
        nearest = np.abs(curve.iterations - position.x()).argmin()
        self.document.playback.seek(int(curve.steps[nearest]))

    def _draw(self, theme: Theme, index: int, painter: QPainter, mapping: Mapping) -> None:
        curve, colour = self.curves[index], hue_colour(index)
        x, y = curve.iterations, curve.values
        shown = len(x) if theme.on_paper else int(np.count_nonzero(curve.steps <= self._step))
        for place in self.curves[1].iterations[self._refinements].tolist():
            draw_upright(painter, mapping, place, pen(theme.accent, 1, dashed=True))
        draw_line(painter, mapping, x, y, pen(theme.faint, 1))
        draw_line(painter, mapping, x[:shown], y[:shown], pen(colour, 1.6))
        roomy = len(x) * 7 < mapping.width
        for at in range(0 if roomy else max(shown - 1, 0), shown):
            if np.isfinite(y[at]):
                mark = Mark(colour) if index else _ASSIGNED if curve.steps[at] % 2 else _MOVED
                radius = 4 if at == shown - 1 and not theme.on_paper else 2.8
                draw_mark(painter, mark, mapping.point(x[at], y[at]), radius, theme)
