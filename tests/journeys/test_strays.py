import numpy as np
import pytest

from bioclust_gui.pipeline.report import clusters_and_strays


@pytest.mark.parametrize(
    ("sizes", "linked", "words"),
    [
        ([197, 96, 4, 3, 2, 1], True, "3 clusters and 6 strays"),
        ([97, 96, 3, 2, 1], False, "5 clusters"),
        ([60, 2, 1], True, "2 clusters and 1 stray"),
        ([5000, 4], True, "2 clusters"),
        ([1, 1, 1], True, "3 clusters"),
        ([], True, "0 clusters"),
    ],
)
def test_tiny_clusters_are_strays_only_beside_large_ones(sizes, linked, words):
    assert clusters_and_strays(np.array(sizes, int), linked) == words


def test_three_clumps_read_as_three_everywhere(user):
    user.example("Three clumps")
    result = user.run()
    assert result.clusters > 3
    strays = result.sizes[3:].sum()
    assert user.window.clusters.title.text() == f"3 clusters and {strays} strays"
    assert user.window.status.text.text() == f"3 clusters and {strays} strays."
    assert [text for _, text in user.scene.colouring.entries][3:] == [f"Strays ({strays})"]
