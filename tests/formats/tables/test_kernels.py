"""The compiled short cuts against the general code, and against Python's own float."""

import random
from decimal import Decimal

import numpy as np
import pytest
from files_samples import TEXTS
from files_support import opened, typed

from bioclust_gui.formats import chunks
from bioclust_gui.formats.tables import kernels, numbers, records, strings


def compiled_values(texts, decimal="."):
    values = np.empty((len(texts), 1))
    left = kernels.read_numbers(strings.from_texts(texts), np.array([0]), decimal, values)
    assert left.tolist() == np.flatnonzero(np.isnan(values)).tolist()
    return values.ravel()


@pytest.mark.parametrize("style", ["{!r}", "{:.3f}", "{:.0f}", "{:.18e}", "{:.15E}", "{:.12f}"])
def test_numbers_are_rounded_correctly(style):
    chance = np.random.default_rng(0)
    floats = chance.normal(size=50_000) * 10.0 ** chance.integers(-1, 7, 50_000)
    texts = [style.format(value) for value in floats.tolist()]
    ours, exact = compiled_values(texts), np.array([float(text) for text in texts])
    done = ~np.isnan(ours)
    assert done.mean() > 0.95
    assert ours[done].tobytes() == exact[done].tobytes()


def test_numbers_nearly_half_way_between_two_floats():
    floats = 10 ** np.random.default_rng(0).uniform(-4, 19, 30_000)
    middles = [(Decimal(low) + Decimal(np.nextafter(low, np.inf))) / 2 for low in floats]
    texts = [f"{middle:.{digits}e}" for middle in middles for digits in (16, 17, 18, 19)]
    ours, exact = compiled_values(texts), np.array([float(text) for text in texts])
    done = ~np.isnan(ours)
    assert done.mean() > 0.5
    assert np.array_equal(ours[done], exact[done])


@pytest.mark.parametrize("decimal", ".,")
def test_odd_cells_are_left_to_the_general_code(decimal):
    chance = random.Random(0)
    pieces = [*"0019.,-+eE :/µ", "12345678", "0000"]
    texts = ["".join(chance.choices(pieces, k=chance.randrange(7))) for _ in range(50_000)]
    ours, (theirs, readings) = (
        compiled_values(texts, decimal),
        numbers.parse(strings.from_texts(texts), decimal),
    )
    done = ~np.isnan(ours)
    assert done.sum() > 2000
    assert np.array_equal(ours[done], theirs[done])
    assert not readings[done].any()


@pytest.mark.parametrize("separator", ",\t")
def test_splitting(separator):
    chance, done = random.Random(0), 0
    pieces = [*'a1 "\n\r', "\r\n", '"b"', '""', f'"c{separator}"', *separator * 4]
    for _ in range(4000):
        text = "".join(
            [*chance.choices(pieces, k=chance.randrange(9)), ",1" * chance.randrange(1, 30), "\n"]
        ).encode()
        text = text.replace(b'\r""\n', b"\n")  # one blank line or two, which is all the same
        text = text.replace(b"a", b"a" * chance.randrange(1, 70))
        if (ours := kernels.split(text, separator)) is not None:
            assert ours.to_pylist() == records.split(text, separator).to_pylist(), text
            done += 1
    assert done > 1000


@pytest.mark.parametrize("kind", ["csv", "european", "spaced", "cdt", "gct", "geo", "maxquant"])
def test_whole_files_read_the_same(kind, monkeypatch):
    plain = opened(TEXTS[kind])
    monkeypatch.setattr(chunks, "LARGE_BYTES", 0)
    monkeypatch.setattr(chunks, "LARGE_CELLS", 0)
    quick = opened(TEXTS[kind])
    assert (typed(quick), quick.notes) == (typed(plain), plain.notes)
    assert np.array_equal(quick.matrix, plain.matrix, equal_nan=True)
