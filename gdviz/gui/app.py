"""Starting Qt, and running the window until it closes."""

import gc
import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from PySide6.QtCore import QEvent, QSettings
from PySide6.QtWidgets import QApplication

from gdviz.common.errors import InputError
from gdviz.scenes.opening import Opened, Request


def application(headless: bool = False) -> QApplication:
    app = QApplication.instance()
    if not isinstance(app, QApplication):
        displays = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
        linux = sys.platform == "linux"
        if linux and not headless and not any(map(os.environ.get, displays)):
            raise InputError("There is no display for the window: gdviz fit and export need none.")
        app = QApplication(["gdviz", *(["-platform", "offscreen"] * (headless and linux))])
        app.setStyle("Fusion")
    return app


@contextmanager
def collecting_on_gui_thread() -> Iterator[None]:
    """Python's cycle collector crashes Qt if it frees a widget from another thread."""
    from pyqtgraph.util.garbage_collector import GarbageCollector

    collector = GarbageCollector(interval=0.25)
    try:
        yield
    finally:
        collector.timer.stop()
        gc.enable()


def launch(
    opened: Opened,
    later: Request | None,
    play: bool,
    speed: float | None,
    notation: str | None = None,
) -> Opened:
    """Returns what was on show at the end."""
    with ExitStack() as undo:
        gc.disable()  # Starting up makes no garbage to look for.
        undo.callback(gc.enable)
        undo.callback(sys.setswitchinterval, sys.getswitchinterval())
        sys.setswitchinterval(0.0005)  # A frame has to win the GIL back from a compiler many times.
        app = application()
        from gdviz.gui.documents.recovery import user_folder
        from gdviz.gui.widgets.screen import fit_on_screen
        from gdviz.gui.window import Window

        undo.enter_context(collecting_on_gui_thread())
        window = Window(opened, QSettings("gdviz", "gdviz"), user_folder())
        if notation:
            window.appearance.choose_notation(notation)
        undo.callback(app.sendPostedEvents, None, QEvent.Type.DeferredDelete)
        undo.callback(window.deleteLater)
        undo.callback(window.shut_down)
        undo.callback(setattr, sys, "excepthook", sys.excepthook)
        sys.excepthook = lambda _kind, error, _trace: window.controller.fail(error)
        if threading.current_thread() is threading.main_thread():
            # The collector's timer runs Python often enough for the signal to be seen.
            undo.callback(
                signal.signal,
                signal.SIGINT,
                signal.signal(signal.SIGINT, lambda *_: window.close()),
            )

        def begin() -> None:
            if speed:
                window.controller.set_view(speed=speed)
            if play:
                window.controller.playback.play()

        def appeared() -> None:
            if window.stage.on_screen:
                window.painted.disconnect(appeared)
                fit_on_screen(window)
                if window.recovery:
                    window.recovery.offer()

        def solver_ready() -> None:
            if window.background.ready:
                from gdviz.descent.warming import warming

                window.painted.disconnect(solver_ready)
                undo.enter_context(warming())

        window.painted.connect(appeared)
        window.painted.connect(solver_ready)
        window.show()
        gc.freeze()  # The libraries' own objects need never be searched again.
        undo.callback(gc.unfreeze)
        window.documents.open(later, begin) if later else begin()
        app.exec()
        return window.documents.as_opened()
