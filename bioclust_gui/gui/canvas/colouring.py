"""Which mark each plotted row gets, and the key that explains them."""

from dataclasses import dataclass

import numpy as np

from bioclust_gui.core.arrays import Floats, Ints
from bioclust_gui.core.result import NOISE
from bioclust_gui.core.work import Progress, Work
from bioclust_gui.gui.charts.legend import MOST_ENTRIES, Key
from bioclust_gui.gui.charts.marks import CROSS, HUES, Mark, hue_mark
from bioclust_gui.gui.charts.theme import SEQUENTIAL, Theme, ramp
from bioclust_gui.gui.state.grouping import Grouping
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


@dataclass(frozen=True, eq=False)
class Colouring:
    codes: Ints  # for each clustered row, a place in the table of marks
    title: str = ""
    entries: tuple[tuple[int, str], ...] = ()
    more: int = 0
    extent: tuple[float, float] | None = None

    def key(self, theme: Theme) -> Key:
        marks = marks_for(theme)
        entries = tuple((marks[code], text) for code, text in self.entries)
        return Key(self.title, entries, self.more, self.extent and (SEQUENTIAL, *self.extent))


def plain(prepared: Prepared) -> Colouring:
    rows = prepared.problem.space.rows
    return Colouring(np.full(rows, PLAIN, dtype=np.uint8), "", ((PLAIN, f"Rows ({rows:,})"),))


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
    codes = table.take(labels)
    special = []
    if strays := int(sizes.sum() - sizes[sizeable - 1].sum()):
        special.append((STRAY, f"Strays ({strays:,})"))
    if noise := np.count_nonzero(labels == NOISE):
        special.append((UNCLUSTERED, f"Noise ({noise:,})"))
    if grouping.border is not None and grouping.border.any():
        codes[prepared.narrowed(grouping.border) & (codes < HUES)] += HOLLOW
        special.append((HOLLOW + int(table[1]) % HUES, "Border"))
    listed = min(len(sizeable), MOST_ENTRIES)
    entries = [
        (int(table[label]), f"{grouping.short(label)} ({sizes[label - 1]:,})")
        for label in sizeable[:listed].tolist()
    ]
    # With many clusters the key is cut short, and the odd marks most need explaining.
    entries = special + entries if listed > 4 else entries + special
    return Colouring(codes, "Cluster", tuple(entries), len(sizeable) - listed)


def by_centre(labels: Ints, sizes: Ints, hues: Ints, final: Grouping | None) -> Colouring:
    """A moment in a run. Once the result is known, centres go by their final numbers."""
    count = len(sizes) - 1
    order = (np.arange(count) if final is None or final.origins is None else final.origins)[
        :MOST_ENTRIES
    ].tolist()
    names = [f"{final.short(n)} " if final else "" for n in range(1, len(order) + 1)]
    entries = tuple(
        (int(hues[centre]) % HUES, f"{name}({sizes[centre]:,})")
        for centre, name in zip(order, names, strict=True)
    )
    codes = np.append(hues % HUES, UNCLUSTERED).astype(np.uint8).take(labels)
    return Colouring(codes, "Cluster", entries, count - len(order))


def by_value(values: Floats, title: str) -> Colouring:
    known = np.isfinite(values)
    sample = values[known][:: max(1, len(values) // 100_000)]
    low, high = np.quantile(sample, (0.01, 0.99), method="nearest") if len(sample) else (0, 1)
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
    if name in dataset.numeric:
        values = prepared.narrowed(dataset.numbers([name])[:, 0])
        if len(np.unique(values)) > MOST_NUMERIC_CATEGORIES:
            return by_value(values, name)
    groups, texts = dataset.table.groups(name)
    groups = prepared.narrowed(groups)
    missing, *sizes = np.bincount(groups + 1, minlength=len(texts) + 1)[: MOST_ENTRIES + 1].tolist()
    entries = [(at, f"{texts[at]} ({size:,})") for at, size in enumerate(sizes) if size]
    entries += [(UNCLUSTERED, f"missing ({missing:,})")] * bool(missing)
    codes = np.where(groups < 0, UNCLUSTERED, groups % HUES).astype(np.uint8)
    return Colouring(codes, name, tuple(entries), len(texts) - len(sizes))
