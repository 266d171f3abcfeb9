"""A format's rules hold after its table has been through other hands."""

import pytest
from files_support import opened, values


@pytest.mark.parametrize("respell", [str.lower, str.upper])
@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("Geneid,Chr,Start,End,Strand,Length,a,b", "g{0},c1,1{0}7,2{0}1,+,9{0}3,{0}.5,2.{0}"),
        ("b,a,Length,Strand,End,Start,Chr,Geneid", "2.{0},{0}.5,9{0}3,+,2{0}1,1{0}7,c1,g{0}"),
        ("YORF,NAME,GWEIGHT,a,b", "g{0},n{0},0.{0},{0}.5,2.{0}"),
        ("Image Number,Object.Number,Location Center X,a,b", "1,{0},7.{0},{0}.5,2.{0}"),
    ],
)
def test_bookkeeping_is_found_in_any_case_and_order(header, row, respell):
    dataset = opened("\n".join([respell(header), *(row.format(n) for n in (3, 8, 5))]))
    assert sorted(dataset.features) == [respell("a"), respell("b")]


def test_dashes_for_units_above_numbered_rows():
    assert values(opened(" ,Area,Mean\n-,-,-\n1,0.5,7.5\n2,0.7,8.5\n")) == [[0.5, 7.5], [0.7, 8.5]]


def test_full_width_digits():
    assert values(opened("id,x\na,１２．５\nb,3.5\nc,4.5\n")) == [[12.5], [3.5], [4.5]]


def test_a_last_sample_that_is_only_named_like_a_summary_is_kept():
    nerves = "nerve,a,b\nUlnar,1.5,2\nRadial,2.5,3\nMedian,{}\n"
    assert not opened(nerves.format("7.5,9")).left_out
    assert opened(nerves.format("2,2.5")).left_out[0].rows.tolist() == [2]
