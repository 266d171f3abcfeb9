"""Distances between sequences, and the rules that keep poor sequences from merging clusters."""

import math
from functools import partial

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


def _min_overlap(dataset: Dataset, recipe: Recipe) -> float:
    """The setting, once it and the number of sequences are known to be within limits."""
    if dataset.rows > MOST_SEQUENCES:
        raise InputError(
            f"There are {dataset.rows:,} sequences, and at most {MOST_SEQUENCES:,} can be compared "
            "with one another. Split the file, for example by lineage."
        )
    if recipe[MIN_OVERLAP] > 1:
        raise InputError(
            f"{MIN_OVERLAP.label} is a share of the sites, from 0 to 1, not "
            f"{recipe[MIN_OVERLAP]:g}. For half of them, give 0.5.",
            setting="min_overlap",
        )
    return recipe[MIN_OVERLAP]


def _by_site(
    model: str, dataset: Dataset, points: Floats | None, unit: float, recipe: Recipe
) -> Work[Space]:
    from bioclust_gui.compute.sequences.packing import pack
    from bioclust_gui.compute.sequences.sites import distances, poorly_overlapping

    share, sequences = _min_overlap(dataset, recipe), dataset.sequences
    assert sequences is not None
    packed = yield from pack(sequences.letters, sequences.alphabet)
    needed = max(1, math.ceil(share * packed.sites * (1 - 1e-9)))
    failed = packed.covered < needed
    usual = 0 if failed.all() else np.median(packed.covered[~failed])
    weak = ~failed & (packed.covered < WELL_COVERED * usual * (1 - 1e-9))
    apart = yield from poorly_overlapping(packed, needed)
    measure = partial(distances, packed, model, needed)
    return Space(
        dataset.rows,
        measure,
        weak=weak if weak.any() else None,
        failed=failed,
        inclusive=True,
        counts=model == "snp",
        notes=(
            *_note(failed, _failure(share)),
            *_note(weak, "low coverage: may join its nearest cluster, but never links two"),
            *_note(apart, "overlaps too little with some other sequences to link to them"),
        ),
        within=measure,
        seconds_per_pair=2e-8 + 1e-9 * (packed.varying[0].size + packed.patchy[0].size),
        sorted_rows=partial(_sorted_rows, sequences),
    )


def _by_edits(dataset: Dataset, points: Floats | None, unit: float, recipe: Recipe) -> Work[Space]:
    from rapidfuzz.distance import Levenshtein
    from rapidfuzz.process import cdist

    from bioclust_gui.compute.sequences.packing import GAPS, LETTERS

    share, sequences = _min_overlap(dataset, recipe), dataset.sequences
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


def _failure(share: float) -> str:
    known = f"under {share * 100:g}% of its sites are" if share else "none of its sites is"
    return f"links to nothing: {known} known"


def _note(rows: Bools, text: str) -> tuple[RowNote, ...]:
    return (RowNote(text, np.flatnonzero(rows)),) if rows.any() else ()


def _sorted_rows(sequences: Sequences) -> Ints:
    return np.array(sorted(range(len(sequences.letters)), key=sequences.letters.__getitem__))


def _site_metric(name: str, label: str, help: str, *alphabets: str) -> Metric:
    return Metric(
        name,
        label,
        help,
        partial(_by_site, name),
        kind="sequences",
        alphabets=alphabets,
        needs_alignment=True,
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
        kind="sequences",
        parameters=(MIN_OVERLAP,),
    ),
)
