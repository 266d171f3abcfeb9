"""Distance matrices, square or as PHYLIP."""

import numpy as np
import pytest
from files_support import column, opened, refusal

SQUARE = [[0, 5, 40], [5, 0, 38], [40, 38, 0]]
LABELLED = ",a,b,c\na,0,5,40\nb,5,0,38\nc,40,38,0\n"


@pytest.mark.parametrize(
    ("text", "ids"),
    [
        (LABELLED, "a|b|c"),
        ("snp-dists 0.8.2" + LABELLED.replace(",", "\t"), "a|b|c"),
        ('"a" "b" "c"\n"a" 0 5 40\n"b" 5 0 38\n"c" 40 38 0\n', "a|b|c"),
        (",7,3,9\n7,0,5,40\n3,5,0,38\n9,40,38,0\n", "7|3|9"),
        (",X1,X2,X3\n1,0,5,40\n2,5,0,38\n3,40,38,0\n", "1|2|3"),
        (",c,a,b\na,40,0,5\nb,38,5,0\nc,0,40,38\n", "a|b|c"),
        (",a,b,c\na,,,\nb,5,,\nc,40,38,\n", "a|b|c"),
        (",a,b,c\na,0,5,40\nb,,0,38\nc,,,0\n", "a|b|c"),
        ("a,b,c\n0,5,40\n5,0,38\n40,38,0\n", "a|b|c"),
        ("a,0,5,40\nb,5,0,38\nc,40,38,0\n", "a|b|c"),
        ("0 5 40\n5 0 38\n40 38 0\n", "1|2|3"),
        ("  3\na 0 5 40\nb 5 0\n 38\nc 40 38 0\n", "a|b|c"),
        ("3\n7\t0\t5\t40\n3\t5\t0\t38\n9\t40\t38\t0\n", "7|3|9"),
        ("3\na_rather_long_name\nb 5\nc 40 38\n", "a_rather_long_name|b|c"),
        ("3\nStrain 1  \nStrain 2   5\nTenletters40.0\n  38\n", "Strain 1|Strain 2|Tenletters"),
        ("3\na 5 40\nb 38\nc\n", "a|b|c"),
        ("3\na 0 5 40\nb 0 38\nc 0\n", "a|b|c"),
        ("1: a 0 5 40\n2: b 5 0 38\n3: c 40 38 0\n", "a|b|c"),
        ("3\na 0\nb 5 0\nc 40 38 0\n", "a|b|c"),
    ],
)
def test_layouts(text, ids):
    dataset = opened(text)
    assert (dataset.kind, dataset.distances.tolist()) == ("distances", SQUARE)
    assert column(dataset, "id") == ids.split("|")


@pytest.mark.parametrize("text", [LABELLED, "3\na 0 5 40\nb 5 0 38\nc 40 38 0\n"])
@pytest.mark.parametrize(
    ("cell", "fault"), [("59", "symmetric"), ("-38", "negative"), ("nan", "incomplete")]
)
def test_faulty_cell_is_named(text, cell, fault):
    message = str(refusal(text.replace("38", cell, 1)))
    assert "row b, column c" in message
    assert fault in message


def test_missing_rows():
    assert "square" in str(refusal(LABELLED[: LABELLED.index("c,40")]))
    assert "square" in str(refusal(",a,b\na,0,5\nb,5,0\nc,40,38\n"))
    assert "cut short" in str(refusal("3\na 0 5 40\nb 5 0 38\n"))


def test_infinite_distances_are_kept():
    assert np.isinf(opened(LABELLED.replace("38", "Inf")).distances[1, 2])


@pytest.mark.parametrize(
    "text",
    [
        ",a,b\na,0.9,0.1\nb,0.4,0.6\n",
        "x,y\n0,1\n1,0\n",
        "0,1,2\n3,0,5\n6,7,0\n",
        "3\n4\n5\n6\n",
        "3\n0 1\n2 3\n4 5\n",
    ],
)
def test_tables_that_only_resemble_distances(text):
    assert opened(text).kind == "table"


def test_kind_can_be_overruled():
    assert opened(LABELLED, kind="table").features == ("a", "b", "c")
    assert opened("0,1\n1,0\n", kind="distances").distances.tolist() == [[0, 1], [1, 0]]


@pytest.mark.parametrize("phylip", [False, True])
def test_preview_of_a_large_matrix(phylip):
    square = np.abs(np.subtract.outer(*[np.arange(400.0)] * 2))
    names = [f"s{at}" for at in range(400)]
    rows = ["\t".join([name, *map(str, row)]) for name, row in zip(names, square, strict=True)]
    text = "\n".join(["400" if phylip else "\t".join(["", *names]), *rows])
    top = opened(text, preview=True)
    assert (top.kind, top.source.partial) == ("distances", True)
    assert np.array_equal(opened(text).distances, square)
