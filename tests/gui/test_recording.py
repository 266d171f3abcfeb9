import numpy as np

from bioclust_gui.core.frame import Frame
from bioclust_gui.gui.state.recording import Recording


def history(rows, shares, k=7):
    rng = np.random.default_rng(0)
    recording, labels, expected = Recording(), rng.integers(k, size=rows), []
    for share in shares:
        labels[rng.random(rows) < share] = rng.integers(k)  # the same array, as a method lends it
        recording.add(Frame(labels, 1.0, np.zeros((k, 2))))
        expected.append(labels.copy())
    return recording, expected


def test_every_frame_comes_back_as_it_was():
    recording, expected = history(500, [0, 0.5, 0.1, 0.1, 0.1, 0.01, 0, 0.3], k=300)
    for index, labels in enumerate(expected):
        assert np.array_equal(recording.labels(index), labels)
        assert np.array_equal(recording.entries[index].sizes, np.bincount(labels, minlength=301))
        changed = np.flatnonzero(labels != expected[max(index - 1, 0)])
        assert np.array_equal(recording.switched(index), changed)


def test_a_frame_never_costs_much_over_a_byte_a_row():
    for share, most in ((0.01, 0.15), (0.2, 1.01), (0.9, 1.01)):
        assert history(20_000, [share] * 60)[0].bytes < most * 60 * 20_000
