"""What the numbers are. A new type is a file that declares a DATA_TYPE, and an entry here."""

from dataclasses import replace

from bioclust_gui.core.dataset import Dataset
from bioclust_gui.core.parameters import AUTO, Choice, Parameter
from bioclust_gui.datatypes import (
    abundance,
    alleles,
    coordinates,
    cytometry,
    expression,
    measurements,
    proteomics,
    single_cell,
)
from bioclust_gui.datatypes.data_type import DataType
from bioclust_gui.datatypes.preview import preview_of

# The first that recognises a table is its type, so those with the plainest signs come first.
DATA_TYPES = {
    module.DATA_TYPE.name: module.DATA_TYPE
    for module in (
        cytometry,
        coordinates,
        proteomics,
        alleles,
        single_cell,
        abundance,
        expression,
        measurements,
    )
}
DATA_TYPE = Parameter[str](
    "data_type",
    "These are",
    "What the numbers are. This decides the usual columns, preparation and distance.",
    "choice",
    AUTO,
    tuple(
        Choice(each.name, each.label, each.help)
        for each in sorted(DATA_TYPES.values(), key=lambda each: each.label)
    ),
)
PLAIN = measurements.DATA_TYPE


def recognised(dataset: Dataset) -> Dataset:
    """With its type named. A bare array is plain measurements."""
    if dataset.kind != "table" or not dataset.features or dataset.is_bare_array:
        return dataset
    preview, said = preview_of(dataset), DATA_TYPES.get(dataset.data_type)
    candidates = [DATA_TYPES[name] for name in said.refinements] if said else DATA_TYPES.values()
    found = next((each for each in candidates if each.recognises(preview)), said or PLAIN)
    return replace(dataset, data_type=found.name)


def type_of(dataset: Dataset, name: str | None = None) -> DataType:
    return DATA_TYPES.get(name or dataset.data_type, PLAIN)
