import numpy as np
import pytest

from bioclust_gui.pipeline.times import time_courses


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        ("0|15min|1hour|6hours", [("", "h", [0, 0.25, 1, 6])]),
        ("Day 10|day_2|DAY1", [("", "days", [1, 2, 10])]),
        ("T0|T30|T60", [("", "", [0, 30, 60])]),
        ("X0h_1|X0h_2|X2h_1|X2h_2|X8h_1", [("", "h", [0, 2, 8])]),
        ("ZT0_rep1|ZT4_rep1|ZT8_rep2", [("", "h", [0, 4, 8])]),
        (
            "wt_0h|ko_0h|wt_2h|ko_2h|ko_1.5h|wt_4h",
            [("wt", "h", [0, 2, 4]), ("ko", "h", [0, 1.5, 2])],
        ),
        ("a7 heat 20 min|b9 heat 5 min|c2 heat 010 min repeat", [("heat", "min", [5, 10, 20])]),
        ("T1|T2|T3|T4", []),
        ("D1|D2|D3", []),
        ("1001|1002|1007", []),
        ("CD3|CD4|CD8|16S|18S", []),
        ("length|width|depth", []),
        ("ctrl_24h|drug_24h|ctrl_48h|drug_48h", []),
    ],
)
def test_times_are_read_from_names(names, expected):
    found = time_courses(names.split("|"))
    assert [(each.name, each.unit, each.times.tolist()) for each in found] == expected


def test_replicates_are_averaged_and_no_column_is_lost():
    course, other = time_courses(["4h_a", "0h_a", "pool", "0h_b", "2h_a"])
    values = np.array([[9.0, 1, 50, 3, 7]])
    assert course.means(values).tolist() == [[2, 7, 9]]
    assert (other.name, other.means(values).tolist()) == ("pool", [[50]])
