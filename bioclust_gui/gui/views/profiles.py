"""One small panel for each cluster, with its members' traces behind the mean."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from bioclust_gui.core.arrays import Floats
from bioclust_gui.core.wording import counted, plural
from bioclust_gui.gui.charts.chart import Chart, Mapping, draw_line
from bioclust_gui.gui.charts.chart_row import Panels
from bioclust_gui.gui.charts.marks import Mark, draw_mark, pen
from bioclust_gui.gui.charts.theme import Theme, hue_colour, translucent
from bioclust_gui.gui.state.change_detector import ChangeDetector
from bioclust_gui.gui.state.document import Document
from bioclust_gui.gui.views.view import ChartView
from bioclust_gui.pipeline.profiles import MOST_PROFILES, Profiles, Stretch, profiles

MOST_MARKED = 16  # points of a mean
NARROWEST = 190  # pixels
TITLE = 0.2  # of a panel's height
HEADING = 0.05  # of a chart's height, for the names of time courses


@dataclass(frozen=True)
class _Stack:
    """Panels that stand above each other in one chart, each one unit high."""

    clusters: range
    height: int
    low: float
    high: float

    def y(self, place: int, values: Floats) -> Floats:
        share = (values - self.low) / (self.high - self.low)
        return self.height - 1 - place + share * (1 - TITLE)


def _round_ticks(low: float, high: float, most: float) -> list[float]:
    steps = 10 ** np.floor(np.log10((high - low) / most)) * np.array([1, 2, 3, 5, 10, 20])
    step = next(step for step in steps if np.floor(high / step) - np.ceil(low / step) < most)
    return (step * np.arange(np.ceil(low / step), np.floor(high / step) + 1) + 0.0).tolist()


def _time_ticks(stretch: Stretch) -> list[tuple[float, str]]:
    if not stretch.course or stretch.course.unit is None:
        return []
    times = stretch.course.times
    ticks = _round_ticks(times[0], times[-1], 3)
    return [(float(np.interp(time, times, stretch.x)), f"{time:g}") for time in ticks]


def _name_courses(stretches: Sequence[Stretch], painter: QPainter, mapping: Mapping) -> None:
    gap = (stretches[1].x[0] - stretches[0].x[-1]) / 2
    for stretch in stretches:
        assert stretch.course is not None
        left, right = (mapping.point(x, 0).x() for x in (stretch.x[0] - gap, stretch.x[-1] + gap))
        name = (
            f"{stretch.course.name} ({stretch.course.unit})"
            if stretch.course.unit
            else stretch.course.name
        )
        left, right = max(left, 0), min(right, mapping.width)
        name = painter.fontMetrics().elidedText(
            name, Qt.TextElideMode.ElideMiddle, int(right - left)
        )
        painter.drawText(QRectF(left, 0, right - left, 20), Qt.AlignmentFlag.AlignHCenter, name)


class ProfileView(ChartView):
    title = "Profiles"
    help = "Each cluster's members across the columns, and their mean."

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
        count = min(result.clusters, MOST_PROFILES) if result else 0
        if self.inputs.differs(result, prepared, document.running):
            self.clusters = None
            self._selection.forget()
            work = (
                profiles(prepared, result.labels, count) if result and prepared and count else None
            )
            self.say("…" if work else "Every row is noise." if result else self.without_result())
            self.fetch(work, self._take_clusters)
        if self._selection.differs(selection):
            self._take_selection(None)
            work = None
            if result and prepared and count and selection is not None:
                work = profiles(prepared, result.labels, count, selection)
            self.fetch(work, self._take_selection, "selection")

    def _take_clusters(self, found: Profiles) -> None:
        self.clusters = found
        self.plot()

    def _take_selection(self, found: Profiles | None) -> None:
        self.selected = found
        self.redraw()

    def figure(self, theme: Theme) -> Sequence[Chart]:
        result, found = self.document.current, self.clusters
        if not result or not found:
            return []
        count, width = len(found.sizes), sum(len(each.x) for each in found.stretches)
        even = min((3, 2, 4), key=lambda across: -count % across)
        across = -(-count // 6) if width > 20 else min(count, even if count > 3 else 3)
        across = max(1, min(across, theme.width // NARROWEST))
        height = -(-count // across)
        charts = [
            self._chart(theme, found, _Stack(range(at, count, across), height, *found.extent))
            for at in range(across)
        ]
        charts[0].y_axis.set_title(found.title)
        most = max(map(len, found.traces))
        some = f"up to {most} " * bool(most < found.sizes.max())
        notes = [
            f"Each cluster's mean is thick. Thin lines are {some}single {plural(found.noun)}.",
            f"The first {count} of {result.clusters:,} clusters are drawn."
            * (count < result.clusters),
            found.note,
        ]
        return Panels(charts, " ".join(filter(None, notes)))

    def _chart(self, theme: Theme, found: Profiles, stack: _Stack) -> Chart:
        chart = Chart(theme, partial(self._draw, theme, found, stack), found.x_title)
        first, last = found.stretches[0].x[0], found.stretches[-1].x[-1]
        several = len(found.stretches) > 1
        margin = 0.4 if found.names else (last - first) / 40
        chart.frame(
            (first - margin, last + margin), (-0.02, stack.height * (1 + HEADING * several)), 0
        )
        chart.x_axis.names = found.names
        if several:
            chart.x_axis.setTicks(
                [[tick for each in found.stretches for tick in _time_ticks(each)]]
            )
        values = np.array(_round_ticks(stack.low, stack.high, 5 if stack.height < 3 else 4))
        chart.y_axis.setTicks(
            [
                [
                    (y, f"{value:g}")
                    for place in range(len(stack.clusters))
                    for y, value in zip(stack.y(place, values), values, strict=True)
                ]
            ]
        )
        chart.y_axis.setPen(pen(theme.ground))
        chart.view.clicked.connect(partial(self._pick, stack))
        return chart

    def _pick(self, stack: _Stack, position: QPointF) -> None:
        if 0 <= (place := int(stack.height - position.y())) < len(stack.clusters):
            self.document.select_cluster(stack.clusters[place] + 1)

    def _draw(
        self, theme: Theme, found: Profiles, stack: _Stack, painter: QPainter, mapping: Mapping
    ) -> None:
        if not (grouping := self.document.grouping) or len(grouping.sizes) < len(found.sizes):
            return
        chosen = self.selected
        for place, at in enumerate(stack.clusters):
            top, zero, bottom = (
                mapping.point(0, y).y()
                for y in stack.y(place, np.array([stack.high, 0, stack.low]))
            )
            frame, colour = (
                QRectF(0.5, top, mapping.width - 1, bottom - top),
                hue_colour(int(grouping.hues[at])),
            )
            whole = bool(chosen and chosen.sizes[at] == found.sizes[at] and not theme.on_paper)
            painter.setPen(QColor(theme.ink))
            title = f"{grouping.title(at + 1)} ({counted(found.sizes[at], found.noun)})"
            title = painter.fontMetrics().elidedText(
                title, Qt.TextElideMode.ElideMiddle, int(mapping.width)
            )
            painter.drawText(QPointF(1, top - 4), title)
            painter.setPen(pen(theme.ink, 1.5) if whole else pen(theme.faint, 0.8))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRect(frame)
            painter.save()
            painter.setClipRect(frame)
            painter.setPen(pen(theme.faint, 0.5))
            painter.drawLine(QPointF(0, zero), QPointF(mapping.width, zero))
            layers = [(found.traces[at], colour)]
            if chosen and not whole:
                layers.append((chosen.traces[at], theme.ink))
            for traces, ink in layers:
                stroke = pen(
                    ink, 0.6 if theme.on_paper else 0
                )  # a hairline is far quicker to paint
                stroke.setColor(translucent(ink, min(0.9, 0.1 + 2.5 / (len(traces) + 2))))
                for stretch in found.stretches:
                    for trace in stack.y(place, traces[:, stretch.part]) if stretch.joined else ():
                        draw_line(painter, mapping, stretch.x, trace, stroke)
            self._draw_mean(theme, found, stack.y(place, found.means[at]), colour, painter, mapping)
            painter.restore()
        if len(found.stretches) > 1:
            painter.setPen(QColor(theme.soft))
            _name_courses(found.stretches, painter, mapping)

    def _draw_mean(
        self,
        theme: Theme,
        found: Profiles,
        y: Floats,
        colour: str,
        painter: QPainter,
        mapping: Mapping,
    ) -> None:
        dark = (
            QColor(colour).darker(135).name()
            if theme.ground == "#ffffff"
            else QColor(colour).lighter(125).name()
        )
        for stretch in found.stretches:
            if stretch.joined:
                draw_line(
                    painter,
                    mapping,
                    stretch.x,
                    y[stretch.part],
                    pen(dark, 2 if len(y) <= 80 else 1),
                )
            if len(y) <= MOST_MARKED or not stretch.joined:
                for point in zip(stretch.x.tolist(), y[stretch.part].tolist(), strict=True):
                    draw_mark(painter, Mark(dark), mapping.point(*point), 2.6, theme)
