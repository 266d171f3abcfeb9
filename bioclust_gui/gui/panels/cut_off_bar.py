"""The slider that moves the cut-off while the plot follows."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSlider, QWidget

from bioclust_gui.core.arrays import Floats
from bioclust_gui.gui.state.document import Document
from bioclust_gui.gui.state.scanner import Scanner
from bioclust_gui.gui.widgets.layouts import row
from bioclust_gui.gui.widgets.plain import describe, plain_label

NOTCHES = 1000


class CutOffBar(QWidget):
    def __init__(self, document: Document, scanner: Scanner) -> None:
        super().__init__()
        self._document, self._scanner = document, scanner
        self.name = plain_label(wrap=False)
        self.value = plain_label(wrap=False)
        self.value.setMinimumWidth(70)
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setMaximum(NOTCHES)
        self.slider.setSingleStep(NOTCHES // 100)
        self.slider.setPageStep(NOTCHES // 20)
        describe(self.slider, "Drag the cut-off to see clusters merge and split.")
        self.setLayout(
            row(self.name, (self.slider, 1), self.value, spacing=8, margins=(8, 7, 4, 7))
        )
        self.slider.valueChanged.connect(self._slide)
        self.slider.sliderReleased.connect(self._slide)
        document.changed.connect(self._follow)
        scanner.changed.connect(self._follow)

    def _scale(self) -> Floats | None:
        """The value at each notch."""
        guide = self._scanner.guide
        if not guide or not guide.curves or not len(guide.curves[0].x):
            return None
        low, high = guide.curves[0].x[[0, -1]]
        return (np.geomspace if guide.log_x and low > 0 else np.linspace)(low, high, NOTCHES + 1)

    def _slide(self) -> None:
        if (scale := self._scale()) is not None:
            self._scanner.slide(scale[self.slider.value()], not self.slider.isSliderDown())

    def _follow(self) -> None:
        document = self._document
        method = document.method
        self.setVisible(bool(method and method.cut_off))
        if not method or not method.cut_off or not document.recipe:
            return
        parameter = method.varied(document.recipe)
        scale, value = self._scale(), self._scanner.value
        self.name.setText(parameter.label)
        self.value.setText("" if value is None else f"{value:.4g}")
        self.slider.setEnabled(scale is not None)
        if scale is None or value is None or self.slider.isSliderDown():
            return
        if self._scanner.rounded(scale[self.slider.value()]) != value:
            self.slider.blockSignals(True)
            self.slider.setValue(int(np.searchsorted(scale, value)))
            self.slider.blockSignals(False)
