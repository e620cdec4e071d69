"""The line at the foot of the window: the verdict, a notice, or a task's progress."""

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QFrame, QHBoxLayout, QProgressBar, QPushButton, QSizePolicy

from gdviz.explaining.verdicts.remedy import Remedy
from gdviz.explaining.verdicts.verdict import Verdict
from gdviz.gui.state.store import Notice
from gdviz.gui.state.tasks import Task
from gdviz.gui.widgets.controls import label, mannerly, tip
from gdviz.scenes.parts import is_straight
from gdviz.scenes.scene import Scene


def teaching_hint(scene: Scene) -> str | None:
    """What to say in place of the verdict."""
    hidden = None if scene.shows_answer else "The answer is hidden: H shows it."
    if scene.view.by_hand and is_straight(scene) and not scene.cursor.step:
        drag = "Drag the line, or use ↑ ↓ and Shift, to make J small. Then press Play."
        return f"{drag} {hidden or ''}".strip()
    return hidden


class StatusLine(QFrame):
    remedy_chosen = Signal(object)
    asked = Signal(object)  # Settings.
    dismissed = Signal()
    details_wanted = Signal()
    cancelled = Signal(str)  # A task's key.

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("status")
        self.remedy: Remedy | None = None
        self._task: Task | None = None
        self.message = label(wrap=True)
        self.message.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.message.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.progress = QProgressBar(textVisible=False)
        self.progress.setMaximumWidth(260)
        self.button = mannerly(QPushButton())
        self.button.clicked.connect(self._act)
        self.offer = mannerly(
            QPushButton("y has two values: use logistic regression"),
            "Fit the chance of each class, in place of a line",
        )
        self.offer.clicked.connect(lambda: self.asked.emit({"model": "logistic"}))
        self.review = mannerly(QPushButton("Review…"), "Read all the notes, or overrule one")
        self.review.clicked.connect(self.details_wanted)
        self._poll = QTimer(self, interval=80)
        self._poll.timeout.connect(self._show_progress)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(10, 0, 8, 0)
        layout.addWidget(self.message, 1)
        layout.addWidget(self.progress, 1)
        layout.addWidget(self.offer)
        layout.addWidget(self.review)
        layout.addWidget(self.button)

    def _act(self) -> None:
        if self._task:
            self.cancelled.emit(self._task.key)
        elif self.remedy:
            self.remedy_chosen.emit(self.remedy)
        else:
            self.dismissed.emit()

    def _show_progress(self) -> None:
        if self._task:
            self.progress.setValue(round(100 * self._task.fraction))

    def present(
        self,
        verdict: Verdict,
        notice: Notice | None,
        task: Task | None,
        start_on: str,
        hint: str | None,
        two_classes: bool,
    ) -> None:
        """A `hint` takes the place of the verdict. `start_on` is the plot that invites a click."""
        self._task, self.remedy = task, None if task or notice or hint else verdict.remedy
        if task:
            text, tone, action = f"{task.label}…", "news", "Cancel"
        elif notice:
            text, tone, action = notice.text, notice.tone, "OK"
        elif hint:
            text, tone, action, start_on = hint, "plain", "", ""
        else:
            text, tone, action = verdict.text, verdict.tone, verdict.label
        if start_on and tone == "plain":
            text = f"Press Play, or click the {start_on} to start elsewhere. {text}"
        if text != self.message.text():
            self.message.setText(text)
            self.message.setToolTip(tip(text))
        self.button.setText(action)
        self.offer.setVisible(offered := two_classes and not (task or hint))
        self.review.setVisible(on_data := bool(notice and notice.on_data and not task))
        room = self.width() - 24 - self.button.sizeHint().width() * bool(action)
        room -= (self.offer.sizeHint().width() + 6) * offered
        room -= (self.review.sizeHint().width() + 6) * on_data
        # Two lines, so that the plots hold still; more only rather than cut a verdict short.
        line = self.fontMetrics().height()
        self.setFixedHeight(min(max(self.message.heightForWidth(room), 2 * line), 4 * line) + 2)
        self.button.setVisible(bool(action))
        self.progress.setVisible(bool(task))
        self._show_progress()
        self._poll.start() if task else self._poll.stop()
        if tone != self.property("tone"):
            self.setProperty("tone", tone)
            self.style().polish(self)
            self.update()
