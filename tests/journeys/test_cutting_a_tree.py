import pytest
from scipy.cluster import hierarchy


@pytest.mark.parametrize(("setting", "value"), [("k", 3), ("threshold", 4)])
def test_the_slider_cuts_the_tree_live(user, setting, value):
    user.example("Penguins")
    user.set("method", "hierarchical")
    user.run()
    user.set(setting, value)
    user.run()
    document, bar = user.document, user.window.cut_off
    tree = hierarchy.linkage(document.prepared.problem.points, "ward")
    assert bar.name.text() == {"k": "Number of clusters", "threshold": "Cut-off"}[setting]
    bar.slider.setSliderDown(True)
    counts = set()
    for notch in range(500, 950, 60):
        bar.slider.setValue(notch)
        rule = "maxclust" if setting == "k" else "distance"
        count = hierarchy.fcluster(tree, document.recipe[setting], rule).max()
        assert document.previewing
        assert len(document.grouping.sizes) == count
        counts.add(count)
    bar.slider.setSliderDown(False)
    user.wait()
    assert len(counts) > 4
    assert document.current.clusters == count
    assert document.current_run.title.startswith("Hierarchical, " + setting[0].replace("t", "cut"))


def test_one_cut_clears_the_other_and_the_tree_is_exported(user):
    user.example("Penguins")
    user.set("k", 5)
    user.run()
    assert not user.can("Tree as Newick")
    user.set("method", "hierarchical")
    assert user.run().clusters == 5
    user.set("threshold", 1000)
    assert user.run().clusters == 1
    user.set("k", 2)
    assert user.run().clusters == 2
    text = user.export("Tree as Newick", "tree.nwk").read_text()
    assert text.count("(") == user.document.prepared.problem.space.rows - 1


def test_ward_under_another_distance_offers_average_linkage(user):
    user.example("Penguins")
    user.set("method", "hierarchical")
    user.set("linkage", "ward")
    user.set("metric", "manhattan")
    assert user.run() is None
    user.click(user.window.messages.remedy)
    assert user.document.current.settings["linkage"] == "average"
