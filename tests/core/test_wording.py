import pytest

from bioclust_gui.core.wording import distinctive, shared_words


@pytest.mark.parametrize(
    ("names", "short", "shared"),
    [
        (["LFQ intensity WT_1", "LFQ intensity KO_1"], ["WT_1", "KO_1"], "LFQ intensity …"),
        (["run/a17.sorted.bam", "run/a18.sorted.bam"], ["a17", "a18"], "run/….sorted.bam"),
        (
            ["Level in liver, day 1", "Level in liver, day 12"],
            ["day 1", "day 12"],
            "Level in liver, …",
        ),
        (["Signal after 0.5 h", "Signal after 0.25 h"], ["0.5 h", "0.25 h"], "Signal after …"),
        (
            ["At 5 min of heat shock", "At 9 min of heat shock"],
            ["5 min", "9 min"],
            "At … of heat shock",
        ),
        (
            ["Reporter intensity", "Reporter intensity b"],
            ["intensity", "intensity b"],
            "Reporter …",
        ),
        (["ENSG00000000003", "ENSG00000000419"], ["ENSG00000000003", "ENSG00000000419"], ""),
        (["WT liver 1", "WT liver 2"], ["WT liver 1", "WT liver 2"], ""),
        (["the only long name here"] * 2, ["the only long name here"] * 2, ""),
        (["a rather long name", ""], ["a rather long name", ""], ""),
        ([], [], ""),
    ],
)
def test_long_names_lose_only_the_words_that_all_share(names, short, shared):
    assert distinctive(names) == short
    assert shared_words(names) == shared
