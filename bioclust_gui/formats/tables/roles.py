"""Which column names the rows, and which are measurements. The rest are annotations."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from bioclust_gui.core.arrays import Floats, Ints
from bioclust_gui.core.errors import InputError
from bioclust_gui.formats.options import ALL
from bioclust_gui.formats.tables import blocks, strings
from bioclust_gui.formats.tables import names as naming
from bioclust_gui.formats.tables.numbers import Reading
from bioclust_gui.formats.tables.parsed_columns import (
    ParsedColumns,
    data_rows,
    sample_ranks,
    sample_rows,
)
from bioclust_gui.formats.tables.protocols import Grid
from bioclust_gui.formats.wording import quoted, some

_ID, _COUNTER = "an ID", "a row counter"
_CODE = "probably an ID"
_FEW_ROWS = 8  # below this, 1, 2, 3 may well be measurements
_ID_SEARCH = 50
_EDGE = 1000  # columns; deep inside a wider table, END or POS is a gene


@dataclass
class Roles:
    """Columns by position."""

    id_column: int | None
    measurements: list[int]  # including those too incomplete to be features
    features: list[int]
    notes: list[str]
    doubts: list[str]
    values: str = ""  # the block that was taken, if there was a choice
    blocks: tuple[str, ...] = ()


def find_column(names: Sequence[str], wanted: str, source: str) -> int:
    for fold in (str.strip, str.lower):
        folded = [fold(name) for name in names]
        if fold(wanted) in folded:
            return folded.index(fold(wanted))
    raise InputError(
        f"{source} has no column {quoted(wanted)}. Choose one of {some(names, most=10)}.",
        setting="id_column",
    )


def assign(
    names: Sequence[str],
    grid: Grid,
    found: ParsedColumns,
    id_column: int | None = None,
    detect_id: bool = True,
    bookkeeping: Collection[int] = (),
    measurements: Collection[int] = (),
    values: str | None = None,
    in_samples: bool = True,
) -> Roles:
    """Apply the general rules to the columns about which the format says nothing.

    `values` names the block of measurements. `in_samples` is false where columns cannot be samples.
    """
    numeric = found.columns[found.numeric].tolist()
    exported = naming.added_by_export(names)
    barred = {at for at, name in enumerate(names) if name in exported} if exported else set()
    reasons = _reasons(names, grid, found, {*measurements, *bookkeeping, *barred})
    usable = [at for at in numeric if at != id_column and at not in barred]
    chosen = [at for at in usable if at not in reasons and at not in bookkeeping]
    if not chosen or (len(chosen) == 1 and _is_constant(grid, found, chosen[0])):
        # Doubtful numbers are better than none.
        chosen = [at for at in usable if reasons.get(at) != _ID] or usable
        reasons = {at: reasons[at] for at in sorted(reasons.keys() - set(chosen))}
    rows = sample_rows(grid)

    def sample(column: int) -> Floats:
        cells = found.values[rows, np.searchsorted(found.columns, column)]
        return cells[np.isfinite(cells)]

    # What a format has declared needs no search, unless it has set other numbers aside.
    searched = chosen if not measurements else usable if in_samples and usable != chosen else []
    parts = blocks.find(names, searched, sample, in_samples)
    values = _block_name(parts, values, chosen if measurements else [])
    if values in parts.repeated:
        kept = parts.repeated[values]
        if not measurements:
            reasons |= dict.fromkeys(sorted({*chosen} - {*kept}), "outside the chosen block")
            reasons |= parts.reasons
        chosen = kept
    elif values != ALL and not measurements and parts.reasons:
        reasons |= parts.reasons
        chosen = [at for at in chosen if at not in parts.reasons]
    if id_column is None and detect_id:
        id_column = _likely_id(names, grid, reasons, {*numeric, *barred})
    features, notes = _complete_enough(names, found, chosen)
    told = [f"{names[at]} ({why})" for at, why in reasons.items() if at != id_column]
    if told:
        notes.insert(0, f"Numbers that are not clustered unless chosen: {some(told, most=8)}.")
    doubts = [
        f"{names[at]} was taken to be an ID, since its whole numbers dwarf all others."
        for at, why in reasons.items()
        if why == _CODE
    ]
    empty = set(_empty_like(names, found, chosen, measurements)) - {*bookkeeping, *barred}
    chosen = sorted(chosen + [at for at in empty if at != id_column])
    if values in parts.repeated:
        others = some([name for name in parts.repeated if name != values], most=6)
        notes.insert(0, f"The values are the block of {names[chosen[0]]}. Other blocks: {others}.")
    offered = (*parts.repeated, ALL) if parts.repeated else ()
    return Roles(id_column, chosen, features, notes + doubts, doubts, values, offered)


def _block_name(parts: blocks.Blocks, wanted: str | None, declared: list[int]) -> str:
    if not wanted:
        return "" if declared else next(iter(parts.repeated), "")
    known = {name.lower(): name for name in (*parts.repeated, ALL)}
    if wanted.strip().lower() not in known:
        raise InputError(
            f"There is no block of columns called {quoted(wanted)}. "
            f"Choose from: {some(list(known.values()), most=10)}.",
            setting="values",
        )
    return known[wanted.strip().lower()]


def _empty_like(
    names: Sequence[str], found: ParsedColumns, chosen: list[int], declared: Collection[int]
) -> list[int]:
    """A sample in which nothing was measured is still one of the samples."""
    empty = found.columns[(found.valued == 0) & (found.tally[Reading.TEXT] == 0)].tolist()
    shapes = {naming.without_digits(names[at]) for at in chosen[:_EDGE]} if empty else set()
    shapes.discard(naming.without_digits("column_1"))
    return [at for at in empty if at in declared or naming.without_digits(names[at]) in shapes]


def _is_constant(grid: Grid, found: ParsedColumns, column: int) -> bool:
    at = np.searchsorted(found.columns, column)
    values = found.values[data_rows(grid, np.arange(found.tally[:, at].sum())), at]
    return len(values) > 1 and bool((values == values[0]).all())


def _reasons(
    names: Sequence[str], grid: Grid, found: ParsedColumns, known: set[int]
) -> dict[int, str]:
    """Why each column of numbers that is no measurement is not."""
    ranks = sample_ranks(grid)
    rows = data_rows(grid, ranks)
    sample = found.values[rows]
    sample[np.isinf(sample)] = np.nan
    whole = ~(np.floor(sample) < sample).any(axis=0)
    coded = np.zeros(sample.shape[1], np.bool_)
    whole &= np.minimum(found.columns, len(names) - 1 - found.columns) < _EDGE
    texts = grid.pick(rows, found.columns[whole])
    coded[whole] = strings.matches(texts, r"0\d+|\d{16,}").reshape(len(rows), -1).any(axis=0)
    counts = (
        (sample - ranks[:, None] == sample[0]).all(axis=0) & whole & (ranks[-1] + 1 >= _FEW_ROWS)
    )
    dated = whole & ~((sample < 1900) | (sample > 2100)).any(axis=0)
    headed = not all(map(naming.is_unnamed, names[1:3]))
    reasons = {}
    for at, column in enumerate(found.columns.tolist()):
        name = names[column]
        if column in known or not (whole[at] or column == 0 or name.lower() == "id"):
            continue
        why = ""
        if name.lower() == "id" or (column == 0 and headed and naming.is_unnamed(name)):
            why = _COUNTER if counts[at] else _ID
        elif not whole[at]:
            continue
        elif (
            counts[at]
            and (column == 0 or sample[0, at] in (0, 1))
            and not _is_coordinate(name, names)
        ):
            why = _COUNTER
        elif coded[at] or naming.says_id(name, first=column == 0):
            why = _ID
        elif dated[at] and _is_year(name, sample[:, at]):
            why = "a year"
        elif naming.says_bookkeeping(name):
            why = "a label or position"
        elif column in (0, len(names) - 1) and naming.is_unnamed(name):
            why = _unnamed_reason(sample[:, found.numeric], sample[:, at], column)
        if why:
            reasons[column] = why
    numeric = set(found.columns[found.numeric].tolist())
    return {column: why for column, why in reasons.items() if column in numeric}


def _is_coordinate(name: str, names: Sequence[str]) -> bool:
    """R calls its row counter X."""
    return name in ("x", "y", "z", "Y", "Z") or (name == "X" and "Y" in names)


def _is_year(name: str, sample: Floats) -> bool:
    """Of whole numbers near 2000. Without a telling name, they must be a few years in a row."""
    if naming.says_quantity(name):
        return False
    years = np.unique(sample[~np.isnan(sample)])
    in_a_row = len(years) > 0 and years[-1] - years[0] < 1.5 * len(years)
    return naming.says_year(name) or (in_a_row and _has_few_values(sample))


def _has_few_values(sample: Floats) -> bool:
    return len(sample) >= 30 and 5 * len(np.unique(sample)) <= len(sample)


def _unnamed_reason(table: Floats, values: Floats, column: int) -> str:
    """With no name to go by, only the first and the last column are suspected."""
    if table.shape[1] < 3 or np.isnan(values).any():
        return ""
    distinct = len(np.unique(values))
    if _has_few_values(values) and 1 < distinct <= 20 and (np.diff(values) >= 0).all():
        return "sorted classes"
    others = np.median(np.nan_to_num(np.abs(table[:, 1:])), axis=0).max()
    large = values.min() > 0 and np.median(values) >= max(10_000, 100 * others)
    return _CODE if column == 0 and large and distinct > 0.8 * len(values) else ""


def _likely_id(
    names: Sequence[str], grid: Grid, reasons: dict[int, str], not_text: set[int]
) -> int | None:
    rows = sample_rows(grid)
    columns = [
        at
        for at in range(len(names))
        if at not in not_text or reasons.get(at) in (_ID, _COUNTER, _CODE)
    ]
    ranked = []
    for at in columns[:_ID_SEARCH]:
        texts = set(grid.pick(rows, np.array([at])).to_pylist()) - {""}
        share = len(texts) / len(rows)
        named = naming.says_id(names[at]) or (at == 0 and naming.is_unnamed(names[at]))
        if reasons.get(at) == _COUNTER:
            ranked.append((3, at))
        elif share > 0.5 and (named or at in reasons):
            ranked.append((1, at))
        elif share > (0.5 if at == 0 else 0.9):
            ranked.append((1 if at == 0 else 2, at))
        elif texts and names[at].lower() == "id":
            ranked.append((4, at))
    return min(ranked)[1] if ranked else None


def _complete_enough(
    names: Sequence[str], found: ParsedColumns, chosen: list[int]
) -> tuple[list[int], list[str]]:
    """A column with few numbers would cost most of the rows, so it starts unticked."""
    columns = np.array(chosen, np.int64)
    at: Ints = np.searchsorted(found.columns, columns)
    valued, words = (found.valued - found.absent)[at], found.tally[Reading.TEXT, at]
    wordy = (words > 2) & (4 * words > valued)
    sparse = ~wordy & (2 * valued < found.tally[:, at].sum(axis=0)) | (found.numbered[at] == 0)
    if (wordy | sparse).all():  # then keep the fullest
        sparse = 2 * valued < valued.max(initial=0)
        wordy[:] = False
    notes = [
        f"{why}, so not clustered unless chosen: {some([names[at] for at in columns[which]])}."
        for why, which in (("Mostly empty", sparse), ("Partly text", wordy))
        if which.any()
    ]
    return columns[~(wordy | sparse)].tolist(), notes
