"""The window in a process of its own, started as a user starts it."""

import signal
import subprocess
import sys
import time

import pytest

pytestmark = pytest.mark.skipif(
    sys.platform != "linux", reason="Elsewhere, Qt's settings cannot be kept from the user's own."
)

SHOW_TWICE = """
import gdviz
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QMainWindow

def close_at_the_end():
    for window in QApplication.topLevelWidgets():
        if isinstance(window, QMainWindow) and window.isVisible() and window.controller.scene.ended:
            print(*window.controller.scene.cursor.theta.round(9))
            window.close()

app, timer = QApplication(), QTimer(interval=20)
timer.timeout.connect(close_at_the_end)
timer.start()
for alpha in (0.1, 0.01):
    data = [0, 1, 2], [1, 3, 5]
    run = gdviz.show(data, alpha=alpha, steps=1, scale="none", play=True, speed="max")
    print(*run.theta.round(9), run.stop)
"""


def python(*words):
    return subprocess.Popen(
        [sys.executable, *words], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    )


def output(process):
    try:
        out, errors = process.communicate(timeout=120)
    finally:
        process.kill()
    assert process.returncode == 0 and "Traceback" not in errors, errors
    return out.splitlines()


def test_show_plays_the_data_and_returns_when_the_window_is_closed():
    # From zeros, the first step is α times the means of y and of xy.
    thetas = "0.3 0.433333333", "0.03 0.043333333"
    lines = [theta + stop for theta in thetas for stop in ("", " max-steps")]
    assert output(python("-c", SHOW_TWICE)) == lines


def test_the_program_opens_a_file_and_ctrl_c_closes_it(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    data, memory = tmp_path / "heights.csv", tmp_path / "gdviz" / "gdviz.conf"
    data.write_text("age,height\n1,75\n2,87\n3,95\n")
    process, deadline = python("-m", "gdviz", str(data), "--play"), time.monotonic() + 120
    while process.poll() is None and time.monotonic() < deadline:
        if memory.exists() and data.name in memory.read_text():
            break
        time.sleep(0.05)
    process.send_signal(signal.SIGINT)
    assert output(process) == []
    assert data.name in memory.read_text() and "geometry" in memory.read_text()


def test_importing_gdviz_loads_no_library():
    loaded = output(python("-c", "import sys, gdviz; print(*sys.modules, sep='\\n')"))
    assert "gdviz" in loaded and not {"numpy", "numba", "pandas", "PySide6"} & set(loaded)


WARMING = """
import gdviz, subprocess
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

app, children, start = QApplication(), [], subprocess.Popen

def noting(words, **options):
    child = start(words, **options)
    if "gdviz.descent.warming" in words:
        children.append(child)
        QTimer.singleShot(0, app.closeAllWindows)
    return child

subprocess.Popen = noting
gdviz.show()
print([child.returncode for child in children])
"""


def test_an_empty_cache_is_filled_only_while_the_window_is_open(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    assert output(python("-c", WARMING)) == [f"[-{signal.SIGKILL.value}]"]
