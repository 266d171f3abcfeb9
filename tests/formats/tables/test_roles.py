"""Which columns are IDs, measurements and annotations, also once transposed."""

import numpy as np
import pytest
from files_support import column, notes, opened, typed, values

ROWS = 40
SHUFFLED = np.random.default_rng(0).permutation(ROWS)


def with_column(name, cells, **overrides):
    rows = [f"{cell},{at * 0.37 % 1:.2f},{at * 7 % 11}.5" for at, cell in enumerate(cells)]
    return opened("\n".join(rows if name is None else [f"{name},u,v", *rows]), **overrides)


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("SampleID", SHUFFLED * 3),
        ("patient_no", SHUFFLED * 3),
        ("Sample code number", SHUFFLED * 3),
        ("ENTREZ_GENE_ID", SHUFFLED * 3),
        ("id", SHUFFLED / 10),
        ("", SHUFFLED * 3),
        ("Tier-Nr.", SHUFFLED * 3),
        ("thing", range(101, ROWS + 101)),
        ("X", range(1, ROWS + 1)),
        ("thing", [f"{n:03}" for n in SHUFFLED]),
        ("thing", 10**17 + SHUFFLED),
        ("thing", [f"t{n}" for n in SHUFFLED]),
        (None, 800_000 + SHUFFLED * 991),
    ],
)
def test_ids(name, cells):
    dataset = with_column(name, cells)
    assert (dataset.id_column, dataset.features) == (dataset.names[0], dataset.names[1:])


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("Year", 1980 + SHUFFLED),
        ("season", 2007 + SHUFFLED % 3),
        ("harvest", 2007 + SHUFFLED % 3),
        ("Replicate", SHUFFLED % 3),
        ("frame", SHUFFLED // 5),
        (None, np.arange(ROWS) // 15),
        ("sparse", [n + 0.5 if n < 10 else "" for n in SHUFFLED]),
        ("wordy", [n + 0.5 if n > 12 else "lost" for n in SHUFFLED]),
    ],
)
def test_numbers_that_start_unticked(name, cells):
    dataset = with_column(name, cells)
    assert dataset.annotations == dataset.names[:1]
    assert dataset.numeric == dataset.names
    assert dataset.names[0] in notes(dataset)


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("sample1", SHUFFLED),
        ("Sample 2", SHUFFLED),
        ("rep_1", SHUFFLED),
        ("lipid", SHUFFLED),
        ("NO", SHUFFLED),
        ("cell number", SHUFFLED),
        ("age_years", SHUFFLED),
        ("mass", 1950 + SHUFFLED),
        ("elevation_m", 1900 + 50 * (SHUFFLED % 5)),
        ("thing", 1900 + 50 * (SHUFFLED % 5)),
        ("Altitude", 1998 + SHUFFLED % 5),
        ("summit (m)", 1998 + SHUFFLED % 5),
        ("rain mm/yr", 1950 + SHUFFLED),
        ("population", 800_000 + SHUFFLED * 991),
        ("shannon index", SHUFFLED / 10),
        ("x", range(ROWS)),
        ("constant", [0] * ROWS),
        (None, SHUFFLED),
    ],
)
def test_measurements_that_resemble_bookkeeping(name, cells):
    dataset = with_column(name, cells)
    assert dataset.features == dataset.names


def test_a_counter_is_clustered_if_there_is_nothing_else():
    assert opened("n\n" + "\n".join(map(str, range(20)))).features == ("n",)


def test_points_on_a_line_keep_their_only_coordinate():
    assert len(opened("".join(f"{n} 0\n" for n in range(20))).features) == 2


def test_counts_of_things_are_measurements():
    assert len(opened("name,protein,genes,individuals\na,4,900,3\nb,2,700,5\n").features) == 3


def test_names_make_a_better_id_than_a_counter():
    assert (
        opened(",gene,x\n" + "".join(f"{n},g{n},{n % 3}\n" for n in range(9))).id_column == "gene"
    )


def test_id_setting():
    assert with_column("id", SHUFFLED, id_column="").id_column is None
    assert with_column("id", SHUFFLED, id_column="U").features == ("v",)


GENES = "gene,about,s1,s2\ng1,kinase,1.10,2\ng1,other,n.a.,4\nyear,third,5,6\n"


def test_transposing_keeps_cells_as_typed():
    dataset = opened(GENES, transpose=True)
    assert dataset.names == ("sample", "g1", "g1_2", "year")
    assert typed(dataset) == [["s1", "1.10", "n.a.", "5"], ["s2", "2", "4", "6"]]
    assert values(dataset) == [[1.1, None, 5], [2, 4, 6]]
    assert dataset.transposed
    assert "about" in notes(dataset)


def test_transposing_takes_names_from_the_chosen_id():
    assert opened(GENES, transpose=True, id_column="about").features == ("kinase", "other", "third")


def test_row_of_groups_becomes_an_annotation():
    dataset = opened("gene,s1,s2\ngroup,sick,well\ng1,1,2\ng2,3,5\n", transpose=True)
    assert (dataset.features, column(dataset, "group")) == (("g1", "g2"), ["sick", "well"])
