"""New names for the columns."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QLineEdit,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)

from gdviz.common.errors import InputError
from gdviz.data.table import Table
from gdviz.gui.widgets.controls import Form, label

_BUTTON = QDialogButtonBox.StandardButton


class RenameDialog(QDialog):
    def __init__(self, parent: QWidget, rename: Callable[[dict[str, str]], None]) -> None:
        super().__init__(parent)
        self.setWindowTitle("Rename the columns")
        self._rename = rename
        self.fields: dict[str, QLineEdit] = {}
        self._area = QScrollArea(widgetResizable=True)
        self._area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.message = label(wrap=True)
        buttons = QDialogButtonBox(_BUTTON.Ok | _BUTTON.Cancel)
        buttons.accepted.connect(self._apply)
        buttons.rejected.connect(self.reject)
        layout = QVBoxLayout(self)
        layout.addWidget(self._area, 1)
        layout.addWidget(self.message)
        layout.addWidget(buttons)

    def ask(self, table: Table) -> None:
        form = Form(page := QWidget())
        self.fields = {column.name: QLineEdit(column.name) for column in table.columns}
        for place, (name, field) in enumerate(self.fields.items()):
            field.setPlaceholderText(name)
            field.setAccessibleName(name)
            # A column with no name can be told by its first cells.
            cells = " ".join(", ".join(row[place] for row in table.preview[:4]).split())
            form.addRow(label(cells[:28] + "…", "quiet"), field)
        self._area.setWidget(page)
        self.message.setText("Your file is never changed. A saved scene keeps the names.")
        self.resize(460, min(page.sizeHint().height() + 110, 520))
        self.show()
        self.activateWindow()
        first = next(iter(self.fields.values()))
        first.setFocus()
        first.selectAll()

    def _apply(self) -> None:
        typed = {name: " ".join(field.text().split()) for name, field in self.fields.items()}
        try:
            self._rename({old: new for old, new in typed.items() if new and new != old})
        except InputError as error:
            self.message.setText(str(error))
        else:
            self.accept()
