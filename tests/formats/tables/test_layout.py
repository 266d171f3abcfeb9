"""Separators, headers, titles and footers, as files really have them."""

import pytest
from files_support import column, notes, opened, refusal, saved, typed, values

BODY = [["a", "1.5", "20"], ["b", "2.5", "41"], ["c", "0.25", "37"]]
CSV = "id,x,y\na,1.5,20\nb,2.5,41\nc,0.25,37\n"
SAME_TABLE = {
    "semicolons": CSV.replace(",", ";"),
    "bars": CSV.replace(",", "|"),
    "spaces": CSV.replace(",", " "),
    "aligned": "  id     x   y\n   a   1.5  20\n   b   2.5  41\n   c  0.25  37 \n",
    "old Macintosh": CSV.replace("\n", "\r"),
    "doubled returns": CSV.replace("\n", "\r\r\n"),
    "no last line end": CSV.rstrip(),
    "all quoted": '"' + CSV.rstrip().replace(",", '","').replace("\n", '"\n"') + '"\n',
    "Excel's hint": "sep=;\n" + CSV.replace(",", ";"),
    "title": "Growth of seedlings in 2020\n\n" + CSV,
    "title with commas": "Smith, Jones, Lee, and Wu, 2020\n" + CSV,
    "padded title": "Growth,,\nPlate 3,,\n,,\n" + CSV,
    "settings": "Gain,100\nTemperature,37\nDate,2020-01-01\n\n" + CSV,
    "many settings": "".join(f"Setting {n},{n}\n" for n in range(8)) + "\n" + CSV,
    "long comment": "# so, it goes\n" * 20_000 + CSV,
    "groups above": ",size,size\n" + CSV,
    "comment inside": CSV.replace("b,", "# checked, twice, by hand, today\nb,"),
    "blank rows": "\n\n" + CSV.replace("b,", "\n,,\n  \nb,") + ",,\n" * 300,
    "blank columns": ",id,,x,y,,\n,a,,1.5,20,,\n,b,,2.5,41,,\n,c,,0.25,37,,\n",
    "separator after each row": CSV.replace("\n", ",\n").replace("y,", "y"),
    "separator after the header": CSV.replace("y", "y,"),
    "units": CSV.replace("y\n", "y\n,mm,(g/L)\n"),
    "rule": CSV.replace("y\n", "y\n---,---,---\n"),
    "repeated header": CSV.replace("c,", "id,x,y\nc,"),
    "footer": CSV + "Measured by the core facility\n",
    "padded footer": CSV + "Source: field notes,,\n",
    "footer apart": CSV + "\nNotes\nOne, two, three, and four were dry\n",
    "short footers apart": CSV + "\nNotes,,\nok,,\n",
    "footer with a count": CSV + "Rows:,3\n",
    "end of file mark": CSV + "\x1a",
    "padded sentence": CSV + "Measured by the core facility,,\n",
    "padded comment": CSV + "#checked,,\n",
}


@pytest.mark.parametrize("text", SAME_TABLE.values(), ids=SAME_TABLE)
def test_dressings_leave_the_table_the_same(text):
    dataset = opened(text)
    assert (dataset.names, typed(dataset)) == (("id", "x", "y"), BODY)
    assert (dataset.id_column, dataset.features, dataset.doubts) == ("id", ("x", "y"), ())


@pytest.mark.parametrize(
    ("text", "names", "rows"),
    [
        ("1.5,2\n3,4\n", "column_1 column_2", 2),
        ("1,2,3\n4,5,6\n7,8,9\n", "column_1 column_2 column_3", 3),
        ("a,1,2\nb,3,4\nc,5,7\n", "column_1 column_2 column_3", 3),
        ("NA,NA\n1.5,2\n3,4\n", "column_1 column_2", 3),
        ("Some title\n1.5,2\n3.5,4\n", "column_1 column_2", 2),
        ("5\n3\n4\n", "column_1", 3),
        ("weight\n5\n3\n", "weight", 2),
        ("x,y\n1,2\n", "x y", 1),
        ("Na,K\n1,2\n3,4\n", "Na K", 2),
        ("gene,0,10\nYAL1,3,4\nYAL2,1,7\n", "gene 0 10", 2),
        ("gene,0,10,20\n7157,5,1,2\n672,1,2,4\n", "gene 0 10 20", 2),
        ("culture,0,2,4\nA,0.1,0.2,0.4\nB,0.1,0.3,0.9\n", "culture 0 2 4", 2),
        (",0,1\n0,0.5,0.7\n1,0.2,0.1\n", "column_1 0 1", 2),
        ("0,1,2\n0.5,0.7,0.1\n0.2,0.1,0.9\n", "0 1 2", 2),
        ('"x" "y"\n"1" 0.5 3\n"2" 0.7 4\n', "column_1 x y", 2),
        ('"x"\n"1" 0.5\n"2" 0.7\n', "column_1 x", 2),
        ("0\t10\t20\ng1\t1\t5\t2\ng2\t3\t1\t1\n", "column_1 0 10 20", 2),
        ("# x y\n0.5 3\n0.7 4\n", "x y", 2),
        ("# made by a script\n0.5 3\n0.7 4\n", "column_1 column_2", 2),
        ("# From biom\n#OTU\ts1\ts2\no1\t1\t5\no2\t3\t1\n", "#OTU s1 s2", 2),
        ("id,x,x,\na,1,2,3\nb,4,5,6\n", "id x x_2 column_4", 2),
        ("id,x,y\na,NA,NA\nb,,\nc,failed,failed\nd,1,2\ne,3,4\nf,5,1\ng,,\n", "id x y", 7),
        ("id,x,y\n#1,1,2\n#2,3,4\n#3,NA,NA\n", "id x y", 3),
        ("gene,x,y\nAbc,1,2\nMax,3,4\n", "gene x y", 2),
        ("x,y\n1.5,2\n#N/A,#N/A\n3,4\n#DIV/0!,#DIV/0!\n", "x y", 4),
        ("species,1,2,3\nAbies,0,5,2\nPinus,1,0,0\n", "species 1 2 3", 2),
        ("acid,71,12,33,9,50\n" + "a,0.1,0.2,0.3,0.1,0.5\n" * 5, "acid 71 12 33 9 50", 5),
        ("0.0,1.0\n0.5,0.7\n0.2,0.1\n", "column_1 column_2", 3),
        ("id,x,y\na,NA,NA\nb,failed,lost\nc,1,2\nd,3,4\ne,5,1\n", "id x y", 5),
        ("id,x,y\nchr1:5,1,2\nchr1:9,3,4\nGO:7,5,\nGO:8,,\n", "id x y", 4),
        ("id,x,y\n\na,1,2\n\nb,3,4\n\nc,2,4\n\nd,5,\n\ne,,\n", "id x y", 5),
        ("id,x,y\na,1,2\nb,3,4\nc,5,1\nd,lost,\n", "id x y", 4),
        ("s1,,\ns2,1,2.5\ns3,4,5\ns4,2,1\n", "column_1 column_2 column_3", 4),
        ("id,x,y\ns1,1,2\ns2,3,4\ns3,5,1\n\ns4,,\n", "id x y", 4),
        ("id,site,x,y\na,n,1,2\nb,s,3,4\nc,n,5,1\n\nlost well,s,,\n", "id site x y", 4),
        ("Gain,100\n\nwell,od\nA1,0.5\nA2,0.7\nA3,0.2\n", "well od", 3),
        ("id,go,x\na,p;1;q,1.5\nb,r;2;s,2.5\n", "id go x", 2),
        ("id\tat\tx\na\t1,2,3,4\t1.5\nb\t5,6,7,8\t2.5\n", "id at x", 2),
    ],
)
def test_header_and_rows(text, names, rows):
    dataset = opened(text)
    assert (dataset.names, dataset.rows) == (tuple(names.split()), rows)


def test_aligned_cells_may_hold_single_spaces():
    dataset = opened(
        "species       body mass  tail\nMus musculus  20.5       8\nSus scrofa    9e4        30\n"
    )
    assert dataset.names == ("species", "body mass", "tail")
    assert column(dataset, "species") == ["Mus musculus", "Sus scrofa"]


def test_quotes():
    text = 'id,x\n5" pot,1\n"a, ""b""\r\nc",2\n"big" pot,3\n"open,4\nd,5\n'
    assert column(opened(text), "id") == ['5" pot', 'a, "b"\r\nc', '"big" pot', '"open', "d"]


def test_ditto_marks_do_not_swallow_rows():
    text = 'id,x,y,site\na,1,2,north\nb,3,4,"\nc,5,6,"\nd,7,9,south\n'
    assert column(opened(text), "id") == ["a", "b", "c", "d"]


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("place", range(3))
@pytest.mark.parametrize("note", ["\nday 1,5 mg added\n", ",1\n,2,", "\n1,2,3,4\n", "a,1\nb,2\n"])
def test_line_breaks_in_a_quoted_cell(note, place, separator):
    note = note.replace(",", separator)
    rows = [["id", "x", "y"], *BODY]
    notes = ["note", "ok", f'"{note}"', "ok"]
    lines = [[*row[:place], cell, *row[place:]] for row, cell in zip(rows, notes, strict=True)]
    dataset = opened("\n".join(map(separator.join, lines)))
    assert (column(dataset, "note"), column(dataset, "id")) == (["ok", note, "ok"], list("abc"))


def test_stray_quotes_in_a_tsv_do_not_swallow_rows():
    text = 'id\tx\n"5 prime\t1\nb\t2\npot 3"\t4\n'
    assert column(opened(text), "id") == ['"5 prime', "b", 'pot 3"']


def test_empty_quoted_cell_between_spaces():
    assert typed(opened('"n" "x"\n"a b" 1\n"" 2\n')) == [["a b", "1"], ["", "2"]]


def test_doubled_tabs_are_closed_only_in_rows_that_are_too_long():
    assert values(opened("1\t2\t3\n4\t\t5\t6\n7\t\t9\n1\t1\t1\n"))[1:3] == [[4, 5, 6], [7, None, 9]]


@pytest.mark.parametrize("place", [1, 2, 4])
def test_row_with_too_many_fields_is_named(place):
    lines = CSV.splitlines()
    lines.insert(place, "z,1,5,20")
    error = refusal("\n".join(lines))
    assert f"Line {place + 1} " in str(error)
    assert error.setting == "separator"


def test_a_lone_short_row_is_asked_about():
    question = refusal(CSV.replace(",41", ""))
    assert ("Line 3" in str(question), question.setting) == (True, "pad_rows")
    assert values(opened(CSV.replace(",41", ""), pad_rows=True))[1] == [2.5, None]


def test_rows_that_drop_their_empty_ends_are_padded():
    assert values(opened("id,x,y\na,1,2\nb,3\nc,4\nd,5,6\ne,7,8\n"))[1:3] == [[3, None], [4, None]]


def test_a_few_numbers_over_a_few_rows_are_asked_about():
    text = "1,2,5\n0.5,0.7,0.1\n0.2,0.1,0.9\n"
    assert [opened(text, **answer.changes).rows for answer in refusal(text).answers] == [2, 3]


def test_gap_in_aligned_columns_is_not_guessed():
    assert "NA" in str(refusal("a b c\n1 2 3\n4   6\n7 8 9\n1 1 1\n"))


def test_file_that_stops_in_mid_row_is_refused(tmp_path):
    assert "cut short" in str(refusal(saved(tmp_path, CSV[:-5])))


def test_skipped_lines_are_told():
    told = notes(opened("Growth\n" + CSV + "Source: field notes\n"))
    assert "line 1: “Growth”" in told
    assert "line 6: “Source: field notes”" in told


def test_header_of_numbers_is_a_doubt_that_the_setting_removes():
    text = "0,1,2\n0.5,0.7,0.1\n0.2,0.1,0.9\n"
    assert opened(text).doubts
    assert (opened(text, header_row=0).rows, opened(text, header_row=0).doubts) == (3, ())
    assert opened(text, header_row=2).names == ("0.5", "0.7", "0.1")


@pytest.mark.parametrize("case", ["semicolons", "bars", "spaces", "aligned", "title", "blank rows"])
def test_detected_settings_read_the_same_table(case):
    text = SAME_TABLE[case]
    assert typed(opened(text, **opened(text).source.detected)) == BODY


@pytest.mark.parametrize(
    ("setting", "value"),
    [
        ("separator", "::"),
        ("decimal", "x"),
        ("header_row", 9),
        ("encoding", "klingon"),
        ("encoding", "hex"),
        ("id_column", "z"),
        ("kind", "sequences"),
        ("kind", "distances"),
    ],
)
def test_unusable_setting_is_pointed_to(setting, value):
    assert refusal(CSV, **{setting: value}).setting == setting
