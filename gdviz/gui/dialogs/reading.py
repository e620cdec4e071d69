"""The details of an unexpected error."""

import traceback

from PySide6.QtGui import QFontDatabase, QGuiApplication
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QPlainTextEdit,
    QVBoxLayout,
    QWidget,
)

from gdviz.gui.widgets.controls import label


class CrashDialog(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.resize(680, 380)
        self.details = QPlainTextEdit(readOnly=True)
        self.details.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        apology = (
            "That went wrong inside gdviz. Your data and runs are intact, and can still be saved."
        )
        self.setWindowTitle("Unexpected error")
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        buttons.rejected.connect(self.reject)
        layout = QVBoxLayout(self)
        for widget in (label(apology, wrap=True), self.details, buttons):
            layout.addWidget(widget)
        copy = buttons.addButton("Copy the details", QDialogButtonBox.ButtonRole.ActionRole)
        copy.clicked.connect(
            lambda: QGuiApplication.clipboard().setText(self.details.toPlainText())
        )

    def report(self, error: BaseException) -> None:
        details = "".join(traceback.format_exception(error))
        # An error in painting comes back on every frame, and is shown once.
        if details != self.details.toPlainText():
            self.details.setPlainText(details)
            self.show()
