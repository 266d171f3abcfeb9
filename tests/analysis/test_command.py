import shlex

import numpy as np
import pandas as pd
import pytest
from analysis_support import dataset_of, edit, nested, run_on
from window_support import exported_labels

from bioclust_gui.analysis.command import command_line, saved_command_line
from bioclust_gui.analysis.run import Merge
from bioclust_gui.cli import main
from bioclust_gui.core.errors import InputError


def opened(folder, name="a.csv", **renamed):
    nested().rename(columns=renamed).to_csv(folder / name, index=False)
    return dataset_of(folder / name)


def test_the_line_gives_the_same_labels(tmp_path, monkeypatch):
    dataset = opened(tmp_path, "-a.csv", u="-u, 'x'")
    run = run_on(dataset, k=2, columns=["-u, 'x'", "w"], where=["kind != c", "w>-0.1"])
    monkeypatch.chdir(tmp_path)
    assert main(shlex.split(command_line(run, windows=False))[1:]) == 0
    assert np.array_equal(exported_labels(tmp_path / "-a_clusters.csv"), run.result.labels)


def test_windows_shells_see_no_sign_outside_quotes(tmp_path):
    run = run_on(
        opened(tmp_path, "R&D.csv", u="Area(um2)", v="len>5"), k=2, columns=["Area(um2)", "len>5"]
    )
    line = command_line(run, windows=True)
    assert '"Area(um2),len>5"' in line
    assert not set("&<>(),") & set("".join(line.split('"')[::2]))


@pytest.mark.parametrize(("name", "windows"), [("a\nb", False), ("50%x%", True), ("$x", True)])
def test_what_a_shell_would_misread_takes_a_saved_analysis(name, windows, tmp_path):
    assert command_line(run_on(opened(tmp_path, u=name), k=2, columns=[name]), windows) is None
    with pytest.raises(InputError, match="plainer name"):
        saved_command_line(tmp_path / f"{name}.bioclust", 1, windows)


def test_so_do_edits_and_very_many_columns(tmp_path):
    assert command_line(edit(run_on(opened(tmp_path), k=3), Merge((1, 2)))) is None
    pd.DataFrame(np.random.default_rng(0).random((5, 1000))).add_prefix("gene").to_csv(
        tmp_path / "w.csv"
    )
    dataset = dataset_of(tmp_path / "w.csv")
    assert command_line(run_on(dataset, k=2)) is not None
    assert command_line(run_on(dataset, k=2, columns=dataset.features[1:])) is None
