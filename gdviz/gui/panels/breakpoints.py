"""The debugger's controls: when to pause, and where θ is."""

from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox

from gdviz.common.checks import real, whole
from gdviz.common.errors import InputError
from gdviz.common.notation import said
from gdviz.common.text import exact
from gdviz.descent.settings import MAX_STEPS
from gdviz.gui.widgets.controls import Entry, Fold, mannerly
from gdviz.scenes.scene import Scene

_SWITCHES = {
    "cost_rises": "J rises",
    "epoch_ends": "An epoch ends",
    "sign_changes": "A ∂J/∂θⱼ changes sign",
}
_VALUES = {
    "step": ("At step", whole("The step", 1, MAX_STEPS)),
    "cost_below": ("J falls below", real("J", "a number", lambda n: True)),
    "gradient_below": ("‖∇J‖ below", real("‖∇J‖", "a number above 0", lambda n: n > 0)),
    "line": ("Line is used", whole("The line", 1, MAX_STEPS)),
}


class BreakpointPanel(Fold):
    asked = Signal(object)
    refused = Signal(object)

    def __init__(self) -> None:
        super().__init__("Pause when")
        self.switches = {name: mannerly(QCheckBox(text)) for name, text in _SWITCHES.items()}
        self.entries = {name: Entry(f"Pause: {text}", "off") for name, (text, _) in _VALUES.items()}
        for name, switch in self.switches.items():
            self.form.addRow(switch)
            switch.clicked.connect(lambda on, name=name: self.asked.emit({name: on}))
        for name, entry in self.entries.items():
            self.form.addRow(_VALUES[name][0], entry)
            entry.entered.connect(lambda text, name=name: self._enter(name, text))
        self.handle.setChecked(True)

    def _enter(self, name: str, text: str | None) -> None:
        try:
            value: Any = text and _VALUES[name][1](text)
            model = self._scene.regression
            if name == "line" and value and model and model.row_of_line(value) < 0:
                raise InputError(f"Line {value} is not one of the training rows.")
            self.asked.emit({name: value})
        except InputError as error:
            self.refused.emit(error)

    def present(self, scene: Scene) -> None:
        self._scene = scene
        for name, switch in self.switches.items():
            switch.setText(said(_SWITCHES[name]))
            switch.setChecked(getattr(scene.breakpoints, name))
        for name, entry in self.entries.items():
            value = getattr(scene.breakpoints, name)
            entry.display("" if value is None else exact(value))
        self.form.reveal(self.switches["epoch_ends"], scene.regression)
        self.form.reveal(self.entries["line"], scene.regression)
