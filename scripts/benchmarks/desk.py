"""A real window to measure, or to photograph."""

import statistics
import tempfile
import time
from contextlib import contextmanager

from PySide6.QtCore import QEvent, QEventLoop, QSettings, QTimer

from benchmarks import seconds
from gdviz.gui.app import application, collecting_on_gui_thread
from gdviz.gui.window import Window
from gdviz.scenes.opening import Request, open_request

app = application()


def wait(condition):
    while not condition():
        app.processEvents()
        time.sleep(0.0005)


def idle(duration):
    loop = QEventLoop()
    QTimer.singleShot(int(1000 * duration), loop.quit)
    loop.exec()


def paint(window):
    window.paint_frame()
    app.processEvents()


def settle(window):
    for _ in range(3):
        wait(lambda: window.controller.playback.idle and window.controller.tasks.idle)
        paint(window)


@contextmanager
def window_on(data=None, step=0, size=(1920, 1080), **settings):
    with tempfile.TemporaryDirectory() as folder, collecting_on_gui_thread():
        memory = QSettings(f"{folder}/memory.ini", QSettings.Format.IniFormat)
        window = Window(open_request(Request.of(data, **settings)), memory)
        window.resize(*size)
        window.show()
        window.controller.playback.seek(step)
        wait(window.windowHandle().isExposed)
        settle(window)
        try:
            yield window
        finally:
            window.shut_down()
            window.deleteLater()
            app.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def frame_time(window, change, frames=40):
    """The median time to make a change and have it on the screen."""

    def frame(index):
        change(index)
        paint(window)

    return statistics.median(seconds(lambda index=index: frame(index)) for index in range(frames))


def stepping(window):
    """A change that moves the cursor through the run's last steps."""
    controller = window.controller
    return lambda index: controller.playback.seek(controller.scene.run.head.step - 39 + index % 40)
