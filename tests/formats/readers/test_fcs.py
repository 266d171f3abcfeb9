import gzip
import io

import flowio
import numpy as np
import pytest
from files_samples import CHANNELS, EVENTS, fcs
from files_support import column, opened, refusal, values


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


def test_mass_cytometry_bookkeeping_and_a_matrix_for_other_channels():
    channels = [(name, 64, 1) for name in ("Event_length", "Nd142Di", "Residual")]
    data = np.array([20, 0.1, 3], ">f8").tobytes()
    file = fcs(data, channels, 1, DATATYPE="D", SPILLOVER="1,a,2")
    dataset = opened(file, **refusal(file).remedy.changes)
    assert (dataset.features, column(dataset, "Nd142Di")) == (("Nd142Di",), ["0.1"])
    assert not dataset.compensated


@pytest.mark.parametrize("kept", [30, 200, 505])
def test_cut_short(kept):
    assert "cut short" in str(refusal(fcs(EVENTS, CHANNELS, 2)[:kept]))


def test_floats_stay_numbers_and_print_their_own_shortest_digits():
    events = np.array([[0.1, 16777216], [np.inf, 1e-7]], ">f4")
    dataset = opened(fcs(events.tobytes(), [("a", 32, 1), ("b", 32, 1)], 2, DATATYPE="F"))
    assert values(dataset) == [[float(events[0, 0]), 16777216], [None, float(events[1, 1])]]
    assert (column(dataset, "a")[0], column(dataset, "b")) == ("0.1", ["16777216", "1e-7"])


def test_integers_agree_with_flowio():
    file = fcs(np.random.default_rng(0).bytes(600), CHANNELS, 100)
    dataset = opened(file)
    expected = flowio.FlowData(io.BytesIO(file)).as_array(preprocess=False)
    assert np.array_equal(dataset.numbers(dataset.names), expected)


def test_each_channel_may_have_its_own_type():
    data = np.array([(1.5, 2064, 0.1)], ">f4,>u4,>f8").tobytes()
    channels = [("a", 32, 1), ("b", 32, 262144), ("c", 64, 1)]
    file = fcs(data, channels, 1, "3.2", DATATYPE="F", P2DATATYPE="I", P3DATATYPE="D")
    assert values(opened(file)) == [[1.5, 2064, 0.1]]


@pytest.mark.parametrize(
    "file",
    [
        fcs(EVENTS, CHANNELS, 2, BEGINDATA=400),
        fcs(EVENTS, CHANNELS, 2, ENDDATA=9000),
        fcs(EVENTS, CHANNELS, 2).replace(b"     500", b"     400"),
        fcs(EVENTS + b"\0", CHANNELS, 2),
        fcs(EVENTS + bytes(20), CHANNELS, 2),
        gzip.compress(fcs(EVENTS, CHANNELS, 2)),
    ],
)
def test_the_offsets_that_fit_the_events_hold(file):
    assert values(opened(file)) == [[1, 300], [1023, 5]]


@pytest.mark.parametrize(
    ("file", "cause"),
    [
        (fcs(EVENTS, CHANNELS, 2, BEGINDATA=490, ENDDATA=501), "offsets"),
        (fcs(EVENTS * 100, CHANNELS, 2), "offsets"),
        (fcs(EVENTS, CHANNELS, 2, DATATYPE="A"), "as text"),
        (fcs(EVENTS, CHANNELS, 2, MODE="U"), "not a list of events"),
        (fcs(EVENTS, CHANNELS, 2, BYTEORD="3,4,1,2"), "byte order"),
        (fcs(EVENTS, CHANNELS, 2).replace(b"$P2B", b"$P2X"), "$P2B"),
    ],
)
def test_refusals_name_the_cause(file, cause):
    assert cause in str(refusal(file))


def test_latin_1_and_empty_marker_names():
    channels = [("FL1-A", 8, 256, "0,0", ""), ("FL2-A", 8, 256, "0,0", "µ-chain")]
    assert opened(fcs(b"12", channels, 1)).features == ("FL1-A", "µ-chain (FL2-A)")


def test_markers_that_begin_like_bookkeeping_or_scatter():
    markers = ("Sortilin", "SORT1", "Cell Nucleus", "FSCN1", "Side Pop", "SS18", "Timeless")
    scatter = ("FSC-A", "VSSC1-H", "SS Lin", "Side Scatter")
    others = ("Sort Classifier", "Cell_number", "Event #", "FileNum", "Time")
    names = markers + scatter + others
    dataset = opened(fcs(bytes(len(names)), [(name, 8, 256) for name in names], 1))
    assert (dataset.features, dataset.linear_channels) == (markers + scatter, markers)
