import numpy as np
import pandas as pd
from analysis_support import dataset_of

from bioclust_gui import cluster
from bioclust_gui.cli import main
from bioclust_gui.core.wording import with_nouns


def test_nouns_take_the_place_of_rows_but_not_inside_names():
    text = "A row joins two rows. Columns such as “row 1” narrow a column."
    assert with_nouns(text, ("isolate", "locus")) == (
        "An isolate joins two isolates. Loci such as “row 1” narrow a locus."
    )


def test_the_paragraph_speaks_of_genes_and_lists_no_sample_ids():
    counts = np.random.default_rng(0).negative_binomial(2, 0.01, (600, 6))
    genes = [f"ENSG{at:011}" for at in range(600)]
    frame = pd.DataFrame(counts, columns=[f"SRR{at}" for at in range(6)]).assign(gene=genes)
    text = cluster(frame, k=3).methods
    assert "Genes were divided" in text
    assert "Lloyd 1982" in text
    assert "SRR" not in text
    assert " row" not in text


def test_further_cut_offs_are_told_with_their_unit_and_never_clustered_again(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    frame = pd.DataFrame({"x [nm]": [0, 1, 2, 9, 10, 30, None], "y [nm]": [0, 0.1] * 3 + [0]})
    frame.to_csv("a.csv", index=False)
    text = cluster(frame, threshold=2, also_at=[8, 25]).methods
    assert "less than 2 nm" in text
    assert "repeated at 8 and 25 nm" in text
    common = ["--also-at", "25,8", "--missing", "exclude"]
    assert (
        main(["run", "a.csv", "-o", "b.csv", "--threshold", "2", *common, "--save", "a.bioclust"])
        == 0
    )
    assert main(["run", "a.bioclust", "-o", "c.csv"]) == 0
    table = pd.read_csv("c.csv").fillna(-1)
    assert table["cluster_at_8"].tolist() == [1, 1, 1, 1, 1, 2, -1]
    assert table["cluster_at_25"].tolist() == [1, 1, 1, 1, 1, 1, -1]
    assert dataset_of(tmp_path / "b.csv").features == ("x [nm]", "y [nm]")
