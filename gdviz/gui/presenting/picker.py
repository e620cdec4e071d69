"""Jump to any scene of the lesson, or any lesson of the course."""

from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QGridLayout, QListWidget, QWidget

from gdviz.common.keys import is_mac
from gdviz.gui.documents.documents import Documents
from gdviz.gui.widgets.controls import label
from gdviz.scenes.file import shipped_lessons
from gdviz.scenes.opening import BuiltIn, Request


class ScenePicker(QDialog):
    def __init__(self, parent: QWidget, documents: Documents) -> None:
        super().__init__(parent)
        self.setWindowTitle("Go to a scene or a lesson")
        self.setModal(True)  # Or the lesson could change under its list.
        self._documents, self._title = documents, label(name="heading", wrap=True)
        self.lessons, self.scenes = QListWidget(), QListWidget()
        self.lessons.addItems(
            [f"{n}. {each.title}" for n, each in enumerate(shipped_lessons().values(), 1)]
        )
        grid = QGridLayout(self)
        for column, (heading, listed) in enumerate(
            [(label("The course", "heading"), self.lessons), (self._title, self.scenes)]
        ):
            grid.addWidget(heading, 0, column)
            grid.addWidget(listed, 1, column)
            grid.setColumnStretch(column, 1)
            listed.setWordWrap(True)
            listed.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
            listed.itemClicked.connect(lambda item: self._go(item.listWidget()))
        key = "Return" if is_mac() else "Enter"
        hint = label(
            f"Click one, or choose with the arrows or its number and press {key}.", "quiet"
        )
        grid.addWidget(hint, 2, 0, 1, 2)

    def refresh(self) -> None:
        lesson, name = self._documents.lesson, self._documents.shipped_name
        self._title.setText(lesson.title or ("Scenes" if lesson.scenes else "No lesson is open"))
        self.scenes.clear()
        for index, scene in enumerate(lesson.scenes, 1):
            self.scenes.addItem(f"{index}. {scene.title}")
        self.scenes.setCurrentRow(self._documents.place or 0)
        self.lessons.setCurrentRow(list(shipped_lessons()).index(name) if name else 0)
        (self.scenes if lesson.scenes else self.lessons).setFocus()

    def keyPressEvent(self, event: Any) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._go(self.focusWidget())
        elif event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            (self.lessons if event.key() == Qt.Key.Key_Left else self.scenes).setFocus()
        else:
            super().keyPressEvent(event)

    def _go(self, listed: QWidget) -> None:
        self.hide()
        if listed is self.scenes:
            self._documents.go_to(self.scenes.currentRow())
        else:
            name = list(shipped_lessons())[self.lessons.currentRow()]
            self._documents.open(Request(BuiltIn(name)))
