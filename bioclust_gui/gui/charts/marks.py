"""The symbols that stand for rows."""

import math
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QImage, QPainter, QPainterPath, QPen, QPolygonF

from bioclust_gui.core.arrays import Floats
from bioclust_gui.gui.charts.theme import PALETTE, Theme, hue_colour, translucent

CIRCLE, CROSS, UPRIGHT, BAND = 0, -1, -2, -3  # the last two explain lines and shading in keys
# Corners, the angle of the first, and the radius that gives about a circle's weight.
POLYGONS = {
    1: (3, -90, 1.35),
    2: (4, 45, 1.22),
    3: (4, 0, 1.28),
    4: (3, 90, 1.35),
    5: (5, -90, 1.15),
}
SHAPES = len(POLYGONS) + 1
HUES = SHAPES * len(PALETTE)  # the two counts share no factor, so every pairing occurs


@dataclass(frozen=True)
class Mark:
    colour: str
    shape: int = CIRCLE
    size: float = 1.0
    hollow: bool = False


def hue_mark(hue: int, hollow: bool = False) -> Mark:
    return Mark(hue_colour(hue), hue % SHAPES, hollow=hollow)


@lru_cache(512)
def pen(colour: str, width: float = 1.0, dashed: bool = False, opacity: float = 1.0) -> QPen:
    """Shared between callers, so never to be changed."""
    style = Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine
    return QPen(
        translucent(colour, opacity),
        width,
        style,
        Qt.PenCapStyle.RoundCap,
        Qt.PenJoinStyle.RoundJoin,
    )


def lines_path(lines: Floats) -> QPainterPath:
    """One path for many lines, given as lines by points by 2."""
    joined = np.ones(lines.shape[:2], dtype=bool)
    joined[:, -1] = False
    return pg.arrayToQPath(*lines.reshape(-1, 2).T, connect=joined.ravel())


@cache
def _outline(shape: int, radius: float) -> QPainterPath:
    path = QPainterPath()
    if shape == CROSS:
        for tilt in (-radius, radius):
            path.moveTo(-radius, -tilt)
            path.lineTo(radius, tilt)
    elif shape == UPRIGHT:
        path.moveTo(0, -1.4 * radius)
        path.lineTo(0, 1.4 * radius)
    elif shape == BAND:
        path.addRect(-radius, -1.4 * radius, 2 * radius, 2.8 * radius)
    elif shape == CIRCLE:
        path.addEllipse(QPointF(), radius, radius)
    else:
        corners, first, reach = POLYGONS[shape]
        angles = (math.radians(first + 360 * corner / corners) for corner in range(corners))
        points = [QPointF(math.cos(angle), math.sin(angle)) * (reach * radius) for angle in angles]
        path.addPolygon(QPolygonF(points))
        path.closeSubpath()
    return path


def take_up(painter: QPainter, mark: Mark, radius: float, theme: Theme) -> QPainterPath:
    """Set the pen and brush for a mark, and return its outline around the origin."""
    if mark.hollow or mark.shape in (CROSS, UPRIGHT):
        painter.setPen(pen(mark.colour, min(1.3, radius / 2.2)))
        painter.setBrush(Qt.BrushStyle.NoBrush)
    else:
        painter.setPen(pen(theme.ground, radius / 7, opacity=0.7))
        painter.setBrush(translucent(mark.colour, 0.2 if mark.shape == BAND else 0.9))
    return _outline(mark.shape, round(radius * mark.size, 1))


def draw_mark(painter: QPainter, mark: Mark, at: QPointF, radius: float, theme: Theme) -> None:
    painter.drawPath(take_up(painter, mark, radius, theme).translated(at))


@lru_cache(1024)
def sprite(mark: Mark, radius: float, ratio: float, theme: Theme) -> QImage:
    """A mark drawn once, to be stamped many times."""
    side = 2 * math.ceil((1.4 * radius * mark.size + 1) * ratio) + 1
    image = QImage(side, side, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(0)
    painter = QPainter(image)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.scale(ratio, ratio)
    draw_mark(painter, mark, QPointF(side, side) / (2 * ratio), radius, theme)
    painter.end()
    return image
