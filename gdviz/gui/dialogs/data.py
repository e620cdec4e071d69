"""The table as it was read, the lines that were dropped, and ways to read it otherwise."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QGridLayout,
    QHBoxLayout,
    QPlainTextEdit,
    QPushButton,
    QTableWidget,
    QTableWidgetItem,
    QTabWidget,
    QVBoxLayout,
    QWidget,
)

from gdviz.common.errors import InputError
from gdviz.common.text import count
from gdviz.common.types import Progress
from gdviz.data.doubt import Doubt, DoubtError
from gdviz.data.options import SEPARATORS, separator_name
from gdviz.data.table import Table
from gdviz.gui.dialogs.notes import NoteList, notes_of, overruled_notes
from gdviz.gui.panels.rows import plain_table
from gdviz.gui.state.tasks import Task, Tasks
from gdviz.gui.widgets.controls import Choice, Entry, label, menu_text
from gdviz.scenes.opening import Request, read_source

_PREVIEW_COLUMNS = 200
_OPTIONS = {
    "separator": ("Separator", {name: name.capitalize() for name in SEPARATORS}),
    "decimal": ("Decimal mark", {".": "Point: 1.5", ",": "Comma: 1,5"}),
    "date_order": ("Dates", {"dmy": "Day first", "mdy": "Month first"}),
    "extra_field": ("Unnamed field", {"first": "First", "last": "Last"}),
    "sheet": ("Sheet or file", {}),
}


def _read_again(request: Request, progress: Progress) -> Request:
    """Read another way, a table may have other columns. What names one that is gone is let go."""
    table = read_source(replace(request, rename={}), progress)
    rename = {old: new for old, new in request.rename.items() if table.column(old)}
    request = replace(request, table=table.renamed(rename), rename=rename)
    try:
        request.columns_in(request.table or table)
    except InputError:
        return replace(request, x=(), y=None)
    return request


class DataDialog(QDialog):
    chosen = Signal(object)  # A Request that carries its table.
    overruled = Signal(object)  # The same, to take effect while the dialog stays open.

    def __init__(self, parent: QWidget, tasks: Tasks) -> None:
        super().__init__(parent)
        self.setWindowTitle("Data")
        self.resize(820, 560)
        self._tasks, self._request = tasks, Request()
        self._fitted: dict[
            str, Any
        ] = {}  # The x and y first shown, which each reading tries to keep.
        self.fields: dict[str, Any] = {
            name: Choice(title, {None: "Automatic"} | choices)
            for name, (title, choices) in _OPTIONS.items()
        }
        self.fields["header_row"] = Entry("The line of the column names, or 0 for none")
        self.fields["encoding"] = Entry("Such as utf-8, gbk or cp1252")
        titles = {name: title for name, (title, _) in _OPTIONS.items()}
        titles |= {"header_row": "Header line", "encoding": "Encoding"}
        self._titles = {name: label(title, "quiet") for name, title in titles.items()}
        self._options = QWidget()
        options = QGridLayout(self._options)
        options.setContentsMargins(0, 0, 0, 0)
        for column, (name, field) in enumerate(self.fields.items()):
            options.addWidget(self._titles[name], 0, column)
            options.addWidget(field, 1, column)
            field.setFixedWidth(132)
            signal = field.entered if isinstance(field, Entry) else field.chosen
            signal.connect(lambda value, name=name: self._set(name, value))

        options.setColumnStretch(len(self.fields), 1)

        self.message = label(wrap=True)
        self.answers = [QPushButton(autoDefault=False) for _ in range(2)]
        self._doubt: Doubt | None = None
        answers = QHBoxLayout()
        answers.addWidget(self.message, 1)
        for index, answer in enumerate(self.answers):
            answers.addWidget(answer)
            answer.clicked.connect(lambda _=False, index=index: self._answer(index))
        self.notes = NoteList(self.answers[-1])
        self.notes.chosen.connect(lambda rules: self._set("literal", rules, at_once=True))
        self.preview, self.dropped = QTableWidget(), QPlainTextEdit(readOnly=True)
        plain_table(self.preview)
        self.preview.verticalHeader().show()
        self.preview.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        self.tabs = QTabWidget()
        self.tabs.addTab(self.preview, "Table")
        self.tabs.addTab(self.dropped, "Dropped rows")
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        self.use = buttons.addButton("Use this table", QDialogButtonBox.ButtonRole.AcceptRole)
        for each in buttons.buttons():
            each.setAutoDefault(False)  # type: ignore[attr-defined]
        buttons.accepted.connect(self._use)
        buttons.rejected.connect(self.reject)
        layout = QVBoxLayout(self)
        layout.addWidget(self._options)
        layout.addLayout(answers)
        layout.addWidget(self.notes)
        layout.addWidget(self.tabs, 1)
        layout.addWidget(buttons)

    def examine(self, request: Request, show_dropped: bool = False) -> None:
        self.tabs.setCurrentIndex(int(show_dropped))
        self.follow(request)
        self.show()
        self.raise_()

    def follow(self, request: Request) -> None:
        self._tasks.cancel("preview")
        self._request, self._fitted = request, {}
        self._options.setVisible(request.is_rereadable)
        self._reveal(self.fields.keys() - {"sheet", "extra_field"})
        self.preview.setRowCount(0)
        self._show(request) if request.table else self._read()

    def _set(self, name: str, value: Any, at_once: bool = False) -> None:
        try:
            options = replace(self._request.options, **{name: value})
        except InputError as error:
            self._refuse(error)
            return
        self._request = replace(self._request, options=options, table=None, **self._fitted)
        self._read(at_once)

    def _answer(self, index: int) -> None:
        if self._doubt:
            self._set(self._doubt.option, list(self._doubt.choices)[index])

    def _use(self) -> None:
        self.accept()
        self.chosen.emit(self._request)

    def _read(self, at_once: bool = False) -> None:
        def deliver(request: Request) -> None:
            self._show(request)
            if at_once and self.use.isEnabled():
                self.overruled.emit(request)

        self._say("Reading…")
        work = partial(_read_again, self._request)
        self._tasks.submit(Task("preview", work, deliver, "Reading", self._refuse))

    def _say(self, text: str, usable: bool = False, doubt: Doubt | None = None) -> None:
        self._doubt = doubt
        self.message.setText(text)
        self.use.setEnabled(usable)
        readings = list(doubt.choices.values()) if doubt else []
        if doubt and doubt.option == "sheet":  # An archive may hold any number of files.
            sheet, readings = self.fields["sheet"], []
            sheet.offer({None: "Choose…"} | {name: name for name in doubt.choices})
            self._reveal({"sheet"})
            sheet.setFocus()
        for index, answer in enumerate(self.answers):
            answer.setVisible(index < len(readings))
            answer.setText(menu_text(readings[index]) if index < len(readings) else "")

    def _refuse(self, error: Exception) -> None:
        self.notes.display(overruled_notes(self._request), self._request.options.literal or ())
        if isinstance(error, DoubtError):
            self._say(error.doubt.question, doubt=error.doubt)
        elif isinstance(error, InputError):
            self._say(str(error))
        else:
            raise error

    def _show(self, request: Request) -> None:
        self._request, table = request, request.table
        assert table
        self._show_options(table)
        self._show_preview(table)
        try:
            x, y = request.columns_in(table)
            data = table.select(x, y)
        except InputError as error:
            self._refuse(error)
            self.dropped.clear()
            return
        self._fitted = self._fitted or {"x": x, "y": y}
        self.notes.display(notes_of(request, table, data), request.options.literal or ())
        lines = [f"Line {line}: {reason}" for line, reason in table.dropped_rows(x, y)]
        more = [f"…and {data.dropped - len(lines):,} more."] if data.dropped > len(lines) else []
        self.dropped.setPlainText("\n".join(lines + more) or "No row has a gap in a chosen column.")
        columns = f"{data.y_name} against {', '.join(data.terms[:6])}"
        dropped = f", and {data.dropped:,} dropped" if data.dropped else ""
        self._say(
            f"{table.name}: {count(data.rows, 'row')} of {columns}{dropped}.",
            True,
        )

    def _show_options(self, table: Table) -> None:
        for name, field in self.fields.items():
            found, chosen = getattr(table.options, name), getattr(self._request.options, name)
            if isinstance(field, Entry):
                field.setPlaceholderText("" if found is None else f"{found} (found)")
                field.display("" if chosen is None else str(chosen))
            else:
                choices = (
                    {sheet: sheet for sheet in table.sheets}
                    if name == "sheet"
                    else _OPTIONS[name][1]
                )
                found = separator_name(found) if name == "separator" and found else found
                automatic = (
                    f"{choices.get(found, found)} (found)" if found and not chosen else "Automatic"
                )
                field.offer(
                    {None: automatic}
                    | choices
                    | ({chosen: choices.get(chosen, chosen)} if chosen else {})
                )
                field.display(chosen)
        is_workbook = table.sheets and not table.options.separator
        applies = {
            "separator": not is_workbook,
            "encoding": not is_workbook,
            "sheet": table.sheets,
            "extra_field": self._request.options.extra_field,
        }
        self._reveal({name for name in self.fields if applies.get(name, True)})

    def _reveal(self, names: set[str]) -> None:
        for name, field in self.fields.items():
            field.setVisible(name in names)
            self._titles[name].setVisible(name in names)

    def _show_preview(self, table: Table) -> None:
        columns = table.columns[:_PREVIEW_COLUMNS]
        self.preview.setColumnCount(len(columns))
        self.preview.setRowCount(len(table.preview))
        self.preview.setHorizontalHeaderLabels(
            [f"{c.name}\n{'in doubt' if c.doubt else c.kind}" for c in columns]
        )
        self.preview.setVerticalHeaderLabels(
            [str(line) for line in table.lines[: len(table.preview)]]
        )
        for row, cells in enumerate(table.preview):
            for column, cell in enumerate(cells[:_PREVIEW_COLUMNS]):
                self.preview.setItem(row, column, QTableWidgetItem(cell[:80]))
        self.preview.resizeColumnsToContents()
