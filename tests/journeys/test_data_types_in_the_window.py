"""The type is shown, changed in one click, and asked about in doubt."""

import numpy as np
import pandas as pd
from PySide6.QtWidgets import QMessageBox


def counts_file(folder):
    rng = np.random.default_rng(0)
    rates = rng.lognormal(5, 1.5, (400, 1)) * np.where(rng.random((400, 1)) < 0.3, [1, 1, 5, 5], 1)
    names = pd.Index([f"g{at}" for at in range(400)], name="gene")
    pd.DataFrame(rng.poisson(rates), names, list("abcd")).to_csv(folder / "counts.csv")
    return folder / "counts.csv"


def test_the_type_is_shown_and_changed(user):
    user.drop(counts_file(user.folder))
    panel = user.window.parameters
    assert panel.field("data_type").currentText() == "RNA-seq counts"
    assert panel.field("direction").currentText() == "Genes"
    assert "genes × 4 samples" in panel.summary.text()
    user.set("direction", "columns")
    assert panel.summary.text().startswith("4 samples")
    user.set("direction", "rows")
    user.set("data_type", "measurements")
    assert panel.summary.text().startswith("400 rows × 4 columns")
    assert "normalise" not in panel.preparation_form.fields
    user.press("Undo")
    assert user.document.ready.settings["transform"] == "log2"


def test_a_pull_down_opens_a_question(user):
    rng = np.random.default_rng(0)
    values = 2 ** (rng.normal(25, 2, (400, 1)) + rng.normal(0, 0.2, (400, 6)) - [0, 0, 0, 3, 3, 3])
    values[110:, 3:] = 0
    names = pd.Index([f"P{at:05}" for at in range(400)], name="Protein IDs")
    pd.DataFrame(values.round(), names, [f"Intensity {n}" for n in "ABCDEF"]).to_csv(
        user.folder / "ip.csv"
    )
    user.drop(user.folder / "ip.csv")
    (keep,) = [each for each in user.dialog(QMessageBox).buttons() if "Keep" in each.text()]
    user.click(keep)
    assert user.run().settings["normalise"] == "none"
