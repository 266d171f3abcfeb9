"""What can be done only with single-cell files."""

from PySide6.QtWidgets import QWidget

from bioclust_gui.formats.cells import SLOT
from bioclust_gui.gui.commands.exporting import Exporting, file_stem
from bioclust_gui.gui.dialogs.files import ask_to_save
from bioclust_gui.gui.state.document import Document


def has_h5ad_clusters(document: Document) -> bool:
    result = document.current
    return bool(result and SLOT in result.dataset.source.detected)


def choose_h5ad(parent: QWidget, document: Document, exporting: Exporting) -> None:
    title, stem = "Export a copy with the clusters", file_stem(document, "clusters")
    ask_to_save(parent, title, stem, {"h5ad": "AnnData"}, exporting.table)
