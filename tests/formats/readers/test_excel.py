import datetime
import io
import struct
import zipfile

import pytest
from files_samples import xls, xlsx
from files_support import column, notes, opened, refusal, typed, values

TABLE = [["Growth"], [], ["id", "x", "y"], ["007", 1.25e-12, 2], ["SEPT2", 0.1234567890123, "n.d."]]
TABLE += [["c", 5, 2.345], ["d", 7, 1e300]]
SHEETS = {"About": [["Made in", 2020], ["By", "the lab"]], "Empty": [], "Data": TABLE}


@pytest.mark.parametrize("write", [xlsx, xls])
def test_first_sheet_of_numbers_with_every_digit(write):
    dataset = opened(write(SHEETS))
    assert (dataset.source.detected["sheet"], dataset.source.sheets) == ("Data", tuple(SHEETS))
    assert dataset.source.detected["header_row"] == 3
    assert column(dataset, "id") == ["007", "SEPT2", "c", "d"]
    assert values(dataset) == [[1.25e-12, 2], [0.1234567890123, None], [5, 2.345], [7, 1e300]]
    assert len(column(dataset, "y")[3]) < 10


def test_choice_of_sheet():
    book = xlsx({"Data": TABLE, "More": [["z"], [1], [2]], "1": [["w"], [3], [4]]})
    assert opened(book, sheet="more").names == opened(book, sheet="2").names == ("z",)
    assert opened(book, sheet="1").names == ("w",)
    assert "Data, More" in str(refusal(book, sheet="Other"))


def test_hidden_sheet_is_passed_over():
    assert opened(xlsx({"Old": TABLE, "New": TABLE}, ["Old"])).source.detected["sheet"] == "New"


def test_errors_dates_and_truth_values_look_as_in_excel():
    day = datetime.datetime(2020, 9, 2)
    rows = [[], [None, "x", "on", "ok"], [None, "#DIV/0!", day, True], [None, 2, day, False]]
    dataset = opened(xlsx({"Data": rows}))
    assert typed(dataset) == [["#DIV/0!", "2020-09-02", "TRUE"], ["2", "2020-09-02", "FALSE"]]
    assert dataset.numeric == ("x",)
    assert "#DIV/0!" in notes(dataset)


def test_true_numbers_are_never_taken_for_thousands():
    rows = [["x", "y"], ["1,5", 2.345], ["2,5", 1.125], ["3,5", 100]]
    assert values(opened(xlsx({"Data": rows}))) == [[1.5, 2.345], [2.5, 1.125], [3.5, 100]]


def test_preview_takes_the_top():
    book = xlsx({"Data": [["x"], *([n / 2] for n in range(900))]})
    assert (opened(book, preview=True).source.partial, opened(book).source.partial) == (True, False)


def test_stray_cell_in_the_far_corner_is_refused_before_it_is_laid_out():
    assert "limit" in str(refusal(xlsx({"Data": [[1], *[[]] * 20_000, {16_000: 2}]})))


def test_old_workbook_with_an_impossible_column():
    data = xls({"Data": [["x"], [0.123456789]]})
    at = data.index(struct.pack("<d", 0.123456789)) - 4  # the column of that cell's record
    assert "damaged" in str(refusal(data[:at] + struct.pack("<H", 3000) + data[at + 2 :]))


def test_other_archives_and_damaged_workbooks():
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("a.csv", "x\n1\n")
    for content in (file.getvalue(), xlsx(SHEETS)[:2000], xls(SHEETS)[:700]):
        assert "damaged" in str(refusal(content))
