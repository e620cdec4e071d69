"""Choose what to export, how large, and in which theme."""

from collections.abc import Collection

from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QLineEdit, QSpinBox, QWidget

from gdviz.export.options import LARGEST, SMALLEST, ExportOptions, checked_alphas
from gdviz.export.writing import PAGE, PDF
from gdviz.figures.theme import THEMES
from gdviz.gui.widgets.controls import Choice, label, row
from gdviz.scenes.parts import FIGURES, PARTS

_FORMATS = {
    ".png": "PNG picture",
    ".svg": "SVG, with vector lines",
    PDF: "PDF, with vector lines",
    PAGE: "Web page that plays the run",
    ".gif": "GIF of the run",
    ".mp4": "MP4 of the run",
    "": "Copy to the clipboard",
}
_LESSON, _WORKSHEET = "lesson", "worksheet"
_OWN_FORMATS = {
    _LESSON: {PAGE: "Web page that plays every scene", PDF: "PDF handout, answers last"},
    _WORKSHEET: {PDF: "PDF, with the answers apart"},
}


class ExportDialog(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Export")
        self.setMinimumWidth(340)
        self.plot, self.format = Choice("What to export"), Choice("The format", _FORMATS)
        self.theme = Choice("The theme", {name: name.capitalize() for name in THEMES})
        self.sides = [
            QSpinBox(minimum=SMALLEST, maximum=LARGEST, value=v) for v in ExportOptions.size
        ]
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        buttons.addButton("Export…", QDialogButtonBox.ButtonRole.AcceptRole)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.alphas = QLineEdit(placeholderText="to compare, such as 0.01, 0.5")
        self.seed = QSpinBox(maximum=2**31 - 1)
        self._size = row(self.sides[0], label("×"), self.sides[1], label("pixels"), stretch=3)
        form = self._form = QFormLayout(self)
        form.addRow("What", self.plot)
        form.addRow("As", self.format)
        form.addRow("Size", self._size)
        form.addRow("Other α", self.alphas)
        form.addRow("Seed", self.seed)
        form.addRow("Theme", self.theme)
        form.addRow(buttons)
        for choice in (self.plot, self.format):
            choice.currentIndexChanged.connect(self._show_what_applies)

    def offer(self, shown: Collection[str], is_lesson: bool) -> None:
        titles = {key: PARTS[key].title for key in shown if key in FIGURES}
        lesson = {_LESSON: "The whole lesson"} if is_lesson else {}
        sheet = {_WORKSHEET: "A worksheet: one update by hand"}
        self.plot.offer({None: "The whole view"} | lesson | titles | sheet)
        self._show_what_applies()

    def _show_what_applies(self) -> None:
        own = _OWN_FORMATS.get(self.plot.value)
        self.format.offer(own or _FORMATS)
        self._form.setRowVisible(self.seed, self.worksheet)
        self._form.setRowVisible(self._size, self.format.value != PAGE and not own)
        self._form.setRowVisible(self.alphas, self.format.value == PAGE and not own)
        self.adjustSize()

    @property
    def whole_lesson(self) -> bool:
        return self.plot.value == _LESSON

    @property
    def worksheet(self) -> bool:
        return self.plot.value == _WORKSHEET

    def options(self) -> ExportOptions:
        """Raises InputError for a bad α."""
        return ExportOptions(
            None if self.plot.value in _OWN_FORMATS else self.plot.value,
            (self.sides[0].value(), self.sides[1].value()),
            self.theme.value,
            checked_alphas(self.alphas.text() if self._form.isRowVisible(self.alphas) else None),
        )
