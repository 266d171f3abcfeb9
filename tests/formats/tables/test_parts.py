"""Rows that describe the samples, codes for missing values, and several tables in one file."""

import io

import numpy as np
import pandas as pd
import pytest
from files_samples import TEXTS, xlsx
from files_support import column, opened, refusal, values

from bioclust_gui.formats.memory import from_memory

GENES = "".join(f"g{at},{at}.5,{at % 3}.25,{at % 4}.5,{at % 5}.75\n" for at in range(1, 9))
HEADER = "gene,a,b,c,d\n"


@pytest.mark.parametrize(
    ("top", "facts"),
    [
        (HEADER + "Label,sick,sick,well,well\n", {"Label": "sick sick well well"}),
        (HEADER + "class,0,0,1,1\n", {"class": "0 0 1 1"}),
        (HEADER + "Age,31,45,52,60\nSex,F,M,F,F\n", {"Age": "31 45 52 60", "Sex": "F M F F"}),
        (",liver,,brain,\n" + HEADER, {"group": "liver liver brain brain"}),
    ],
)
def test_rows_that_describe_the_samples(top, facts):
    assert values(opened(top + GENES)) == values(opened(HEADER + GENES))
    turned = opened(top + GENES, transpose=True)
    assert {name: " ".join(column(turned, name)) for name in facts} == facts
    assert len(turned.features) == 8


def test_a_first_row_of_small_counts_is_data():
    assert opened(HEADER + "Xist,0,0,1,1\n" + GENES).rows == 9
    assert opened(HEADER + "Xist,0,0,1,1\n" + GENES, annotation_rows=1).rows == 8
    assert opened(HEADER + "class,0,0,1,1\n" + GENES, annotation_rows=0).rows == 9


def test_a_frame_keeps_its_rows_but_clusters_those_of_the_file():
    text = HEADER + "class,0,0,1,1\n" + GENES + "__no_feature,90,80,70,60\n"
    frame, file = from_memory(pd.read_csv(io.StringIO(text)), {}), opened(text)
    assert (frame.rows, frame.features, frame.data_type) == (10, file.features, "expression")
    assert frame.row_names(frame.data_rows) == file.row_names(file.data_rows)


def test_a_negative_code_is_recognised():
    text = HEADER + GENES.replace("2.25", "-999", 1)
    assert values(opened(text))[1][1] is None
    assert "-999" in opened(text).account[0]
    assert values(opened(text, missing_code=("none",)))[1][1] == -999


@pytest.mark.parametrize("code", [9999, -99])
def test_other_codes_are_asked_about(code):
    text = HEADER + GENES.replace("2.25", str(code), 1)
    answers = refusal(text).answers
    assert [values(opened(text, **answer.changes))[1][1] for answer in answers] == [None, code]


def test_999_among_its_like_is_a_value():
    assert values(opened("x\n120\n999\n640\n-999\n-870\n")) == [[120], [999], [640], [-999], [-870]]


def test_codes_in_an_array():
    assert np.isnan(from_memory([[1, -1], [2, 3]], {"missing_code": ("-1",)}).matrix[0, 1])


def test_several_tables_get_a_choice():
    answers = refusal(TEXTS["tables"]).answers
    found = [opened(TEXTS["tables"], **answer.changes) for answer in answers]
    assert [values(each) for each in found] == [[[1, 2], [3, 4]], [[5, 6], [7, 8]]]
    assert opened(TEXTS["tables"], table="b").features == ("u", "v")
    assert opened(TEXTS["tables"], header_row=2).rows == 2


def test_a_table_that_goes_on_after_a_blank_line_is_one():
    assert opened(HEADER + GENES + "\n" + HEADER + GENES + "\n" + GENES).rows == 24


def test_a_plate_reader_that_was_stopped_early():
    readings = "".join(f"0:{at + 10}:00\t30.0\t0.{at}\t0.2\t0.3\t1.{at}\n" for at in range(20))
    results = "\nResults\n\t1\t2\nA\t0.5\t0.7\nB\t0.1\t0.4\n"
    top = "Plate\tOne\n\nTime\tT° 600\tA1\tA2\tB1\tB2\n"
    dataset = opened(top + readings + "0:00:00\n" * 300 + results)
    assert (dataset.rows, dataset.features) == (20, ("A1", "A2", "B1", "B2"))


def test_sheets_of_like_size_get_a_choice():
    rows = [["id", "x", "y"], *([f"r{at}", at + 0.5, at % 3 + 0.5] for at in range(40))]
    question = refusal(xlsx({"Monday": rows, "Tuesday": rows}))
    assert [answer.changes["sheet"] for answer in question.answers] == ["Monday", "Tuesday"]
    assert opened(xlsx({"Data": rows, "Means": rows[:4]})).rows == 40
