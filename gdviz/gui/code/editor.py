"""A small editor, for mending a line without leaving the window."""

import codecs
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFontMetricsF, QKeySequence, QShortcut, QTextCursor, QTextFormat
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QPlainTextEdit,
    QTextEdit,
    QVBoxLayout,
    QWidget,
)

from gdviz.common.errors import InputError
from gdviz.common.files import replacing
from gdviz.common.keys import key_name
from gdviz.figures.theme import Theme
from gdviz.gui.code.syntax import Highlighter, code_font
from gdviz.gui.dialogs.choosing import saved_or_let_go
from gdviz.gui.widgets.controls import label, row


def _bytes_of(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {path.name}: {str(error.strerror).lower()}.") from error


class _Text(QPlainTextEdit):
    def keyPressEvent(self, event: Any) -> None:
        """Return keeps the indent, and Tab indents as the file does."""
        cursor = self.textCursor()
        before = cursor.block().text()[: cursor.positionInBlock()]
        level = "\t" if "\n\t" in self.toPlainText() else "    "
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            indent = before[: len(before) - len(before.lstrip())]
            self.insertPlainText("\n" + indent + level * before.rstrip().endswith(":"))
        elif event.key() == Qt.Key.Key_Tab:
            cursor.movePosition(QTextCursor.MoveOperation.StartOfBlock)
            cursor.insertText(level)
        else:
            super().keyPressEvent(event)


class Editor(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self._path, self._found = Path(), b""
        self.text, self.message = _Text(), label(name="quiet", wrap=True)
        self.text.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.text.setFont(face := code_font(14))
        self.text.setTabStopDistance(4 * QFontMetricsF(face).horizontalAdvance(" "))
        self._highlighter = Highlighter(self.text.document())
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel, self)
        save = buttons.addButton("Save", QDialogButtonBox.ButtonRole.AcceptRole)
        save.setToolTip(key_name("Ctrl+S"))
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        QShortcut(QKeySequence.StandardKey.Save, self).activated.connect(self.accept)
        layout = QVBoxLayout(self)
        layout.addWidget(self.text)
        layout.addWidget(row(self.message, buttons, stretch=0))

    def edit(self, path: Path, faulty: int | None, theme: Theme) -> None:
        found = _bytes_of(path)
        try:
            text = found.decode("utf-8-sig")
        except UnicodeDecodeError as error:
            raise InputError(f"{path.name} is not UTF-8: change it in your own editor.") from error
        self._path, self._found = path, found
        self._highlighter.use(theme)
        self.text.setPlainText(text)
        cursor = QTextCursor(self.text.document().findBlockByNumber((faulty or 1) - 1))
        cursor.movePosition(QTextCursor.MoveOperation.EndOfBlock)
        self.text.setTextCursor(cursor)
        marked: Any = QTextEdit.ExtraSelection()
        marked.cursor = cursor
        marked.format.setBackground(QColor(theme.faded(theme.bad, 0.11)))
        marked.format.setProperty(QTextFormat.Property.FullWidthSelection, True)
        self.text.setExtraSelections([marked] if faulty else [])
        self.message.setText(str(path))
        self.setWindowTitle(path.name.replace("[*]", "[*][*]"))
        self.open()
        self.text.setFocus()
        self.text.centerCursor()

    def _save(self) -> bool:
        """With the line endings, and any byte order mark, that the file had."""
        ending = "\r\n" if b"\r\n" in self._found else "\n"
        text = self.text.document().toRawText().replace("\u2029", ending)
        encoding = "utf-8-sig" if self._found.startswith(codecs.BOM_UTF8) else "utf-8"
        try:
            if self._path.exists() and (now := _bytes_of(self._path)) != self._found:
                self._found = now
                raise InputError("Something else has changed this file. Save again to replace it.")
            with replacing(self._path) as draft:
                draft.write_bytes(text.encode(encoding))
        except InputError as error:
            self.message.setText(str(error))
            return False
        return True

    def accept(self) -> None:
        if not self.text.document().isModified() or self._save():
            super().accept()

    def reject(self) -> None:
        changed = self.text.document().isModified()
        if not changed or saved_or_let_go(self, "Save your changes to the code?", self._save):
            super().reject()
