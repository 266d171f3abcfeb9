"""Fitting names along an axis, so that each is shown or the figure can say how many are."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QFont, QFontMetricsF

from bioclust_gui.core.arrays import Floats

GAP = 8  # pixels between level names
MOST_LINES = 4
LEVEL_PITCH = 92  # pixels for each name where there is no room to turn them


@dataclass(frozen=True)
class Labels:
    indices: Sequence[int]  # of the names that are shown
    texts: Sequence[str]
    font: QFont
    depth: float  # the pixels that they take away from the axis
    turned: bool = False
    note: str = ""  # on those that are not shown


def sized(font: QFont, pixels: int) -> QFont:
    font = QFont(font)
    font.setPixelSize(pixels)
    return font


def widest(font: QFont, texts: Sequence[str]) -> float:
    return max(map(QFontMetricsF(font).horizontalAdvance, texts), default=0)


def _within(
    font: QFont, texts: Sequence[str], room: float, smallest: int
) -> tuple[QFont, list[str]]:
    """Shrink the texts to that width, and shorten only those that are then still too long."""
    texts = [" ".join(text.split()) for text in texts]
    while font.pixelSize() > smallest and widest(font, texts) > room:
        font = sized(font, font.pixelSize() - 1)
    return font, elided(font, texts, room)


def elided(font: QFont, texts: Sequence[str], room: float) -> list[str]:
    """Texts cut to that width, in whichever place leaves the most of them distinct."""
    metrics, modes, best = QFontMetricsF(font), Qt.TextElideMode, list[str]()
    for mode in (modes.ElideMiddle, modes.ElideRight, modes.ElideLeft):
        cut = [metrics.elidedText(text, mode, room + 1) for text in texts]
        best = max(best, cut, key=lambda each: len(set(each)))
        if len(set(best)) == len(set(texts)):
            break
    return best


def _ordinal(number: int) -> str:
    endings = {} if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}
    return f"{number:,}{endings.get(number % 10, 'th')}"


def _wrapped(font: QFont, text: str, room: float) -> list[str]:
    lines: list[str] = []
    for word in text.split():
        if lines and widest(font, [f"{lines[-1]} {word}"]) <= room:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines


def column_labels(
    names: Sequence[str], font: QFont, smallest: int, pitch: float, most_depth: float
) -> Labels:
    """Names `pitch` pixels apart: level if they fit, else turned and shrunk, else every nth.

    With no depth to take, they stay on one level line.
    """
    level = sized(font, max(smallest, font.pixelSize() - 2))
    least = smallest if most_depth else min(widest(level, names[:200]) + GAP, LEVEL_PITCH)
    step = ceil(least / pitch)
    inset = 0 if most_depth else (min(step, len(names)) - 1) // 2  # so that no name juts out
    indices = range(inset, len(names) - inset, step)
    shown, room = [names[at] for at in indices], step * pitch - GAP
    note = f"Every {_ordinal(step)} of {len(names):,} columns is labelled." * (step > 1)
    if widest(level, shown) <= room or most_depth <= room:
        font, texts = _within(font, shown, room, smallest)
        return Labels(indices, texts, font, QFontMetricsF(font).height(), note=note)
    wrapped = [_wrapped(level, text, room) for text in shown]
    lines = max(map(len, wrapped))
    if lines <= MOST_LINES and all(widest(level, each) <= room for each in wrapped):
        texts = ["\n".join(each) for each in wrapped]
        return Labels(indices, texts, level, lines * QFontMetricsF(level).height(), note=note)
    font = sized(font, max(smallest, min(font.pixelSize(), int(step * pitch))))
    font, texts = _within(font, shown, most_depth, smallest)
    return Labels(indices, texts, font, widest(font, texts), turned=True, note=note)


def spread(places: Floats, gap: float, length: float) -> Floats:
    """Ascending places, moved just enough to be `gap` apart between 0 and `length`."""
    offsets = gap * np.arange(len(places))
    slack = places - offsets
    between = (np.maximum.accumulate(slack) + np.minimum.accumulate(slack[::-1])[::-1]) / 2
    return between.clip(gap / 2, max(gap / 2, length - gap / 2 - offsets[-1])) + offsets
