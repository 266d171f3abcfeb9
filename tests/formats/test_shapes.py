"""Long tables, lists of pairs and similarities."""

import io

import numpy as np
import pandas as pd
import pytest
from files_samples import TEXTS
from files_support import column, exported, labelled, opened, refusal, saved, values

from bioclust_gui import cluster
from bioclust_gui.cli import main
from bioclust_gui.core.errors import InputError
from bioclust_gui.formats.memory import from_memory

LONG = (
    "gene,symbol,sample,diet,level\ng1,A,s1,fat,1.50\ng2,B,s1,fat,9\ng3,C,s1,fat,1.25\n"
    "g1,A,s2,lean,2\ng2,B,s2,lean,8\ng3,C,s2,lean,<LOD\ng1,A,s3,lean,3\ng2,B,s3,lean,7\n"
)


def test_a_long_table_is_reshaped():
    dataset = opened(LONG)
    assert dataset.names == ("gene", "symbol", "s1", "s2", "s3")
    assert values(dataset) == [[1.5, 2, 3], [9, 8, 7], [1.25, -np.inf, None]]
    assert column(opened(LONG, transpose=True), "diet") == ["fat", "lean", "lean"]
    assert opened(LONG, kind="table").rows == 8


def test_genes_are_the_rows_whichever_key_comes_first():
    lines = (line.split(",") for line in TEXTS["long"].splitlines())
    swapped = "\n".join(f"{second},{first},{value}" for first, second, value in lines)
    assert values(opened(swapped)) == values(opened(TEXTS["long"]))


@pytest.mark.parametrize(("transpose", "labels"), [(False, "12312312"), (True, "11122233")])
def test_the_export_gives_the_original_rows(transpose, labels, tmp_path):
    rows = exported(labelled(opened(LONG, transpose=transpose), [1, 2, 3]), tmp_path / "out.csv")
    assert [",".join(row[:5]) for row in rows] == LONG.splitlines()
    assert "".join(row[5] for row in rows[1:]) == labels


def test_a_total_under_a_long_table(tmp_path):
    dataset = opened(TEXTS["long"] + "Total,,21\n")
    assert values(dataset) == values(opened(TEXTS["long"]))
    assert exported(labelled(dataset), tmp_path / "out.csv")[-1][:4] == ["Total", "", "21", ""]


def test_a_saved_analysis_keeps_the_original_rows(tmp_path):
    path, kept = saved(tmp_path, TEXTS["long"]), str(tmp_path / "kept.bioclust")
    first, again = tmp_path / "first.csv", tmp_path / "again.csv"
    assert main(["run", str(path), "-k", "2", "-o", str(first), "--save", kept]) == 0
    assert main(["run", kept, "-o", str(again)]) == 0
    assert first.read_text() == again.read_text()
    assert len(again.read_text().splitlines()) == 7


@pytest.mark.parametrize(
    "text",
    [
        TEXTS["long"] + "c,t,7\n",
        "site,species,n\na,u,1\na,v,2\nb,w,3\nb,x,4\nc,y,5\nc,z,6\n",
        "diet,replicate,mass\na,1,1.5\na,2,2.5\nb,1,3.5\nb,2,4.5\nc,1,5.5\nc,2,6.5\n",
        "site,season,a,b\na,s,1,2\na,t,2,1\nb,s,3,3\nb,t,4,1\nc,s,5,2\nc,t,6,1\n",
        "id,mother,mass\nb,a,1.5\nc,a,2.5\nd,b,3.5\ne,b,4.5\nf,c,1.5\n",
    ],
)
def test_other_tables_stay_as_they_are(text):
    dataset = opened(text)
    assert (dataset.kind, dataset.rows) == ("table", text.count("\n") - 1)


@pytest.mark.parametrize(("shape", "kind"), [("long", "long"), ("pairs", "distances")])
def test_a_frame_is_reshaped_only_when_asked(shape, kind):
    frame = pd.read_csv(io.StringIO(TEXTS[shape]))
    assert (from_memory(frame, {}).rows, from_memory(frame, {}).kind) == (len(frame), "table")
    assert from_memory(frame, {"kind": kind}).row_names(range(3)) == ["a", "b", "c"]


@pytest.mark.parametrize(
    "text",
    [
        "ID1,ID2,Distance\na,b,1\nb,c,2\n",
        "ref,query,ANI,fraction\na,b,99.25,3\nb,a,98.75,4\nb,c,98,5\n",
        "a\ta\t100\t9\na\tb\t99\t8\nb\tc\t98\t7\nb\tc\t70\t2\n",
        "Distance,ID1,ID2\n1,a,b\n2,b,c\n",
        "a a 0\na b 1\nc b 2\n",
    ],
)
def test_an_absent_pair_never_links(text):
    assert opened(text).distances.tolist() == [[0, 1, np.inf], [1, 0, 2], [np.inf, 2, 0]]


def test_pairs_of_unknown_meaning_are_asked_about():
    text = "from,to,value\na,b,0.9\na,c,0.2\nb,c,0.3\n"
    near, far, plain = (opened(text, **answer.changes) for answer in refusal(text).answers)
    assert (near.distances[0, 1], far.distances[0, 1], plain.kind) == (0.9, 0.1, "table")


def test_similarities_become_distances(tmp_path):
    dataset = opened(TEXTS["identity"])
    assert dataset.distances == pytest.approx(np.array([[0, 4.9, 20], [4.9, 0, 19], [20, 19, 0]]))
    assert "averaged" in dataset.account[-1]
    path = saved(tmp_path, TEXTS["identity"])
    assert cluster(path, threshold=5).labels.tolist() == [1, 1, 2]
    with pytest.raises(InputError, match="give 5"):
        cluster(path, threshold=95)


def test_a_triangle_of_percentages_is_asked_about():
    text = "3\na\nb 97.5\nc NA 81\n"
    assert refusal(text).setting == "kind"
    assert opened(text, kind="similarities").distances[0].tolist() == [0, 2.5, np.inf]
