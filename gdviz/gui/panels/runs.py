"""The runs on show, side by side."""

from collections.abc import Hashable

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem

from gdviz.common.text import count, number
from gdviz.explaining.studies import gap
from gdviz.explaining.verdicts.diagnosing import diagnose
from gdviz.explaining.verdicts.verdict import Verdict
from gdviz.figures.picture import Picture, Trail
from gdviz.figures.theme import Theme
from gdviz.gui.panels.rows import plain_table
from gdviz.gui.widgets.card import Card
from gdviz.gui.widgets.controls import tip
from gdviz.scenes.scene import ComparedRun

_HEADINGS = ("", "settings", "steps", "rows", "J − lowest", "verdict", "")


def _counted(amount: int, noun: str) -> tuple[str, str]:
    return f"{amount:,}" if amount < 10**6 else number(amount, 3), count(amount, noun)


def _cells(trail: Trail) -> list[tuple[str, str]]:
    """Each cell's text and tooltip."""
    run, tip_state = trail.run, trail.tip
    settings = run.settings_at(tip_state.step).describe(bool(run.objective.regression))
    settings = {"checked": trail.label, "faded": f"Before: {settings}"}.get(trail.role, settings)
    judged = None if trail.role == "checked" else Verdict(diagnose(run, tip_state))
    return [
        ("●", trail.label),
        (settings, settings),
        _counted(tip_state.step, "step"),
        _counted(tip_state.rows_seen(run.objective.rows), "row"),
        (number(gap(run, tip_state), 3), ""),
        (judged.summary, judged.text) if judged else ("", ""),
        ("✕", "Remove this run") if trail.other else ("", ""),
    ]


class RunsPanel(Card):
    removed = Signal(object)  # A ComparedRun.

    def __init__(self) -> None:
        self.table = QTableWidget(0, len(_HEADINGS))
        super().__init__(self.table)
        self._compared: list[ComparedRun | None] = []
        self._cells: dict[Hashable, list[tuple[str, str]]] = {}
        plain_table(self.table)
        self.table.setHorizontalHeaderLabels(list(_HEADINGS))
        self.table.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        header = self.table.horizontalHeader()
        header.setMinimumSectionSize(10)
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        header.setSectionResizeMode(1, QHeaderView.ResizeMode.Stretch)
        self.table.cellClicked.connect(self._click)
        self.table.cellActivated.connect(self._click)

    def _click(self, row: int, column: int) -> None:
        if column == len(_HEADINGS) - 1 and self._compared[row]:
            self.removed.emit(self._compared[row])

    def present(self, picture: Picture, theme: Theme, scale: float) -> None:
        if scale != self.scaling:
            plain_table(self.table, scale)
        super().present(picture, theme, scale)
        *others, main = [trail for trail in picture.trails if trail.label]
        self.title.display("Runs" if others else "Runs: pin one or race some, from Compare")
        self._compared = [trail.other for trail in (main, *others)]
        self.table.setRowCount(len(self._compared))
        self.table.setColumnHidden(3, not picture.scene.regression or self.width() < 500 * scale)
        self.table.setColumnHidden(6, picture.scene.view.layout == "present")
        for column, width in {0: 20, 2: 62, 3: 72, 4: 70, 5: 112, 6: 22}.items():
            self.table.setColumnWidth(column, round(width * scale))
        for column in (4, 5):
            self.table.setColumnHidden(column, not picture.shows_answer)
        # Judging a run may take a pass over the rows, so one that stands still is judged once.
        known, self._cells = self._cells, {}
        for row, trail in enumerate((main, *others)):
            key = trail.run, trail.tip.step, trail.role, trail.label
            self._cells[key] = known.get(key) or _cells(trail)
            for column, (text, about) in enumerate(self._cells[key]):
                item = QTableWidgetItem(text)
                item.setToolTip(about and tip(about))
                if column == 0:
                    item.setForeground(
                        QColor(theme.quiet if trail.role == "faded" else theme.run(trail.colour))
                    )
                self.table.setItem(row, column, item)
