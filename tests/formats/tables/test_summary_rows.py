"""Every row is kept, and only a true summary is left out of the clustering."""

import random

import numpy as np
import pytest
from files_support import column, notes, opened, typed, values

from bioclust_gui import cluster

POINTS = np.random.default_rng(0).gamma(4, 5, (300, 3)).round(2)


def line(label, numbers):
    return ",".join([str(label), *(f"{number:.2f}" for number in numbers)]) + "\n"


def table(points, label="s{}"):
    return "id,x,y,z\n" + "".join(line(label.format(at), row) for at, row in enumerate(points, 1))


def left_out(dataset):
    return sorted(row for note in dataset.left_out for row in note.rows.tolist())


@pytest.mark.parametrize("rows", [6, 300])
@pytest.mark.parametrize("style", [{}, {44: ";", 46: ","}], ids=["points", "commas"])
@pytest.mark.parametrize(
    ("label", "statistic"),
    [
        ("Total", np.sum),
        ("Grand total:", np.sum),
        ("", np.sum),
        ("合计", np.sum),
        ("Mean", np.mean),
        ("median", np.median),
        ("StDev", np.std),
    ],
)
def test_numbers_decide(label, statistic, style, rows):
    text, summary = table(POINTS[:rows]), statistic(POINTS[:rows], axis=0)
    dataset = opened((text + line(label, summary)).translate(style))
    assert (dataset.rows, left_out(dataset)) == (rows + 1, [rows])
    assert f"summary of other rows (row {rows + 1}" in notes(dataset)
    sample = opened((text + line(label, summary * 1.03)).translate(style))
    assert (sample.rows, left_out(sample)) == (rows + 1, [])


def test_a_block_of_statistics():
    points = POINTS[:9]
    block = {"Min": np.min, "Mean": np.mean, "SD": np.std, "Max": np.max}
    lines = [line(label, statistic(points, axis=0)) for label, statistic in block.items()]
    assert left_out(opened(table(points) + "\n" + "".join(lines))) == [9, 10, 11, 12]
    assert left_out(opened(table(points) + lines[-1])) == []  # the gene


def test_subtotals_and_a_total_on_top():
    text = "id,x,y,z\n"
    for group in np.split(POINTS[:12], 3):
        text += "".join(line("s", row) for row in group) + line("Subtotal", group.sum(axis=0))
    assert left_out(opened(text + line("Total", POINTS[:12].sum(axis=0)))) == [4, 9, 14, 15]
    on_top = table(POINTS).replace("z\n", "z\n" + line("Total", POINTS.sum(axis=0)))
    assert left_out(opened(on_top)) == [0]


def test_fractions_that_add_up_are_data():
    text = "fraction,x,y,z\n"
    for first, second in POINTS[:40].reshape(20, 2, 3):
        text += line("soluble", first) + line("insoluble", second) + line("total", first + second)
    assert left_out(opened(text)) == []


def test_numbered_samples_of_a_group_are_data_although_one_fits():
    counts = [4, 2, 6, 4, 9, 1, 7]
    text = "id,x\n" + "".join(f"total {at},{count}\n" for at, count in enumerate(counts))
    assert left_out(opened(text)) == []


def test_a_doubling_series_has_no_total():
    assert left_out(opened(table([[2**n / 100] * 3 for n in range(12)]))) == []


@pytest.mark.parametrize("place", [0, 5, 20])
@pytest.mark.parametrize("header", ["", "gene\ta\tb\n"])
@pytest.mark.parametrize(
    "names", [["__no_feature"], ["N_unmapped", "N_ambiguous"], ["too_low_aQual", "ambiguous"]]
)
def test_reserved_names(names, header, place):
    lines = [f"g{at}\t{at * 7 % 11}\t{at * 5 % 13}\n" for at in range(20)]
    lines[place:place] = [f"{name}\t90000\t80000\n" for name in names]
    assert left_out(opened(header + "".join(lines))) == list(range(place, place + len(names)))


def test_ambiguous_alone_is_a_name_like_any_other():
    assert left_out(opened("call,x\nnot_aligned,1.5\nwell,2\nambiguous,3\n")) == []


def test_marks_stay_with_their_rows_under_a_formats_own_rows():
    dataset = opened("ORF,GWEIGHT,a\nEWEIGHT,,1\ng,1,5\n__no_feature,1,900\nh,1,7\n")
    assert left_out(dataset) == [1]


def test_a_summary_has_no_say_in_the_roles():
    rows = np.column_stack([np.arange(1, 41), 2007 + np.arange(40) % 3, POINTS[:40, :2]])
    text = "thing,year,x,y,spare\n" + "".join(f"{a:.0f},{b:.0f},{c},{d},\n" for a, b, c, d in rows)
    block = {"Total": np.sum, "Mean": np.mean, "SD": np.std}
    more = "".join(line(label, [*how(rows[:, 1:], axis=0), 0]) for label, how in block.items())
    plain, dataset = opened(text), opened(text + more)
    assert left_out(dataset) == [40, 41, 42]
    assert (dataset.id_column, dataset.features) == ("thing", ("x", "y"))
    assert (dataset.numeric, dataset.notes[1:]) == (plain.numeric, plain.notes)


def test_a_summary_is_no_feature_once_transposed():
    dataset = opened(table(POINTS[:4]) + line("Total", POINTS[:4].sum(axis=0)), transpose=True)
    assert dataset.features == ("s1", "s2", "s3", "s4")
    assert (values(dataset), len(column(dataset, "Total"))) == (POINTS[:4].T.tolist(), 3)


@pytest.mark.parametrize("seed", range(150))
def test_every_row_is_exported(seed, tmp_path):
    chance = random.Random(seed)
    count, separator = chance.choice([8, 30, 150]), chance.choice(",;\t")
    label = chance.choice(["s{}", "#{}", "plot {} north", "{}", "total", "Average"])
    rows = [[label.format(at), *map(str, row)] for at, row in enumerate(POINTS[:count].tolist())]
    for row in chance.sample(rows[1:], 2):
        row[0] = chance.choice(["Total", "mean", "Max", "sum", "End", row[0]])
    for _ in range(chance.randrange(4)):
        name = chance.choice(["failed well 1", "blank", "Total", "#7", label.format(999)])
        gap = chance.choice(["", "", "NA", "-", "n.a."])
        rows.insert(chance.choice([0, 3, len(rows), len(rows)]), [name, gap, gap, gap])
    if summarised := chance.random() < 0.3:
        rows.append(line("Grand total", POINTS[:count].sum(axis=0)).strip().split(","))
    footnote = chance.choice(
        ["", "Source: field notes,,,\n", "\nNotes,,,\n", "* below the limit\n"]
    )
    text = "".join(",".join(row) + "\n" for row in [["id", "x", "y", "z"], *rows]) + footnote
    source, target = tmp_path / "in.csv", tmp_path / "out.tsv"
    source.write_text(text.replace(",", separator))
    assert typed(opened(source)) == rows
    cluster(source, k=2, refine=False).export(target)
    written = [row.split("\t") for row in target.read_text("utf-8-sig").splitlines()[1:]]
    assert [row[:4] for row in written] == rows
    assert sum(bool(row[4]) for row in written) == count
    assert ("summary" in written[-1][5]) == summarised
