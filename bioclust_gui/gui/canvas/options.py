"""How the scatter plot is drawn, on screen and in figures alike."""

from dataclasses import dataclass

IDS = ""  # in place of a column's name, which is never empty


@dataclass(frozen=True)
class Options:
    labels: str | None = IDS  # the column that names the points
    only_if_few: bool = True  # whether names wait until few points are in view
    shape: str | None = None  # the column that shapes them
    size: float = 1.0
    title: str = ""
    centres: bool = True
    same_scale: bool = True
