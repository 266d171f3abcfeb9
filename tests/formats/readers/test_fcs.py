import io

import flowio
import numpy as np
import pytest
from files_samples import CHANNELS, EVENTS, fcs
from files_support import column, notes, opened, refusal, values


def test_floats_as_another_library_writes_them():
    events = np.random.default_rng(0).normal(500, 900, (700, 4)).astype(np.float32)
    file = io.BytesIO()
    flowio.create_fcs(file, events.ravel(), ["FSC-A", "B1-A", "R1-A", "Time"], ["", "CD3", "", ""])
    dataset = opened(file.getvalue())
    assert dataset.features == ("FSC-A", "CD3 (B1-A)", "R1-A")
    assert dataset.linear_channels == dataset.features[1:]
    assert np.array_equal(dataset.numbers(dataset.names).astype(np.float32), events)
    assert opened(file.getvalue(), preview=True).source.partial


@pytest.mark.parametrize("options", [{"version": "2.0"}, {"large": True}, {"COM": "", "CYT": "é"}])
def test_integers_are_masked_and_log_channels_need_no_arcsinh(options):
    dataset = opened(fcs(EVENTS, CHANNELS, 2, **options))
    assert values(dataset) == [[1, 300], [1023, 5]]
    assert (dataset.features, dataset.linear_channels) == (("FSC-H", "CD4/CD8 (FL1-H)"), ())


def test_channels_of_different_widths():
    channels = [("a", 8, 256), ("b", 24, 2**24), ("c", 32, 2**32)]
    dataset = opened(fcs(bytes([7, 1, 0, 1, 255, 255, 255, 255]), channels, 1, BYTEORD="1,2,3,4"))
    assert values(dataset) == [[7, 65537, 2**32 - 1]]


def test_mass_cytometry_bookkeeping_and_unapplied_compensation():
    channels = [(name, 64, 1) for name in ("Event_length", "Nd142Di", "Residual")]
    data = np.array([20, 0.1, 3], ">f8").tobytes()
    dataset = opened(fcs(data, channels, 1, DATATYPE="D", SPILLOVER="1,a,1"))
    assert (dataset.features, column(dataset, "Nd142Di")) == (("Nd142Di",), ["0.1"])
    assert "compensation" in notes(dataset)


@pytest.mark.parametrize("kept", [30, 200, 505])
def test_cut_short(kept):
    assert "cut short" in str(refusal(fcs(EVENTS, CHANNELS, 2)[:kept]))
