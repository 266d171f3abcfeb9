"""A dendrogram with its cut, coloured by cluster below it."""

from collections.abc import Callable
from functools import partial
from typing import Any
from weakref import proxy

import numpy as np
from PySide6.QtCore import QPointF, QSizeF
from PySide6.QtGui import QPainter

from bioclust_gui.core.arrays import Floats, Ints
from bioclust_gui.core.wording import counted, distinctive, plural
from bioclust_gui.gui.charts.chart import Chart, Mapping
from bioclust_gui.gui.charts.heat_map_style import ClusterColours
from bioclust_gui.gui.charts.labels import elided, sized, widest
from bioclust_gui.gui.charts.legend import Key
from bioclust_gui.gui.charts.marks import Mark, pen
from bioclust_gui.gui.charts.side_keys import SideKey
from bioclust_gui.gui.charts.strips import (
    Span,
    branch_lines,
    branch_pen,
    draw_bar,
    draw_lines,
    draw_names_below,
    nearest_branch,
)
from bioclust_gui.gui.charts.theme import Theme, translucent
from bioclust_gui.gui.state.change_detector import ChangeDetector
from bioclust_gui.gui.state.grouping import Grouping
from bioclust_gui.pipeline.branches import Branches, Outline
from bioclust_gui.pipeline.prepared import Prepared

BAR = 14  # pixels, here and below
LONGEST_NAME = 190
WIDEST_LEAF = 40
SQUARE = 2  # the shape of a mark
MOST_NAMED = 300  # leaves, for whose names a figure grows


class TreeChart(Chart):
    def __init__(
        self, theme: Theme, prepared: Prepared, tree: Branches, title: str, logarithmic: bool
    ) -> None:
        super().__init__(theme, self._draw, y_title=title)
        self.tree, self._prepared = tree, prepared
        self.rows = prepared.input_rows(tree.order)
        self.chosen: Ints = np.empty(0, np.int64)  # the places of the selected rows, ascending
        self.cut: float | None = None
        self._colours: ClusterColours | None = None
        self._least = 7 if theme.on_paper else 8  # the smallest font
        self._seen, self._grouped = ChangeDetector(), ChangeDetector()
        self._outline = tree.outline(0, len(self.rows), 1)
        positive = tree.rising[np.searchsorted(tree.rising, 0, "right") :]
        self._floor = positive[len(positive) // 50] / 2 if logarithmic and len(positive) else None
        self.y_axis.setLogMode(self._floor is not None)
        if self._floor is not None and tree.rising[0] < self._floor:
            self.caption.say(
                "floor", f"Joins below {self._floor:.2g} stand at the foot of the axis."
            )
        self.x_axis.setTicks([])
        self.x_axis.setPen(pen(theme.ground, opacity=0))
        self.view.setLimits(xMin=0, xMax=len(self.rows))
        self.view.setMouseEnabled(True, False)
        self.view.zoom = self.zoom
        self.reset_view()
        self.view.sigRangeChanged.connect(self._resized)

    def on_axis(self, heights: Any) -> Floats:
        return heights if self._floor is None else np.log10(np.maximum(heights, self._floor))

    def height_at(self, position: QPointF) -> float:
        low, high = self.view.viewRange()[1]
        y = float(np.clip(position.y(), max(low, self.on_axis(0.0)), high))
        return y if self._floor is None else 10**y

    def reset_view(self) -> None:
        low, high = self.on_axis(np.array([0, self.tree.tallest or 1]))
        self.view.setRange(
            xRange=(0, len(self.rows)),
            yRange=(low, high) + (high - low) * np.array([-0.01, 0.06]),
            padding=0,
        )

    @property
    def zoomed(self) -> bool:
        return bool(self.view.viewRect().width() < len(self.rows) * (1 - 1e-9))

    def zoom(self, factor: float, centre: QPointF | None = None) -> None:
        self.view.scaleBy(x=max(1 / factor, min(self.span.pitch / WIDEST_LEAF, 1)), center=centre)

    @property
    def span(self) -> Span:
        low, high = self.view.viewRange()[0]
        return Span(low, high, 0, max(self.view.width(), 1), False)

    @property
    def outline(self) -> Outline:
        span = self.span
        if self._seen.differs(span):
            bins = int(span.length * (1 if self.theme.on_paper else 0.4)) + 1
            self._outline = self.tree.outline(span.low, span.high, bins)
        return self._outline

    def _depth(self) -> Callable[[Floats], Floats]:
        mapping = self.mapping
        return lambda heights: self.on_axis(heights) * mapping.y_scale + mapping.y_shift

    def branch_at(self, position: QPointF) -> tuple[int, int] | None:
        at = self.mapping.point(position.x(), position.y())
        return nearest_branch(self.outline, self.span, self._depth(), at.x(), at.y())

    def is_on_cut(self, position: QPointF) -> bool:
        pixel = self.mapping.point(0, position.y()).y()
        return self.cut is not None and abs(float(self._depth()(np.array(self.cut))) - pixel) < 8

    def show_cut(self, cut: float | None, grouping: Grouping | None) -> None:
        if self._grouped.differs(grouping):
            self._colours = ClusterColours(proxy(grouping), self.theme) if grouping else None
            key = self._colours.key("Cluster") if self._colours else SideKey("")
            entries = tuple((Mark(colour, SQUARE), text) for colour, text in key.entries)
            self.legend.show_key(Key(key.title, entries, key.more))
        self.cut = cut
        self.caption.say(
            "cut",
            "" if cut is None else f"The dashed line cuts the tree at {float(f'{cut:.4g}'):,.10g}.",
        )
        self.update()

    def _codes(self, places: Ints) -> Ints:
        if self._colours is None:
            return np.zeros(len(places), np.int64)
        return self._colours.codes(self._colours.grouping.labels[self.rows[places]])

    def _colour(self, code: int) -> str:
        return self._colours.colour(code) if self._colours else self.theme.faint

    def names(self, places: Ints) -> list[str]:
        others = np.linspace(0, len(self.rows) - 1, 20).astype(np.int64)
        rows = self.rows[np.concatenate([places, others])]
        return distinctive(self._prepared.dataset.row_names(rows))[: len(places)]

    def _fitted_names(self, span: Span, longest: float) -> tuple[Any, list[str], bool, float]:
        """The font, the names in view, whether they are turned, and the room that they take."""
        names = self.names(span.whole) if span.pitch >= self._least else []
        font = sized(self.font(), int(np.clip(span.pitch - 0.5, self._least, 11)))
        if widest(font, names) + 6 <= span.pitch:
            return font, names, False, font.pixelSize() + 4
        names = elided(font, names, longest)
        return font, names, True, widest(font, names)

    @property
    def _longest(self) -> float:
        return float(min(LONGEST_NAME, self.height() * (0.45 if self.theme.on_paper else 0.3)))

    def wanted_size(self) -> QSizeF:
        span = self.span
        count = span.high - span.low
        width = max(
            np.clip(count * 26, 260, 560), count * (self._least + 1.5) * (count <= MOST_NAMED)
        )
        depth = self._fitted_names(Span(span.low, span.high, 0, width, False), LONGEST_NAME)[3]
        return QSizeF(width + 74, 350 + depth)

    def _resized(self) -> None:
        super()._resized()
        span, noun = self.span, self._prepared.noun
        self.x_axis.setHeight(BAR + 9 + self._fitted_names(span, self._longest)[3])
        seen = f"{len(span.whole):,} of " if self.zoomed and self.theme.on_paper else ""
        told = seen or span.pitch < self._least
        advice = "" if self.theme.on_paper else " Scroll to zoom in on their names."
        self.caption.say(
            "leaves", f"It shows {seen}{counted(len(self.rows), noun)}.{advice}" * bool(told)
        )
        apart = len(self.tree.rising) < len(self.tree.heights)
        self.caption.say("apart", f"Some {plural(noun)} have no distance to the others." * apart)
        self.update()

    def _draw(self, painter: QPainter, mapping: Mapping) -> None:
        theme, span, depth = self.theme, self.span, self._depth()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, theme.on_paper)
        for first, end in span.touched(self.chosen).tolist():
            painter.fillRect(
                span.box(first, end, 0, mapping.height), translucent(theme.accent, 0.14)
            )
        lines = branch_lines(self.outline, span, depth)
        lines[:, ::2] = lines[:, ::2].clip(1, span.length - 1)  # or an outer stem would be lost
        level = mapping.height if self.cut is None else float(depth(np.array(self.cut)))
        above, below = lines[lines[:, 3] < level - 1e-6], lines[lines[:, 1] >= level - 1e-6]
        above[:, 1], below[:, 3] = above[:, 1].clip(None, level), below[:, 3].clip(level)
        stroke = partial(branch_pen, theme=theme, pitch=span.pitch)
        draw_lines(painter, above, stroke(theme.soft))
        places = span.low + (below[:, 0] + below[:, 2]) / (2 * span.pitch)
        labels = self._codes(places.astype(np.int64).clip(0, len(self.rows) - 1))
        for label in np.unique(labels).tolist():
            colour = self._colour(label)
            bold = stroke(colour)
            bold.setWidthF(bold.widthF() * (2 if span.pitch > 6 and colour != theme.faint else 1))
            draw_lines(painter, below[labels == label], bold)
        if self.cut is not None:
            level = min(max(level, 1), mapping.height - 1)
            painter.setPen(pen(theme.accent, 1 if theme.on_paper else 1.5, dashed=True))
            painter.drawLine(QPointF(0, level), QPointF(mapping.width, level))

    def paint(self, painter: QPainter, *_: Any) -> None:
        self.guarded(self._draw_leaves, painter)

    def _draw_leaves(self, painter: QPainter) -> None:
        span = self.span
        painter.translate(self.view.x(), self.view.y() + self.view.height() + 2)
        step = max(int(1 / span.pitch), 1)
        seen = Span(span.low / step, span.high / step, 0, span.length, False)
        first = int(seen.low)
        labels = np.zeros(-(-len(self.rows) // step), np.int64)
        places = np.arange(first, min(int(seen.high) + 1, len(labels)))
        labels[places] = self._codes(places * step)
        painter.setFont(sized(self.font(), 10))
        name = self._colours.number if self._colours else None
        draw_bar(
            painter, seen, 0, BAR, seen.runs(labels, self.theme), self._colour, self.theme, name
        )
        font, names, turned, _ = self._fitted_names(span, self._longest)
        if names:
            painter.setPen(pen(self.theme.ink))
            draw_names_below(painter, span.pixel(span.whole + 0.5), BAR + 4, names, font, turned)
