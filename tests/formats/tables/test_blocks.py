"""Which columns are the measurements, where a table holds more than those."""

import numpy as np
import pandas as pd
import pytest
from files_support import opened, refusal

from bioclust_gui.formats.memory import from_memory


def frame(header):
    rng = np.random.default_rng(0)
    columns = {
        name: rng.random(12).round(3) if name[0] == "~" else rng.integers(0, 500, 12)
        for name in header.split("|")
    }
    named = {name.lstrip("~"): cells for name, cells in columns.items()}
    return pd.DataFrame({"name": [f"g{at}" for at in range(12)], **named})


@pytest.mark.parametrize(
    ("header", "features"),
    [
        ("~baseMean|~log2FoldChange|~lfcSE|~stat|~pvalue|~padj", "log2FoldChange"),
        ("~logFC|~AveExpr|~t|~P.Value|~adj.P.Val|~B|WT1|WT2|KO1", "WT1|WT2|KO1"),
        ("~a_TPM|~b_TPM|a_count|b_count|~a_FPKM|~b_FPKM|~GC", "a_count|b_count"),
        ("~ratio|wt|ko|~wt CPM|~ko CPM|~FDR", "wt|ko"),
        (
            "A Spectral Count|B Spectral Count|A Intensity|B Intensity|A MaxLFQ Intensity"
            "|B MaxLFQ Intensity",
            "A MaxLFQ Intensity|B MaxLFQ Intensity",
        ),
        ("Length|~EffectiveLength|~TPM|NumReads", "NumReads"),
        (
            "# Peptides|~Score|Abundance: a|Abundance: b|Abundance: c",
            "Abundance: a|Abundance: b|Abundance: c",
        ),
        ("Length|S1|S2|S3|S4|Total", "S1|S2|S3|S4"),
        (
            "~m/z|~RT|a.raw Area|b.raw Area|c.raw Area|d.raw Area",
            "a.raw Area|b.raw Area|c.raw Area|d.raw Area",
        ),
        ("gene_length|liver|brain", "liver|brain"),
        ("~pvalue|~padj", ""),
    ],
)
def test_only_the_block_is_clustered(header, features):
    cells = frame(header)
    assert "|".join(opened(cells.to_csv(index=False)).features) == features
    assert "|".join(from_memory(cells, {}).features) == features
    assert len(opened(cells.to_csv(index=False), values="all").features) == header.count("|") + 1


@pytest.mark.parametrize(
    "header",
    [
        "WT_1|WT_2|KO_1|KO_2",
        "length|width|count|~score",
        "Area|Mean intensity DNA|Mean intensity ER|Max intensity DNA|Max intensity ER",
        "Intensity_DNA|Intensity_ER|Count_DNA|Count_ER",
        "~P|~B|~F|~Se|~pH",
        "score1|score2|score3|score4",
    ],
)
def test_different_measurements_all_stay(header):
    assert len(opened(frame(header).to_csv(index=False)).features) == header.count("|") + 1


def test_another_block_can_be_chosen():
    text = frame("wt|ko|~wt CPM|~ko CPM").to_csv(index=False)
    assert opened(text, values="cpm").measurements == ("wt CPM", "ko CPM")
    assert opened(text, values="cpm", transpose=True).rows == 2
    assert "CPM" in str(refusal(text, values="tpm"))
