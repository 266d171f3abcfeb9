"""The steps that turn a table's numbers into points, each keeping its own record."""

import math
from dataclasses import replace

import numpy as np

from bioclust_gui.compute import moments
from bioclust_gui.core.arrays import Bools, Floats, Ints
from bioclust_gui.core.dataset import Dataset, RowNote
from bioclust_gui.core.errors import InputError, Remedy
from bioclust_gui.core.parameters import AUTO
from bioclust_gui.core.wording import counted, listed
from bioclust_gui.core.work import Work
from bioclust_gui.pipeline import automatic
from bioclust_gui.pipeline.units import Transform, Units, standardise_rows

MOST_MISSING = 0.2
SAFE_MAGNITUDE = 1e100


class TableSteps:
    """Values on their way to being clustered. They are copied only when a step must write."""

    def __init__(self, dataset: Dataset, columns: tuple[str, ...]) -> None:
        self.dataset = dataset
        self.columns = columns
        self.values = self._source = dataset.numbers(columns)
        self.kept: Ints | None = None
        self.left_out: list[RowNote] = []
        self.filled: list[RowNote] = []
        self.done: list[tuple[str, str]] = []  # each step in a few words, and as a sentence
        self.transform = Transform("none", 1.0, np.zeros(len(columns), dtype=bool))
        self._magnitude = moments.largest_magnitude(self.values)
        self._has_gaps = not math.isfinite(self._magnitude)

    def _writable(self) -> Floats:
        if self.values is self._source:
            self.values = self.values.copy()
        return self.values

    def _input_rows(self, chosen: Bools) -> Ints:
        return np.flatnonzero(chosen) if self.kept is None else self.kept[chosen]

    def _place(self, chosen: Bools) -> str:
        row, column = np.unravel_index(chosen.argmax(), chosen.shape)
        name = self.dataset.row_names(self._input_rows(np.arange(len(chosen)) == row))[0]
        return f"“{self.columns[column]}” holds {self.values[row, column]:g} for {name}"

    def leave_out(self, chosen: Bools, reason: str, setting: str = "") -> None:
        if chosen.all():
            raise InputError(
                f"No row of {self.dataset.name} can be clustered: {reason}. "
                "Choose other columns or another preparation.",
                setting=setting or "columns",
            )
        if chosen.any():
            self.left_out.append(RowNote(reason, self._input_rows(chosen)))
            self.kept = self._input_rows(~chosen)
            self.values = self.values[~chosen]

    def drop_marked(self) -> None:
        for note in self.dataset.left_out:
            marked = np.zeros(self.dataset.rows, dtype=bool)
            marked[note.rows] = True
            self.leave_out(marked if self.kept is None else marked[self.kept], note.text)

    def drop_incomplete(self, rule: str) -> None:
        if not self._has_gaps:
            return
        gaps = ~np.isfinite(self.values)
        np.copyto(self._writable(), np.nan, where=gaps)
        if rule == "exclude":
            self.leave_out(gaps.sum(axis=1) > 0, "missing values", "missing")
        else:
            too_many = gaps.sum(axis=1) > MOST_MISSING * len(self.columns) + 1e-9
            self.leave_out(too_many, f"over {MOST_MISSING:.0%} of its values are missing")
        if (empty := np.isnan(self.values).all(axis=0)).any():
            usable = tuple(np.array(self.columns)[~empty].tolist())
            raise InputError(
                f"There are no values in {listed(np.array(self.columns)[empty].tolist())} for "
                "the rows that can be clustered. Cluster on the other columns.",
                setting="columns",
                remedy=Remedy("Use the other columns", {"columns": usable}),
            )

    def _by_sample(self) -> Floats:
        """Genes down and samples across, as the file had them."""
        return np.ascontiguousarray(self.values.T) if self.dataset.transposed else self.values

    def per_million(self) -> None:
        if (negative := self.values < 0).any():
            raise InputError(
                f"Counts per million needs counts, but {self._place(negative)}. Turn it off.",
                setting="per_million",
                remedy=Remedy("Turn it off", {"per_million": False}),
            )
        samples = self._by_sample()
        totals = moments.mean_and_spread(samples)[0] * (~np.isnan(samples)).sum(axis=0)
        factors = 1e6 / np.where(totals > 0, totals, 1)
        self.values = self.values * (factors[:, None] if self.dataset.transposed else factors)
        self.done.append(("counts per million", "Each sample was scaled to a million counts."))

    def apply_transform(self, name: str, cofactor: float | str, counts: bool) -> None:
        channels = set(self.dataset.linear_channels)
        if name == AUTO:
            name = "arcsinh" if channels & {*self.columns} else "log2" if counts else "none"
        if name == "none":
            return
        linear = np.array([column in channels for column in self.columns])
        if name == "log2" and (undefined := self.values <= -1).any():
            raise InputError(
                f"Negative numbers have no logarithm, and {self._place(undefined)}. "
                "Use no transform if the values are logarithms already, or else arcsinh.",
                setting="transform",
                remedy=Remedy("Use no transform", {"transform": "none"}),
            )
        divisor = automatic.cofactor_for(self.dataset) if cofactor == AUTO else float(cofactor)
        some = name == "arcsinh" and linear.any()
        self.transform = Transform(name, divisor, linear if some else np.ones_like(linear))
        self.transform.apply(self._writable())
        formula = "log2(x + 1)" if name == "log2" else f"arcsinh(x / {divisor:g})"
        subject = "Linear fluorescence channels" if some else "Values"
        self.done.append((formula, f"{subject} were transformed as {formula}."))

    def keep_most_variable(self, count: int) -> None:
        spread = moments.mean_and_spread(np.ascontiguousarray(self._by_sample().T))[1]
        if count >= len(spread):
            return
        keep = np.zeros(len(spread), dtype=bool)
        keep[np.argsort(-spread, kind="stable")[:count]] = True
        if self.dataset.transposed:
            self.values = np.ascontiguousarray(self.values[:, keep])
            self.columns = tuple(np.array(self.columns)[keep].tolist())
            self.transform = replace(self.transform, columns=self.transform.columns[keep])
        else:
            self.leave_out(~keep, f"not among the {count:,} most variable")
        sentence = f"The {counted(count, 'gene')} with the largest variance were kept."
        self.done.append((f"{count:,} most variable", sentence))

    def fill(self) -> Work[None]:
        if not self._has_gaps:
            return
        from bioclust_gui.compute.knn_impute import fill_gaps

        gaps = np.isnan(self.values).sum(axis=1)
        for count in np.unique(gaps[gaps > 0]).tolist():
            text = f"{counted(count, 'missing value')} filled from the nearest rows"
            self.filled.append(RowNote(text, self._input_rows(gaps == count)))
        if self.filled:
            yield from fill_gaps(self._writable())

    def scale(self, how: str, may_be_negative: bool) -> tuple[str, Units, float]:
        """Returns the scaling used, the way back, and the true size of one clustered unit."""
        shift, spread = np.zeros(len(self.columns)), np.ones(len(self.columns))
        if how == "columns" or (how == AUTO and may_be_negative):
            mean, deviation = moments.mean_and_spread(self.values)
            if how == "columns" or automatic.needs_column_scaling(deviation, self.columns):
                shift, spread = mean, np.where(deviation > 0, deviation, 1.0)
                own = None if self.values is self._source else self.values
                self.values = np.subtract(self.values, shift, out=own)
                self.values /= spread
                self.done.append(("z-scores by column", "Each column was converted to z-scores."))
                return "columns", Units(self.transform, shift, spread, False), 1.0
        if how == "rows":
            flat = self.values.max(axis=1) == self.values.min(axis=1)
            self.leave_out(flat, "all its values are equal, so it has no z-scores", "scale")
            standardise_rows(self._writable())
            self.done.append(("z-scores by row", "Each row was converted to z-scores."))
            return "rows", Units(self.transform, shift, spread, True), 1.0
        self.done.append(("not scaled", "Columns were not standardised."))
        unit = self._tame_extremes()
        return "none", Units(self.transform, shift, spread * unit, False), unit

    def _tame_extremes(self) -> float:
        untouched = self.values is self._source
        magnitude = self._magnitude if untouched else moments.largest_magnitude(self.values)
        if magnitude == 0 or 1 / SAFE_MAGNITUDE < magnitude < SAFE_MAGNITUDE:
            return 1.0
        unit = float(np.ldexp(1.0, np.frexp(magnitude)[1] - 1))
        self.values = self.values / unit
        return unit
