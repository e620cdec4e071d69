"""Where the cursor is in the run, and the numbers there."""

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QBoxLayout, QFrame

from gdviz.common.notation import said
from gdviz.common.text import exact, number, rounded
from gdviz.explaining.readout import first_thetas, progress_and_cost
from gdviz.gui.widgets.controls import Entry, Readout, label, row
from gdviz.gui.widgets.sliders import Slider
from gdviz.scenes.scene import Scene

_POSITIONS = 100_000
_ACROSS, _UP = QBoxLayout.Direction.LeftToRight, QBoxLayout.Direction.BottomToTop


def _side_by_side(scene: Scene) -> list[str]:
    """The user's θ at the cursor, if it was kept, and ours."""
    states = {"gdviz": scene.cursor}
    for history in (other.run.history for other in scene.compared if other.kind == "checked"):
        state = history.state(max(0, history.index_at(scene.cursor.step)))
        states = {"yours": state} | states if state.step == scene.cursor.step else states
    free = list(scene.run.objective.free)
    return [
        said(f"{whose} θ ")
        + f"({', '.join(number(v, 5, True) for v in theta[:3])}{', …' * (len(theta) > 3)})"
        for whose, theta in ((whose, state.theta[free]) for whose, state in states.items())
    ]


class Timeline(QFrame):
    sought = Signal(object)  # A step, or the text typed for one.
    theta_entered = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("timeline")
        self._last = 0
        self.slider = Slider("Drag to go back to any step", _POSITIONS)
        self.step = Entry("Type a step to go to it", width=72)
        self.total, self.readout = Readout(), Readout()
        self.total.setMinimumWidth(60)
        self.theta = Entry("This step's parameters. Type others to go on from them", width=190)
        self._theta_label = label("θ")
        layout = self._layout = QBoxLayout(_ACROSS, self)
        layout.setContentsMargins(6, 3, 5, 3)
        layout.addWidget(self.slider, 2)
        layout.addWidget(row(label("step"), self.step, self.total, stretch=2))
        layout.addWidget(self.readout, 3)
        layout.addWidget(self._theta_label)
        layout.addWidget(self.theta)
        self.slider.moved.connect(
            lambda at: self.sought.emit(at * self._last // max(self.slider.maximum(), 1))
        )
        self.step.entered.connect(lambda text: self.sought.emit(text or "0"))
        self.theta.entered.connect(lambda text: self.theta_entered.emit(text or "zeros"))

    def ask_for_step(self) -> None:
        self.step.setFocus()
        self.step.selectAll()

    def present(self, scene: Scene, checking: bool) -> None:
        cursor, debugging = scene.cursor, scene.view.layout == "debug"
        self._last, free = scene.run.head.step, list(scene.run.objective.free)
        self.slider.setMaximum(min(self._last, _POSITIONS))
        self.slider.place(cursor.step * self.slider.maximum() / max(self._last, 1))
        self.step.display(f"{cursor.step:,}")
        self.total.display(f"of {self._last:,}" if cursor.step < self._last else "")
        self._layout.setDirection(_ACROSS if debugging else _UP)  # Explore has it in the sidebar.
        parts = progress_and_cost(scene.run.objective, cursor)
        if checking:
            parts[-1:] = _side_by_side(scene)
        elif debugging:
            slope = np.linalg.norm(scene.coming.cost_function.gradient(cursor.theta))
            parts.append(f"‖∇J‖ = {number(float(slope), 4, steady=True)}")
            self.theta.display(", ".join(exact(rounded(value, 8)) for value in cursor.theta[free]))
        else:
            parts += first_thetas(scene.run.objective, cursor)
        self.readout.display(("     " if debugging else "\n").join(parts))
        self.theta.setVisible(debugging and not checking)
        self._theta_label.setText(said("θ"))
        self._theta_label.setVisible(debugging and not checking)
