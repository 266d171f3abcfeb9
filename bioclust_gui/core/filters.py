"""Filters choose the rows that are clustered. The others are exported with no cluster."""

import operator
import re
from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from bioclust_gui.core.arrays import Bools, Floats
from bioclust_gui.core.dataset import Dataset
from bioclust_gui.core.errors import InputError
from bioclust_gui.core.wording import listed, suggestion

ORDERINGS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
RELATIONS = ("=", "!=", *ORDERINGS)
_RELATION = re.compile(r"\s*(!=|<=|>=|==?|<|>)\s*")


class Filter(ABC):
    @abstractmethod
    def passing(self, dataset: Dataset) -> Bools: ...

    @abstractmethod
    def describe(self) -> str:
        """The rows that pass, in a few words: "species = Gentoo", "inside gate 1"."""

    def __str__(self) -> str:
        return self.describe()

    def check_rows(self, dataset: Dataset, rows: int) -> None:
        if dataset.rows != rows:
            raise InputError(
                f"The filter “{self}” was made on other data. To use it on {dataset.name}, label "
                "them with the saved analysis.",
                setting="where",
            )


@dataclass(frozen=True)
class Comparison(Filter):
    """A condition as typed, such as "mass > 4200". A column's name may hold these signs too."""

    text: str

    def __str__(self) -> str:
        return self.text

    def describe(self) -> str:
        return (
            _RELATION.sub(r" \1 ", self.text)
            if len(_RELATION.findall(self.text)) == 1
            else self.text
        )

    def passing(self, dataset: Dataset) -> Bools:
        column, relation, value = self._parts(dataset)
        number = _number(value)
        if relation in ORDERINGS:
            if number is None:
                raise self._refusal(
                    f"{relation} needs a number, such as 4200 or 0.5, not “{value}”."
                )
            return ORDERINGS[relation](self._values(dataset, column), number)
        equal = dataset.table.among(column, [value])
        if number is not None and column in dataset.numeric:
            equal = equal | (dataset.numbers([column])[:, 0] == number)
        elif not equal.any() and relation != "!=":
            texts = dataset.table.groups(column)[1]
            raise self._refusal(f"No row has “{value}” in {column}. {suggestion(value, texts)}")
        return ~equal if relation == "!=" else equal

    def _parts(self, dataset: Dataset) -> tuple[str, str, str]:
        splits = [
            (self.text[: at.start()].strip(), at[1], self.text[at.end() :].strip())
            for at in _RELATION.finditer(self.text)
        ]
        if not splits:
            raise self._refusal(f"Write a column, one of {listed(RELATIONS)}, and a value.")
        names = {name.casefold(): name for name in dataset.names} | {n: n for n in dataset.names}
        for name, relation, value in reversed(splits):
            if column := names.get(name) or names.get(name.casefold()):
                return column, relation, value
        name = splits[0][0]
        advice = suggestion(name, dataset.names)
        raise self._refusal(f"The column “{name}” is not in {dataset.name}. {advice}")

    def _values(self, dataset: Dataset, column: str) -> Floats:
        if column not in dataset.matrix_columns:
            raise self._refusal(
                f"The column “{column}” does not hold numbers. Use = or != with it."
            )
        return dataset.numbers([column])[:, 0]

    def _refusal(self, cause: str) -> InputError:
        return InputError(f"The filter “{self.text}” cannot be used. {cause}", setting="where")


def _number(text: str) -> float | None:
    try:  # a decimal comma is welcome, unless it could be a thousands separator
        value = float(text if re.fullmatch(r"[1-9]\d{0,2},\d{3}", text) else text.replace(",", "."))
    except ValueError:
        return None
    return None if np.isnan(value) else value
