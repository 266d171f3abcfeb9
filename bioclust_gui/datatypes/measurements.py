"""Any measurements of any things. They are scaled if their units differ."""

import numpy as np

from bioclust_gui.core.dataset import Dataset
from bioclust_gui.core.parameters import AUTO
from bioclust_gui.core.recipe import Recipe
from bioclust_gui.datatypes.coordinates import positions
from bioclust_gui.datatypes.cytometry import MASS, cofactor
from bioclust_gui.datatypes.data_type import DataType, Plan
from bioclust_gui.datatypes.preview import Preview
from bioclust_gui.preparation.settings import Traits

SKEW = 30


def _columns(dataset: Dataset) -> tuple[str, ...]:
    """Where a thing is says nothing about what it is."""
    places = set() if dataset.transposed else set(positions(dataset.features[:2000]))
    return tuple(name for name in dataset.features if name not in places) or dataset.features


def _is_skewed(preview: Preview) -> bool:
    """Whether a few huge values would otherwise be the only clusters."""
    if preview.dataset.is_bare_array or preview.lowest < 0:
        return False
    ordered = np.sort(np.where(preview.values > 0, preview.values, np.nan), axis=0)
    counts, columns = np.isfinite(ordered).sum(axis=0), np.arange(ordered.shape[1])
    highest, middle = ordered[counts - 1, columns], ordered[counts // 2, columns]
    return bool(2 * np.count_nonzero(highest > SKEW * middle) > len(columns))


def _plan(preview: Preview, recipe: Recipe) -> Plan:
    channels = preview.linear_channels
    transform = "arcsinh" if channels else "log2" if _is_skewed(preview) else "none"
    defaults = {
        "scale": AUTO,
        "transform": transform,
        "cofactor": cofactor(preview) if channels else MASS,
    }
    return Plan(defaults, Traits(preview.transposed, channels=channels))


DATA_TYPE = DataType(
    "measurements",
    "Measurements",
    "Lengths, weights, concentrations or any other numbers. They are scaled if their units differ.",
    lambda preview: True,
    _plan,
    ("transform", "scale", "missing"),
    lambda preview: "Measurements",
    _columns,
)
