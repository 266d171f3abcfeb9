"""A bar of a round length, in the corner of a plot of positions."""

import math

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter

from bioclust_gui.gui.charts.chart import Mapping
from bioclust_gui.gui.charts.theme import Theme, translucent

LONGEST = 110  # pixels
INSET = 10


def round_length(most: float) -> float:
    """The greatest 1, 2 or 5 times a power of ten that is no more than that."""
    power = 10.0 ** math.floor(math.log10(most))
    return power * next((step for step in (5, 2) if step * power <= most), 1)


def draw_scale_bar(painter: QPainter, mapping: Mapping, unit: str, theme: Theme) -> None:
    length = round_length(min(LONGEST, mapping.width / 4) / mapping.x_scale)
    metrics, pixels = QFontMetricsF(painter.font()), length * mapping.x_scale
    if unit == "nm" and length >= 1000:
        length, unit = length / 1000, "µm"
    text = f"{length:,.12g} {unit}".strip()
    width, height = max(pixels, metrics.horizontalAdvance(text)), metrics.height() + 4
    box = QRectF(mapping.width - INSET - width, mapping.height - INSET - height, width, height)
    painter.fillRect(box.adjusted(-4, -1, 4, 4), translucent(theme.ground, 0.8))
    painter.fillRect(QRectF(box.center().x() - pixels / 2, box.bottom() - 3, pixels, 3), theme.ink)
    painter.setPen(QColor(theme.ink))
    painter.drawText(box, Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignTop, text)
