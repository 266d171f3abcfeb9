"""Which mark each plotted row gets, and the key that explains them."""

from dataclasses import dataclass, replace

import numpy as np

from bioclust_gui.core.arrays import Floats, Ints
from bioclust_gui.core.result import NOISE
from bioclust_gui.core.wording import counted, distinctive, plural
from bioclust_gui.core.work import Progress, Work
from bioclust_gui.gui.charts.legend import MOST_ENTRIES, Key
from bioclust_gui.gui.charts.marks import CIRCLE, CROSS, HUES, SHAPES, Mark, hue_mark
from bioclust_gui.gui.charts.theme import SEQUENTIAL, Theme, ramp
from bioclust_gui.gui.state.grouping import Grouping
from bioclust_gui.pipeline.features import feature_values
from bioclust_gui.pipeline.prepared import Prepared
from bioclust_gui.pipeline.report import largest_stray

# One table of marks serves every colouring, so that a row needs only one byte.
HOLLOW = HUES
PLAIN, STRAY, UNCLUSTERED = 2 * HUES, 2 * HUES + 1, 2 * HUES + 2
FIRST_LEVEL, LEVELS = 2 * HUES + 3, 64
MOST_NUMERIC_CATEGORIES = 8

_HUE_MARKS = [hue_mark(hue, hollow) for hollow in (False, True) for hue in range(HUES)]
_LEVEL_MARKS = [Mark("#" + colour.tobytes().hex()) for colour in ramp(SEQUENTIAL, LEVELS)]


def marks_for(theme: Theme) -> list[Mark]:
    greys = [Mark(theme.faint), Mark(theme.ink, size=0.5), Mark(theme.faint, CROSS, 0.7)]
    return _HUE_MARKS + greys + _LEVEL_MARKS


def point_marks(theme: Theme, as_nodes: bool, shape: int | None = None) -> list[Mark]:
    """The table of marks, all in one shape if shapes stand for something else than colours do."""
    marks = marks_for(theme)
    if as_nodes:  # in a network a stray is a node like any other
        marks[STRAY] = Mark(theme.faint)
    return marks if shape is None else [replace(mark, shape=shape) for mark in marks]


@dataclass(frozen=True, eq=False)
class Shaping:
    shapes: Ints  # for each clustered row, from CROSS up
    title: str
    entries: tuple[tuple[int, str], ...]

    def key(self, theme: Theme) -> Key:
        entries = tuple((Mark(theme.soft, shape), text) for shape, text in self.entries)
        return Key(self.title, entries)


@dataclass(frozen=True, eq=False)
class Colouring:
    codes: Ints  # for each clustered row, a place in the table of marks
    title: str = ""
    entries: tuple[tuple[int, str], ...] = ()
    more: int = 0
    extent: tuple[float, float] | None = None

    def key(self, theme: Theme, as_nodes: bool = False, shaped: bool = False) -> Key:
        marks = point_marks(theme, as_nodes, CIRCLE if shaped else None)
        entries = tuple((marks[code], text) for code, text in self.entries)
        return Key(self.title, entries, self.more, self.extent and (SEQUENTIAL, *self.extent))


def _sized(names: list[str], sizes: list[int], noun: str) -> list[str]:
    """Each name with its count. The first says what is counted, where that is known."""
    counts = [f"{size:,}" for size in sizes]
    if sizes and noun != "row":
        counts[0] = counted(sizes[0], noun)
    return [f"{name} ({count})".lstrip() for name, count in zip(names, counts, strict=True)]


def plain(prepared: Prepared) -> Colouring:
    rows = prepared.problem.space.rows
    text = f"{plural(prepared.noun).capitalize()} ({rows:,})"
    return Colouring(np.full(rows, PLAIN, dtype=np.uint8), "", ((PLAIN, text),))


def cluster_code(grouping: Grouping, label: int) -> int:
    if label <= NOISE:
        return UNCLUSTERED
    stray = grouping.sizes[label - 1] <= largest_stray(grouping.sizes, grouping.linked)
    return STRAY if stray else int(grouping.hues[label - 1] % HUES)


def by_cluster(prepared: Prepared, grouping: Grouping) -> Colouring:
    sizes = grouping.sizes
    sizeable = np.flatnonzero(sizes > largest_stray(sizes, grouping.linked)) + 1
    table = np.full(len(sizes) + 2, STRAY, dtype=np.uint8)
    table[sizeable] = grouping.hues[sizeable - 1] % HUES
    table[NOISE], table[-1] = UNCLUSTERED, PLAIN  # the last is reached by LEFT_OUT
    labels = prepared.narrowed(grouping.labels)
    codes = table[labels]
    special = []
    if strays := int(sizes.sum() - sizes[sizeable - 1].sum()):
        special.append((STRAY, f"Strays ({strays:,})"))
    if noise := np.count_nonzero(labels == NOISE):
        special.append((UNCLUSTERED, f"Noise ({noise:,})"))
    if grouping.border is not None and grouping.border.any():
        codes[prepared.narrowed(grouping.border) & (codes < HUES)] += HOLLOW
        special.append((HOLLOW + int(table[1]) % HUES, "Border"))
    if len(sizeable) > MOST_ENTRIES:
        return Colouring(codes, f"{len(sizeable):,} clusters, in repeating colours", tuple(special))
    names = [grouping.short(label) for label in sizeable.tolist()]
    texts = _sized(names, sizes[sizeable - 1].tolist(), prepared.noun)
    entries = list(zip(table[sizeable].tolist(), texts, strict=True))
    # With many clusters the key is cut short, and the odd marks most need explaining.
    entries = special + entries if len(sizeable) > 4 else entries + special
    return Colouring(codes, "Cluster", tuple(entries))


def by_centre(
    labels: Ints, sizes: Ints, hues: Ints, final: Grouping | None, noun: str
) -> Colouring:
    """A moment in a run. Once the result is known, centres go by their final numbers."""
    count = len(sizes) - 1
    order = (np.arange(count) if final is None or final.origins is None else final.origins)[
        :MOST_ENTRIES
    ].tolist()
    names = [final.short(n) if final else "" for n in range(1, len(order) + 1)]
    texts = _sized(names, sizes[order].tolist(), noun)
    entries = tuple(zip((hues[order] % HUES).tolist(), texts, strict=True))
    codes = np.append(hues % HUES, UNCLUSTERED).astype(np.uint8).take(labels)
    return Colouring(codes, "Cluster", entries, count - len(order))


def by_value(values: Floats, title: str) -> Colouring:
    known = np.isfinite(values)
    sample = values[known][:: max(1, len(values) // 100_000)]
    low, high = np.quantile(sample, (0.01, 0.99), method="nearest") if len(sample) else (0, 1)
    if low == high:  # such as a gene that few cells express
        low, high = values[known].min(), values[known].max()
    share = (np.where(known, values, low).clip(low, high) - low) / ((high - low) or 1)
    codes = np.where(known, FIRST_LEVEL + (share * (LEVELS - 1)).round(), UNCLUSTERED)
    return Colouring(codes.astype(np.uint8), title, extent=(float(low), float(high)))


def by_column(prepared: Prepared, name: str) -> Work[Colouring]:
    yield Progress("Colouring")
    dataset, units, points = prepared.dataset, prepared.units, prepared.problem.points
    if name in prepared.columns and units and points is not None:
        column = prepared.columns.index(name)
        values = points[:, column] * units.spread[column] + units.shift[column]
        return by_value(values, units.title(column, name))
    read = prepared.preprocessor.columns if prepared.preprocessor else ()
    if prepared.data_type.amounts and units and not units.by_row and name in read:
        values = (yield from feature_values(prepared, (name,)))[:, 0]
        done = ["normalised"] * (prepared.settings["normalise"] != "none")
        done += ["log2"] * (prepared.settings["transform"] in ("log", "log2"))
        return by_value(values, ", ".join([name, *done]))
    if name in dataset.numeric:
        values = prepared.narrowed(dataset.numbers([name])[:, 0])
        if len(np.unique(values)) > MOST_NUMERIC_CATEGORIES:
            return by_value(values, name)
    groups, texts = dataset.table.groups(name)
    groups = prepared.narrowed(groups)
    sizes = np.bincount(groups[groups >= 0], minlength=len(texts))
    listed = np.flatnonzero(sizes)[:MOST_ENTRIES]
    names = distinctive([texts[at] for at in listed.tolist()])
    named = _sized(names, sizes[listed].tolist(), prepared.noun)
    entries = list(zip((listed % HUES).tolist(), named, strict=True))
    if missing := len(groups) - int(sizes.sum()):
        entries.append((UNCLUSTERED, f"missing ({missing:,})"))
    codes = np.where(groups < 0, UNCLUSTERED, groups % HUES).astype(np.uint8)
    return Colouring(codes, name, tuple(entries), int(np.count_nonzero(sizes)) - len(listed))


def shaped_by(prepared: Prepared, name: str) -> Work[Shaping]:
    """The commonest categories get a shape each, and all else a cross."""
    yield Progress("Choosing shapes")
    groups, texts = prepared.dataset.table.groups(name)
    groups = prepared.narrowed(groups)
    sizes = np.bincount(groups[groups >= 0], minlength=len(texts))
    present = int(np.count_nonzero(sizes))
    listed = np.sort(np.argsort(-sizes, kind="stable")[: min(SHAPES, present)])
    table = np.full(len(texts) + 1, CROSS, dtype=np.int8)  # the last is reached by the missing
    table[listed] = np.arange(len(listed))
    entries = list(enumerate(distinctive([texts[at] for at in listed.tolist()])))
    rest = [counted(present - len(listed), "other")] * (present > len(listed))
    if rest := rest + ["missing"] * bool(sizes.sum() < len(groups)):
        entries.append((CROSS, " or ".join(rest)))
    return Shaping(table[groups], name, tuple(entries))
