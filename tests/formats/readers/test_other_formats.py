"""Parquet, alignments, and formats that are only named."""

import pandas as pd
import pytest
from files_samples import SAMPLES, TEXTS
from files_support import opened, refusal, typed, values


def test_parquet():
    dataset = opened(SAMPLES["parquet"])
    assert values(dataset) == [[1.5, 7], [None, None], [3, 2]]
    assert typed(dataset)[::2] == [["a", "1.5", "7"], ["", "3", "2"]]
    assert "damaged" in str(refusal(SAMPLES["parquet"][:-20]))


def test_parquet_row_names():
    dataset = opened(pd.DataFrame({"x": [0.1, 1 / 3]}, ["a", "b"]).to_parquet())
    assert (dataset.row_names([0, 1]), values(dataset)) == (["a", "b"], [[0.1], [1 / 3]])


@pytest.mark.parametrize(
    ("text", "names", "letters"),
    [
        (TEXTS["clustal"], "a b", b"ACGT AC-T"),
        (TEXTS["nexus"], "a b", b"ACGT AC-T"),
        (TEXTS["interleaved"], "alpha beta", b"ACGTGGCC AC-TGGCA"),
        ("2 6\nTenlettersACGTAC\nb         ACGTAA\n", "Tenletters b", b"ACGTAC ACGTAA"),
        ("2 8\na         ACGT\nGGCC\nb         AC-T\nGGCA\n", "a b", b"ACGTGGCC AC-TGGCA"),
    ],
)
def test_alignments(text, names, letters):
    dataset = opened(text.replace("\n", "\r\n"))
    assert dataset.row_names([0, 1]) == names.split()
    assert b" ".join(dataset.sequences.letters) == letters


@pytest.mark.parametrize(
    ("start", "named"),
    [
        ("##fileformat=VCFv4.2\n#CHROM\tPOS\n1\t5\n1\t9\n", "VCF"),
        ('{"format_url": "http://biom-format.org",\n"data": [[0,1,2],\n[1,2,3]]}', "BIOM"),
        ('[{"x": 1,\n"y": 2}]', "JSON"),
        ('<?xml version="1.0"?>\n<GraphPadPrismFile>', "Prism"),
        ('<?xml version="1.0"?>\n<mzML>', "XML"),
        ("%%MatrixMarket matrix coordinate real general\n2 2 1\n1 1 3\n", "Matrix Market"),
        ("@r1\nACGT\n+\nIIII\n", "FASTQ"),
        ("((a:1,b:2):1,c:3);\n", "Newick"),
        (b"\x89HDF\r\n\x1a\n\0\0", "HDF5"),
        ("#NEXUS\nbegin trees;\ntree t = (a,b);\nend;\n", "NEXUS"),
    ],
)
def test_other_formats_are_named(start, named):
    assert named in str(refusal(start))


@pytest.mark.parametrize("first", ["[1] a", "PAR1", "<id>", "(a)", "MUSCLE", "@id", "ID"])
def test_tables_that_begin_alike(first):
    assert opened(f"{first},x\na,1.5\nb,2.5\n").features == ("x",)
