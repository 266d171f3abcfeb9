import json
import zipfile
from dataclasses import fields, is_dataclass, replace
from pathlib import Path

import numpy as np
import pytest
from files_support import exported, labelled, opened, saved, typed, values

from bioclust_gui.core.dataset import RowNote
from bioclust_gui.core.errors import InputError
from bioclust_gui.core.recipe import Recipe
from bioclust_gui.core.result import Scores
from bioclust_gui.core.work import drain
from bioclust_gui.formats.analysis import load, save
from bioclust_gui.formats.attach import attach
from bioclust_gui.formats.export import export_table
from bioclust_gui.formats.memory import from_memory

VERSION_1 = Path(__file__).parents[1] / "fixtures" / "version1.bioclust"


def full_result(folder):
    table = opened(saved(folder, "id;x;x\n007;1,10;NA\né;<2;3\nc;4;5\n"))
    dataset = attach(table, opened("id,group\nc,sick\n007,well\n"))
    score, rows = np.array([np.nan, 0.25, 1]), np.array([0])
    recipe = Recipe(
        {"columns": ("x",), "centres": ((1.5,), (2.0,)), "eps": np.inf, "k": np.int64(2)}
    )
    return labelled(
        replace(dataset, left_out=(RowNote("decoy", rows),)),
        [-1, 1, 2],
        settings=recipe,
        medoids=np.array([1, 2]),
        border=np.array([False, True, False]),
        objective=np.float64(0.1),
        converged=np.True_,
        row_notes=(RowNote("left out", rows),),
        names={2: "µ"},
        scores=Scores(score, score, score, score[1:], score[1:], ("sampled",)),
    )


def assert_same(ours, theirs):
    if is_dataclass(ours):
        for field in fields(ours):
            if field.name not in ("table", "measurements"):
                assert_same(getattr(ours, field.name), getattr(theirs, field.name))
    elif isinstance(ours, tuple):
        assert isinstance(theirs, tuple)
        for pair in zip(ours, theirs, strict=True):
            assert_same(*pair)
    elif isinstance(ours, np.ndarray):
        np.testing.assert_array_equal(ours, theirs, strict=True)
    else:
        assert ours == theirs


@pytest.mark.parametrize(
    "make",
    [
        full_result,
        lambda _: labelled(opened(">a one\nACGT\n>b\n\n>c\nAC\n"), centres=None),
        lambda _: labelled(opened(",a,b\na,0,1\nb,1,0\n"), centres=None),
        lambda _: labelled(from_memory(np.random.default_rng(0).random((150_000, 3)), {})),
    ],
)
def test_everything_comes_back(make, tmp_path):
    result, path = make(tmp_path), tmp_path / "é.bioclust"
    drain(save(result, path))
    (tmp_path / "input.csv").unlink(missing_ok=True)
    again = drain(load(path))
    assert_same(result, again)
    assert np.array_equal(again.dataset.matrix, result.dataset.matrix, equal_nan=True)
    drain(export_table(result, tmp_path / "a.csv"))
    drain(export_table(again, tmp_path / "b.csv"))
    assert (tmp_path / "a.csv").read_bytes() == (tmp_path / "b.csv").read_bytes()


def test_own_metric_is_kept_by_name(tmp_path):
    drain(save(replace(full_result(tmp_path), recipe=Recipe({"metric": max})), tmp_path / "a"))
    assert drain(load(tmp_path / "a")).recipe["metric"] == "max"


def test_version_1_still_opens(tmp_path):
    result = drain(load(VERSION_1))
    assert typed(result.dataset)[0] == ["007", "1.10", "NA"]
    assert values(result.dataset)[1] == [0.5, 2]
    assert (result.labels.tolist(), result.settings["k"]) == ([-1, 2, 2, 1, 1, 1], 2)
    assert exported(result, tmp_path / "out.csv")[-1][3:] == ["1", "", "high"]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda index: index.update(version=2), "newer version"),
        (lambda index: index.update(format="other"), "damaged"),
        (lambda index: index["dataset"].update(rows=4), "damaged"),
        (lambda index: index["result"].update(columns=["z"]), "damaged"),
        (lambda index: index["result"].pop("labels"), "damaged"),
    ],
)
def test_altered_files(change, cause, tmp_path):
    drain(save(full_result(tmp_path), tmp_path / "a"))
    with zipfile.ZipFile(tmp_path / "a") as old, zipfile.ZipFile(tmp_path / "b", "w") as new:
        index = json.loads(old.read("analysis.json"))
        change(index)
        for name in old.namelist():
            new.writestr(name, json.dumps(index) if name == "analysis.json" else old.read(name))
    with pytest.raises(InputError, match=cause):
        drain(load(tmp_path / "b"))


def test_damage_anywhere_is_refused_or_harmless(tmp_path):
    result = full_result(tmp_path)
    drain(save(result, tmp_path / "a"))
    whole, refused = (tmp_path / "a").read_bytes(), 0
    for at in range(0, len(whole), 37):
        for damaged in (whole[:at], whole[:at] + bytes([whole[at] ^ 4]) + whole[at + 1 :]):
            try:
                assert_same(result, drain(load(saved(tmp_path, damaged, "b"))))
            except InputError:
                refused += 1
    assert refused > len(whole) // 37
