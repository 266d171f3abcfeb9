"""HDBSCAN and Leiden in the window."""

import numpy as np
import pytest

from bioclust_gui import cluster


@pytest.mark.parametrize(
    ("method", "setting", "value"), [("hdbscan", "min_size", 75), ("leiden", "resolution", 2.5)]
)
def test_running_and_then_choosing_another_value(user, method, setting, value):
    points = user.open_clumps()
    user.set("method", method)
    assert user.run().sizes.tolist() == [80, 70, 60]
    assert not user.window.player.isVisible()
    assert not user.window.cut_off.isVisible()
    choose = user.tab("choose")
    assert "Suggestion" in choose.reason.text()
    place = np.log10(value), user.window.scanner.guide.curves[0].y.mean()
    user.trace(place, sheet=choose.sheet)
    chosen = user.document.current
    assert chosen.recipe[setting] == pytest.approx(value, rel=0.05)
    assert chosen.clusters != 3
    assert np.array_equal(chosen.labels, cluster(points, **chosen.recipe).labels)
