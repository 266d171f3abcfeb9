import numpy as np

from bioclust_gui.compute.row_hash import row_hashes


def test_equal_rows_and_only_those_hash_alike():
    values = np.random.default_rng(0).integers(-3, 4, (200_000, 6)).astype(float)
    _, groups = np.unique(values, axis=0, return_inverse=True)
    hashes = row_hashes(values)
    assert len(set(hashes)) == len(set(zip(hashes, groups, strict=True))) == groups.max() + 1


def test_the_sign_of_zero_and_of_nan_is_ignored():
    hashes = row_hashes(np.array([[0.0, np.nan], [-0.0, -np.nan], [0.0, np.inf], [np.nan, 0.0]]))
    assert hashes[0] == hashes[1]
    assert len(set(hashes)) == 3


def test_layout_and_type_do_not_matter():
    values = np.arange(12.0).reshape(4, 3)
    assert np.array_equal(row_hashes(values), row_hashes(np.asfortranarray(values, np.float32)))
