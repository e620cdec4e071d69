"""The batch's rows as a table. Only the rows in sight are ever worked out."""

from functools import lru_cache
from typing import Any, TypeVar

import numpy as np
from PySide6.QtCore import QAbstractTableModel, Qt, Signal
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableView

from gdviz.common.notation import said
from gdviz.common.text import count, number, subscript
from gdviz.common.types import Floats, Ints
from gdviz.descent.running.update import Update
from gdviz.explaining.working import plain_term
from gdviz.figures.picture import Picture
from gdviz.figures.theme import Theme
from gdviz.gui.state.tasks import Task, Tasks
from gdviz.gui.theme import font
from gdviz.gui.widgets.card import Card
from gdviz.gui.widgets.controls import tip

T = TypeVar("T")
_SORTED_AT_ONCE = 20_000
_DISPLAY, _TOOLTIP = Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.ToolTipRole
_ALIGNMENT, _RIGHT = (
    Qt.ItemDataRole.TextAlignmentRole,
    Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter,
)


def _in_order(line: T, features: list[T], outcome: list[T], shares: list[T]) -> list[T]:
    """Many x columns would push y and the residual out of sight."""
    middle = [*features, *outcome] if len(features + outcome) <= 5 else [*outcome, *features]
    return [line, *middle, *shares]


def _columns(update: Update) -> list[tuple[str, str]]:
    """Each column's heading and tooltip."""
    model = update.objective.regression
    assert model
    features = [
        ("x" if model.size == 2 else f"x{subscript(j)}", name + ", standardised" * model.scaled)
        for j, name in enumerate(model.feature_names, 1)
    ]
    outcome = [
        ("y", model.dataset.y_name),
        ("h(x)", "The prediction, before the update"),
        ("e", "The residual, h(x) − y"),
    ]
    if model.loss.link:
        z = "θ₀ + " * model.intercept + "θ₁x₁" + " + …" * (model.size > 2)
        classes = ", ".join(f"{label} is {name}" for label, name in enumerate(model.class_names))
        outcome = [
            ("y", f"{model.dataset.y_name}: {classes}"),
            ("z", f"{said(z)}, before the update"),
            (
                plain_term(f"{model.loss.link}(z)"),
                f"The prediction h(x): {model.loss.link_meaning}",
            ),
            ("e", "The error, h(x) − y"),
        ]
    total = "d" if update.shrink else "g"  # As the working calls the rows' part of ∂J/∂θ.
    indices = map(subscript, model.free)
    shares = [(f"of {total}{j}", f"Its share of {total}{j}: e·x{j}/|B|") for j in indices]
    return _in_order(("line", "Its line in the file"), features, outcome, shares)


def _values(update: Update, rows: Ints) -> Floats:
    model = update.objective.regression
    assert model
    x, y, predictions = model.batch(update.before.theta, rows)
    errors = predictions - y
    shares = list(x.T[list(model.free)] * errors / update.size)
    z = [x @ update.before.theta] if model.loss.link else []
    columns: list[Any] = _in_order(
        model.lines[rows], list(x.T[1:]), [y, *z, predictions, errors], shares
    )
    return np.column_stack(columns)


def _sorted(update: Update, column: int, descending: bool) -> Ints:
    rows = update.first_rows(update.size)
    blocks = np.array_split(rows, len(rows) * update.objective.size // 2**18 + 1)
    keys = np.concatenate([_values(update, block)[:, column] for block in blocks])
    return rows[np.argsort(-keys if descending else keys)]


class _Model(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.update: Update
        self.order: Ints | None = None  # Training rows, or None for all of them as they come.
        self.shape, self.columns = (0, 0), [("", "")]
        self.values = lru_cache(maxsize=256)(
            lambda at: _values(self.update, np.array([self.row(at)]))[0]
        )

    def row(self, at: int) -> int:
        return at if self.order is None else int(self.order[at])

    def display(self, update: Update, order: Ints | None) -> None:
        columns = _columns(update)
        reshaped = (update.size, columns) != (self.shape[0], self.columns)
        if reshaped:
            self.beginResetModel()
        self.update, self.order, self.columns = update, order, columns
        self.shape = update.size, len(columns)
        self.values.cache_clear()
        if reshaped:
            self.endResetModel()

    def rowCount(self, _parent: Any = None) -> int:
        return self.shape[0]

    def columnCount(self, _parent: Any = None) -> int:
        return self.shape[1]

    def data(self, index: Any, role: int = _DISPLAY) -> Any:
        if role == _ALIGNMENT:
            return _RIGHT
        if role not in (_DISPLAY, _TOOLTIP):
            return None
        value = self.values(index.row())[index.column()]
        if index.column() == 0:
            return str(int(value)) if value else "added"
        if role == _TOOLTIP:
            return number(value, 15)
        # Eight characters at most, so that no number is ever cut short.
        return next(
            text
            for digits in range(6, 0, -1)
            if len(text := number(value, digits)) <= 8 or digits == 1
        )

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> Any:
        if role not in (_DISPLAY, _TOOLTIP) or orientation != Qt.Orientation.Horizontal:
            return None
        return self.columns[section][0] if role == _DISPLAY else tip(self.columns[section][1])


def plain_table(table: QTableView, scale: float = 1) -> None:
    """Whole rows are selected, nothing is edited, and every row is one height."""
    table.setFont(font(12 * scale))
    # A header that a style sheet has touched takes no notice of setFont.
    table.horizontalHeader().setStyleSheet(f"font-size: {round(12 * scale)}px")
    table.verticalHeader().hide()
    table.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
    table.verticalHeader().setMinimumSectionSize(1)
    table.verticalHeader().setDefaultSectionSize(round(21 * scale))
    table.horizontalHeader().setHighlightSections(False)
    table.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
    table.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
    table.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
    table.setTabKeyNavigation(False)
    table.setShowGrid(False)
    table.setWordWrap(False)


class RowsPanel(Card):
    picked = Signal(object)  # A row of the dataset.

    def __init__(self, tasks: Tasks) -> None:
        self.table, self.model, self._tasks = QTableView(), _Model(), tasks
        super().__init__(self.table)
        self._shown: object = None
        self._selected: int | None = None
        self._marking = False
        self.table.setModel(self.model)
        plain_table(self.table)
        header = self.table.horizontalHeader()
        header.setMinimumSectionSize(30)
        header.setDefaultAlignment(_RIGHT)
        header.setSectionsClickable(True)
        header.setSortIndicatorShown(True)
        header.setSortIndicatorClearable(True)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.sortIndicatorChanged.connect(lambda: self._fill(self.model.update))
        self.table.selectionModel().currentRowChanged.connect(self._pick)

    def _pick(self, index: Any) -> None:
        model = self.model.update.objective.regression
        if index.isValid() and not self._marking and model:
            self._selected = int(model.training[self.model.row(index.row())])
            self.picked.emit(self._selected)

    def _fill(self, update: Update) -> None:
        header = self.table.horizontalHeader()
        column = header.sortIndicatorSection()
        descending = header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder
        unsorted = not 0 <= column < len(_columns(update))
        if unsorted or update.size <= _SORTED_AT_ONCE:
            self._tasks.cancel("sort")
            self._display(
                (update, update.rows if unsorted else _sorted(update, column, descending))
            )
        else:
            task = Task(
                "sort", lambda _: (update, _sorted(update, column, descending)), self._display
            )
            self._tasks.submit(task, let_finish=True)

    def _display(self, contents: tuple[Update, Ints | None]) -> None:
        update = contents[0]
        self.model.display(*contents)
        self.title.display(f"{count(update.size, 'row')} of step {update.step:,}")
        self._fit_columns()
        self.table.viewport().update()
        self._mark(scroll=False)

    def _fit_columns(self) -> None:
        metrics, others = self.table.fontMetrics(), self.model.shape[1] - 1
        lines = metrics.horizontalAdvance(max("added", str(self.model.shape[0] * 10), key=len)) + 10
        width = max(
            (self.width() - 12 - lines) // max(others, 1),
            metrics.horizontalAdvance("−0.00000") + 10,
        )
        for column in range(others + 1):
            self.table.setColumnWidth(column, width if column else lines)

    def resizeEvent(self, _event: Any) -> None:
        self._fit_columns()

    def _mark(self, scroll: bool) -> None:
        model, order = self.model.update.objective.regression, self.model.order
        assert model
        places: Any = []
        if self._selected is not None:
            places = np.flatnonzero(
                (model.training if order is None else model.training[order]) == self._selected
            )
        self._marking = True
        self.table.setAutoScroll(scroll)
        self.table.selectRow(int(places[0])) if len(places) else self.table.clearSelection()
        self.table.setAutoScroll(True)
        self._marking = False

    def present(self, picture: Picture, theme: Theme, scale: float) -> None:
        if scale != self.scaling:
            plain_table(self.table, scale)
        super().present(picture, theme, scale)
        if not picture.ready:
            return
        update = picture.scene.update
        shown = update.objective, update.settings, update.before.values.tobytes(), said("θ")
        if shown != self._shown:
            self._shown = shown
            self._fill(update)
        if picture.selected != self._selected and self.model.shape[0]:
            self._selected = picture.selected
            self._mark(scroll=True)
