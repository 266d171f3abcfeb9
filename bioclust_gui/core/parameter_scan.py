"""Evidence for choosing a method's main setting, such as k or the cut-off."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from bioclust_gui.core.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Curve:
    label: str
    help: str
    x: Floats  # values of the setting, ascending
    y: Floats
    log_y: bool = False


@dataclass(frozen=True, eq=False)
class Option:
    """A grouping that Automatic weighed, with some of the rows for a small picture of it."""

    title: str
    note: str
    changes: Mapping[str, Any]  # the settings that give it
    places: Floats  # in one or two dimensions
    labels: Ints


@dataclass(frozen=True, eq=False)
class ParameterScan:
    setting: str
    curves: tuple[Curve, ...]
    recommended: float | None = None  # None while the curves are still filling in
    runners_up: tuple[float, ...] = ()
    stable: tuple[float, float] | None = None  # the range that the reason gives
    reason: str = ""
    warning: str = ""
    log_x: bool = False
    # Labels at a value (1 upward by size, 0 for noise), quick enough for each move of a slider.
    preview: Callable[[float], Ints] | None = None
    chosen: Mapping[str, Any] | None = None  # the method and settings that Automatic settled on
    options: tuple[Option, ...] = ()  # that choice first, then the others
