"""Find the columns that the user named."""

import csv

from bioclust_gui.core.dataset import Dataset
from bioclust_gui.core.errors import InputError
from bioclust_gui.core.recipe import Recipe
from bioclust_gui.core.wording import suggestion
from bioclust_gui.datatypes import DATA_TYPE, type_of
from bioclust_gui.preparation.settings import COLUMNS


def usual_columns(dataset: Dataset, data_type: str | None = None) -> tuple[str, ...]:
    return type_of(dataset, data_type).columns(dataset)


def chosen_columns(dataset: Dataset, recipe: Recipe) -> tuple[str, ...]:
    asked = recipe.given(COLUMNS)
    if asked is not None and len(asked) == 1 and asked[0] not in dataset.names:
        asked = _typed_list(asked[0])
    columns = usual_columns(dataset, recipe.given(DATA_TYPE)) if asked is None else asked
    if not columns:
        raise InputError(
            f"No column of {dataset.name} is chosen. Choose at least one column of numbers.",
            setting="columns",
        )
    if asked is None:
        return columns
    numeric = set(dataset.numeric)
    found = (name if name in numeric else _spelled_otherwise(dataset, name) for name in columns)
    return tuple(dict.fromkeys(found))


def same_columns(dataset: Dataset, names: tuple[str, ...]) -> tuple[str, ...]:
    """What the dataset calls each of some columns of numbers, or "" if it has no such one."""
    own = dataset.matrix_columns
    known = {name.casefold(): name for name in own} | {name: name for name in own}
    return tuple(known.get(name) or known.get(name.casefold(), "") for name in names)


def _typed_list(text: str) -> tuple[str, ...]:
    """Names between commas, in double quotes if they hold one. A line break is part of a name."""
    names = next(
        csv.reader([text.replace("\n", "\ue000").replace("\r", "\ue001")], skipinitialspace=True)
    )
    return tuple(name.replace("\ue000", "\n").replace("\ue001", "\r") for name in names)


def _spelled_otherwise(dataset: Dataset, name: str) -> str:
    alike = [other for other in dataset.numeric if other.casefold() == name.strip().casefold()]
    if len(alike) == 1 and name not in dataset.names:
        return alike[0]
    cause = "does not hold numbers" if name in dataset.names else f"is not in {dataset.name}"
    advice = suggestion(name, dataset.numeric)
    raise InputError(f"The column “{name}” {cause}. {advice}", setting="columns")
