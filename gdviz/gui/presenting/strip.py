"""The foot of a talk: the update with live numbers, what its symbols mean, and the sliders."""

from typing import Any

from PySide6.QtCore import QRect, Qt, Signal
from PySide6.QtGui import QAction, QFontMetrics, QPainter
from PySide6.QtWidgets import QFrame, QHBoxLayout, QWidget

from gdviz.common.notation import said, speaking
from gdviz.common.text import number, theta_name
from gdviz.descent.optimizers import OPTIMIZERS
from gdviz.descent.running.update import Update
from gdviz.figures.picture import Picture
from gdviz.figures.theme import Theme
from gdviz.gui.panels.settings import BETA_SPAN, display_alpha
from gdviz.gui.theme import font
from gdviz.gui.widgets.controls import Readout, button
from gdviz.gui.widgets.sliders import ValueSlider

_GAP = "     "
_ALIGN = Qt.AlignmentFlag.AlignVCenter.value
# By optimizer: what α multiplies, and the meaning of the symbols that this brings in.
_DIRECTIONS = {
    "plain": ("g",),
    "momentum": ("v", "v: velocity, β·v + g", "β: share of v kept"),
    "nesterov": ("(g + β·v)", "v: velocity, β·v + g", "β: share of v kept"),
    "adagrad": ("g/√s", "s: sum of g² so far"),
    "rmsprop": ("g/√s", "s: running mean of g²"),
    "adam": ("v/√s", "v, s: corrected running means of g, g²"),
}


def _rule(update: Update) -> str:
    direction, *meanings = _DIRECTIONS[update.settings.optimizer]
    rule = f"θ ← θ − α·{direction}" + ", then toward 0" * bool(update.corner)
    gradient = (
        "g: " + "batch's " * update.settings.is_stochastic(update.objective.rows) + "gradient"
    )
    named = speaking.notation.name == "bw" and update.objective.regression
    parameters = (
        "b: intercept, w: slope" + "s" * (update.objective.size > 2) if named else "θ: parameters"
    )
    return said(_GAP.join([rule, parameters, "α: learning rate", gradient, *meanings]))


def _numbers(picture: Picture, update: Update) -> str:
    parts, scene = [], picture.scene
    shown = [j for j in scene.pair if j in update.objective.free]
    for j in shown if picture.ready and scene.view.phase is None else ():
        moved = update.before.theta[j] - update.alpha * update.direction[j]
        values = update.before.theta[j], update.direction[j], moved
        old, direction, new = (number(value, 3, steady=True) for value in values)
        new = "?" if scene.is_asking else new
        parts.append(f"{theta_name(j)} ← {old} − {number(update.alpha, 3)} × ({direction}) = {new}")
        if update.corner and j and not scene.is_asking:
            parts[-1] += f" → {number(update.new_theta[j], 3, steady=True)}"
    return _GAP.join(parts)


class _Fitted(Readout):
    """Its type shrinks until all the text fits, and stays so until `largest` is set again."""

    flags, largest = _ALIGN, 13

    def fits(self, size: int) -> bool:
        needed = QFontMetrics(font(size)).boundingRect(self.rect(), self.flags, self.text)
        return needed.width() <= self.width() and needed.height() <= self.height()

    def paintEvent(self, _event: Any) -> None:
        self.largest = next((size for size in range(self.largest, 5, -1) if self.fits(size)), 5)
        with QPainter(self) as painter:
            painter.setFont(font(self.largest))
            painter.drawText(self.rect(), self.flags, self.text)


class Strip(QWidget):
    asked = Signal(object)

    def __init__(self, pick_scene: QAction) -> None:
        super().__init__()
        self.step, self.numbers, self.rule, self.message = (_Fitted() for _ in range(4))
        self.message.flags |= Qt.TextFlag.TextWordWrap.value
        for line in (self.step, self.numbers, self.rule, self.message):
            line.setParent(self)
        self.controls = QFrame(self)
        self.controls.setObjectName("floating")
        self.controls.hide()
        layout = QHBoxLayout(self.controls)
        layout.setContentsMargins(12, 0, 12, 0)
        layout.setSpacing(14)
        self.sliders = {"alpha": ValueSlider("The learning rate α"), "beta": ValueSlider("β")}
        self._values = {name: Readout() for name in self.sliders}
        for name, slider in self.sliders.items():
            slider.guarded = True
            slider.chosen.connect(lambda value, name=name: self.asked.emit({name: value}))
            layout.addWidget(self._values[name])
            layout.addWidget(slider)
        self.scenes = button("Scenes", "switch", pick_scene.toolTip())
        self.scenes.clicked.connect(pick_scene.trigger)
        layout.addStretch()
        layout.addWidget(self.scenes)
        self._marked: tuple = ()

    def show_controls(self, shown: bool) -> None:
        self.controls.setVisible(self.isVisible() and shown)
        self.controls.raise_()

    def hideEvent(self, _event: Any) -> None:
        self.controls.hide()

    def present(self, picture: Picture, message: str, theme: Theme, scale: float) -> None:
        scene, settings = picture.scene, picture.scene.coming.settings
        update = scene.update if scene.ended else scene.coming
        self.step.display(f"step {scene.cursor.step:,}")
        self.message.display(message)
        self.numbers.display("" if message else _numbers(picture, update))
        self.rule.display("" if message else _rule(update))
        marked = settings, scene.run.objective, theme, scale, self.geometry(), scene.shows_answer
        if self._marked == (marked, message, picture.notation):
            return
        self._marked = marked, message, picture.notation
        display_alpha(self.sliders["alpha"], scene, theme)
        self.sliders["beta"].display(settings.beta, BETA_SPAN)
        self._values["alpha"].display(f"α = {number(settings.alpha, 3)}")
        self._values["beta"].display(f"β = {settings.beta:g}")
        for widget in (self._values["beta"], self.sliders["beta"]):
            widget.setVisible(bool(OPTIMIZERS[settings.optimizer].new_v))
        self._lay_out(min(scale, self.window().width() / 700))

    def _lay_out(self, scale: float) -> None:
        line, left, right = round(21 * scale), round(100 * scale), self.width() - 12
        self.setFixedHeight(2 * line + 2)
        for widget, size, place in (
            (self.step, 15, QRect(12, 1, left - 24, line * (2 if self.message.text else 1))),
            (self.numbers, 15, QRect(left, 1, right - left, line)),
            (self.rule, 13, QRect(12, line, right - 12, line)),
            (self.message, 15, QRect(left, 1, right - left, 2 * line)),
        ):
            widget.largest = round(size * scale)
            widget.setGeometry(place)
            widget.update()
        if self.controls.parent() is self:
            self.controls.setParent(self.parentWidget())
        self.controls.setStyleSheet(f"font-size: {round(14 * scale)}px")
        for name, slider in self.sliders.items():
            self._values[name].setFixedWidth(round((92 if name == "alpha" else 70) * scale))
            slider.setFixedSize(round(180 * scale), line - 2)
        # They lie over the rule, so as to hide no number and no plot.
        self.controls.setFixedSize(self.width(), line + 1)
        self.controls.move(0, self.y() + line + 1)
