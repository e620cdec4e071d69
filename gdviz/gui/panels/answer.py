"""The answer: the coefficients by name, how well they fit, and what they predict."""

from dataclasses import replace
from functools import lru_cache, partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QBoxLayout,
    QHeaderView,
    QTableWidget,
    QTableWidgetItem,
    QVBoxLayout,
    QWidget,
)

from gdviz.common.errors import InputError
from gdviz.common.text import number
from gdviz.common.types import Floats
from gdviz.data.table import Table
from gdviz.descent.objectives.regression import Regression
from gdviz.explaining.coefficients import Coefficients, coefficients
from gdviz.figures.picture import Picture
from gdviz.figures.theme import Theme
from gdviz.gui.panels.predictor import Predictor, as_typed
from gdviz.gui.panels.rows import plain_table
from gdviz.gui.state.tasks import Task, Tasks
from gdviz.gui.theme import font
from gdviz.gui.widgets.card import Card
from gdviz.gui.widgets.controls import label, tip
from gdviz.scenes.predicting import predict, regression_of
from gdviz.scenes.scene import Scene

_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_BESIDE, _BELOW = QBoxLayout.Direction.LeftToRight, QBoxLayout.Direction.TopToBottom
_Worked = tuple[Coefficients, str, str]  # With the prediction, and what to know about it.


def predicting_theta(scene: Scene, at_optimum: bool) -> tuple[Floats, str]:
    """And which it is, in words."""
    minima = scene.run.cost_function_at(scene.cursor.step).minima
    at_optimum = at_optimum and scene.shows_answer
    if at_optimum and len(minima):
        return minima[0], "the optimum"
    return (
        scene.cursor.theta,
        f"the fit at step {scene.cursor.step:,}" + ", as J has no minimum" * at_optimum,
    )


def _units(model: Regression) -> str:
    data = model.dataset
    parts = [f"{term} is measured from {labels[0]}" for term, labels in data.categories.items()]
    if data.date_origins:
        dates = (c for c in Table.from_dataset(data).columns if c.date_origin is not None)
        parts += [f"{column.name} is in days from {as_typed(column, 0)}" for column in dates]
    if model.classes:
        parts.append(f"log-odds of {model.class_names[1]}")
    return "; ".join(parts + ["scores are of the training rows"] * bool(model.held_out_loss))


class AnswerPanel(Card):
    def __init__(self, tasks: Tasks) -> None:
        super().__init__(body := QWidget())
        self._tasks, self._shown = tasks, tuple[object, ...]()
        self._scene: Scene | None = None
        self._read = lru_cache(1)(lambda model, typed: predict(model, np.empty(0), dict(typed)))
        self.table, self.predictor = QTableWidget(0, 3), Predictor()
        self.units = label(name="quiet", wrap=True)
        self.predictor.changed.connect(self._refresh)
        plain_table(self.table)
        self.table.setTextElideMode(Qt.TextElideMode.ElideMiddle)  # A category comes last.
        self.table.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.table.setSelectionMode(QTableWidget.SelectionMode.NoSelection)
        self.table.setHorizontalHeaderLabels(["", "now", "optimum"])
        self.table.horizontalHeader().setDefaultAlignment(_RIGHT)
        self.table.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        fitted = QVBoxLayout()
        fitted.setSpacing(2)
        fitted.addWidget(self.table, 1)
        fitted.addWidget(self.units)
        self._halves = QBoxLayout(_BESIDE, body)
        self._halves.setContentsMargins(6, 0, 8, 4)
        self._halves.addLayout(fitted, 3)
        self._halves.addWidget(self.predictor, 2)

    def resizeEvent(self, _event: object) -> None:
        narrow = self.width() < 400
        self._halves.setDirection(_BELOW if narrow else _BESIDE)
        self._halves.setSpacing(2 if narrow else 10)
        self.predictor.setFixedWidth(self.width() - 14 if narrow else int(0.39 * self.width()))

    def present(self, picture: Picture, theme: Theme, scale: float) -> None:
        if scale != self.scaling:
            plain_table(self.table, scale)
            for widget in (self.predictor, self.units, self.table.horizontalHeader()):
                widget.setStyleSheet(f"font-size: {round(12 * scale)}px")
            self.predictor.fit()
            self._shown = ()
        super().present(picture, theme, scale)
        self.units.setMaximumHeight(2 * self.units.fontMetrics().lineSpacing())
        model = regression_of(picture.scene.run)
        if not self._scene or self._scene.regression is not model:
            self.title.display(f"Answer for {model.dataset.y_name}")
            self.predictor.offer(model.dataset)
            self.units.setText(units := _units(model))
            self.units.setToolTip(tip(units))
            self.units.setVisible(bool(units))
        self._scene = picture.scene
        self.table.setColumnHidden(2, not picture.shows_answer)
        self.predictor.basis.setVisible(picture.shows_answer)
        self._refresh()

    def _refresh(self) -> None:
        """On a thread, as a score may take a pass over the rows."""
        if not (scene := self._scene):
            return
        asked = self.predictor.typed, self.predictor.basis.value and scene.shows_answer
        lam = scene.run.settings_at(scene.cursor.step).lam
        shown = scene.regression, lam, scene.cursor.step, scene.cursor.theta.tobytes(), asked
        if shown != self._shown:
            self._shown = shown
            task = Task("answer", partial(self._work_out, scene, *asked), self._display)
            self._tasks.submit(task, let_finish=True)

    @np.errstate(all="ignore")
    def _work_out(self, scene: Scene, typed: object, at_optimum: bool, _: object) -> _Worked:
        table = coefficients(scene.run, scene.cursor)
        assert table
        theta, basis = predicting_theta(scene, at_optimum)
        try:
            predictions = replace(self._read(scene.regression, typed), theta=theta)
        except InputError as error:
            return table, "", str(error)
        cautions = " ".join(predictions.cautions)
        if np.isnan(predictions.h[0]):
            return table, "", cautions
        lines = [
            f"{title.removeprefix('predicted ')} = {h if isinstance(h, str) else number(h)}"
            for title, (h,) in predictions.answers.items()
        ]
        source = "" if at_optimum and basis == "the optimum" else f"From {basis}. "
        return table, "\n".join(lines), source + cautions

    def _display(self, worked: _Worked) -> None:
        table, result, caution = worked
        for text, widget in ((result, self.predictor.result), (caution, self.predictor.caution)):
            widget.setText(text)
            widget.setVisible(bool(text))
        rows, thetas = table.rows(), len(table.names)
        self.table.setRowCount(len(rows))
        # The scores come first, where no number of coefficients can push them out of sight.
        for place, (name, *values) in enumerate(rows[thetas:] + rows[:thetas]):
            cells = [(name, tip(name))]
            cells += [
                ("—", "") if v is None else (number(v, 6, True), number(v, 15)) for v in values
            ]
            for column, (text, about) in enumerate(cells):
                item = QTableWidgetItem(text)
                item.setToolTip(about)
                item.setFont(font(12 * self.scaling, bold=place < len(rows) - thetas))
                if column:
                    item.setTextAlignment(_RIGHT)
                self.table.setItem(place, column, item)
        for column in (1, 2):
            least = max(self.table.sizeHintForColumn(column) + 4, round(68 * self.scaling))
            self.table.setColumnWidth(column, least)
