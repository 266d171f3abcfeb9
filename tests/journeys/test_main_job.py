"""From a file to a labelled table."""

import numpy as np
import pytest
from PySide6.QtWidgets import QCheckBox, QMessageBox
from window_support import clumps, exported_labels, read_table, write_table

from bioclust_gui import cluster
from bioclust_gui.gui.dialogs.load_dialog import LoadDialog
from bioclust_gui.pipeline.examples import EXAMPLES


@pytest.mark.parametrize(
    "settings",
    [
        {"method": "kmeans"},
        {"method": "threshold", "threshold": 1.5},
        {"method": "dbscan", "eps": 1.5},
        {"method": "kmedians", "k": 3},
        {"method": "kmedoids", "k": 3},
    ],
    ids=lambda settings: settings["method"],
)
def test_open_run_export(user, settings):
    path = write_table(user.folder / "cells.csv", clumps())
    user.press("Open")
    user.name_file(path)
    user.click(user.dialog(LoadDialog).open_button)
    for name, value in settings.items():
        user.set(name, value)
    assert not user.can("Labelled table")
    user.run()
    labels = exported_labels(user.export("Labelled table", "out.csv"))
    assert labels.tolist() == [1] * 80 + [2] * 70 + [3] * 60
    assert np.array_equal(labels, cluster(path, **settings).labels)
    assert "3 clusters" in user.window.status.text.text()


@pytest.mark.parametrize("example", EXAMPLES[:-1], ids=lambda example: example.title)
def test_every_example_runs_and_shows_every_tab(user, example):
    user.click(user.window.welcome.examples[example.title])
    assert example.notice in user.message
    assert example.credit or "generated" in user.message
    assert user.run().clusters >= 2
    assert ("no clear clusters" in user.message) == (example.title == "Uniform points")
    for view in user.views:
        if view.applies():
            user.show(view)
            user.wait()
            assert view.content.isVisible() or view is user.window.tabs.compare
            user.window.grab()


def test_changed_settings_put_the_result_out_of_date(user):
    user.open_clumps()
    user.set("k", 3)
    user.run()
    user.set("k", 4)
    assert user.scene.dimmed
    assert "Out of date" in user.scene.caption
    assert not any(map(user.can, ["Labelled table", "Figure", "Copy methods", "Centres"]))
    user.set("k", 3)
    assert not user.scene.dimmed
    assert user.can("Labelled table")


def test_a_bad_file_leaves_the_work_alone(user):
    user.open_clumps()
    result = user.run()
    (user.folder / "words.csv").write_text("name,site\na,north\nb,south\n")
    user.drop(user.folder / "words.csv")
    assert "words.csv" in user.message
    assert user.document.current is result


def test_bad_settings_get_a_message(user):
    user.open_clumps()
    user.set("k", 5000)
    assert user.run() is None
    assert "distinct" in user.message
    user.set("method", "threshold")
    user.set("threshold", "-1")
    assert user.run() is None
    assert "0 or more" in user.message


def test_the_input_is_never_replaced(user):
    user.open_clumps()
    user.run()
    path = user.folder / "clumps.csv"
    before = path.read_bytes()
    user.window.exporting.table(path)
    user.wait()
    assert path.read_bytes() == before
    assert user.document.message.level == "error"


def test_cancelling_or_opening_in_mid_run_discards_the_run(user):
    user.open_clumps(size=3000)
    user.document.run()
    user.window.menus.actions["Cancel"].trigger()
    user.qtbot.wait(200)
    assert (user.document.result, user.document.playback.recording) == (None, None)
    user.document.run()
    user.example("Iris")
    user.qtbot.wait(200)
    assert user.document.result is None
    assert len(user.scene.colouring.codes) == 150
    user.document.run()  # and the window closes on this one


def test_the_dialog_changes_roles_and_the_reading(user):
    path = user.folder / "plate.csv"
    path.write_text("name,well,a,b,c\nx,A1,1.5,2.5,7.1\ny,A2,2.5,1.5,3.3\nz,A3,9.5,8.5,4.2\n")
    user.press("Open")
    user.name_file(path)
    dialog = user.dialog(LoadDialog)
    assert [dialog.table.text(0, at) for at in (0, 1, 2)] == ["ID", "annotation", "clustered"]
    user.click_cell(dialog.table, 0, 3)
    user.click_cell(dialog.table, 0, 1)
    user.click(dialog.open_button)
    assert user.document.dataset.id_column == "well"
    assert user.document.prepared.columns == ("a", "c")
    user.set("direction", "columns")
    assert user.document.dataset.row_names([0, 2]) == ["a", "c"]


def test_pasted_cells_open_and_are_not_lost_silently(user, qapp):
    qapp.clipboard().setText("id\tx\n=a\t1.5\nb\t1.6\nc\t9.5\n")
    user.press("Paste a table")
    user.click(user.dialog(LoadDialog).open_button)
    user.set("k", 2)
    user.run()
    assert not user.window.close()
    user.dialog(QMessageBox).reject()
    user.press("Labelled table")
    (verbatim,) = [box for box in user.dialog().findChildren(QCheckBox) if "Verbatim" in box.text()]
    verbatim.click()
    assert read_table(user.name_file(user.folder / "out.csv"))[0]["id"] == "=a"
    assert user.window.close()


def test_one_column_and_one_row(user):
    user.drop(write_table(user.folder / "one.csv", clumps(columns=1)))
    user.set("k", 2)
    assert user.run().sizes.tolist() == [130, 80]
    assert user.scene.plane.stretch
    (user.folder / "single.csv").write_text("id,x,y\nonly,1.5,2.5\n")
    user.drop(user.folder / "single.csv")
    assert user.run().labels.tolist() == [1]
    user.window.grab()


@pytest.mark.parametrize("factor", [1e300, 1e-300])
def test_extreme_values_are_plotted(user, factor):
    path = user.folder / "extreme.csv"
    path.write_text("x,y\n" + "".join(f"{x!r},{y!r}\n" for x, y in (clumps() * factor).tolist()))
    user.drop(path)
    user.set("k", 3)
    assert user.run().sizes.tolist() == [80, 70, 60]
    user.window.grab()
    assert 1 < np.ptp(user.scene.centres.places[:, 0]) < 10


def test_an_unexpected_error_is_reported_and_keeps_the_work(user, monkeypatch):
    user.open_clumps()
    result = user.run()
    monkeypatch.setattr("bioclust_gui.pipeline.run.for_method", lambda *_: 1 / 0)
    user.run()
    assert isinstance(user.crashes.pop(), ZeroDivisionError)
    assert user.document.current is result
    user.click(user.window.messages.remedy)
    assert "ZeroDivisionError" in user.dialog().layout().itemAt(0).widget().toPlainText()


def test_running_out_of_memory_is_a_message(user, monkeypatch):
    user.open_clumps()
    monkeypatch.setattr("bioclust_gui.pipeline.run.for_method", lambda *_: np.empty(1 << 58))
    assert user.run() is None
    assert "memory" in user.message
