"""From several FCS files to the frequencies of their populations."""

import numpy as np
from PySide6.QtWidgets import QFileDialog, QLineEdit
from samples_support import experiment

from bioclust_gui.gui.dialogs.load_dialog import LoadDialog


def test_opening_several_files_or_their_folder(user):
    files = experiment(user.folder / "blood")
    user.press("Open")
    chooser = user.dialog(QFileDialog)
    chooser.setDirectory(str(files[0].parent))
    chooser.findChild(QLineEdit, "fileNameEdit").setText('"s10.fcs" "s2.fcs"')
    chooser.accept()
    user.wait()
    user.click(user.dialog(LoadDialog).open_button)
    assert user.document.dataset.inputs == tuple(files[1:])
    user.press("Open a folder")
    user.name_file(files[0].parent)
    user.click(user.dialog(LoadDialog).open_button)
    assert user.document.dataset.name == "blood (3 files)"


def test_a_gate_applies_to_all_files(user):
    user.drop(*experiment(user.folder))
    plane = user.scene.plane
    user.click(user.window.canvas.tools["lasso"])
    user.trace((3, -1.2), (6.3, -1.2), (6.3, 2), (3, 2))
    assert "CD3" in plane.x.title
    user.press("Cluster only the selection")
    files = user.document.dataset.table.groups("source")[0]
    assert np.allclose(np.bincount(files[user.document.ready.kept]), [300, 80, 140], atol=3)
