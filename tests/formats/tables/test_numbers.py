"""Decimal marks and odd cells."""

import pytest
from files_support import column, notes, opened, refusal, values


def one_column(*cells, separator=";", **overrides):
    rows = [f'r{at}{separator}"{cell}"' for at, cell in enumerate(cells)]
    return opened("\n".join([f"id{separator}x", *rows]), **overrides)


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["0,250", "1,375"], [0.25, 1.375]),
        (["1.200,5", "3.000"], [1200.5, 3000]),
        (["1,200.5", "3,000"], [1200.5, 3000]),
        (["1,200,000", "3,000"], [1_200_000, 3000]),
        (["1.200.000", "3.000"], [1_200_000, 3000]),
        (["1 200,5", "3\u00a0000", "2'500"], [1200.5, 3000, 2500]),
        (["1,5E-3", "-2,5"], [0.0015, -2.5]),
        ([" 1.5 ", "+2", "−3", ".5", "5.", "1E3", "12.5%"], [1.5, 2, -3, 0.5, 5, 1000, 12.5]),
        (["1e300", "1e-300", "0.1"], [1e300, 1e-300, 0.1]),
        (["<0.01", "> 500", "≤2", "1.5"], [0.01, 500, 2, 1.5]),
        (["<0,01", "2,5"], [0.01, 2.5]),
        (["1.5", "2.5", "3,5"], [1.5, 2.5, 3.5]),
    ],
)
def test_spellings(cells, expected):
    assert values(one_column(*cells)) == [[value] for value in expected]


@pytest.mark.parametrize(
    "cell",
    ["NA", "NaN", "LNF", "N/A", "?", "#DIV/0!", "#WERT!", "Inf", "1e999", "-", "PLOT3"],
)
@pytest.mark.parametrize("number", ["1.5", "1,5"])
def test_markers_are_missing_and_never_cost_the_column(cell, number):
    dataset = one_column(number, cell, cell, number)
    assert values(dataset) == [[1.5], [None], [None], [1.5]]
    assert f"2 cells without a value counted as missing: “{cell}” (row 2, r1" in notes(dataset)
    assert column(dataset, "x")[1] == cell


def test_stray_text_and_limits_are_reported():
    dataset = one_column("1.5", "2020-01-02", "<0.01", "3", "4")
    assert values(dataset) == [[1.5], [None], [0.01], [3], [4]]
    assert "“2020-01-02” (row 2" in notes(dataset)
    assert "“<0.01” (row 3" in notes(dataset)


@pytest.mark.parametrize(
    ("cell", "separator"), [("1,200", ";"), ("1,200", "\t"), ("1,200", ","), ("1.200", ";")]
)
def test_ambiguous_mark_is_asked_about(cell, separator):
    text = f'id{separator}x\na{separator}950\nb{separator}"{cell}"\n'
    error = refusal(text)
    assert f"“{cell}” in row 2" in str(error)
    assert error.setting == "decimal"
    assert values(opened(text, **error.remedy.changes))[1] == [1200]
    assert values(opened(text, decimal=cell[1]))[1] == [1.2]


@pytest.mark.parametrize("mark", ",.")
def test_many_counts_around_a_thousand_are_grouped(mark):
    dataset = one_column(*(f"{n:,}".replace(",", mark) for n in range(500, 4000, 97)))
    assert values(dataset) == [[n] for n in range(500, 4000, 97)]
    assert dataset.doubts


def test_three_decimals_need_no_question_in_csv_or_tsv():
    for separator in ",\t":
        dataset = one_column("1.200", "3.456", separator=separator)
        assert (values(dataset), dataset.doubts) == ([[1.2], [3.456]], ())


def test_evidence_outside_the_sample_settles_the_mark():
    cells = ["7"] * 5000
    cells[1], cells[2] = "1,200", "2,5"
    assert values(one_column(*cells))[1:3] == [[1.2], [2.5]]


def test_single_column_of_decimal_commas():
    assert values(opened("x\n1,5\n2,25\n3,5\n")) == [[1.5], [2.25], [3.5]]


def test_each_column_may_have_its_own_mark():
    dataset = opened("x;y\n1.5;1,250\n2.5;2,5\n3.5;7\n")
    assert values(dataset) == [[1.5, 1.25], [2.5, 2.5], [3.5, 7]]
    assert "2 cells with the other decimal mark" in notes(dataset)


def test_commas_beside_a_column_of_points_are_asked_about():
    text = "id;a;b\n" + "".join(f"r{at};1,{450 + at};{at}.25\n" for at in range(30))
    assert refusal(text).setting == "decimal"
    assert values(opened(text, decimal=","))[0] == [1.45, 0.25]
    assert values(opened(text, decimal="."))[0] == [1450, 0.25]
    assert values(opened(text + "z;1,450.5;1\n"))[0] == [1450, 0.25]
    assert values(opened(text + "z;1,5;1\n"))[0] == [1.45, 0.25]
    assert values(opened(text.replace(";", "\t")))[0] == [1450, 0.25]


def test_a_column_of_unclear_cells_between_both_marks_is_asked_about():
    assert refusal("a\tb\tc\n1.5\t2,5\t1,450\n2.5\t3\t2,125\n").setting == "decimal"


@pytest.mark.parametrize("separator", ";\t ")
@pytest.mark.parametrize("rows", [4, 5000])
def test_points_among_whole_counts_are_asked_about(rows, separator):
    cells = [str(17 + at % 60) for at in range(rows)]
    cells[1] = "2.947"
    text = "\n".join(f"g{at}{separator}{cell}" for at, cell in enumerate(["x", *cells]))
    error = refusal(text)
    assert "“2.947” in row 2" in str(error)
    assert values(opened(text, **error.remedy.changes))[1] == [2947]


@pytest.mark.parametrize("mark", ".,")
def test_a_long_whole_number_shows_that_thousands_are_not_separated(mark):
    text = f"id;max;mean\na;1046;701{mark}389\nb;1300;735\nc;998;4{mark}000\nd;7;1{mark}250\n"
    assert values(opened(text)) == [[1046, 701.389], [1300, 735], [998, 4], [7, 1.25]]


def test_years_and_ids_do_not_show_that():
    assert refusal("id;year;mass\n10001;2020;3.750\n10002;2021;4.100\n").setting == "decimal"


@pytest.mark.parametrize("cell", ["(2.5)", "2.5-"])
def test_negatives_as_accountants_write_them_are_pointed_out(cell):
    text = f"x,y\n1,3.5\n2,{cell}\n4,1.5\n"
    assert f"cells such as “{cell}”" in str(question := refusal(text))
    assert [values(opened(text, **each.changes))[1][1] for each in question.answers] == [-2.5, None]


@pytest.mark.parametrize("word", ["<LOD", "< LOQ", "BDL", "BLQ", "Filtered", "n.d.", "ND", "-Inf"])
def test_cells_below_detection_are_values(word):
    rows = [f"s{at},{word if at else 0.5},{at}.5,{word},NA" for at in range(10)]
    dataset = opened("\n".join(["id,a1,a2,a3,a4", *rows]))
    assert dataset.features == ("a1", "a2")
    assert dataset.numeric == ("a1", "a2", "a3")
    assert dataset.measurements == ("a1", "a2", "a3", "a4")
    assert values(dataset)[:2] == [[0.5, 0.5], [float("-inf"), 1.5]]


def test_allele_calls():
    dataset = opened("FILE,ST,locus1,locus2\na,11,INF-123,4\nb,19,LNF,NIPH\nc,11,2,5\n")
    assert values(dataset) == [[123, 4], [None, None], [2, 5]]
