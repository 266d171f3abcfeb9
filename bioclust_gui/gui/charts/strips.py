"""What stands along the leaves of a tree or a heat map: branches, coloured bars and names."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from pyqtgraph.Qt import internals
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QImage, QPainter, QPen

from bioclust_gui.core.arrays import Floats, Ints
from bioclust_gui.gui.charts.chart import FAR
from bioclust_gui.gui.charts.marks import pen
from bioclust_gui.gui.charts.theme import Theme
from bioclust_gui.pipeline.branches import Outline

SHARPNESS = 4  # on paper, pixels of an image for each of the layout


def write(painter: QPainter, x: float, middle: float, text: str, anchor: float = 0) -> None:
    """The anchor is 0 for text that starts at x, and 1 for text that ends there."""
    metrics = QFontMetricsF(painter.font())
    left = x - anchor * metrics.horizontalAdvance(text) if anchor else x
    painter.drawText(QPointF(left, middle + metrics.capHeight() / 2), text)


def write_turned(painter: QPainter, middle: float, top: float, text: str) -> None:
    painter.save()
    painter.translate(middle, top)
    painter.rotate(-90)
    write(painter, 0, 0, text, 1)
    painter.restore()


def draw_lines(painter: QPainter, lines: Floats, stroke: QPen) -> None:
    """Each row holds the x and y of one end, then of the other."""
    if len(lines):
        array = internals.PrimitiveArray(QLineF, 4)
        array.resize(len(lines))
        array.ndarray()[:] = lines.clip(-FAR, FAR)
        painter.setPen(stroke)
        painter.drawLines(*array.drawargs())


def branch_pen(colour: str, theme: Theme, pitch: float) -> QPen:
    width = float(np.clip(pitch / 3, 0.4, 0.9)) if theme.on_paper else 1
    return QPen(QColor(colour), width, c=Qt.PenCapStyle.SquareCap)


def draw_pixels(painter: QPainter, box: QRectF, colours: Ints, theme: Theme) -> None:
    """Stretch an array of RGB or RGBA over a box, with sharp edges."""
    if theme.on_paper:  # some viewers would blur a small image
        for axis, length in enumerate((box.height(), box.width())):
            times = min(length * SHARPNESS, 3000) // colours.shape[axis]
            colours = colours.repeat(max(1, int(times)), axis)
    data = np.ascontiguousarray(colours)
    height, width, depth = data.shape
    form = QImage.Format.Format_RGB888 if depth == 3 else QImage.Format.Format_RGBA8888
    painter.drawImage(box, QImage(data.data, width, height, depth * width, form).copy())


@dataclass(frozen=True)
class Span:
    """The leaves in view, and the pixels that they cover."""

    low: float
    high: float
    start: float
    length: float
    upright: bool  # whether they run down the page

    @property
    def pitch(self) -> float:
        return self.length / (self.high - self.low)

    @property
    def whole(self) -> Ints:
        """The leaves whose middles are in view."""
        return np.arange(np.ceil(self.low - 0.5), np.floor(self.high + 0.5), dtype=np.int64)

    def pixel(self, place: ArrayLike) -> Floats:
        return self.start + (np.asarray(place) - self.low) * self.pitch

    def place(self, pixel: float) -> float:
        return self.low + (pixel - self.start) / self.pitch

    def box(self, first: float, end: float, side: float, depth: float) -> QRectF:
        near, far = self.pixel(np.clip([first, end], self.low, self.high)).tolist()
        box = near, side, far - near, depth
        return QRectF(side, near, depth, far - near) if self.upright else QRectF(*box)

    def lines(self, *ends: Floats | float) -> Floats:
        """From a place and a depth in pixels for either end."""
        first, near, second, far = np.broadcast_arrays(*ends)
        lines = np.column_stack([self.pixel(first), near, self.pixel(second), far])
        return lines[:, [1, 0, 3, 2]] if self.upright else lines

    def runs(self, codes: Ints, theme: Theme) -> list[tuple[int, int, int]]:
        """The code, start and end of each run in view, to the precision that can be seen."""
        step = max(int(1 / self.pitch / (SHARPNESS / 2 if theme.on_paper else 1)), 1)
        first, end = max(int(self.low), 0) // step * step, int(np.ceil(self.high))
        seen = codes[first:end:step]
        starts = np.flatnonzero(np.diff(seen, prepend=seen[:1] - 1))
        edges = [*(first + starts * step).tolist(), min(end, len(codes))]
        return list(zip(seen[starts].tolist(), edges, edges[1:], strict=False))

    def touched(self, chosen: Ints) -> Floats:
        """The starts and ends of the stretches, each a pixel or more, that hold chosen leaves."""
        step = max(1 / self.pitch, 1)
        edges = np.arange(self.low // step, self.high / step + 1) * step
        held = np.diff(np.searchsorted(chosen, edges)) > 0
        return edges[np.flatnonzero(np.diff(held, prepend=False, append=False))].reshape(-1, 2)


def branch_lines(outline: Outline, span: Span, depth: Callable[[Floats], Floats]) -> Floats:
    """The stems and bars that are in view. `depth` turns heights into pixels."""
    middle, foot, top = outline.middle, depth(outline.foot), depth(outline.top)
    stems = span.lines(middle, foot, middle, top)[(middle >= span.low) & (middle <= span.high)]
    near, far = (np.clip(each, span.low, span.high) for each in (middle, outline.parent))
    return np.vstack([stems, span.lines(near, top, far, top)[near != far]])


def draw_bar(
    painter: QPainter,
    span: Span,
    side: float,
    depth: float,
    runs: Sequence[tuple[int, int, int]],
    colour: Callable[[int], str],
    theme: Theme,
    name: Callable[[int], str] | None = None,
) -> None:
    """A coloured block for each run, with its name inside where that fits."""
    metrics = QFontMetricsF(painter.font())
    for code, first, end in runs:
        # Each runs on under the next, or a viewer would show a seam between them.
        painter.fillRect(span.box(first, end + 0.5 / span.pitch, side, depth), colour(code))
    for code, first, end in runs if name else ():
        if name and (end - first) * span.pitch > metrics.capHeight() + 2:
            box, text = span.box(first, end, side, depth), name(code)
            fits = box.height() > metrics.capHeight() + 2
            if fits and metrics.horizontalAdvance(text) < box.width():
                painter.setPen(pen("#000000" if _is_light(colour(code)) else "#ffffff"))
                write(painter, box.center().x(), box.center().y(), text, 0.5)


def _is_light(colour: str) -> bool:
    paint = QColor(colour)
    return 0.3 * paint.redF() + 0.59 * paint.greenF() + 0.11 * paint.blueF() > 0.55


def draw_names_below(
    painter: QPainter, middles: Floats, top: float, texts: Sequence[str], font: QFont, turned: bool
) -> None:
    painter.setFont(font)
    for middle, text in zip(middles.tolist(), texts, strict=True):
        if turned:
            write_turned(painter, middle, top, text)
        else:
            write(painter, middle, top + font.pixelSize() / 2 + 1, text, 0.5)


def nearest_branch(
    outline: Outline, span: Span, depth: Callable[[Floats], Floats], along: float, across: float
) -> tuple[int, int] | None:
    """The first and end of the leaves under the branch nearest to a pixel, if any is near."""
    middle, parent = span.pixel(outline.middle), span.pixel(outline.parent)
    foot, top = depth(outline.foot), depth(outline.top)

    def beyond(at: float, one: Floats, other: Floats) -> Floats:
        return at - np.clip(at, np.minimum(one, other), np.maximum(one, other))

    to_stem = np.hypot(middle - along, beyond(across, foot, top))
    distances = np.minimum(to_stem, np.hypot(top - across, beyond(along, middle, parent)))
    if distances.min(initial=np.inf) > 12:
        return None
    return int(outline.first[at := distances.argmin()]), int(outline.end[at])
