"""Keys that stand in columns beside a figure: colour scales, and colours with their names."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QFont, QPainter

from bioclust_gui.gui.charts.labels import elided, widest
from bioclust_gui.gui.charts.marks import pen
from bioclust_gui.gui.charts.strips import draw_pixels, write
from bioclust_gui.gui.charts.theme import Theme, ramp

LINE, SWATCH, SCALE_LINES, GAP = 13, 10, 5, 9
WIDEST = 160
MOST_ENTRIES = 24


@dataclass(frozen=True)
class SideKey:
    title: str
    entries: tuple[tuple[str, str], ...] = ()  # a colour, or "" for the dot of a filled value
    more: int = 0
    scale: tuple[tuple[str, ...], float, float] | None = None
    extent: tuple[float, float] = (np.inf, -np.inf)  # of the values, if they may pass the scale


def _ticks(key: SideKey) -> list[tuple[float, str]]:
    if not key.scale:
        return []
    _, low, high = key.scale
    middle = 0 if low < 0 < high and 0.25 < high / (high - low) < 0.75 else (low + high) / 2
    digits = int(np.clip(np.log10(max(abs(low), abs(high)) / (high - low)) + 4, 4, 12))
    signs = {high: "≥ " * (key.extent[1] > high), middle: "", low: "≤ " * (key.extent[0] < low)}
    form = ",.0f" if 100 <= high - low < 1e7 else f".{digits}g"
    return [(at, f"{sign}{at:{form}}".replace("-", "−")) for at, sign in signs.items()]


class SideKeys:
    """Laid out within a height, in as many columns as that takes."""

    def __init__(self, keys: Sequence[SideKey], font: QFont, height: float) -> None:
        self._font, self._bold = font, QFont(font)
        self._bold.setBold(True)
        self._placed: list[tuple[QPointF, SideKey, str, list[str]]] = []
        self.width = self.height = left = top = 0.0
        for key in keys:
            most = int(np.clip(height // LINE - 2, 1, MOST_ENTRIES))
            shown = key.entries if len(key.entries) + key.more <= most + 1 else key.entries[:most]
            more = key.more + len(key.entries) - len(shown)
            texts = elided(font, [text for _, text in shown], WIDEST)
            texts += [f"and {more:,} more"] * bool(more)
            depth = LINE * (bool(key.title) + len(texts) + SCALE_LINES * bool(key.scale))
            if top and top + depth > height:
                left, top = self.width + GAP, 0
            (title,) = elided(self._bold, [key.title], WIDEST + SWATCH)
            ticks = [text for _, text in _ticks(key)]
            width = max(widest(self._bold, [title]), SWATCH + 5 + widest(font, texts + ticks))
            self._placed.append((QPointF(left, top), replace(key, entries=shown), title, texts))
            self.width, self.height = max(self.width, left + width), max(self.height, top + depth)
            top += depth + GAP

    def draw(self, painter: QPainter, corner: QPointF, theme: Theme) -> None:
        painter.setPen(pen(theme.ink))
        for at, key, title, texts in self._placed:
            x, y = (corner + at).x(), (corner + at).y() + LINE / 2
            if title:
                painter.setFont(self._bold)
                write(painter, x, y, title)
                y += LINE
            painter.setFont(self._font)
            if key.scale:
                stops, low, high = key.scale
                box = QRectF(x, y, SWATCH, LINE * (SCALE_LINES - 1))
                draw_pixels(painter, box, ramp(stops, 64)[::-1, None], theme)
                for value, text in _ticks(key):
                    write(
                        painter,
                        x + SWATCH + 5,
                        y + box.height() * (high - value) / (high - low),
                        text,
                    )
                y += LINE * SCALE_LINES
            for line, (colour, _) in enumerate(key.entries):
                side = SWATCH if colour else 3
                swatch = QRectF(x + (SWATCH - side) / 2, y + LINE * line - side / 2, side, side)
                painter.fillRect(swatch, colour or theme.soft)
            for line, text in enumerate(texts):
                write(painter, x + SWATCH + 5, y + LINE * line, text)
