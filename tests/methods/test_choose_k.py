import numpy as np
import pytest
from centres_support import clumps, lattice, problem_of, recipe_of
from sklearn.cluster import KMeans
from sklearn.datasets import load_iris
from sklearn.metrics import calinski_harabasz_score, silhouette_score

from bioclust_gui.core.errors import InputError
from bioclust_gui.core.parameter_scan import ParameterScan
from bioclust_gui.core.work import drain
from bioclust_gui.methods.kmeans import METHOD

RNG = np.random.default_rng(0)
GROUPED = {
    "two touching": (clumps([[0, 0], [7, 7]], 100, 2), 2),
    "one column": (clumps(lattice(5)), 5),
    "large beside small": (
        np.vstack([clumps(lattice(3, 1), 1000, 0.05), clumps(lattice(2, 2) * 1.5 + 9, 40, 0.12)]),
        7,
    ),
    "wide": (clumps(RNG.normal(size=(4, 900)), 15, 2), 4),
    "one in a hundred": (np.vstack([clumps([[0, 0]], 1000), clumps([[1, 1]], 10)]), 2),
    "six rows": (clumps([[0, 0], [5, 0], [0, 5]], 2), 3),
    "three values": (np.repeat([[0, 0], [1, 0], [0.5, 0.9]], 50, axis=0), 3),
    "top of the range": (clumps(lattice(4, 5), 30), 20),
    "beyond the range": (clumps(lattice(6, 7), 30), 42),
}
STRUCTURELESS = {
    "uniform": RNG.random((1000, 2)),
    "uniform line": RNG.random((400, 1)),
    "grid": lattice(20, 20),
    "cloud": RNG.normal(size=(500, 5)),
    "rounded cloud": RNG.normal(size=(3000, 2)).round(),
    "small grid": lattice(4, 4, 4),
    "long cloud": RNG.normal(size=(500, 2)) @ [[5, 3], [0, 1]],
    "wide noise": RNG.normal(size=(60, 900)),
}


def advise(points, listen=None, **settings):
    return drain(METHOD.scan(problem_of(points), recipe_of(METHOD, **settings)), listen)


@pytest.mark.parametrize("name", GROUPED)
def test_finds_the_number_of_groups(name):
    points, k = GROUPED[name]
    guide = advise(points)
    assert (guide.recommended, guide.warning) == (k, "")


@pytest.mark.parametrize("name", STRUCTURELESS)
def test_says_when_nothing_is_there(name):
    guide = advise(STRUCTURELESS[name])
    assert "no clear clusters" in guide.warning
    assert 2 <= guide.recommended <= 20


def test_iris_names_both_answers():
    guide = advise(load_iris().data)
    assert {guide.recommended, *guide.runners_up} == {2, 3}
    assert "came close" in guide.reason


def test_curves_hold_the_usual_scores():
    points = clumps(lattice(2, 2), spread=0.15)
    peer = KMeans(4, n_init=5, random_state=0).fit(points)
    at_four = {curve.label: curve.y[curve.x == 4][0] for curve in advise(points).curves}
    assert at_four["Elbow"] == pytest.approx(peer.inertia_ / points.var(axis=0).sum() / len(points))
    assert at_four["Silhouette"] == pytest.approx(silhouette_score(points, peer.labels_), abs=1e-5)
    expected = calinski_harabasz_score(points, peer.labels_)
    assert at_four["Calinski-Harabasz"] == pytest.approx(expected, rel=1e-3)
    assert at_four["Jump"] > 0


def test_a_given_range_is_kept_and_fills_in():
    events = []
    guide = advise(GROUPED["beyond the range"][0], events.append, k_min=4, k_max=9)
    partial = [event for event in events if isinstance(event, ParameterScan)]
    assert [event.curves[0].x[-1] for event in partial] == [4, 5, 6, 7, 8, 9]
    assert all(event.recommended is None for event in partial)
    assert guide.curves[0].x.tolist() == [4, 5, 6, 7, 8, 9]


def test_a_sample_is_stated():
    assert "random sample of 8,000 rows" in advise(clumps(lattice(3, 1), 5000)).reason


def test_a_run_reuses_the_sweep():
    problem, recipe = problem_of(GROUPED["one column"][0]), recipe_of(METHOD)
    guide, events = drain(METHOD.scan(problem, recipe.replace(k=2))), []
    drain(METHOD.run(problem, recipe), events.append)
    assert [event for event in events if isinstance(event, ParameterScan)] == [guide]


@pytest.mark.parametrize(
    ("settings", "culprit"), [({"k_min": 5, "k_max": 3}, "k_max"), ({"k_min": 7}, "k_min")]
)
def test_an_impossible_range_is_refused(settings, culprit):
    with pytest.raises(InputError) as refusal:
        advise(lattice(6), **settings)
    assert refusal.value.setting == culprit
