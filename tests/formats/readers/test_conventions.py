"""The field's own tables. Every value here is made up."""

import gzip

import pytest
from files_samples import COUNTS, GCT, GEO, MAXQUANT, tabbed
from files_support import column, exported, labelled, notes, opened, refusal, saved, values


@pytest.mark.parametrize(
    ("text", "id_column", "features", "rows"),
    [
        (GCT, "id", "s1|s2", 2),
        (tabbed("#1.2||\n2|2|\nName|Description|1|2\na|7|1.5|2\nb|8|3|4\n"), "Name", "1|2", 2),
        (tabbed("#1.3\n1|2|0|0\nid|year|s2\na|2000|2\n"), "id", "year|s2", 1),
        (GEO, "ID_REF", "GSM1|GSM2", 2),
        (GEO.replace("begin", "begin  "), "ID_REF", "GSM1|GSM2", 2),
        (COUNTS, "Geneid", "a.bam|b.bam", 2),
        (MAXQUANT, "Protein IDs", "LFQ intensity A|LFQ intensity B", 4),
        (MAXQUANT.replace("LFQ intensity", "Count"), "Protein IDs", "Intensity A|Intensity B", 4),
        (MAXQUANT.replace(" ", "."), "Protein.IDs", "LFQ.intensity.A|LFQ.intensity.B", 4),
        (tabbed("UID|NAME|GWEIGHT|0|7\nEWEIGHT|||1|1\ng|x|1|0.5|\nh|y|1|1|2\n"), "UID", "0|7", 2),
        (tabbed("UNIQID|NAME|0|7\nEWEIGHT||1|1\ng|x|0.5|3\nh|y|1|2\n"), "UNIQID", "0|7", 2),
        (
            tabbed(
                "GID|ORF|NAME|GWEIGHT|wt|ko\nAID||||ARRY0X|ARRY1X\nEWEIGHT||||1|1\n"
                "GENE1X|g|x|1|0.5|3\nGENE0X|h|y|1|1|2\n"
            ),
            "ORF",
            "wt|ko",
            2,
        ),
        ("gene,wt,ko\nAID,1,2\nAbc,3,5\n", "gene", "wt|ko", 2),
        (
            " ,Label,Area,Mean,BX,Slice\n1,a,3,7.5,10,1\n2,a,5,8.5,30,2\n"
            "3,Mean,4,8,20,1.5\n4,SD,1,1,14,1\n5,Min,3,7.5,10,1\n6,Max,5,8.5,30,2\n",
            "column_1",
            "Area|Mean",
            6,
        ),
        (
            "Image,Nuclei,Nuclei,Nuclei,Nuclei,Cells\n"
            "ImageNumber,ObjectNumber,AreaShape_Area,Location_Center_X,Parent_Cells,AreaShape_Area\n"
            "1,1,40,3.5,1,90\n1,2,55,9.5,2,120\n",
            None,
            "Nuclei_AreaShape_Area|Cells_AreaShape_Area",
            2,
        ),
        ("FSC-A,SSC-A,CD4,Time\n1.5,2,3,0.1\n4,5,6,0.2\n", None, "FSC-A|SSC-A|CD4", 2),
    ],
)
def test_roles_hold_in_the_file_and_in_its_export(text, id_column, features, rows, tmp_path):
    dataset = opened(text)
    assert (dataset.id_column, dataset.rows, dataset.doubts) == (id_column, rows, ())
    assert dataset.features == tuple(features.split("|"))
    assert len(exported(labelled(dataset), tmp_path / "out.csv")) == rows + 1
    if not text.startswith("#1."):  # only the opening lines of a GCT tell its annotations apart
        assert opened(tmp_path / "out.csv").features == dataset.features


def test_gct_facts_annotate_the_samples():
    dataset = opened(GCT, transpose=True)
    assert (dataset.features, column(dataset, "dose")) == (("101", "102"), ["0.5", "10"])


def test_geo_facts_annotate_the_samples(tmp_path):
    dataset = opened(saved(tmp_path, gzip.compress(GEO.encode()), "s.txt.gz"), transpose=True)
    assert (column(dataset, "title"), column(dataset, "age")) == (["well 1", "sick 1"], ["3", "5"])
    assert values(dataset) == [[1.5, 3], [None, 4]]


@pytest.mark.parametrize("text", [GCT, GEO])
def test_missing_last_line_is_noticed(text):
    assert "cut short" in str(refusal(text[: text.rindex("\n", 0, -1) + 1]))


def test_geo_series_without_values():
    assert "supplementary" in str(refusal(GEO.replace("10\t1.5\tnull\n20\t3\t4\n", "")))


def test_maxquant_zeros_decoys_and_contaminants():
    dataset = opened(MAXQUANT)
    assert values(dataset)[0] == [11, 0]
    assert column(dataset, "LFQ intensity B")[0] == "0"
    marked = {note.text: note.rows.tolist() for note in dataset.left_out}
    assert marked == {"decoy": [1], "contaminant": [2]}
    assert "1 decoy" in notes(dataset)


def test_transposed_maxquant_leaves_decoys_unticked():
    dataset = opened(MAXQUANT, transpose=True)
    assert (dataset.features, values(dataset)) == (("P1", "P4"), [[11, 5], [0, 6]])
