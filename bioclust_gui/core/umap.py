"""A UMAP: a picture of the clustered rows, from which no cluster is ever computed."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True, eq=False)
class Umap:
    positions: np.ndarray  # float32, rows by 2; NaN for a row that has no place
    neighbours: int
    min_dist: float
    epochs: int
    seed: int
    sample: int = 0  # how many rows were laid out, if the others were only placed among them
