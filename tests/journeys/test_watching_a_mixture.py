"""Watching a Gaussian mixture, and using what it found."""

import numpy as np
import pytest
from PIL import Image
from window_support import write_table


@pytest.fixture
def fitted(user):
    """Three stretched groups, two of which cross, and a column that is not clustered."""
    rng = np.random.default_rng(0)
    shapes = [[3, 2], [0, 0.5]], [[3, -2], [0, 0.5]], [[0.4, 0], [0, 2]]
    groups = [rng.normal(size=(300, 2)) @ shape for shape in shapes]
    points = np.vstack(groups) + np.repeat([(0, 0), (2, 1), (14, 0)], 300, axis=0)
    table = np.column_stack([points * (1, 100), rng.integers(1, 9, 900)])
    user.drop(write_table(user.folder / "t.csv", table, ["x", "y", "plate"]))
    user.set("method", "mixture")
    user.run()
    return user


def test_circles_turn_into_the_clusters_ellipses(fitted):
    user, result = fitted, fitted.document.current
    assert (result.clusters, result.settings["covariance"]) == (3, "full")
    final = user.scene.centres.covariances
    shown = user.scene.plane.positions(np.arange(900))
    alone = result.labels[-1]
    own = np.cov(shown[result.labels == alone].T, bias=True)
    assert np.allclose(final[result.origins[alone - 1]], own, rtol=0.05)
    user.click(user.window.player.first)
    assert user.scene.caption == "Starting ellipses, all alike"
    start = user.scene.centres.covariances
    assert np.allclose(start, np.diag(np.diag(start[0])))
    user.document.playback.seek(1.5)
    assert user.scene.caption.startswith("Iteration 1, fit")
    halfway = user.scene.centres.covariances
    user.document.playback.seek(2)
    assert np.allclose(halfway, (start + user.scene.centres.covariances) / 2)
    assert not np.allclose(halfway, start)


def test_an_axis_outside_the_clustered_space_has_no_ellipses(fitted):
    fitted.window.canvas.y_chooser.pick("plate")
    fitted.wait()
    assert fitted.scene.centres is None


def test_the_choose_tab_has_a_curve_for_each_form(fitted):
    assert len(fitted.tab("choose").sheet.charts) == 4


def test_probability_colours_the_plot_and_exports(fitted):
    fitted.window.canvas.colour_chooser.pick(("score", "probability"))
    fitted.wait()
    assert fitted.scene.colouring.title == "Probability"
    probability = fitted.document.current.scores.probability
    assert probability.min() < 0.6 < 0.99 < np.median(probability[600:])
    fitted.set("method", "kmeans")
    fitted.run()
    assert fitted.window.canvas.colour_chooser.findText("Probability") < 0


def test_a_reopened_run_still_has_its_ellipses(fitted):
    origins, before = fitted.document.current.origins, fitted.scene.centres.covariances
    fitted.drop(fitted.export("Save analysis", "a.bioclust"))
    assert fitted.document.playback.recording is None
    assert np.allclose(fitted.scene.centres.covariances, before[origins])


def test_the_animation_exports(fitted):
    with Image.open(fitted.export("Animation", "run.gif")) as gif:
        assert gif.n_frames > 5
