"""The keys of each platform. Qt is still this machine's, so a Mac's ⌘ is pressed as Ctrl."""

import re

import pytest
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel

from gdviz.common import keys
from gdviz.gui.dialogs.keys import KeysDialog

KEPT_BY_MACOS = (
    "Ctrl+H Ctrl+Alt+H Ctrl+M Ctrl+Alt+M Ctrl+Space Meta+Space Ctrl+Alt+Space Ctrl+Meta+Space "
    "Ctrl+, Ctrl+. Ctrl+` Ctrl+Tab Ctrl+? Ctrl+Shift+/ Ctrl+Shift+Q Ctrl+Meta+Q Ctrl+Alt+Esc "
    "Ctrl+Alt+D Ctrl+Meta+D Ctrl+Shift+3 Ctrl+Shift+4 Ctrl+Shift+5 Ctrl+Alt+8 Ctrl+F1 Ctrl+F3 "
    "Ctrl+F5 Ctrl+Alt+F5 Meta+Left Meta+Right Meta+Up Meta+Down F11"
)


@pytest.fixture
def mac(launch, monkeypatch):
    monkeypatch.setattr(keys, "PLATFORM", "darwin")
    return launch()


def bound(app):
    return [key for action in app.window.menus.actions.values() for key in action.shortcuts()]


def key_list(app):
    return KeysDialog(app.window, app.window.prompts.commands, app.window.prompts.menus)


@pytest.mark.parametrize("platform", ["linux", "win32", "darwin"])
def test_every_command_has_a_menu_entry_and_keys_of_its_own(launch, monkeypatch, platform):
    monkeypatch.setattr(keys, "PLATFORM", platform)
    app = launch()
    menus, names = app.window.menus, [key.toString() for key in bound(app)]
    listed = {action for menu in menus.menus.values() for action in menu.actions()}
    assert all(action in listed and action.shortcuts() for action in menus.actions.values())
    assert len(set(names)) == len(names) and all(names)
    assert ("Ctrl+W" in names) == (platform == "darwin") != ("Ctrl+Y" in names)


def test_a_macbook_has_every_main_key_and_macos_keeps_its_own(mac):
    assert not [key for key in KEPT_BY_MACOS.split() if QKeySequence(key) in bound(mac)]
    for action in mac.window.menus.actions.values():
        assert not re.search(r"F\d|Home|End|Pg|Del|^Alt\+.$", action.shortcut().toString())


def test_only_quit_moves_to_the_application_menu(mac):
    menus = mac.window.menus
    entries = [entry for menu in menus.menus.values() for entry in menu.actions() if entry.text()]
    roles = {entry: entry.menuRole() for entry in entries}
    assert roles.pop(menus.actions["quit"]) == QAction.MenuRole.QuitRole
    assert set(roles.values()) == {QAction.MenuRole.NoRole}


def test_a_macs_keys_work(mac):
    steps = {"Ctrl+Down": 1, "PgDown": 2, "Ctrl+Left": 0, "Ctrl+Right": 2, "Ctrl+Up": 1}
    for key, step in steps.items():
        mac.press(key)
        assert mac.step == step, key
    for key, layout in ("Shift+D", "debug"), ("Ctrl+Meta+F", "present"), ("Ctrl+Meta+F", "debug"):
        mac.activate()
        mac.press(key)
        assert mac.scene.view.layout == layout


def test_closing_takes_the_window_in_front(mac):
    dialog = key_list(mac)
    dialog.show()
    dialog.activateWindow()
    mac.until(dialog.isActiveWindow)
    QTest.keySequence(dialog, QKeySequence("Ctrl+W"))
    assert mac.window.isVisible() and not dialog.isVisible()
    mac.activate()
    QTest.keySequence(mac.window, QKeySequence("Ctrl+W"))
    assert not mac.window.isVisible()


def test_a_mac_reads_its_own_keys(mac):
    actions = mac.window.menus.actions
    signs = {"redo": "⇧⌘Z", "full_screen": "⌃⌘F", "last": "⌘→", "delete_point": "⌫", "larger": "+"}
    assert all(actions[name].toolTip().endswith(f"({key})") for name, key in signs.items())
    mac.press("Ctrl+I")
    assert "⌘Z undoes" in mac.status
    texts = [action.toolTip() for action in actions.values()]
    texts += [label.text() for label in key_list(mac).findChildren(QLabel)]
    assert "Undo one ⌘↓" in "".join(texts)
    assert not re.findall(r"Ctrl|Alt\b|Meta|Page |Pg|Home|\bF\d", " ".join(texts))
