"""The small form, behind one button, that sets the scatter plot's Options."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QFormLayout, QFrame, QLineEdit, QSlider, QWidget

from bioclust_gui.core.dataset import Dataset
from bioclust_gui.gui.canvas.options import IDS, Options
from bioclust_gui.gui.widgets.chooser import Chooser
from bioclust_gui.gui.widgets.plain import describe

NOTCHES = 4  # on the slider, for each doubling of the size


class OptionsMenu(QFrame):
    changed = Signal()

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        self.setFrameShape(QFrame.Shape.StyledPanel)
        self.setAttribute(Qt.WidgetAttribute.WA_NoMouseReplay)  # or its button would reopen it
        self.title = QLineEdit(placeholderText="None", maxLength=200)
        self.labels = Chooser("What is written beside the points. Zoom in to make room for more.")
        self.labels.setMinimumContentsLength(18)
        self.shape = Chooser("What the shapes stand for. They show with up to 4,000 in view.")
        self.point_size = QSlider(Qt.Orientation.Horizontal)
        self.point_size.setRange(-NOTCHES, NOTCHES + 2)
        self.point_size.setPageStep(2)
        self.centres = QCheckBox("Show the centres")
        self.same_scale = QCheckBox("Same scale for the same unit")
        for box in (self.centres, self.same_scale):
            box.setChecked(True)
        describe(self.title, "Written above the plot, and in exported figures.")
        describe(self.point_size, "How large the points are drawn.")
        describe(self.centres, "While a run plays, they are shown in any case.")
        describe(self.same_scale, "Round clumps then look round. Untick it to fill the plot.")
        form = QFormLayout(self)
        form.addRow("Title", self.title)
        form.addRow("Labels", self.labels)
        form.addRow("Shape", self.shape)
        form.addRow("Point size", self.point_size)
        form.addRow(self.centres)
        form.addRow(self.same_scale)
        self.title.returnPressed.connect(self.hide)
        for signal in (
            self.title.textEdited,
            self.labels.activated,
            self.shape.activated,
            self.point_size.valueChanged,
            self.centres.toggled,
            self.same_scale.toggled,
        ):
            signal.connect(self.changed)

    def offer(self, dataset: Dataset) -> None:
        """List the columns, and keep what was chosen where it is still there."""
        labels, shape = self.labels.value, self.shape.value
        fixed = [("Automatic", (IDS, True)), ("None", (None, False)), ("ID", (IDS, False))]
        self.labels.offer([*fixed, *((name, (name, False)) for name in dataset.annotations)])
        self.shape.offer([("As the colour", None), *((name, name) for name in dataset.annotations)])
        self.labels.show_value(labels)
        self.shape.show_value(shape)

    def open_under(self, button: QWidget) -> None:
        self.adjustSize()
        corner = button.mapToGlobal(button.rect().bottomRight())
        self.move(corner.x() - self.width(), corner.y())
        self.show()
        self.title.setFocus()

    @property
    def options(self) -> Options:
        labels, only_if_few = self.labels.value or (IDS, True)
        return Options(
            labels,
            only_if_few,
            self.shape.value,
            2 ** (self.point_size.value() / NOTCHES),
            self.title.text().strip(),
            self.centres.isChecked(),
            self.same_scale.isChecked(),
        )
