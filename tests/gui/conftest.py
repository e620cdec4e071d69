import gc
import threading

import pytest
from PySide6.QtWidgets import QFileDialog, QMessageBox

from driver import Driver
from gdviz.gui.app import collecting_on_gui_thread


@pytest.fixture
def launch(qtbot, tmp_path):
    """Opens windows. A test fails if one of them meets an error or leaves a thread running."""
    drivers, threads = [], threading.active_count()

    def open_window(data=None, **settings):
        drivers.append(Driver(tmp_path, data, **settings))
        return drivers[-1]

    with collecting_on_gui_thread():
        yield open_window
        for driver in drivers:
            driver.close()
        gc.collect()
    assert threading.active_count() == threads


@pytest.fixture
def app(launch):
    return launch()


@pytest.fixture
def answers(monkeypatch, tmp_path):
    """Stands in for the user at the system's file dialog and at questions."""

    class Answers:
        path = ""
        saved = ""  # Where to save, if that is not `path`.
        button = QMessageBox.StandardButton.Cancel
        asked = 0

    def question(*_):
        Answers.asked += 1
        return Answers.button

    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(Answers.path), ""))
    monkeypatch.setattr(
        QFileDialog, "getSaveFileName", lambda *_: (str(Answers.saved or Answers.path), "")
    )
    monkeypatch.setattr(QMessageBox, "question", question)
    monkeypatch.setattr(QMessageBox, "warning", question)
    return Answers
