"""Compensation: undoing each dye's spill into the others' detectors (Bagwell and Adams 1993)."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from bioclust_gui.core.arrays import Floats
from bioclust_gui.core.errors import InputError, Remedy


@dataclass(frozen=True, eq=False)
class Compensation:
    channels: list[int]
    inverse: Floats

    def apply(self, values: Floats) -> None:
        """In place. einsum adds in one order for every row, which a matrix product does not."""
        values[:, self.channels] = np.einsum("ij,jk->ik", values[:, self.channels], self.inverse)


def compensation_of(
    name: str, keywords: Mapping[str, str], detectors: Sequence[str]
) -> Compensation | None:
    """None if there is nothing to undo. $COMP is no such matrix: the instrument has applied it."""
    text = next(filter(None, map(keywords.get, ("spillover", "spill"))), "")
    size, *fields = (field.strip() for field in text.split(","))
    if not size.isdigit() or not int(size):
        return None
    count, places = int(size), {detector: at for at, detector in enumerate(detectors)}
    places = {str(at + 1): at for at in range(len(detectors))} | places
    if any(detector.lower().startswith(("comp-", "fjcomp-")) for detector in detectors):
        return None
    try:
        matrix = np.array(fields[count:], np.float64).reshape(count, count)
        if np.array_equal(matrix, np.eye(count)):
            return None
        channels = [places[field] for field in fields[:count]]
        inverse = np.linalg.inv(matrix).astype(np.float64)
        if not np.isfinite(inverse).all() or len(set(channels)) < count:
            raise ValueError(text)
    except (KeyError, ValueError) as error:
        raise InputError(
            f"The spillover matrix of {name} is damaged, or names channels that the file lacks. "
            "Export it again, or open it without compensation.",
            setting="compensation",
            remedy=Remedy("Open it uncompensated", {"compensation": False}),
        ) from error
    return Compensation(channels, inverse)
