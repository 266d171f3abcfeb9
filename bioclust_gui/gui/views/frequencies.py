"""The share of each cluster in each sample, as a plot over a table."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QModelIndex, QRectF
from PySide6.QtGui import QColor, QPainter

from bioclust_gui.core.dataset import SOURCE
from bioclust_gui.core.errors import InputError
from bioclust_gui.core.result import NOISE, Result
from bioclust_gui.core.wording import counting_key, file_stem
from bioclust_gui.core.work import Work
from bioclust_gui.gui.charts.chart import Chart, Mapping, draw_line
from bioclust_gui.gui.charts.legend import MOST_ENTRIES, Key
from bioclust_gui.gui.charts.marks import Mark, draw_mark, hue_mark, pen
from bioclust_gui.gui.charts.theme import Theme, hue_colour
from bioclust_gui.gui.state.change_detector import ChangeDetector
from bioclust_gui.gui.state.document import Document
from bioclust_gui.gui.views.view import ChartView
from bioclust_gui.gui.widgets.chooser import Chooser
from bioclust_gui.gui.widgets.layouts import label_for, row
from bioclust_gui.gui.widgets.table import RIGHT, Role, Table
from bioclust_gui.pipeline.frequencies import (
    Frequencies,
    design_columns,
    frequencies,
    sample_column,
)

MOST_MARKS = 3000
BAR = 0.4  # half the width of one, where they stand 1 apart
SQUARE = 2


def _counted(result: Result, column: str) -> Work[Frequencies | InputError]:
    """Where a column describes whole samples, they are the replicates, and are not pooled."""
    try:
        if sample := sample_column(result.dataset):
            found = yield from frequencies(result, sample)
            if column == sample or column in found.facts:
                return found
        return (yield from frequencies(result, column))
    except InputError as error:
        return error


class FrequencyView(ChartView):
    title = "Frequencies"
    help = "How much of each sample, or of each condition, each cluster makes up."

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.found: Frequencies | None = None
        self._dataset, self._columns = ChangeDetector(), list[str]()
        self._kinds: list[str] = []  # each sample's value, if samples are compared by a column
        self._names: list[str] = []
        self._hues: list[int | None] = []
        self.column = Chooser("The samples, or a column that describes them or their rows.")
        self.column.setMinimumContentsLength(20)
        self.table = Table("Each cluster's share of each group")
        top = row(label_for(self.column, "By"), self.column, None, margins=(8, 4, 8, 0))
        outer: Any = self.layout()
        outer.insertLayout(0, top)
        outer.setStretchFactor(self.content, 1)
        outer.setStretchFactor(self.notice, 1)
        self.rows.addWidget(self.table)
        self.column.activated.connect(self.refresh)
        self.table.picked.connect(self._pick)

    def applies(self) -> bool:
        if self._dataset.differs(dataset := self.document.dataset):
            earlier, self._columns = self.column.value, design_columns(dataset) if dataset else []
            self.column.offer([(name, name) for name in self._columns])
            self.column.show_value(earlier)
        return bool(self._columns)

    @property
    def counted_by(self) -> str:
        """The column that names the rows of the table on show."""
        return self.found.by if self.found and self.isVisible() else self._columns[0]

    def refresh(self) -> None:
        document = self.document
        result = document.current if self.applies() else None
        clusters = (result.labels, result.names, result.colours) if result else (None,) * 3
        if self.inputs.differs(*clusters, document.dataset, self.column.value, document.running):
            self.found = None
            self.say("Counting…" if result else self.without_result())
            self.fetch(_counted(result, self.column.value) if result else None, self._take)

    def _take(self, found: Frequencies | InputError) -> None:
        grouping = self.document.grouping
        if isinstance(found, InputError) or grouping is None:
            self.say(str(found))
            return
        self.found, labels = found, found.labels.tolist()
        if not 0 < found.counts.size <= MOST_MARKS:
            self.say("There are too many clusters and groups to plot. Use Export > Frequencies.")
            return
        self._kinds = found.facts.get(self.column.value, [])
        self._names = [grouping.short(label) for label in labels]
        self._hues = [None if at == NOISE else int(grouping.hues[at - 1]) for at in labels]
        self._tabulate(found, [grouping.title(label) for label in labels])
        self.plot()

    def _tabulate(self, found: Frequencies, titles: list[str]) -> None:
        texts = {found.by: found.names} | ({self.column.value: self._kinds} if self._kinds else {})
        leading, shares = list(texts.values()), found.shares
        totals = [f"{total:,}" for total in found.counts.sum(axis=1).tolist()]

        def cell(row: int, column: int, role: int) -> Any:
            at = column - len(leading)
            if role != Role.DisplayRole:
                return RIGHT if role == Role.TextAlignmentRole and at >= 0 else None
            if at < 0 or at == len(titles):
                return (leading[column] if at < 0 else totals)[row]
            return "" if np.isnan(shares[row, at]) else f"{shares[row, at]:.2%}"

        self.table.fill(len(found.names), (*texts, *titles, "Count"), cell)
        widest = [max(each, key=len) for each in leading]
        self.table.fit_columns([*widest, *["100.00%"] * len(titles), max(totals, key=len)])
        self.table.fit_height(4)

    def _pick(self, index: QModelIndex) -> None:
        if (found := self.found) and (result := self.document.current):
            chosen, at = found.groups == index.row(), index.column() - 1 - bool(self._kinds)
            if 0 <= at < len(found.labels):
                chosen &= result.labels == found.labels[at]
            self.document.select(chosen)

    def figure(self, theme: Theme) -> Sequence[Chart]:
        assert self.found is not None
        percent = 100 * self.found.shares
        if self._kinds:
            kinds = sorted(set(filter(None, self._kinds)), key=counting_key)
            members = [percent[np.array(self._kinds) == kind] for kind in kinds]
            chart = Chart(theme, partial(_draw_dots, theme, members), "Cluster", "% of sample")
            title = f"{self.column.value} (a line is the mean)"
            entries = [(hue_mark(at), kind) for at, kind in enumerate(kinds)]
            names, top = self._names, 1.06 * float(np.nanmax(percent, initial=1))
        else:
            colours = [theme.soft if hue is None else hue_colour(hue) for hue in self._hues]
            draw = partial(_draw_bars, theme, percent, colours)
            chart, title = Chart(theme, draw, self.found.by, "% of group"), "Cluster"
            entries = [(Mark(c, SQUARE), n) for c, n in zip(colours, self._names, strict=True)]
            names, top = self.found.names, 100
            if self.found.by == SOURCE:
                names = [file_stem(name) for name in names]
                chart.y_axis.set_title("% of sample")
        chart.x_axis.names = names
        more = max(len(entries) - MOST_ENTRIES, 0)
        chart.legend.show_key(Key(title, tuple(entries[:MOST_ENTRIES]), more))
        chart.frame((-0.5, len(names) - 0.5), (-0.02 * top * bool(self._kinds), top), 0)
        return [chart]


def _draw_bars(
    theme: Theme, percent: np.ndarray, colours: list[str], painter: QPainter, mapping: Mapping
) -> None:
    edges = np.cumsum(np.pad(np.nan_to_num(percent), ((0, 0), (1, 0))), axis=1)
    painter.setPen(pen(theme.ground, 0.5))
    for x, at in np.argwhere(percent > 0).tolist():
        painter.setBrush(QColor(colours[at]))
        corners = mapping.point(x - BAR, edges[x, at + 1]), mapping.point(x + BAR, edges[x, at])
        painter.drawRect(QRectF(*corners))


def _draw_dots(
    theme: Theme, members: list[np.ndarray], painter: QPainter, mapping: Mapping
) -> None:
    """A dot for each sample in each cluster, with the samples of one kind side by side."""
    for at, percent in enumerate(members):
        width, percent = 2 * BAR / len(members), percent[~np.isnan(percent[:, 0])]
        spread = width * np.linspace(-0.4, 0.4, len(percent) + 2)[1:-1]
        for x, values in enumerate(percent.T if len(percent) else ()):
            middle = x - BAR + (at + 0.5) * width
            ends = middle - 0.4 * width, middle + 0.4 * width
            draw_line(painter, mapping, ends, [values.mean()] * 2, pen(hue_colour(at), 1.5))
            for offset, value in zip(spread, values, strict=True):
                draw_mark(painter, hue_mark(at), mapping.point(middle + offset, value), 3.5, theme)
