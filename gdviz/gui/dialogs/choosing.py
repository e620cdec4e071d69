"""The standard dialogs: choosing files, and asking before something is lost."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from gdviz.common.files import is_same_file

TABLE_FILES = "*.csv *.tsv *.txt *.dat *.data *.arff *.xlsx *.xls *.ods *.gz *.zip"
_BUTTON = QMessageBox.StandardButton


def saved_or_let_go(parent: QWidget, question: str, save: Callable[[], bool]) -> bool:
    buttons = _BUTTON.Save | _BUTTON.Discard | _BUTTON.Cancel
    # Qt looks for markup in the first line alone, so the names below it stay text.
    answer = QMessageBox.question(parent, "Unsaved changes", question, buttons, _BUTTON.Save)
    return answer == _BUTTON.Discard or (answer == _BUTTON.Save and save())


def path_to_open(parent: QWidget, title: str, kinds: str, beside: Path | None) -> Path | None:
    folder = str(beside.parent) if beside else ""
    name, _ = QFileDialog.getOpenFileName(parent, title, folder, f"{kinds};;All files (*)")
    return Path(name) if name else None


def path_to_save(
    parent: QWidget, title: str, name: str, source: Path | None, also: tuple[str, ...] = ()
) -> Path | None:
    """It ends as `name` does, unless it is typed with one of `also`. It is never the open data."""
    suffix = Path(name).suffix
    start = source.with_name(name) if source else Path(name)
    chosen, _ = QFileDialog.getSaveFileName(
        parent, title, str(start), f"{suffix[1:].upper()} (*{suffix})"
    )
    if not chosen:
        return None
    path = Path(chosen if chosen.lower().endswith((suffix, *also)) else chosen + suffix)
    if is_same_file(path, source):
        QMessageBox.warning(parent, title, "That is the data file itself: choose another name.")
        return None
    # The file dialog has only asked about the name as it was typed.
    if path != Path(chosen) and path.exists():
        answer = QMessageBox.question(
            parent, title, f"A {suffix} file of that name exists. Replace it?"
        )
        return path if answer == _BUTTON.Yes else None
    return path
