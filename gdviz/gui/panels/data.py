"""Which file, and which of its columns."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QCheckBox, QMenu, QSizePolicy, QWidget

from gdviz.common.text import count
from gdviz.data.table import Table
from gdviz.descent.objectives.landscape import preset
from gdviz.gui.widgets.controls import (
    Choice,
    Entry,
    Form,
    Readout,
    button,
    label,
    mannerly,
    menu_text,
    row,
    tip,
)
from gdviz.scenes.scene import Scene

_ALL = 0  # Among the choices of x, whose other keys are names.


class DataPanel(QWidget):
    asked = Signal(object)  # Settings.
    columns_chosen = Signal(object, str)  # An x of None is all the columns.
    formula_entered = Signal(object)
    details_wanted = Signal(bool)  # Whether to show the dropped rows.
    answer_wanted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._table: Table | None = None
        self._names: tuple[str, ...] = ()
        self._targets: tuple[str, ...] = ()
        self._logs: dict[str, str] = {}  # Each logarithm on offer, and its column.
        self._xs: tuple[str, ...] = ()
        self._y = ""
        self.name, self.rows = Readout(bold=True), label(name="quiet")
        self.dropped = button("", "link", "See which lines were dropped, and why")
        self.notes = button("", "link", "See how the file was read, and overrule it")
        self.answer = button("Answer", "link", "The coefficients, and predictions")
        self._links = row(self.answer, self.notes, QWidget(), stretch=2)
        self.x_column, self.y_column = Choice("The x column"), Choice("The column to predict")
        self.more_x = QMenu(self)
        self._log_x = QMenu("The log of a column", self.more_x)
        self.more_x.setStyleSheet("menu-scrollable: 1")
        self.add_x = button("+", "switch", "Use several x columns", self.more_x)
        self.standardise = mannerly(
            QCheckBox("Standardise x"), "Descend on x with mean 0 and standard deviation 1"
        )
        self.formula = Entry("J as a formula in x and y, such as (x-1)^2 + 10*(y+2)^2")
        self._counts, self._x_row = (
            row(self.rows, self.dropped, QWidget(), stretch=2),
            row(self.x_column, self.add_x, stretch=0, spacing=3),
        )
        for line in (self._counts, self._links):  # Long counts must not widen the sidebar.
            line.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.form = Form(self)
        self.form.addRow(self.name)
        self.form.addRow(self._counts)
        self.form.addRow(self._links)
        self.form.addRow("x", self._x_row)
        self.form.addRow("y", self.y_column)
        self.form.addRow("J =", self.formula)
        self.form.addRow(self.standardise)

        self.x_column.chosen.connect(self._choose_x)
        self.y_column.chosen.connect(self._choose_y)
        self.more_x.aboutToShow.connect(self._list_columns)
        self.more_x.triggered.connect(self._toggle_x)
        self.dropped.clicked.connect(lambda: self.details_wanted.emit(True))
        self.notes.clicked.connect(lambda: self.details_wanted.emit(False))
        self.answer.clicked.connect(self.answer_wanted)
        self.formula.entered.connect(self.formula_entered)
        self.standardise.clicked.connect(
            lambda on: self.asked.emit({"scale": "standard" if on else "none"})
        )

    def _source(self, term: str) -> str:
        return self._logs.get(term, term)

    # Picking the column that the other axis has swaps the two.
    def _choose_x(self, name: str | int | None) -> None:
        if name == _ALL:
            self.columns_chosen.emit(None, self._y)
        elif isinstance(name, str) and (name,) != self._xs:
            swaps = self._source(name) == self._source(self._y)
            self.columns_chosen.emit((name,), self._xs[0] if swaps else self._y)

    def _choose_y(self, name: str) -> None:
        if name != self._y:
            swapped = (self._y if self._source(x) == self._source(name) else x for x in self._xs)
            self.columns_chosen.emit(tuple(swapped), name)

    def _list_columns(self) -> None:
        self.more_x.clear()
        self.more_x.addAction("All columns")
        self.more_x.addSeparator()
        terms = [*self._names, *self._logs]
        others = [term for term in terms if self._source(term) != self._source(self._y)]
        self._log_x.clear()
        for term in others:
            action = (self._log_x if term in self._logs else self.more_x).addAction(menu_text(term))
            action.setCheckable(True)
            action.setChecked(term in self._xs)
            action.setData(term)
        self.more_x.addSeparator()
        self.more_x.addMenu(self._log_x).setVisible(not self._log_x.isEmpty())

    def _toggle_x(self, action: QAction) -> None:
        """A column and its logarithm take each other's place."""
        if (term := action.data()) is None:
            self._choose_x(_ALL)
            return
        xs = [x for x in self._xs if self._source(x) != self._source(term)]
        xs += [term] * (term not in self._xs)
        places = {name: place for place, name in enumerate(self._names)}
        if xs:
            xs.sort(key=lambda x: places.get(self._source(x), 0))
            self.columns_chosen.emit(tuple(xs), self._y)

    def _take(self, table: Table) -> None:
        self._table, self._names, self._targets = table, table.usable, table.targets
        plain = (c.name for c in table.columns if c.kind == "number")
        names = {column.name for column in table.columns}
        self._logs = {log: name for name in plain if (log := f"log({name})") not in names}

    def present(
        self, scene: Scene, table: Table | None, edited: bool, notes: int, own_data: bool
    ) -> None:
        model, objective = scene.regression, scene.run.objective
        for widget in (self._counts, self._x_row, self.y_column, self.standardise):
            self.form.reveal(widget, model)
        self.form.reveal(self._links, model and (own_data or notes))
        self.form.reveal(self.formula, not model)
        self.name.display(objective.name)
        self.name.setToolTip(tip(objective.name))
        if not (model and table):
            self.formula.display(preset(str(objective.source)).formula)
            return
        if table is not self._table:
            self._take(table)
        data = model.dataset
        self._xs, self._y = data.terms, data.y_name
        has_more = len(set(self._names) - {self._source(self._y)}) > 1
        several = {None: count(len(self._xs), "column")} if len(self._xs) > 1 else {}
        every = {_ALL: "All columns"} if has_more else {}
        self.x_column.offer(several | every | {x: x for x in (*self._names, *self._logs)})
        self.x_column.display(None if several else self._xs[0])
        self.x_column.setToolTip(tip(f"x: {', '.join(self._xs)}"))
        self.y_column.offer({y: y for y in (*self._targets, *self._logs)})
        self.y_column.display(self._y)
        self.add_x.setVisible(has_more)
        self.rows.setText(count(data.rows, "row") + ", edited" * edited)
        self.dropped.setText(f"{data.dropped:,} dropped")
        self.dropped.setVisible(data.dropped > 0)
        self.notes.setText(count(notes, "note"))
        self.notes.setVisible(notes > 0)
        self.standardise.setChecked(model.scaled)
