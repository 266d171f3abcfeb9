"""The settings that decide what a method is given."""

from bioclust_gui.core.filters import Filter
from bioclust_gui.core.parameters import AUTO, Choice, Parameter

WHERE = Parameter[tuple[Filter, ...]](
    "where",
    "Filter",
    "Cluster only the rows that pass, as in species=Gentoo or mass>4200. Also !=, <, <= and >=. "
    "May be repeated.",
    "filters",
    None,
)
COLUMNS = Parameter[tuple[str, ...]](
    "columns", "Columns", "The measurements to cluster on.", "names", None
)
TRANSFORM = Parameter[str](
    "transform",
    "Transform",
    "Compress very large values, so that a few of them do not decide the clusters.",
    "choice",
    AUTO,
    (
        Choice("none", "None", "Use the values as they are."),
        Choice("log2", "log2(x + 1)", "For raw counts and intensities."),
        Choice("arcsinh", "arcsinh", "For cytometry, where values can be negative."),
    ),
)
SCALE = Parameter[str](
    "scale",
    "Scaling",
    "Put values on a common scale, so that large units do not outweigh small ones.",
    "choice",
    AUTO,
    (
        Choice("none", "None", "Columns with a larger spread count for more."),
        Choice("columns", "By column", "Z-scores: every column counts the same."),
        Choice("rows", "By row", "Z-scores: compare the shape of each row, not its level."),
    ),
)
PER_MILLION = Parameter[bool](
    "per_million",
    "Counts per million",
    "Scale each sample to a million counts, to even out sequencing depth.",
    "flag",
    False,
    advanced=True,
)
MOST_VARIABLE = Parameter[int](
    "most_variable",
    "Most variable genes",
    "Keep only this many genes: those that vary most after the transform.",
    "integer",
    None,
    minimum=1,
    advanced=True,
)
COFACTOR = Parameter[float](
    "cofactor",
    "arcsinh cofactor",
    "Values are divided by this first. Usually 150 for flow and 5 for mass cytometry.",
    "number",
    AUTO,
    minimum=1e-9,
    advanced=True,
)
MISSING = Parameter[str](
    "missing",
    "Missing values",
    "What happens to a row with empty cells.",
    "choice",
    AUTO,
    (
        Choice(AUTO, "Fill small gaps", "Leave out rows that lack over 20% of their values."),
        Choice("exclude", "Leave rows out", "Leave out every row that lacks a value."),
    ),
    advanced=True,
)
PREPARATION = (COLUMNS, TRANSFORM, SCALE, PER_MILLION, MOST_VARIABLE, COFACTOR, MISSING)
