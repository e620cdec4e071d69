"""Build a lesson from views of the window."""

from dataclasses import replace

from PySide6.QtWidgets import (
    QDialog,
    QFormLayout,
    QHBoxLayout,
    QLabel,
    QLineEdit,
    QListWidget,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

from gdviz.gui.documents.documents import Documents
from gdviz.gui.state.controller import Controller
from gdviz.scenes.scene import Scene, Words

_WORDS = {"caption": "Caption", "question": "Predict before Play", "answer": "Answer, at the end"}


class LessonDialog(QDialog):
    def __init__(self, parent: QWidget, controller: Controller, documents: Documents) -> None:
        super().__init__(parent)
        self.setWindowTitle("Lesson")
        self.resize(600, 400)
        self._controller, self._documents = controller, documents
        self._listed: object = None
        self.title, self.scenes = QLineEdit(placeholderText="The lesson's title"), QListWidget()
        self.words = {name: QLineEdit() for name in _WORDS}
        self.words["caption"].setPlaceholderText(r"LaTeX goes between dollar signs: $\alpha^2$")
        self.changed_run = QLabel(
            "The run has changed. Writing here replaces the scene with this view.", wordWrap=True
        )
        commands = {
            "Add this view": self.add,
            "Replace with this view": self._replace,
            "Move up": lambda: self._move(-1),
            "Move down": lambda: self._move(1),
            "Remove": self._remove,
            "Start a new lesson": documents.new_lesson,
            "Save the lesson…": documents.save_lesson,
        }
        self.buttons = {text: QPushButton(text, autoDefault=False) for text in commands}
        side = QVBoxLayout()
        for text, command in commands.items():
            self.buttons[text].clicked.connect(lambda _=False, command=command: command())
            side.addWidget(self.buttons[text])
        side.insertStretch(len(commands) - 2)
        middle = QHBoxLayout()
        middle.addWidget(self.scenes, 1)
        middle.addLayout(side)
        form = QFormLayout(self)
        form.addRow(self.title)
        form.addRow(middle)
        for name, title in _WORDS.items():
            form.addRow(title, self.words[name])
            self.words[name].textEdited.connect(self._reword)
        form.addRow(self.changed_run)
        self.title.textEdited.connect(lambda: self._revise(self._all(), documents.place))
        self.scenes.currentRowChanged.connect(documents.go_to)
        controller.changed.connect(self._present)
        self._present()

    def _all(self) -> list[Scene]:
        return list(self._documents.lesson.scenes)

    def _revise(self, scenes: list[Scene], place: int | None) -> None:
        lesson = replace(self._documents.lesson, scenes=tuple(scenes), title=self.title.text())
        self._documents.revise_lesson(lesson, place)

    def add(self) -> None:
        scenes, place = self._all(), self._documents.place
        if place is not None:  # Its words belong to the scene that it grew from.
            self._controller.show(words=Words())
        place = len(scenes) if place is None else place + 1
        scenes.insert(place, self._documents.current())
        self._documents.keep_edits()
        self._revise(scenes, place)
        self.words["caption"].setFocus()

    def _replace(self) -> None:
        scenes, place = self._all(), self.scenes.currentRow()
        self._controller.show(words=replace(scenes[place].words, answer_for=""))
        scenes[place] = self._documents.current()
        self._documents.keep_edits()
        self._revise(scenes, place)

    def _move(self, by: int) -> None:
        scenes, place = self._all(), self.scenes.currentRow()
        if 0 <= place + by < len(scenes):
            scenes.insert(place + by, scenes.pop(place))
            self._revise(scenes, place + by)

    def _remove(self) -> None:
        scenes = self._all()
        del scenes[self.scenes.currentRow()]
        self._revise(scenes, None)

    def _reword(self) -> None:
        caption, question, answer = (field.text() for field in self.words.values())
        old = self._controller.scene.words  # Dollar signs that were text stay text.
        maths = old.dollar_maths or "$" not in old.caption + old.question + old.answer
        words = Words(caption, question, answer, dollar_maths=maths)
        scenes, place = self._all(), self._documents.place
        self._controller.show(words=words)
        if place is not None:
            scenes[place] = replace(scenes[place], words=words)
            self._revise(scenes, place)
            if self._run_has_changed():  # The words are about what their author sees.
                self._replace()

    def _run_has_changed(self) -> bool:
        scenes, place = self._documents.lesson.scenes, self._documents.place
        return place is not None and scenes[place].fingerprint != self._controller.scene.fingerprint

    def _present(self) -> None:
        self.changed_run.setVisible(self._run_has_changed())
        lesson, place, words = (
            self._documents.lesson,
            self._documents.place,
            self._controller.scene.words.as_said(),
        )
        if self._listed == (lesson, place, words):
            return
        self._listed = lesson, place, words
        self.scenes.blockSignals(True)
        self.scenes.clear()
        for index, scene in enumerate(lesson.scenes, 1):
            self.scenes.addItem(f"{index}. {scene.title}")
        self.scenes.setCurrentRow(-1 if place is None else place)
        self.scenes.blockSignals(False)
        for field, text in [
            (self.title, lesson.title),
            *((f, getattr(words, n)) for n, f in self.words.items()),
        ]:
            if field.text() != text:
                field.setText(text)
        _, *on_a_scene, new, save = self.buttons.values()
        for button in on_a_scene:
            button.setEnabled(place is not None)
        for button in (new, save):
            button.setEnabled(bool(lesson.scenes))
