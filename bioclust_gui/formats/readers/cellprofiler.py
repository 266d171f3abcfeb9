"""CellProfiler's tables of objects and of images."""

import re

from bioclust_gui.formats.readers.format import Convention
from bioclust_gui.formats.tables.table import Table

# Any of these may follow the name of an object, as in Nuclei_Location_Center_X.
_BOOKKEEPING = (
    r"(?:[^_]+_){0,2}(?:(?:Image|Object|Table)Number|Number_Object_Number"
    r"|(?:Metadata|Location|Parent|Group|ExecutionTime|ModuleError|FileName|PathName|URL)_.*"
    r"|AreaShape_(?:Center|BoundingBoxM(?:in|ax)imum)_[XYZ]|Neighbors_\w*ObjectNumber.*"
    r"|TrackObjects_(?:Label|Parent).*)"
    r"|(?:Image_)?(?:Height|Width|Scaling|Series|Frame|Channel|ChannelType|MD5Digest|ImageSet)_.*"
)


def _loosely(pattern: str) -> str:
    """Also match names whose words were parted by spaces, or by dots as R does."""
    return re.sub(r"(?<=[a-z)])(?=[A-Z])", "[ .]?", re.sub(r"_(?!])", "[_ .]", pattern))


def _recognises(table: Table) -> bool:
    return table.has(_loosely(r"(?:Metadata_)?(?:Image|Object)Number|Metadata_(?:Well|Plate)"))


def _apply(table: Table) -> None:
    table.data_type = "measurements"
    table.bookkeeping |= table.matching(_loosely(_BOOKKEEPING))


FORMAT = Convention(_recognises, _apply)
