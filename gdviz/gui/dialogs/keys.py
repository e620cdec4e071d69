"""The keys: the ten that matter, and then each menu's."""

import html
from collections.abc import Iterable, Iterator, Mapping

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QDialog, QLabel, QMenu, QTabWidget, QVBoxLayout, QWidget

from gdviz.common.keys import key_name
from gdviz.gui.widgets.controls import label

_FIRST = {
    "play": "Play or pause",
    "step": "One step on",
    "back": "One step back",
    "restart": "Restart",
    "forward": "Go on with the lesson",
    "backward": "Undo one {PgDown}",
    "pick_scene": "Go to any scene or lesson",
    "hide_answer": "Hide or show the answer",
    "by_hand": "Fit the line by hand",
    "layout_present": "Present; Esc leaves",
}
_COLUMN = 17  # Rows.


def _plain(text: str) -> str:
    return html.escape(text.replace("&", "").rstrip("…"))


def _row(action: QAction, text: str) -> str:
    keys = html.escape(key_name(action.shortcut().toString()))
    return f"<tr><td align=right><b>{keys} &nbsp;</b></td><td>{_plain(text)}</td></tr>"


def _groups(menu: QMenu, title: str = "") -> Iterator[list[str]]:
    if rows := [_row(each, each.data()) for each in menu.actions() if each.shortcuts()]:
        yield [f"<tr><td></td><td><u>{_plain(title)}</u></td></tr>"] * bool(title) + rows
    for inner in (each.menu() for each in menu.actions()):
        if isinstance(inner, QMenu):
            yield from _groups(inner, inner.title())


def _columns(groups: Iterable[list[str]]) -> list[list[str]]:
    columns: list[list[str]] = []
    for rows in groups:
        if not columns or len(columns[-1] + rows) > _COLUMN:
            columns.append([])
        columns[-1] += rows
    return columns


def _page(columns: list[list[str]]) -> QLabel:
    cells = "".join(f"<td><table cellspacing=4>{''.join(rows)}</table></td>" for rows in columns)
    page = QLabel(f"<table align=center cellpadding=8><tr>{cells}</tr></table>")
    page.setAlignment(Qt.AlignmentFlag.AlignCenter)
    return page


class KeysDialog(QDialog):
    def __init__(self, parent: QWidget, actions: Mapping[str, QAction], menus: list[QMenu]) -> None:
        super().__init__(parent)
        self.setWindowTitle("Keys")
        self.tabs = QTabWidget()
        self.tabs.setUsesScrollButtons(False)  # The dialog widens to show them all.
        texts = {name: text.format(PgDown=key_name("PgDown")) for name, text in _FIRST.items()}
        first = _page([[_row(actions[name], text) for name, text in texts.items()]])
        first.setObjectName("large")
        self.tabs.addTab(first, "The main ten")
        for menu in menus:
            columns = _columns(_groups(menu))
            for start in range(0, len(columns), 2):
                title = _plain(menu.title()) + f" {start // 2 + 1}" * (len(columns) > 2)
                self.tabs.addTab(_page(columns[start : start + 2]), title)
        layout = QVBoxLayout(self)
        layout.addWidget(self.tabs)
        layout.addWidget(label("← and → turn the pages. Esc closes this.", "quiet"))
