"""Several files as one data set, and what attaches to them."""

import shlex

import numpy as np
import pytest
from cells_support import simulated, tenx_folder
from samples_support import CHANNELS, events, experiment, write_fcs, write_sheet
from window_support import exported_labels, read_table

from bioclust_gui import InputError, cluster
from bioclust_gui.analysis.command import command_line
from bioclust_gui.analysis.job import Job, completed, opened
from bioclust_gui.cli import main
from bioclust_gui.core.work import drain


def dataset_of(source, **given):
    return drain(opened(Job.of(source, given))).dataset


def cells(dataset, column):
    return dataset.table.text(column, np.arange(dataset.rows))


@pytest.fixture
def write(tmp_path):
    def write(name, text):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
        return tmp_path / name

    return write


def test_each_file_is_compensated_by_its_own_matrix(tmp_path):
    dataset = dataset_of(experiment(tmp_path))
    truth = np.vstack([events(300, 100, 1), events(140, 60, 2), events(80, 120, 3)])
    assert dataset.features == dataset.linear_channels == CHANNELS
    assert np.allclose(dataset.numbers(CHANNELS), truth, atol=0.01)
    assert cells(dataset, "source") == ["s1.fcs"] * 400 + ["s2.fcs"] * 200 + ["s10.fcs"] * 200
    assert any(sentence.startswith("s1.fcs and s2.fcs: The events") for sentence in dataset.account)


def test_a_channel_without_its_marker_matches_by_detector(tmp_path):
    bare = write_fcs(tmp_path / "a.fcs", events(5, 5), markers=["", ""])
    assert dataset_of([bare, write_fcs(tmp_path / "b.fcs", events(5, 5))]).features == CHANNELS


def test_columns_that_do_not_match_are_named_and_kept(write):
    first = write("a.csv", "id,x,mass,source\np,1.5,2.5,lab\nq,3.5,4,lab\n")
    dataset = dataset_of([first, write("b.csv", "id,width,X\nr,7.5,5.5\ns,9,6.5\n")])
    assert (dataset.id_column, dataset.features) == ("id", ("x",))
    assert "Only in a.csv: mass and source_2. Only in b.csv: width." in dataset.doubts[0]
    assert dataset.table.text("x", np.array([3, 0, 2, 0])) == ["6.5", "1.5", "5.5", "1.5"]
    assert cells(dataset, "width") == ["", "", "7.5", "9"]
    assert np.array_equal(dataset.numbers(["mass"])[:, 0], [2.5, 4, np.nan, np.nan], True)


def test_files_that_cannot_be_joined(write):
    table = write("a.csv", "x,y\n1.5,2.5\n3.5,4\n")
    with pytest.raises(InputError, match=r"in common.*b\.csv: u and v"):
        dataset_of([table, write("b.csv", "u,v\n1.5,2.5\n3.5,4\n")])
    with pytest.raises(InputError, match=r"c\.fasta holds sequences"):
        dataset_of([table, write("c.fasta", ">a\nACGT\n>b\nACGA\n")])
    with pytest.raises(InputError, match="no FCS files or tables"):
        dataset_of(write("empty/notes.doc", "").parent)


def test_like_names_and_unlike_decimal_marks(write):
    first = write("one/Results.csv", "x;y\n1,5;2,5\n3,5;4\n")
    dataset = dataset_of([first, write("two/Results.csv", "x,y\n5.5,2.5\n6.5,4\n"), first])
    assert cells(dataset, "source") == ["one/Results.csv"] * 2 + ["two/Results.csv"] * 2
    assert cells(dataset, "x") == ["1.5", "3.5", "5.5", "6.5"]


def test_a_folder_gives_its_samples_and_its_sheet(tmp_path, write):
    experiment(tmp_path)
    write_sheet(tmp_path / "samples.csv")
    write("readme.txt", "Stained on Monday.\n")
    write("._s1.fcs", "left by a Mac")
    dataset = dataset_of(tmp_path)
    assert [path.name for path in dataset.inputs] == ["s1.fcs", "s2.fcs", "s10.fcs", "samples.csv"]
    assert cells(dataset, "condition") == ["healthy"] * 600 + ["ill"] * 200
    assert dataset.numbers(["age"])[[0, 400, 600], 0].tolist() == [35, 48, 61]
    assert dataset.features == CHANNELS


def test_exports_in_a_folder_of_tables_are_no_samples(tmp_path, write):
    for name in "123":
        write(f"{name}.csv", f"plate,x,y\n1,{name}.5,2.5\n2,3.5,4.5\n3,0.5,9.5\n")
    cluster(tmp_path, k=2).export(tmp_path / "all.csv")
    cluster(tmp_path / "1.csv", k=2).export(tmp_path / "1_clusters.csv")
    assert dataset_of(tmp_path).rows == 9


def test_saving_repeating_and_protecting_the_inputs(tmp_path, write, monkeypatch):
    monkeypatch.chdir(tmp_path)
    files = [write(f"{name}.csv", f"x,y\n{at}.5,2.5\n30.5,40\n") for at, name in enumerate("abc")]
    sheet = write("sheet.csv", "file,diet\na,fat\nb,lean\nc,fat\n")
    job = Job.of(files, {"k": 2, "attach": sheet, "where": "diet=fat"})
    run = drain(completed(drain(opened(job)), job))[1]
    words = shlex.split(command_line(run, windows=False))[1:]
    assert main([*words, "--save", "all.bioclust"]) == 0
    assert np.array_equal(exported_labels(tmp_path / words[5]), run.result.labels)
    again = cluster(tmp_path / "all.bioclust")
    again.export(tmp_path / "again.csv")
    assert read_table(tmp_path / "again.csv") == read_table(tmp_path / words[5])
    for found in (again, cluster(files, k=2, attach=sheet)):
        for path in (*files, sheet):
            with pytest.raises(InputError, match="never replaced"):
                found.export(path)


@pytest.mark.parametrize(
    ("head", "line"), [("gate\n", "{1}\n"), ("", "{1}\n"), ('"","x"\n', '"{0}","{1}"\n')]
)
@pytest.mark.parametrize("kinds", [("T", "B"), ("1", "2")])
def test_labels_attach_by_order(tmp_path, write, head, line, kinds):
    data, labels = write_fcs(tmp_path / "1.fcs", events(7, 5)), [kinds[0]] * 7 + [kinds[1]] * 5
    lines = [line.format(*pair) for pair in enumerate(labels, 1)]
    dataset = dataset_of(data, attach=write("labels.csv", head + "".join(lines)))
    assert cells(dataset, dataset.names[-1]) == labels
    with pytest.raises(InputError, match="11 rows"):
        dataset_of(data, attach=write("short.csv", head + "".join(lines[:-1])))


def test_a_sheet_with_other_ids_is_not_attached_by_order(write):
    data = write("a.csv", "id,x,y\np,1.5,2.5\nq,3.5,4\nr,1,7\n")
    with pytest.raises(InputError, match="No column"):
        dataset_of(data, attach=write("b.csv", "id,kind\nu,A\nv,A\nw,B\n"))


def test_the_three_files_from_10x_are_one_matrix(tmp_path):
    tenx_folder(tmp_path, simulated())
    (matrix,) = tmp_path.rglob("matrix.mtx*")
    assert dataset_of(sorted(matrix.parent.iterdir())).rows == 150


@pytest.mark.parametrize("count", [1, 3])
def test_events_are_saved_as_they_were_stored(tmp_path, count):
    first = cluster(experiment(tmp_path)[:count], k=2)
    first.save(tmp_path / "a.bioclust")
    cluster(tmp_path / "a.bioclust").save(tmp_path / "b.bioclust")
    first.export(tmp_path / "a.csv")
    cluster(tmp_path / "b.bioclust").export(tmp_path / "b.csv")
    assert (tmp_path / "a.csv").read_bytes() == (tmp_path / "b.csv").read_bytes()
