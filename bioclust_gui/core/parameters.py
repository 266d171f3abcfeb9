"""A setting is declared once; its form field, option, check and saved form all follow from it."""

import math
import re
from dataclasses import dataclass, field
from typing import Any, Final, Generic, Literal, TypeVar

import numpy as np

from bioclust_gui.core.errors import InputError
from bioclust_gui.core.filters import Comparison, Filter

AUTO: Final = "auto"
NO_CODE: Final = "none"
T = TypeVar("T")


@dataclass(frozen=True)
class Choice:
    value: str
    label: str
    help: str = ""


@dataclass(frozen=True)
class Parameter(Generic[T]):
    """T is the type of a settled value. A default of AUTO is chosen from the data; None is off."""

    name: str
    label: str
    help: str
    type: Literal[
        "integer",
        "number",
        "numbers",
        "choice",
        "flag",
        "text",
        "names",
        "points",
        "filters",
        "codes",
    ]
    default: T | Literal["auto"] | None
    choices: tuple[Choice, ...] = ()
    minimum: float = 0
    advanced: bool = False
    symbol: str = ""  # what stands before its value in a run's title
    # Settings that make a value of this one void when they change.
    depends_on: tuple[str, ...] = field(default=(), compare=False)

    @property
    def option(self) -> str:
        """The command-line spelling. A flag that is on by default is switched off by it."""
        dashed = self.name.replace("_", "-")
        if self.default is True:
            return f"--no-{dashed}"
        return f"-{dashed}" if len(dashed) == 1 else f"--{dashed}"

    def check(self, value: Any) -> Any:
        """Return the value in its plain, comparable form, or raise InputError."""
        if value is None:
            return self.default
        if self.default == AUTO and isinstance(value, str) and value.lower() == AUTO:
            return AUTO
        match self.type:
            case "integer" | "number":
                return self._number(value)
            case "numbers":
                parts = (
                    re.findall(r"[^\s,;]+", value) if isinstance(value, str) else np.ravel(value)
                )
                return tuple(sorted(set(map(self._number, parts)))) or None
            case "choice":
                return self._choice(value)
            case "flag":
                if not isinstance(value, bool | np.bool_):
                    raise self._refusal("True or False", value)
                return bool(value)
            case "names":
                return (value,) if isinstance(value, str) else tuple(map(str, value))
            case "points":
                return self._points(value)
            case "codes":
                return self._codes(value)
            case "filters":
                several = (value,) if isinstance(value, str | Filter) else value
                filters = (f if isinstance(f, Filter) else Comparison(str(f)) for f in several)
                return tuple(filters) or None
        return str(value)

    def _number(self, value: Any) -> float:
        whole = self.type == "integer"
        wanted = f"a {'whole ' if whole else ''}number of {self.minimum:g} or more"
        try:
            number = float(value)
        except (TypeError, ValueError, OverflowError):
            raise self._refusal(wanted, value) from None
        if not self.minimum <= number < math.inf or (whole and not number.is_integer()):
            raise self._refusal(wanted, value)
        return int(number) if whole else number

    def _choice(self, value: Any) -> str:
        values = [choice.value for choice in self.choices]
        if str(value).lower() not in values:
            raise self._refusal("one of " + ", ".join(values), value)
        return str(value).lower()

    def _codes(self, value: Any) -> tuple[str, ...] | None:
        """Numbers in their shortest spelling, or the word that says that there are none."""
        codes = [str(each).strip().lower() for each in np.atleast_1d(value).tolist()]
        if set(codes) == {NO_CODE}:
            return (NO_CODE,)
        try:
            return tuple(f"{float(code.replace('−', '-')):.15g}" for code in codes) or None
        except ValueError:
            raise self._refusal(f"a number or {NO_CODE}", ", ".join(codes)) from None

    def _points(self, value: Any) -> tuple[tuple[float, ...], ...]:
        wanted = "a table of finite numbers, one row for each centre"
        try:
            points = np.asarray(value, dtype=np.float64)
        except (TypeError, ValueError):
            raise self._refusal(wanted) from None
        if points.ndim not in (1, 2) or not points.size or not np.isfinite(points).all():
            raise self._refusal(wanted)
        return tuple(map(tuple, points.reshape(len(points), -1).tolist()))

    def _refusal(self, wanted: str, value: Any = None) -> InputError:
        given = "" if value is None else f", not {value}"
        return InputError(f"{self.label} must be {wanted}{given}.", setting=self.name)
