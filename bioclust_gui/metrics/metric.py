"""What a distance declares."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from bioclust_gui.core.arrays import Floats
from bioclust_gui.core.dataset import Dataset, Kind, RowNote
from bioclust_gui.core.parameters import Parameter
from bioclust_gui.core.recipe import Recipe
from bioclust_gui.core.space import Space
from bioclust_gui.core.work import Work

# From the dataset, its prepared points (None unless it is a table) and their unit.
Builder = Callable[[Dataset, Floats | None, float, Recipe], Work[Space]]


def _always_defined(points: Floats) -> RowNote | None:
    return None


@dataclass(frozen=True)
class Metric:
    name: str
    label: str
    help: str
    build: Builder
    kind: Kind = "table"
    alphabets: tuple[str, ...] = ("dna", "protein")
    needs_alignment: bool = False
    parameters: tuple[Parameter[Any], ...] = ()
    unit: str = ""  # of its distances, if it has one of its own
    source: str = ""  # to cite
    allows_negative: bool = True
    categorical: bool = False  # whether the values are only names, so that they have no means
    undefined: Callable[[Floats], RowNote | None] = _always_defined  # rows to be left out
