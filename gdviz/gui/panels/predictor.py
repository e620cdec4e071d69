"""A value for each x, and what the fit predicts for them."""

from contextlib import suppress
from datetime import datetime, timedelta
from itertools import pairwise

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QScrollArea, QVBoxLayout, QWidget

from gdviz.data.column import Column
from gdviz.data.dataset import Dataset
from gdviz.data.table import Table
from gdviz.figures.fits.chart import shortened
from gdviz.gui.widgets.controls import Choice, Entry, Form, label, row, tip

_EPOCH = datetime(1970, 1, 1)


def as_typed(column: Column, value: float) -> str:
    if "clock" in column.style:
        return (
            (_EPOCH + timedelta(seconds=round(3600 * value))).time().isoformat().removesuffix(":00")
        )
    if column.date_origin is None:
        return f"{value:.12g}"
    moment = _EPOCH + timedelta(seconds=round(column.date_origin + 86_400 * value))
    return moment.isoformat(" ").removesuffix(" 00:00:00")


class Predictor(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.fields: dict[str, Choice | Entry] = {}
        self._plain: set[str] = set()  # The columns of plain numbers.
        self._data: Dataset | None = None
        self._edited: dict[str, str] = {}  # What the user gave outlasts a change of columns.
        self.basis = Choice("Which fit to predict from", {True: "the optimum", False: "this step"})
        self.basis.chosen.connect(self.changed)
        self._area = QScrollArea(widgetResizable=True)
        self._area.setMinimumHeight(22)
        self._area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.result, self.caution = label(name="result", wrap=True), label(name="quiet", wrap=True)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(3)
        layout.addWidget(row(label("Predict at", "quiet"), self.basis, stretch=1))
        layout.addWidget(self._area, 1)
        layout.addWidget(self.result)
        layout.addWidget(self.caution)
        layout.addStretch()

    @property
    def typed(self) -> tuple[tuple[str, str | float], ...]:
        return tuple((name, self._value(name, field)) for name, field in self.fields.items())

    def _value(self, name: str, field: Choice | Entry) -> str | float:
        if isinstance(field, Choice):
            return field.currentText()
        # A point is a decimal point, as in the rest of the window, whatever it is in the file.
        with suppress(ValueError):
            if name in self._plain:
                return float(field.text())
        return field.text()

    def offer(self, data: Dataset) -> None:
        if data is self._data:
            return
        if not self._data or self._data.name != data.name:
            self._edited = {}
        self._data, self.fields = data, {}
        table, form = Table.from_dataset(data), Form(page := QWidget())
        self._plain = {
            c.name for c in table.columns if c.kind == "number" and "clock" not in c.style
        }
        page.setObjectName("card")
        form.setVerticalSpacing(3)
        for column in table.columns:
            if column.name in data.inputs:
                title = label(shortened(column.name, 14))
                title.setToolTip(tip(column.name))
                self.fields[column.name] = self._field(column)
                form.addRow(title, self.fields[column.name])
        self._area.setWidget(page)
        self.fit()
        order = [self.basis, *self.fields.values()]
        for before, after in pairwise(order):
            self.setTabOrder(before, after)

    def fit(self) -> None:
        """The prediction comes right under the last value."""
        if page := self._area.widget():
            self._area.setMaximumHeight(page.sizeHint().height())

    def _field(self, column: Column) -> Choice | Entry:
        """It starts as the first row has it."""

        def keep(text: str) -> None:
            self._edited[column.name] = text
            self.changed.emit()

        given = self._edited.get(column.name)
        if column.kind == "text":
            choice = Choice(tip(column.name), {each: each for each in column.labels})
            choice.display(
                given if given in column.labels else column.labels[int(column.values[0])]
            )
            choice.chosen.connect(keep)
            return choice
        low, high = (as_typed(column, end) for end in (column.values.min(), column.values.max()))
        entry = Entry(tip(f"{column.name}: the data goes from {low} to {high}"), f"{low} to {high}")
        entry.display(given or as_typed(column, column.values[0]))
        entry.entered.connect(lambda text: entry.display(text or ""))
        entry.textChanged.connect(keep)
        return entry
