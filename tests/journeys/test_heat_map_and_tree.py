import re
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QColor, QWheelEvent
from PySide6.QtWidgets import QApplication
from scipy.cluster.hierarchy import fcluster, linkage
from sklearn.metrics import adjusted_rand_score
from window_support import LEFT, PLAIN, clumps, write_table

from bioclust_gui.cli import main


def texts(path):
    return [" ".join(text.text.split()) for text in ElementTree.parse(path).iterfind(".//{*}text")]


def spot(view, x, y):
    return view.sheet.mapFromScene(view.chart.view.mapViewToScene(QPointF(x, y)))


def scroll(view, x, y, notches):
    at = QPointF(spot(view, x, y))
    buttons, phase = Qt.MouseButton.NoButton, Qt.ScrollPhase.NoScrollPhase
    viewport, turn = view.sheet.viewport(), QPoint(0, 120 * notches)
    event = QWheelEvent(at, viewport.mapToGlobal(at), QPoint(), turn, buttons, PLAIN, phase, False)
    QApplication.sendEvent(viewport, event)


def colour_at(view, x, y):
    return view.sheet.grab().toImage().pixelColor(spot(view, x, y))


def heat_map_of(user, **shape):
    points = user.open_clumps(**shape)
    user.set("k", 3)
    user.run()
    return points, user.tab("heat_map")


def test_only_views_that_suit_are_offered_and_all_fit_a_small_screen(user):
    views = user.window.views

    def offered():
        return [views.tabText(at) for at in range(views.count()) if views.isTabVisible(at)]

    heat_map_of(user, columns=4)
    assert offered() == ["Plot", "Heat map", "Profiles"]
    assert user.window.tabs.height() < 50
    user.press("Rows")
    assert user.window.tabs.height() > 120
    user.example("Simulated outbreak")
    assert offered() == ["Plot", "Heat map", "Tree"]
    assert views.shown is user.window.canvas
    user.run()
    distances = user.tab("heat_map").map.numbers
    assert np.array_equal(distances, distances.T)
    assert (user.window.width(), user.window.height()) == (1366, 730)


def test_zoom_to_single_cells_read_one_and_select_it(user):
    points, view = heat_map_of(user, size=700, columns=5)
    assert not [text for text in texts(user.export("Figure", "all.svg")) if re.match(r"r\d", text)]
    scroll(view, 2.5, 1000.5, 20)
    assert view.chart.rows.pitch > 20
    row, column = view.map.rows[place := view.chart.rows.whole[3]], int(view.map.columns[2][1:])
    said = view.describe(QPointF(2.5, place + 0.5))
    assert said.startswith(f"r{row}\n")
    assert f"Value: {points[row, column]:.4g}" in said
    user.trace((2.5, place + 0.5), sheet=view.sheet)
    assert np.flatnonzero(user.document.selection).tolist() == [row]
    before = view.chart.rows.low
    user.trace((2.5, place + 3), (2.5, place + 2), (2.5, place), sheet=view.sheet)
    assert view.chart.rows.low > before + 2
    assert "of 2,130 rows" in " ".join(texts(user.export("Figure", "part.svg")))
    user.press("Show all rows")
    assert f"r{row}" in texts(user.export("Figure", "chosen.svg"))


def test_the_user_sets_the_colours_and_the_range(user):
    _, view = heat_map_of(user, size=5, columns=3)
    place, column = np.unravel_index(view.map.numbers.argmax(), view.map.numbers.shape)
    user.click(view.options.more)
    view.options.colours.pick("White to black")
    user.qtbot.keyClicks(view.options.low, "-100")
    user.qtbot.keyClicks(view.options.high, "100")
    view.options.pop_up.hide()
    user.wait()
    expected = 255 * (100 - view.map.numbers.max()) / 200
    assert colour_at(view, column + 0.5, place + 0.5).red() == pytest.approx(expected, abs=2)


def test_a_filled_value_has_a_dot(user):
    points = clumps(size=1, columns=6)[::2]
    points[4, 2] = np.nan
    user.drop(write_table(user.folder / "gap.csv", points))
    user.set("k", 2)
    user.run()
    view = user.tab("heat_map")
    cell = view.map.columns.index("m2") + 0.5, view.map.rows.tolist().index(4) + 0.5
    assert colour_at(view, *cell) == QColor("#555555")
    assert "(filled in)" in view.describe(QPointF(*cell))
    view.options.mark_filled.setChecked(False)
    user.wait()
    assert colour_at(view, *cell) != QColor("#555555")


def test_a_cluster_is_picked_by_its_bar_and_shown_alone(user):
    _, view = heat_map_of(user, columns=4)
    beside = spot(view, 0, 100) - QPoint(9, 0)
    user.qtbot.mouseClick(view.sheet.viewport(), LEFT, PLAIN, beside)
    label = view.map.labels[100]
    assert user.document.selected_clusters == (label,)
    view.options.rows.pick("selection")
    user.wait()
    assert sorted(view.map.rows) == user.document.current.members(label).tolist()
    user.press("Nothing")
    assert "Select some" in view.notice.text()
    view.options.rows.pick("means")
    user.wait()
    user.name_cluster(0, "large")
    assert {"large", "Cluster 2"} <= {*texts(user.export("Figure", "means.svg"))}


def test_the_command_line_sizes_the_figure_for_its_names(tmp_path):
    names = [f"Level in the liver of donor{at}" for at in range(70)]
    table = write_table(tmp_path / "t.csv", clumps(columns=70), names)
    sheet, figure = tmp_path / "sheet.csv", tmp_path / "map.svg"
    rows = [f"{name},{'<b>ab'[at % 2 * 3 :]}\n" for at, name in enumerate(names)]
    sheet.write_text("sample,diet\n" + "".join(rows))
    options = ["-o", tmp_path / "out.csv", "--attach", sheet, "--heat-map", figure, "-k", 3]
    assert main(["run", str(table), *map(str, options)]) == 0
    wanted = {f"r{at}" for at in range(210)} | {f"donor{at}" for at in range(70)}
    assert wanted | {"diet", "<b>ab", "ab"} <= {*texts(figure)}


@pytest.mark.parametrize(("method", "how"), [("threshold", "single"), ("hierarchical", "ward")])
def test_dragging_cuts_the_tree_and_clicking_selects_a_branch(user, method, how):
    points = user.open_clumps(size=2, columns=3)
    user.set("scale", "none")
    user.set("method", method)
    user.run()
    view, tree = user.tab("tree"), linkage(points, how)
    if view.logarithmic.isChecked():
        user.click(view.logarithmic)
    low = tree[-4:-2, 2].mean() if how == "ward" else tree[-3:-1, 2].mean()
    for height in (tree[-1, 2] * 1.04, low):
        user.trace((5, tree[-1, 2] / 2), (5, tree[-1, 2] / 3), (5, height), sheet=view.sheet)
        expected = fcluster(tree, height, "distance")
        assert adjusted_rand_score(user.document.current.labels, expected) == 1
    outline = view.chart.outline
    at = np.argmax((outline.top - outline.foot) * (outline.end - outline.first == 12))
    user.trace((outline.middle[at], (outline.foot[at] + outline.top[at]) / 2), sheet=view.sheet)
    assert np.flatnonzero(user.document.selection).tolist() == list(range(22, 34))
    assert {f"r{at}" for at in range(36)} <= {*texts(user.export("Figure", "tree.svg"))}


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("id,a,b\nonly,1.5,2.5\n", "-k 1 --scale none"),
        ("id,a\np,1.5\nq,1.5\nr,1.5\n", "--threshold 1"),
        ("id,a,b\np,1.5,2e200\nq,7.5,-3e200\nr,4.5,9e200\n", "--eps 0.001 --scale none"),
    ],
    ids=["one row", "one value", "all noise and huge"],
)
def test_the_least_tables_have_a_heat_map(tmp_path, qtbot, text, options):
    table, figure = tmp_path / "t.csv", tmp_path / "map.svg"
    table.write_text(text)
    outputs = ["-o", str(tmp_path / "out.csv"), "--heat-map", str(figure)]
    assert main(["run", str(table), *outputs, *options.split()]) == 0
    assert {line.split(",")[0] for line in text.split()[1:]} <= {*texts(figure)}
