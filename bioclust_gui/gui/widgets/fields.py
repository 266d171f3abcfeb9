"""Form fields made from declared parameters."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import takewhile
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QStandardItemModel, QWheelEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QFormLayout,
    QLineEdit,
    QPushButton,
    QSpinBox,
    QWidget,
)

from bioclust_gui.core.errors import InputError
from bioclust_gui.core.parameters import AUTO, Parameter
from bioclust_gui.core.wording import counted
from bioclust_gui.gui.widgets.layouts import label_for
from bioclust_gui.gui.widgets.plain import tip

THOUSANDS = re.compile(r"[1-9]\d{0,2},\d{3}")
LARGEST = 2**31 - 1


def _automatic(parameter: Parameter[Any], resolved: Any) -> str:
    """What stands for a value that is left to the program."""
    if parameter.default is None and resolved is None:
        return "Auto" if parameter.type == "choice" or parameter.choices else "Off"
    if resolved in (None, AUTO):
        return "Auto"
    labels = {choice.value: choice.label for choice in parameter.choices}
    text = f"{resolved:g}" if isinstance(resolved, float) else labels.get(resolved, str(resolved))
    return f"Auto: {text}"


class ChoiceField(QComboBox):
    edited = Signal(object)

    def __init__(self, parameter: Parameter[Any]) -> None:
        super().__init__(minimumContentsLength=8)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self._parameter = parameter
        self._open = parameter.default not in [choice.value for choice in parameter.choices]
        if self._open:
            self.addItem("Auto", parameter.default)
        for choice in parameter.choices:
            self.addItem(choice.label, choice.value)
            self.setItemData(self.count() - 1, tip(choice.help), Qt.ItemDataRole.ToolTipRole)
        self.activated.connect(self._chosen)

    def _chosen(self) -> None:
        self.edited.emit(self.currentData())

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling the panel must not change a setting

    def allow(self, value: str, objection: str) -> None:
        """Enable a choice, or disable it with the reason."""
        model = self.model()
        assert isinstance(model, QStandardItemModel)
        item = model.item(self.findData(value))
        usual = next(choice.help for choice in self._parameter.choices if choice.value == value)
        item.setEnabled(not objection)
        item.setToolTip(tip(objection or usual))

    def show_value(self, value: Any, resolved: Any) -> None:
        index = self.findData(value)
        if index < 0 and value is not None:
            self.addItem(str(value), value)
            index = self.count() - 1
        self.setCurrentIndex(max(index, 0))
        if self._open:
            self.setItemText(0, _automatic(self._parameter, resolved if index <= 0 else None))


class IntegerField(QSpinBox):
    edited = Signal(object)

    def __init__(self, parameter: Parameter[Any]) -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._parameter = parameter
        self._open = not isinstance(parameter.default, int)
        self._resolved: Any = None
        self.setRange(int(parameter.minimum) - self._open, LARGEST)
        self.setMinimumWidth(60)
        self.valueChanged.connect(self._changed)

    def _left_open(self) -> bool:
        return self._open and self.value() == self.minimum()

    def _changed(self, value: int) -> None:
        self.edited.emit(self._parameter.default if self._left_open() else value)

    def stepBy(self, steps: int) -> None:
        if self._left_open() and isinstance(self._resolved, int):
            self.setValue(self._resolved + steps)
        else:
            super().stepBy(steps)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def show_value(self, value: Any, resolved: Any) -> None:
        self._resolved = resolved
        number = min(value, LARGEST) if isinstance(value, int) else self.minimum()
        special = _automatic(self._parameter, None if isinstance(value, int) else resolved)
        self.blockSignals(True)
        if self._open and not (self.hasFocus() and isinstance(value, int)):
            self.setSpecialValueText(special)
        if number != self.value():
            self.setValue(number)
        self.blockSignals(False)


class NumberField(QLineEdit):
    edited = Signal(object)

    def __init__(self, parameter: Parameter[Any]) -> None:
        super().__init__()
        self._parameter = parameter
        self.textEdited.connect(self._typed)

    def _value(self) -> Any:
        text = self.text().strip()
        if not text:
            return self._parameter.default
        try:  # a decimal comma is welcome, unless it could be a thousands separator
            return float(text if THOUSANDS.fullmatch(text) else text.replace(",", "."))
        except ValueError:
            return text

    def _typed(self) -> None:
        self.edited.emit(self._value())

    def show_value(self, value: Any, resolved: Any) -> None:
        if value != self._value() and not (value != value and self.hasFocus()):
            self.setText(f"{value:.12g}" if isinstance(value, int | float) else "")
        self.setPlaceholderText(_automatic(self._parameter, None if self.text() else resolved))


class CodesField(QLineEdit):
    """A few numbers with spaces between them. A half-typed one is not passed on."""

    edited = Signal(object)

    def __init__(self, parameter: Parameter[Any]) -> None:
        super().__init__()
        self._parameter = parameter
        self.textEdited.connect(self._typed)

    def _typed(self) -> None:
        with suppress(InputError):
            self.edited.emit(self._parameter.check(re.findall(r"[^\s;]+", self.text())))

    def show_value(self, value: Any, resolved: Any) -> None:
        if not self.hasFocus():
            self.setText(" ".join(value or ()))
        self.setPlaceholderText(f"Auto: {' '.join(resolved)}" if resolved else "Auto")


class NumbersField(CodesField):
    def _typed(self) -> None:
        with suppress(InputError):
            self.edited.emit(self._parameter.check(self.text()))

    def show_value(self, value: Any, resolved: Any) -> None:
        if not self.hasFocus():
            self.setText(", ".join(f"{each:.12g}" for each in value or ()))
        self.setPlaceholderText("None")


class FlagField(QCheckBox):
    edited = Signal(object)

    def __init__(self, parameter: Parameter[Any]) -> None:
        super().__init__(parameter.label)
        self.clicked.connect(self._toggled)

    def _toggled(self) -> None:
        self.edited.emit(self.isChecked())

    def show_value(self, value: Any, resolved: Any) -> None:
        self.setChecked(bool(value))


class PointsField(QPushButton):
    edited = Signal(object)

    def __init__(self, parameter: Parameter[Any]) -> None:
        super().__init__()
        self.clicked.connect(self._clear)

    def _clear(self) -> None:
        self.edited.emit(None)

    def show_value(self, value: Any, resolved: Any) -> None:
        self.setEnabled(bool(value))
        self.setText(f"Clear {counted(len(value), 'centre')}" if value else "None placed")


FIELDS: dict[str, Any] = {
    "integer": IntegerField,
    "number": NumberField,
    "codes": CodesField,
    "numbers": NumbersField,
    "flag": FlagField,
    "points": PointsField,
}


class Form(QWidget):
    edited = Signal(str, object)

    def __init__(self, label_width: int = 0) -> None:
        super().__init__()
        self.fields: dict[str, Any] = {}
        self._parameters: dict[str, Parameter] = {}
        self._label_width = label_width
        self._rows = QFormLayout(self, verticalSpacing=5)
        self._rows.setContentsMargins(0, 0, 0, 0)
        self._rows.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)

    def offer(self, parameters: Sequence[Parameter]) -> None:
        # Leading fields that stay are kept, so that the keyboard's focus is too.
        pairs = zip(parameters, self._parameters.values(), strict=False)
        kept = len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))
        while self._rows.rowCount() > kept:
            row = self._rows.takeRow(kept)
            for item in filter(None, (row.labelItem, row.fieldItem)):
                if widget := item.widget():
                    widget.hide()
                    widget.deleteLater()  # one of them may be in the middle of its own signal
        self._parameters = {parameter.name: parameter for parameter in parameters}
        self.fields = dict(list(self.fields.items())[:kept])
        for parameter in parameters[kept:]:
            field = self.fields[parameter.name] = FIELDS.get(parameter.type, ChoiceField)(parameter)
            field.setToolTip(tip(parameter.help))
            field.setAccessibleName(parameter.label)
            field.edited.connect(partial(self.edited.emit, parameter.name))
            if parameter.type == "flag":
                self._rows.addRow(field)
                continue
            label = label_for(field, parameter.label)
            if self._label_width:
                label.setWordWrap(True)
                label.setFixedWidth(self._label_width)
            self._rows.addRow(label, field)

    def show_values(self, values: Mapping[str, Any], resolved: Mapping[str, Any]) -> None:
        for name, field in self.fields.items():
            value = values.get(name)
            field.show_value(
                self._parameters[name].default if value is None else value, resolved.get(name)
            )
