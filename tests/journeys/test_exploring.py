"""The live cut-off, chains, bridges and sequences."""

import numpy as np
from PySide6.QtCore import Qt
from window_support import exported_labels, read_table, write_table

from bioclust_gui import cluster


def test_dragging_the_cut_off_recolours_and_ends_in_a_real_result(user):
    user.example("Three clumps")
    user.run()
    points, slider = user.document.prepared.problem.points, user.window.cut_off.slider
    hue = user.scene.colouring.codes[user.document.current.members(1)[0]]
    slider.setSliderDown(True)
    counts = []
    for notch in range(slider.value(), 1001, 12):
        slider.setValue(notch)
        expected = cluster(points, threshold=user.document.recipe["threshold"])
        counts.append(len(user.document.grouping.sizes))
        assert counts[-1] == len(expected.sizes)
        assert not user.scene.dimmed
    slider.setValue(1000)
    assert counts[0] > counts[-1]
    assert not user.can("Labelled table")
    slider.setSliderDown(False)
    user.wait()
    assert user.document.current.clusters == 1
    assert user.scene.colouring.codes[0] in {0, 1, 2, hue}


def test_a_suggested_cut_off_keeps_its_scaling_when_adjusted(user):
    user.example("Penguins")
    user.set("method", "threshold")
    assert user.run().settings["scale"] == "columns"
    user.qtbot.keyClick(user.window.cut_off.slider, Qt.Key.Key_Left)
    user.wait()
    assert user.document.current.recipe["threshold"] > 0
    assert user.document.current.settings["scale"] == "columns"


def test_a_bridge_is_explained_and_cured(user):
    user.example("Two clumps and a bridge")
    assert user.run().sizes[0] > 390
    user.click(user.window.clusters.bridge)
    assert "bridge" in user.message
    assert len(user.scene.chain.chain) > 2
    user.click(user.window.messages.remedy)
    cured = user.document.current
    assert cured.settings["method"] == "dbscan"
    assert cured.sizes[:2].min() > 180
    assert user.scene.chain is None


def test_two_rows_show_their_chain(user):
    user.drop(
        write_table(user.folder / "line.csv", np.array([[0.5, 0], [1.5, 0.1], [3, 0], [9, 1]]))
    )
    user.set("method", "threshold")
    user.set("threshold", 2)
    user.run()
    user.trace((0.5, 0))
    user.trace((3, 0), held=Qt.KeyboardModifier.ControlModifier)
    assert user.scene.chain.chain.tolist() == [0, 1, 2]
    assert user.scene.chain.longest == 1
    assert "r0 → r1 → r2" in user.message


def test_thousands_of_clusters_and_then_three(user):
    user.open_clumps(size=2000)
    user.set("method", "threshold")
    user.set("threshold", 0.0001)
    assert user.run().clusters > 5000
    user.window.grab()
    user.set("method", "kmeans")
    user.set("k", 3)
    user.run()
    assert (
        len(user.scene.colouring.entries) == user.window.clusters.clusters.model().rowCount() == 3
    )


def test_from_fasta_to_clusters(user):
    path = user.folder / "isolates.fasta"
    path.write_text(">a\nACGTACGTAC\n>b\nacgtacgtGG\n>c\nTTTTTTGTAC\n>d\nACGTACGTAG\n")
    user.drop(path)
    methods = user.window.parameters.field("method")
    assert not methods.model().item(methods.findData("kmeans")).isEnabled()
    assert "at most" in user.window.parameters.field("link").currentText()
    user.set("threshold", 1)
    user.run()
    assert user.scene.plane.network.distances.tolist() == [1, 1, 5]
    user.window.canvas.x_chooser.pick(0)
    user.wait()
    assert len(user.scene.edges) == 2
    assert "keeps" in user.scene.caption
    assert exported_labels(user.export("Labelled table", "out.csv")).tolist() == [1, 1, 2, 1]
    assert len(read_table(user.export("Linked pairs", "pairs.csv"))) == 2
    fasta = user.export("Representative sequences", "centres.fasta").read_text()
    assert [line[1] for line in fasta.splitlines() if line.startswith(">")] == ["d", "c"]
    user.set("method", "kmedoids")
    user.set("k", 2)
    assert user.run().sizes.tolist() == [3, 1]
    assert len(user.scene.centres.places) == 2


def test_a_failed_sample_is_played_as_noise(user):
    path = user.folder / "failed.fasta"
    path.write_text(
        ">a\nACGTACGTAC\n>b\nACGTACGTAA\n>c\nTTTTTTGTAC\n>d\nTTTTTTGTAA\n>e\nNNNNNNNNNN\n"
    )
    user.drop(path)
    user.set("method", "kmedoids")
    user.set("k", 2)
    assert user.run().labels.tolist() == [1, 1, 2, 2, 0]
    final = user.scene.colouring.codes
    user.document.playback.seek(1)
    assert user.scene.colouring.codes[4] == final[4]
