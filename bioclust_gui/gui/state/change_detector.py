"""Lets a panel redo only the parts whose inputs have changed."""

import weakref
from typing import Any

import numpy as np


def _has_identity(value: Any) -> bool:
    by_identity = type(value).__eq__ is object.__eq__ and hasattr(value, "__weakref__")
    return by_identity or isinstance(value, np.ndarray)


def _same(kept: Any, value: Any) -> bool:
    if _has_identity(value):
        return isinstance(kept, weakref.ref) and kept() is value
    return not isinstance(kept, weakref.ref) and kept == value


class ChangeDetector:
    """Data are remembered weakly, so that a hidden panel keeps no old table in memory."""

    def __init__(self) -> None:
        self._inputs: list[Any] | None = None

    def differs(self, *inputs: Any) -> bool:
        """Whether these inputs differ from the last ones. Arrays are compared by identity."""
        if self._inputs is not None and all(map(_same, self._inputs, inputs)):
            return False
        self._inputs = [weakref.ref(each) if _has_identity(each) else each for each in inputs]
        return True

    def forget(self) -> None:
        self._inputs = None
