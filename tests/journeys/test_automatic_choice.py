"""Leaving the method to the program."""

import numpy as np
from sklearn.metrics import adjusted_rand_score

CRESCENTS = np.repeat([0, 1], 350)


def follows_the_crescents(result):
    return adjusted_rand_score(CRESCENTS, result.labels[:700]) > 0.98


def test_irregular_shapes_come_out_right_with_nothing_chosen(user):
    user.example("Irregular shapes")
    method = user.window.parameters.field("method")
    assert (method.currentIndex(), method.currentText()) == (0, "Automatic")
    assert follows_the_crescents(user.run())
    assert user.window.parameters.hint.text().startswith("Automatic chose Density valleys, because")
    assert user.document.current.warning == ""
    assert not user.window.player.isVisible()


def test_each_picture_is_one_click_from_its_grouping(user):
    user.example("Irregular shapes")
    user.run()
    choose = user.tab("choose")
    own, *others = choose.gallery.thumbnails
    assert own.in_use
    user.click(kmeans := next(each for each in others if each.option.title == "k-means"))
    assert user.document.current.settings["method"] == "kmeans"
    assert choose.isVisible()
    assert (own.in_use, kmeans.in_use) == (False, True)
    user.click(own)
    assert follows_the_crescents(user.document.current)


def test_the_wrong_shape_is_named_and_the_right_method_offered(user):
    user.example("Irregular shapes")
    user.set("method", "kmeans")
    user.set("k", 2)
    assert not follows_the_crescents(user.run())
    assert "wrong shape for k-means" in user.message
    user.click(user.window.messages.remedy)
    assert follows_the_crescents(user.document.current)
    assert not user.message


def test_round_groups_play_as_k_means_which_a_typed_k_takes_over(user):
    user.open_clumps()
    assert user.run().clusters == 3
    method = user.window.parameters.field("method")
    assert method.currentText() == "Automatic"
    assert user.window.player.isVisible()
    assert user.document.playback.recording
    user.set("k", 4)
    assert user.window.parameters.field("method").currentText() == "k-means"
    assert user.run().clusters == 4
    user.set("method", "auto")
    assert user.run().clusters == 3
