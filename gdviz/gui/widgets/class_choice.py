"""Which class a click adds a point to."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QButtonGroup, QHBoxLayout, QWidget

from gdviz.figures.fits.chart import shortened
from gdviz.figures.theme import Theme
from gdviz.gui.widgets.controls import button, label


class ClassChoice(QWidget):
    chosen = Signal(int)

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self._shown: object = None
        self.buttons = [button("", "switch", "Add points of this class") for _ in range(2)]
        group, row = QButtonGroup(self), QHBoxLayout(self)
        row.setContentsMargins(0, 0, 4, 0)
        row.setSpacing(4)
        row.addWidget(label("Add"))
        for index, each in enumerate(self.buttons):
            each.setCheckable(True)
            group.addButton(each, index)
            row.addWidget(each)
        group.idClicked.connect(self.chosen)
        self.hide()

    def present(self, names: tuple[str, ...], chosen: int, theme: Theme) -> None:
        if self._shown == (names, chosen, theme):
            return
        self._shown = names, chosen, theme
        for each, name, shape, colour in zip(
            self.buttons, names, "●◆", theme.classes, strict=False
        ):
            each.setText(f"{shape} {shortened(name, 10).replace('&', '&&')}")
            each.setStyleSheet(
                f"QToolButton {{ color: {colour} }}"
                f"QToolButton:checked {{ color: {theme.paper}; background: {colour} }}"
            )
        self.buttons[chosen].setChecked(True)
        self.setVisible(bool(names))
