"""The step that compresses large values."""

from dataclasses import dataclass

import numpy as np

from bioclust_gui.core.arrays import Bools, Floats
from bioclust_gui.core.errors import InputError, Remedy
from bioclust_gui.preparation.batch import Batch, Step


@dataclass(frozen=True, eq=False)
class Transform(Step):
    name: str
    cofactor: float
    columns: Bools  # those that it applies to

    @property
    def words(self) -> tuple[str, str]:
        formula = "log2(x + 1)" if self.name == "log2" else f"arcsinh(x / {self.cofactor:g})"
        subject = "Values" if self.columns.all() else "Linear fluorescence channels"
        return formula, f"{subject} were transformed as {formula}."

    def apply(self, batch: Batch) -> None:
        if self.name == "log2" and (undefined := batch.values <= -1).any():
            raise InputError(
                f"Negative numbers have no logarithm, and {batch.place(undefined)}. "
                "Use no transform if the values are logarithms already, or else arcsinh.",
                setting="transform",
                remedy=Remedy("Use no transform", {"transform": "none"}),
            )
        self.in_place(batch.writable())

    def in_place(self, values: Floats) -> None:
        if self.name == "log2":
            np.log2(np.add(values, 1, out=values), out=values)
        elif self.name == "arcsinh":
            values[:, self.columns] = np.arcsinh(values[:, self.columns] / self.cofactor)

    def undone(self, values: Floats) -> Floats:
        with np.errstate(over="ignore"):
            if self.name == "log2":
                return np.exp2(values) - 1
            if self.name == "arcsinh":
                return np.where(self.columns, np.sinh(values) * self.cofactor, values)
        return values
