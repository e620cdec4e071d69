"""The answer in large type, over the user's code."""

from collections import Counter
from pathlib import Path
from typing import Any

from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtWidgets import (
    QFrame,
    QHBoxLayout,
    QPushButton,
    QScrollArea,
    QTabBar,
    QVBoxLayout,
    QWidget,
)

from gdviz.checking.report import retold
from gdviz.common.keys import key_name
from gdviz.explaining.verdicts.finding import Diagnosis
from gdviz.figures.picture import Picture
from gdviz.figures.theme import Theme
from gdviz.gui.code import wording
from gdviz.gui.code.editor import Editor
from gdviz.gui.code.listing import Fault, ListingView, Marks
from gdviz.gui.state.check import Check, Place
from gdviz.gui.state.store import Store
from gdviz.gui.theme import font
from gdviz.gui.widgets.controls import Readout, button, label, mannerly, menu_text, tip
from gdviz.scenes.scene import Scene


class AnswerView(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("answer")
        self.headline, self.body = label(name="headline", wrap=True), label(wrap=True)
        self.body.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.body.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.body.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._area = QScrollArea(widgetResizable=True)
        self._area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._area.setWidget(self.body)
        about = f"Run this program, and check it ({key_name('Ctrl+R')})"
        self.run = mannerly(QPushButton("Run it"), about)
        self.run.setObjectName("go")
        self.details = button("Details", "switch", "How it was checked")
        self.details.setCheckable(True)
        self.top = QHBoxLayout()
        self.top.setSpacing(4)
        self.top.addWidget(self.headline, 1)
        self.top.addWidget(self.details)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(14, 8, 8, 10)
        layout.setSpacing(4)
        layout.addLayout(self.top)
        layout.addWidget(self._area)
        layout.addWidget(self.run, 0, Qt.AlignmentFlag.AlignLeft)

    def present(self, told: wording.Answer, scale: float, width: int, most_height: float) -> None:
        self.headline.setFont(font(24 * scale, bold=True))
        self.headline.setText(told.headline)
        parts = dict.fromkeys((*told.body, *told.details * self.details.isChecked()))
        self.body.setFont(font(15 * scale))
        self.body.setText("\n".join(map(retold, filter(None, parts))))
        self._area.setFixedHeight(
            int(min(max(self.body.heightForWidth(width - 40), 0), most_height))
        )
        self.details.setVisible(bool(told.details))
        if told.tone != self.property("tone"):
            self.setProperty("tone", told.tone)
            for widget in (self, self.headline):
                self.style().polish(widget)
            self.update()


def _slots(check: Check) -> dict[Place, int]:
    most: Counter[Place] = Counter()
    for values in check.report.finding.passes if check.report is not None else []:
        most |= Counter(place for place, _ in {((v.source, v.line), v.name) for v in values})
    return dict(most)


def _fault(check: Check) -> Fault | None:
    if check.report is None or not check.fault:
        return None
    found = check.report.finding
    when = f"In step {found.first_wrong_step:,}, " if found.first_wrong_step else "Here, "
    when = f"On {found.tested_on}, " if found.tested_on else when
    if pair := wording.given_and_right(check):
        return Fault(check.fault, (f"{when}{wording.quantity(check)} is", "It should be"), pair)
    if not found.given:
        return Fault(check.fault, ("The fault is on this line.",), ())
    words = f"{when}it gives", "That is no quantity of the right computation."
    return Fault(check.fault, words, (wording.numbers(found.given, len(found.given), 3),))


def _suspect(check: Check) -> Place | None:
    report = check.report
    if report is None or not report.finding.alpha_at or report.diagnosis != Diagnosis.TOO_FAST:
        return None
    source, line = report.finding.alpha_at
    return source, line


def _whereabouts(check: Check, scene: Scene) -> str:
    if check.report is None or not (recorded := len(check.report.finding.passes)):
        return ""
    step = check.step_on_show(scene)
    if check.is_walking(scene):
        return f"Step {step:,}: line {check.values_on_show(scene)[-1].line} has just run"
    if step > recorded:
        return f"Values were kept up to step {recorded:,}"
    return f"Values in step {step:,}" if step else "Before the first step"


class CodePanel(QFrame):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self.setObjectName("card")
        self._store = store
        self.answer, self.listing = AnswerView(), ListingView()
        self.editor = Editor(self)
        self.switches = QWidget()
        self.switch_row = QHBoxLayout(self.switches)
        self.switch_row.setContentsMargins(0, 0, 0, 0)
        self.switch_row.setSpacing(4)
        self.answer.top.addWidget(self.switches)
        self.answer.details.toggled.connect(lambda _: store.changed.emit())
        self.tabs = mannerly(QTabBar(drawBase=False, expanding=False))
        self.tabs.setAccessibleName("The program's files")
        self.tabs.currentChanged.connect(lambda _: store.changed.emit())
        self.whereabouts = Readout(bold=True)
        self.whereabouts.align = Qt.AlignmentFlag.AlignRight
        self.whereabouts.setMinimumWidth(200)
        self._bar = QWidget()
        bar = QHBoxLayout(self._bar)
        bar.setContentsMargins(8, 0, 14, 0)
        bar.addWidget(self.tabs)
        bar.addWidget(self.whereabouts, 1)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(2)
        layout.addWidget(self.answer)
        layout.addWidget(self._bar)
        layout.addWidget(self.listing, 1)
        layout.addStretch()
        self._files: list[str] = []
        self._slots: dict[Place, int] = {}
        self._seen: Check | None = None
        self._wanted: Place | None = None  # To be scrolled to, once the listing has its size.

    @property
    def file(self) -> str:
        return self._files[self.tabs.currentIndex()] if self._files else ""

    def go_to(self, place: Place | None) -> None:
        self._wanted = place
        self._store.changed.emit()

    def edit(self, theme: Theme) -> None:
        """The file on show, at its fault if it has one."""
        if check := self._store.check:
            fault = check.fault
            line = fault[1] if fault and check.sources[fault[0]].file == self.file else None
            self._store.attempt(
                lambda: self.editor.edit(check.path.parent / self.file, line, theme)
            )
            self.editor.setGeometry(QRect(self.listing.mapToGlobal(QPoint()), self.listing.size()))

    def resizeEvent(self, _event: Any) -> None:
        self._store.changed.emit()

    def _list_files(self, check: Check) -> None:
        files, before = list(dict.fromkeys(source.file for source in check.sources)), self.file
        if files != self._files:
            self._files = files
            while self.tabs.count():
                self.tabs.removeTab(0)
            for name in files:
                self.tabs.addTab(menu_text(Path(name).name))
            self.tabs.setCurrentIndex(files.index(before) if before in files else 0)
        for index, name in enumerate(files):
            self.tabs.setTabToolTip(index, tip(str(check.path.parent / name)))

    def _notice(self, check: Check) -> None:
        """A new program opens at its fault or its loop. One that was saved keeps its place."""
        seen, self._seen = self._seen, check
        if seen and (seen.sources, seen.report) == (check.sources, check.report):
            return
        self._list_files(check)
        self._slots = _slots(check)
        again = seen is not None and seen.path == check.path
        if not (seen and again and seen.report is not None):
            loop = [(value.source, value.line) for value in check.values_of(1)]
            self._wanted = check.fault or (loop[len(loop) // 2] if loop else (0, 1))
        elif check.fault != seen.fault:
            self._wanted = check.fault

    def present(self, picture: Picture, theme: Theme, scale: float) -> None:
        if not (check := self._store.check):
            return
        self._notice(check)
        share = 0.3 if check.sources else 0.7
        running = self._store.tasks.is_running("check")
        self.answer.run.setVisible(check.report is None and not running)
        self.answer.present(
            wording.answer(check, running), scale, self.width(), self.height() * share
        )
        for widget in (self._bar, self.listing):
            widget.setVisible(bool(check.sources))
        if not check.sources:
            return
        values = check.values_on_show(picture.scene)
        walking = check.is_walking(picture.scene) and values
        current = (values[-1].source, values[-1].line) if walking else None
        wanted = current if current and current != self.listing.marks.current else self._wanted
        if wanted:
            self.tabs.setCurrentIndex(self._files.index(check.sources[wanted[0]].file))
        shown = {i: source for i, source in enumerate(check.sources) if source.file == self.file}
        marks = Marks(wording.notes(values), self._slots, _fault(check), current, _suspect(check))
        self.whereabouts.display(_whereabouts(check, picture.scene))
        self.listing.present(shown, marks, theme, scale)
        if wanted and self.isVisible():
            if layout := self.layout():
                layout.activate()
            self.listing.reveal(wanted, centre=wanted != current)
            self._wanted = None
