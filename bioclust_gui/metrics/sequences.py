"""Distances between sequences, and the rules that keep poor sequences from merging clusters."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from bioclust_gui.core.arrays import Bools, Floats, Ints
from bioclust_gui.core.dataset import Dataset, RowNote, Sequences
from bioclust_gui.core.errors import InputError
from bioclust_gui.core.parameters import Parameter
from bioclust_gui.core.recipe import Recipe
from bioclust_gui.core.space import Space
from bioclust_gui.core.work import Progress, Work
from bioclust_gui.metrics.metric import Metric

MOST_SEQUENCES = 200_000
MOST_UNALIGNED_LETTERS = 20_000_000
LONGEST_UNALIGNED = 100_000
WELL_COVERED = 0.9  # of the median coverage

MIN_OVERLAP = Parameter[float](
    "min_overlap",
    "Least overlap",
    "Two sequences never link if they can be compared at a smaller share of the sites than this.",
    "number",
    0.5,
    advanced=True,
)


def _check_count(dataset: Dataset) -> None:
    if dataset.rows > MOST_SEQUENCES:
        raise InputError(
            f"There are {dataset.rows:,} sequences, and at most {MOST_SEQUENCES:,} can be compared "
            "with one another. Split the file, for example by lineage."
        )


def _min_overlap(recipe: Recipe) -> float:
    if recipe[MIN_OVERLAP] > 1:
        raise InputError(
            f"{MIN_OVERLAP.label} is a share of the sites, from 0 to 1, not "
            f"{recipe[MIN_OVERLAP]:g}. For half of them, give 0.5.",
            setting="min_overlap",
        )
    return recipe[MIN_OVERLAP]


@dataclass(frozen=True, eq=False)
class Coverage:
    """Which rows are too poorly known to link, or to link two others."""

    needed: int  # the fewest sites that two must share
    failed: Bools
    weak: Bools
    notes: tuple[RowNote, ...]

    @staticmethod
    def of(covered: Ints, sites: int, recipe: Recipe, noun: str = "sites") -> "Coverage":
        share = _min_overlap(recipe)
        needed = max(1, math.ceil(share * sites * (1 - 1e-9)))
        failed = covered < needed
        usual = 0 if failed.all() else np.median(covered[~failed])
        weak = ~failed & (covered < WELL_COVERED * usual * (1 - 1e-9))
        low = "low coverage: may join its nearest cluster, but never links two"
        return Coverage(
            needed, failed, weak, (*_note(failed, _failure(share, noun)), *_note(weak, low))
        )

    def space(
        self, between: Callable[[Ints, Ints], Floats], more: tuple[RowNote, ...] = (), **rest: Any
    ) -> Space:
        weak = self.weak if self.weak.any() else None
        return Space(
            len(self.weak),
            between,
            weak=weak,
            failed=self.failed,
            inclusive=True,
            notes=self.notes + more,
            **rest,
        )


def _by_site(
    model: str, dataset: Dataset, points: Floats | None, unit: float, recipe: Recipe
) -> Work[Space]:
    from bioclust_gui.compute.sequences.packing import pack
    from bioclust_gui.compute.sequences.sites import distances, poorly_overlapping

    _check_count(dataset)
    sequences = dataset.sequences
    assert sequences is not None
    packed = yield from pack(sequences.letters, sequences.alphabet)
    coverage = Coverage.of(packed.covered, packed.sites, recipe)
    apart = yield from poorly_overlapping(packed, coverage.needed)
    measure = partial(distances, packed, model, coverage.needed)
    return coverage.space(
        measure,
        _note(apart, "overlaps too little with some other sequences to link to them"),
        counts=model == "snp",
        within=measure,
        seconds_per_pair=2e-8 + 1e-9 * (packed.varying[0].size + packed.patchy[0].size),
        sorted_rows=partial(_sorted_rows, sequences),
    )


def _by_edits(dataset: Dataset, points: Floats | None, unit: float, recipe: Recipe) -> Work[Space]:
    from rapidfuzz.distance import Levenshtein
    from rapidfuzz.process import cdist

    from bioclust_gui.compute.sequences.packing import GAPS, LETTERS

    _check_count(dataset)
    share, sequences = _min_overlap(recipe), dataset.sequences
    assert sequences is not None
    spelling = bytes.maketrans(b"U", b"T") if sequences.alphabet == "dna" else None
    texts, failed = np.empty(dataset.rows, object), np.empty(dataset.rows, np.bool_)
    total = 0
    for row, sequence in enumerate(sequences.letters):
        texts[row] = text = sequence.translate(spelling, GAPS)
        known = len(text) - len(text.translate(None, LETTERS[sequences.alphabet]))
        failed[row] = known < max(1, share * len(text))
        total += len(text)
        if total > MOST_UNALIGNED_LETTERS or len(text) > LONGEST_UNALIGNED:
            raise InputError(
                f"Edit distance takes up to {MOST_UNALIGNED_LETTERS:,} letters in all and "
                f"{LONGEST_UNALIGNED:,} in one sequence, and this file has more. Align the "
                "sequences (with MAFFT, say) and compare them site by site, which is far quicker.",
                setting="metric",
            )
        if row % 2000 == 0:
            yield Progress("Preparing the sequences", row / dataset.rows)

    def measure(first: Ints, second: Ints, limit: float | Floats = math.inf) -> Floats:
        most = np.max(limit, initial=0)
        cutoff = int(most) if most < LONGEST_UNALIGNED else None
        ours, theirs = texts[first].tolist(), texts[second].tolist()
        block = cdist(ours, theirs, scorer=Levenshtein.distance, score_cutoff=cutoff).astype(float)
        block[(failed[first, None] | failed[second]) & (first[:, None] != second)] = np.inf
        return block

    return Space(
        dataset.rows,
        measure,
        failed=failed,
        inclusive=True,
        counts=True,
        notes=_note(failed, _failure(share)),
        within=measure,
        seconds_per_pair=1e-7 + 2e-11 * (total / dataset.rows) ** 2,
        sorted_rows=partial(_sorted_rows, sequences),
    )


def _failure(share: float, noun: str = "sites") -> str:
    known = f"under {share * 100:g}% of its {noun} are" if share else f"none of its {noun} is"
    return f"links to nothing: {known} known"


def _note(rows: Bools, text: str) -> tuple[RowNote, ...]:
    return (RowNote(text, np.flatnonzero(rows)),) if rows.any() else ()


def _sorted_rows(sequences: Sequences) -> Ints:
    return np.array(sorted(range(len(sequences.letters)), key=sequences.letters.__getitem__))


_SOURCES = {
    "jc69": "Jukes and Cantor 1969",
    "k80": "Kimura 1980",
    "tn93": "Tamura and Nei 1993",
    "poisson": "Zuckerkandl and Pauling 1965",
}


def _site_metric(name: str, label: str, help: str, *alphabets: str) -> Metric:
    return Metric(
        name,
        label,
        help,
        partial(_by_site, name),
        kind="sequences",
        alphabets=alphabets,
        needs_alignment=True,
        unit={"snp": "SNPs", "p": "differences per site"}.get(name, "substitutions per site"),
        source=_SOURCES.get(name, ""),
        parameters=(MIN_OVERLAP,),
    )


METRICS = (
    _site_metric("snp", "SNP count", "The number of differing sites. For outbreaks.", "dna"),
    _site_metric(
        "p", "p-distance", "The share of sites that differ. For close relatives.", "dna", "protein"
    ),
    _site_metric("jc69", "JC69", "Substitutions per site, if all changes are as likely.", "dna"),
    _site_metric(
        "k80", "K80", "Like JC69, with its own rate for transitions. For barcodes.", "dna"
    ),
    _site_metric(
        "tn93", "TN93", "Like K80, with unequal base frequencies. For HIV transmission.", "dna"
    ),
    _site_metric(
        "poisson", "Poisson", "Substitutions per site, allowing for repeated changes.", "protein"
    ),
    Metric(
        "edit",
        "Edit distance",
        "The fewest letters to change, add or remove. For sequences that are not aligned.",
        _by_edits,
        unit="edits",
        source="Levenshtein 1966",
        kind="sequences",
        parameters=(MIN_OVERLAP,),
    ),
)
