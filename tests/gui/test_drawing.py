import re
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtGui import QColor, QPalette
from scipy.spatial import Delaunay
from window_support import clumps, write_table

from bioclust_gui.compute import raster
from bioclust_gui.compute.regions import nearest_regions
from bioclust_gui.gui.canvas.scatter import Scatter
from bioclust_gui.gui.charts.figure import Figure, Paper, as_pillow
from bioclust_gui.gui.charts.labels import spread
from bioclust_gui.gui.charts.theme import DARK, PAPER
from bioclust_gui.gui.state.grouping import previewed
from bioclust_gui.pipeline.heat_map import AS_LISTED


@pytest.mark.parametrize("count", [1, 2, 9, 60])
def test_regions_hold_the_points_nearest_to_their_centres(count):
    rng = np.random.default_rng(count)
    centres, points = rng.random((count, 2)), rng.random((2000, 2))
    nearest = ((points[:, None] - centres) ** 2).sum(axis=2).argmin(axis=1)
    for index, region in enumerate(nearest_regions(centres, np.zeros(2), np.ones(2))):
        assert np.array_equal(Delaunay(region).find_simplex(points) >= 0, nearest == index)


def test_the_raster_draws_every_point_whatever_their_order():
    rng = np.random.default_rng(0)
    xs, ys, codes = *rng.uniform(-5, 105, (2, 9000)), rng.integers(3, size=9000).astype(np.uint8)

    def painted(order):
        pixels = raster.locate(xs[order], ys[order], np.array([1.0, 0, 1, 0]), 100, 100)
        return raster.paint(pixels, codes[order], np.eye(3, dtype=np.uint8) * 255, 100, 100, 0)

    image = painted(np.arange(9000))
    assert np.array_equal(image, painted(np.argsort(codes)))
    occupied = np.histogram2d(ys, xs, 100, [(0, 100)] * 2)[0] > 0
    assert np.array_equal(
        image[raster.MARGIN : -raster.MARGIN, raster.MARGIN : -raster.MARGIN] > 0, occupied
    )


def test_large_clusters_keep_their_colours_through_a_merge():
    def grouping(labels, earlier):
        return previewed(np.array(labels), np.bincount(labels)[1:], earlier)

    before = grouping([1] * 5 + [2] * 4 + [3] * 3, None)
    merged = grouping([2] * 5 + [1] * 7, before)
    assert merged.hues.tolist() == [1, 0]
    assert grouping([1] * 5 + [2] * 4 + [3] * 3, merged).hues.tolist() == [0, 1, 2]


@pytest.mark.parametrize("rows", [300, 30_000])
def test_marks_stay_in_place_at_any_resolution(user, rows):
    rng = np.random.default_rng(0)
    points = rng.normal(0, 1, (rows, 2)) + (rng.random((rows, 1)) < 0.3) * (12, 7)
    user.drop(write_table(user.folder / "t.csv", points))
    user.set("k", 2)
    user.run()
    places = []
    for dpi in (96, 400):
        with Figure(user.window.canvas.figure, Paper(dpi=dpi)) as figure:
            pixels = np.asarray(as_pillow(figure.image())).astype(int)
        orange = (pixels[..., 0] - pixels[..., 2] > 110)[len(pixels) // 12 :]
        places.append(np.argwhere(orange).mean(axis=0) / orange.shape)
    assert np.allclose(*places, atol=0.01)


def test_plots_follow_the_colour_scheme(user, qapp):
    user.open_clumps()
    light = qapp.palette()
    try:
        qapp.setPalette(QPalette(QColor("#333333"), QColor("#222222")))
        user.wait()
        assert user.window.canvas.scatter.theme is DARK
        assert user.scene is not None
    finally:
        qapp.setPalette(light)


def drawn(build, **paper):
    """The one chart's texts, as an SVG of it holds them."""
    with Figure(build, Paper(**paper)) as figure:
        svg = ElementTree.fromstring(figure._vectors(".svg"))
    return [" ".join(text.text.split()) for text in svg.iterfind(".//{*}text")]


def clustered(user, names, k=3):
    points = np.random.default_rng(0).normal(0, 1, (120, len(names)))
    user.drop(write_table(user.folder / "t.csv", points, names))
    user.set("k", k)
    user.run()


@pytest.mark.parametrize("tab", ["heat_map", "profiles"])
@pytest.mark.parametrize(("count", "width"), [(8, 170), (8, 85), (60, 170)])
def test_a_figure_names_every_column(user, tab, count, width):
    names = [f"SRR10395{at:02}" for at in range(count)]
    clustered(user, names)
    texts = drawn(user.tab(tab).figure, width=width)
    assert sorted([text for text in texts if text.startswith("SRR")][:count]) == names


def test_a_figure_says_what_it_cannot_show(user):
    names = [f"g{at}" for at in range(350)]
    clustered(user, names, k=25)
    view = user.tab("heat_map")
    assert "There are 350 columns." in " ".join(drawn(view.figure))
    view.options.order.pick(AS_LISTED)
    user.wait()
    texts = drawn(view.figure)
    step = int(re.search(r"One column in (\d+) is named", " ".join(texts))[1])
    assert [text for text in texts if text in names] == names[::step]
    said = " ".join(drawn(user.tab("profiles").figure))
    assert "of 25 clusters are drawn" in said
    assert "columns are averaged" in said


def test_crowded_names_move_apart_and_others_stay():
    places = spread(np.array([20.0, 96, 97, 98, 99]), 10, 100)
    assert places.tolist() == [20, 65, 75, 85, 95]


def test_on_paper_a_caption_leaves_the_data_area_alone(user):
    user.open_clumps()
    areas = []
    for caption in ("Some words.", "Other text!"):
        scatter = Scatter(PAPER)
        scatter.show_scene(replace(user.scene, caption=caption))
        with Figure(lambda _, chart=scatter: [chart], Paper(dpi=96)) as figure:
            image = figure.image()
            areas.append((image, image.copy(scatter.view.sceneBoundingRect().toRect())))
    assert areas[0][0] != areas[1][0]
    assert areas[0][1] == areas[1][1]


def test_a_zoomed_figure_counts_the_rows_outside_it(user):
    user.open_clumps()
    canvas = user.window.canvas
    assert "Outside" not in " ".join(drawn(canvas.figure))
    canvas.scatter.view.setRange(xRange=(1000, 1001), yRange=(1000, 1001))
    canvas.scatter.view.sigRangeChangedManually.emit((True, True))
    assert "Outside this view: 210 rows." in drawn(canvas.figure)


def test_profiles_and_heat_map_follow_the_order_of_the_columns(user):
    points = clumps(columns=3) + np.array([100, 20, 0])
    user.drop(write_table(user.folder / "t.csv", points, ["10 h", "2 h", "0.5 h"]))
    user.set("scale", "none")
    user.set("method", "kmeans")
    user.set("k", 3)
    user.run()
    user.window.parameters.columns.sort_by_name()
    user.wait()
    user.run()
    texts = drawn(user.tab("heat_map").figure)
    assert [text for text in texts if text.endswith(" h")] == ["0.5 h", "2 h", "10 h"]
    assert "Time (h)" in drawn(user.tab("profiles").figure)
    assert (np.diff(user.tab("profiles").clusters.means) > 0).all()
    assert (np.diff(user.tab("heat_map").map.numbers) > 0).all()
