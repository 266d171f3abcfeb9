"""The settings that overrule what a reader detects."""

from typing import Any

from bioclust_gui.core.parameters import Choice, Parameter

SEPARATORS = {"tab": "\t", "semicolon": ";", "bar": "|", "comma": ",", "space": " "}
ALIGNED = "aligned"  # two or more spaces, so that a cell may hold single ones

IMPORT_PARAMETERS: tuple[Parameter[Any], ...] = (
    Parameter("sheet", "Sheet", "The workbook's sheet, by name or by number from 1.", "text", None),
    Parameter(
        "transpose",
        "Cluster the columns",
        "Swap rows and columns, to cluster samples instead of genes.",
        "flag",
        None,
    ),
    Parameter(
        "separator",
        "Separator",
        "What stands between cells: comma, semicolon, tab, space, aligned or any one character.",
        "text",
        None,
        (
            Choice(",", "Comma"),
            Choice(";", "Semicolon"),
            Choice("tab", "Tab"),
            Choice("space", "Spaces"),
            Choice(ALIGNED, "Two or more spaces"),
            Choice("|", "Vertical bar"),
        ),
    ),
    Parameter(
        "decimal",
        "Decimal mark",
        "A point or a comma. The other one is then taken to separate thousands.",
        "text",
        None,
        (Choice(".", "Point (1.5)"), Choice(",", "Comma (1,5)")),
    ),
    Parameter(
        "header_row",
        "Header row",
        "The line that holds the column names, counted from 1. Give 0 if there is none.",
        "integer",
        None,
    ),
    Parameter(
        "encoding",
        "Text encoding",
        "Change this if accents or µ look wrong.",
        "text",
        None,
        (
            Choice("utf-8", "UTF-8"),
            Choice("utf-16", "UTF-16"),
            Choice("cp1252", "Western (Windows-1252)"),
            Choice("cp1250", "Central European (Windows-1250)"),
            Choice("cp1251", "Cyrillic (Windows-1251)"),
            Choice("mac-roman", "Western (old Macintosh)"),
            Choice("cp932", "Japanese (Shift JIS)"),
            Choice("gb18030", "Chinese (GB 18030)"),
        ),
    ),
    Parameter(
        "kind",
        "Kind of data",
        "What the file holds.",
        "choice",
        None,
        (
            Choice("table", "Table of measurements"),
            Choice("distances", "Distance matrix"),
            Choice("sequences", "Sequences"),
            Choice("dna", "DNA or RNA sequences"),
            Choice("protein", "Protein sequences"),
        ),
    ),
    Parameter(
        "compensation",
        "Compensate",
        "Apply the spillover matrix that a cytometry file holds.",
        "flag",
        True,
    ),
    Parameter("id_column", "ID column", "The column that names each row.", "text", None),
)
