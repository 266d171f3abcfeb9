"""The heat map's row of controls, and the pop-up that holds the rest."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QLocale, QPoint, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QDoubleValidator
from PySide6.QtWidgets import (
    QCheckBox,
    QFormLayout,
    QFrame,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QSpinBox,
    QWidget,
)

from bioclust_gui.core.wording import plural
from bioclust_gui.gui.charts.heat_map_style import COLOUR_MAPS, Style
from bioclust_gui.gui.widgets.chooser import Chooser
from bioclust_gui.gui.widgets.icons import icon_button
from bioclust_gui.gui.widgets.layouts import holding, label_for, row
from bioclust_gui.gui.widgets.plain import describe
from bioclust_gui.pipeline.annotations import offered
from bioclust_gui.pipeline.heat_map import AS_LISTED, BY_TIME, TREE, Choices, HeatMap, courses_in
from bioclust_gui.pipeline.heat_map_values import column_noun, is_reduced
from bioclust_gui.pipeline.prepared import Prepared

AXIS = Qt.ItemDataRole.UserRole


class HeatMapOptions(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.choices, self.colouring = Choices(), Style()
        self.rows = Chooser("Which rows the heat map shows.")
        self.markers = Chooser("Which columns it shows.")
        self.order = Chooser("The order of the columns.")
        self.colours = Chooser("The colour map.")
        self.colours.offer([("Automatic", None), *((name, name) for name in COLOUR_MAPS)])
        self.low, self.high = QLineEdit(), QLineEdit()
        self.standardise = Chooser("Z-scores for the picture only. The clusters stay as they are.")
        self.names_from = Chooser("The column that names the rows.")
        self.count = QSpinBox(minimum=1, maximum=100)
        self.count.setKeyboardTracking(False)
        describe(self.count, "How many markers, or typical rows, each cluster gets.")
        self.bars = QListWidget()
        self.bars.setFixedHeight(110)
        describe(self.bars, "The annotations that get a coloured bar.")
        self.mark_filled = QCheckBox("Mark values that were filled in")
        self.mark_filled.setChecked(True)
        self.more = icon_button("options", "Colours, range, names and bars.")
        self.reset = icon_button(
            "fit", "Show it all (or double-click). Scroll to zoom, drag to pan."
        )
        self.pop_up = QFrame(self, Qt.WindowType.Popup)
        self._form = self._make_pop_up()

        controls = row(margins=(8, 4, 4, 4))
        self._groups = {}
        for text, chooser in {
            "Rows": self.rows,
            "Columns": self.markers,
            "Column order": self.order,
        }.items():
            self._groups[chooser] = holding(row(label_for(chooser, text), (chooser, 1), 4))
            self._groups[chooser].setMaximumWidth(300)
            controls.addWidget(self._groups[chooser], 100)
        controls.addLayout(row(None, self.more, self.reset, spacing=2), 1)
        self.setLayout(controls)

        for name in ("rows", "markers", "order", "standardise", "names_from"):
            getattr(self, name).activated.connect(partial(self._take, name))
        self.count.valueChanged.connect(lambda count: self._choose(count=count))
        self.bars.itemChanged.connect(self._take_bars)
        self.colours.activated.connect(self._restyle)
        self.mark_filled.toggled.connect(self._restyle)
        for field in (self.low, self.high):
            field.textEdited.connect(self._restyle)

    def _make_pop_up(self) -> QFormLayout:
        for field, end in ((self.low, "lowest"), (self.high, "highest")):
            describe(field, f"The value that gets the {end} colour. Leave it empty for automatic.")
            field.setValidator(QDoubleValidator(field))
            field.setFixedWidth(80)
        form = QFormLayout(self.pop_up)
        form.addRow("Colours", self.colours)
        form.addRow("Range", row(self.low, label_for(self.high, "to"), self.high))
        form.addRow("Values", self.standardise)
        form.addRow("Names", self.names_from)
        form.addRow("For each cluster", self.count)
        form.addRow("Bars", self.bars)
        form.addRow(self.mark_filled)
        self.pop_up.setFrameShape(QFrame.Shape.StyledPanel)
        self.pop_up.setAttribute(Qt.WidgetAttribute.WA_NoMouseReplay)  # or it would reopen
        self.more.clicked.connect(self._open)
        return form

    def _open(self) -> None:
        self.pop_up.adjustSize()
        corner = self.more.mapToGlobal(self.more.rect().bottomRight())
        self.pop_up.move(corner - QPoint(self.pop_up.width(), 0))
        self.pop_up.show()

    def forget(self) -> None:
        """For other data. Only the colour map is a matter of taste."""
        self.choices, self.colouring = Choices(), replace(self.colouring, low=None, high=None)
        self.low.clear()
        self.high.clear()

    def offer(self, prepared: Prepared) -> None:
        """The choices that these data allow. One that they do not is dropped."""
        noun, dataset = prepared.noun, prepared.dataset
        tabular = prepared.problem.points is not None
        across = column_noun(prepared) if tabular else noun
        rows = [(f"All {plural(noun)}", "all"), ("The selection", "selection")]
        rows += [(f"Most typical {plural(noun)}", "top"), ("Cluster means", "means")] * tabular
        of_rows, of_columns = offered(dataset)
        clustered = "Components" if is_reduced(prepared) else f"Clustered {plural(across)}"
        orders = [("By their tree", TREE), ("As listed", AS_LISTED)]
        orders += [("By time", BY_TIME)] * bool(courses_in(prepared.columns))
        by_shape = bool(prepared.units and prepared.units.by_row)  # then columns mark nothing
        scales = [(f"Z-scores by {noun}", "rows"), (f"Z-scores by {across}", "columns")]
        lists: dict[str, list[tuple[str, Any]]] = {
            "rows": [*rows],
            "markers": [(clustered, False), ("Top markers", True)][
                : 1 + (tabular and not by_shape)
            ],
            "order": [*orders, *((f"By {name}", name) for name in of_columns)],
            "standardise": [("As clustered", ""), *scales],
            "names_from": [("IDs", ""), *((name, name) for name in of_rows)],
        }
        for name, choices in lists.items():
            getattr(self, name).offer(choices)
            if getattr(self.choices, name) not in [value for _, value in choices]:
                self.choices = replace(self.choices, **{name: getattr(Choices(), name)})
            getattr(self, name).show_value(getattr(self.choices, name))
        self.bars.blockSignals(True)
        self.bars.clear()
        for axis, names in (("column_bars", of_columns * tabular), ("row_bars", of_rows)):
            if not {*(getattr(self.choices, axis) or ())} <= {*names}:
                self.choices = replace(self.choices, **{axis: None})  # type: ignore[arg-type]
            for name in names:
                item = QListWidgetItem(name, self.bars)
                item.setData(AXIS, axis)
        self.bars.blockSignals(False)
        self._groups[self.markers].setVisible(self.markers.count() > 1)
        self._groups[self.order].setVisible(tabular)
        for field, shown in (
            (self.standardise, tabular),
            (self.count, tabular),
            (self.names_from, of_rows),
            (self.bars, self.bars.count()),
        ):
            self._form.setRowVisible(field, bool(shown))

    def show_settled(self, found: HeatMap) -> None:
        """What became of the choices that were left to the data."""
        settled = found.choices
        self.markers.show_value(settled.markers)
        self.order.show_value(settled.order)
        for field, end in zip((self.low, self.high), found.values.usual_range, strict=True):
            field.setPlaceholderText(QLocale().toString(end, "g", 6))
        self._form.setRowVisible(self.mark_filled, found.filled is not None)
        with QSignalBlocker(self.count):
            self.count.setValue(settled.count or 1)
        self.bars.blockSignals(True)
        for item in map(self.bars.item, range(self.bars.count())):
            ticked = any(bar.name == item.text() for bar in getattr(found, item.data(AXIS)))
            item.setCheckState(Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked)
        self.bars.blockSignals(False)

    def _choose(self, **changes: Any) -> None:
        self.choices = replace(self.choices, **changes)
        self.changed.emit()

    def _take(self, name: str, _: int = 0) -> None:
        self._choose(**{name: getattr(self, name).value})

    def _take_bars(self, changed: QListWidgetItem) -> None:
        axis, items = changed.data(AXIS), map(self.bars.item, range(self.bars.count()))
        ticked = [item for item in items if item.checkState() == Qt.CheckState.Checked]
        self._choose(**{axis: tuple(item.text() for item in ticked if item.data(AXIS) == axis)})

    def _restyle(self) -> None:
        low, high = (
            QLocale().toDouble(field.text())[0] if field.hasAcceptableInput() else None
            for field in (self.low, self.high)
        )
        self.colouring = Style(self.colours.value, low, high, self.mark_filled.isChecked())
        self.changed.emit()
