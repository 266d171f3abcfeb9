"""Dialogs that ask for a file, some with a few options of their own."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import QSettings, QStandardPaths, Qt
from PySide6.QtWidgets import QFileDialog, QGridLayout, QWidget

from bioclust_gui.gui.widgets.layouts import row


def preferences() -> QSettings:
    return QSettings(QSettings.Format.IniFormat, QSettings.Scope.UserScope, "BioClust", "BioClust")


def _dialog(
    parent: QWidget, title: str, chosen: Callable[[Path], None], native: bool
) -> QFileDialog:
    dialog = QFileDialog(parent, title)
    dialog.setOption(QFileDialog.Option.DontUseNativeDialog, not native)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
    folders = (str(preferences().value("folder", "")), documents, str(Path.home()))
    dialog.setDirectory(next((each for each in folders if each and Path(each).is_dir()), ""))

    def take(name: str) -> None:
        preferences().setValue("folder", str(Path(name).parent))
        chosen(Path(name))

    dialog.fileSelected.connect(take)
    return dialog


def ask_to_open(parent: QWidget, title: str, chosen: Callable[[Path], None]) -> None:
    dialog = _dialog(parent, title, chosen, native=True)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.open()


def ask_to_open_several(parent: QWidget, title: str, chosen: Callable[[list[str]], None]) -> None:
    dialog = _dialog(parent, title, lambda _: None, native=True)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFiles)
    dialog.filesSelected.connect(chosen)
    dialog.open()


def ask_for_folder(parent: QWidget, title: str, chosen: Callable[[Path], None]) -> None:
    dialog = _dialog(parent, title, chosen, native=True)
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    dialog.open()


def ask_to_save(
    parent: QWidget,
    title: str,
    stem: str,
    kinds: dict[str, str],
    chosen: Callable[[Path], None],
    options: Sequence[QWidget] = (),
) -> None:
    """`kinds` maps each file ending to its description. The first is the default."""
    dialog = _dialog(parent, title, chosen, native=not options)  # the system's takes no widgets
    endings = {f"{description} (*.{ending})": ending for ending, description in kinds.items()}
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setNameFilters(list(endings))
    dialog.setDefaultSuffix(next(iter(kinds)))
    dialog.selectFile(f"{stem}.{next(iter(kinds))}")
    dialog.filterSelected.connect(lambda name: dialog.setDefaultSuffix(endings[name]))
    if options and isinstance(grid := dialog.layout(), QGridLayout):
        grid.addLayout(row(*options, None, spacing=10), grid.rowCount(), 1, 1, 2)
        dialog.resize(760, 480)
    dialog.open()
