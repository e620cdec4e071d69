"""What the reader dropped or reinterpreted, each with a button that overrules it."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QGridLayout, QPushButton, QScrollArea, QWidget

from gdviz.common.text import count
from gdviz.data.dataset import Dataset
from gdviz.data.notes import RULES, Note
from gdviz.data.table import Table
from gdviz.gui.widgets.controls import label
from gdviz.scenes.opening import Request

_TALLEST = 170
_BRIEF = 240  # Characters: two lines at the foot of a small window.


def overruled_notes(request: Request) -> list[Note]:
    rules = request.options.literal or ()
    return [Note(f"You overruled the note on {r}: “{RULES[r]}”.", r) for r in rules]


def notes_of(request: Request, table: Table, data: Dataset) -> list[Note]:
    """The reader's, and then why it is these columns."""
    reason = table.choice_reason(request.x, request.y, of_x=not request.all_x)
    if request.all_x and not request.x:
        reason = table.all_x_reason(data.y_name)
    notes = [*table.notes_on(data.terms, data.y_name), *overruled_notes(request)]
    return notes + [Note(reason)] * bool(reason)


def in_brief(notes: Sequence[Note]) -> str:
    lengths = accumulate(len(note.text) for note in notes)
    told = max(1, sum(length <= _BRIEF for length in lengths))
    more = f" And {count(len(notes) - told, 'more note')}." if notes[told:] else ""
    return " ".join(note.text for note in notes[:told]) + more


class NoteList(QScrollArea):
    chosen = Signal(object)  # The rules that are now to be off.

    def __init__(self, after: QWidget) -> None:
        """Tab comes to its buttons from `after`."""
        super().__init__(widgetResizable=True)
        self._after = after
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.buttons: dict[str, QPushButton] = {}

    def display(self, notes: Sequence[Note], overruled: tuple[str, ...]) -> None:
        focused = next((rule for rule, each in self.buttons.items() if each.hasFocus()), None)
        # A rule is switched off as a whole, so its notes share one button.
        texts: dict[str | None, list[str]] = {}
        for note in notes:
            texts.setdefault(note.rule, []).append(note.text)
        grid, self.buttons = QGridLayout(page := QWidget()), {}
        page.setObjectName("notes")
        grid.setContentsMargins(12, 6, 6, 6)
        grid.setColumnStretch(0, 1)
        for place, (rule, sentences) in enumerate(texts.items()):
            grid.addWidget(label("\n".join(sentences), wrap=True), place, 0, 1, 1 if rule else 2)
            if rule:
                text = "Restore" if rule in overruled else RULES[rule]
                self.buttons[rule] = button = QPushButton(text, autoDefault=False)
                off = tuple({*overruled} ^ {rule})
                button.clicked.connect(lambda _=False, off=off: self.chosen.emit(off))
                grid.addWidget(button, place, 1)
        self.setWidget(page)
        self.setVisible(bool(texts))
        for before, after in pairwise([self._after, *self.buttons.values()]):
            self.setTabOrder(before, after)
        if focused in self.buttons:
            self.buttons[focused].setFocus()
        self._fit()

    def _fit(self) -> None:
        if page := self.widget():
            self.setFixedHeight(min(max(page.heightForWidth(self.width()), 0), _TALLEST))

    def resizeEvent(self, event: Any) -> None:
        super().resizeEvent(event)
        self._fit()
