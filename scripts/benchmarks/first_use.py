"""The first use of each kind of run, in a window launched with nothing compiled."""

import json
import os
import subprocess
import sys
import tempfile
import time
from itertools import pairwise
from pathlib import Path

from benchmarks import alone, duration


def _kinds(window):
    from gdviz.scenes.opening import Request

    controller, open_ = window.controller, window.documents.open
    return {
        "SGD": lambda: controller.change({"method": "sgd"}),
        "mini-batch": lambda: controller.change({"method": "minibatch"}),
        "Adam": lambda: controller.change({"method": "batch", "optimizer": "adam"}),
        "lasso": lambda: open_(Request("lasso")),
        "a sweep": lambda: controller.set_view(extra="sweep"),
        "logistic": lambda: open_(Request("logistic")),
        "logistic mini-batch": lambda: controller.change({"method": "minibatch"}),
        "a landscape": lambda: open_(Request("rosenbrock")),
        "basins": lambda: open_(Request("line"), lambda: controller.set_view(overlays=("basins",))),
    }


def _use(window, patient):
    """For each kind: the wait until all is drawn, and the longest gap between frames meanwhile."""
    from PySide6.QtCore import QTimer

    from benchmarks.desk import idle

    frames, found, started = [], {}, time.perf_counter()
    window.painted.connect(lambda: frames.append(time.perf_counter()))

    def until(condition):
        seen = 0
        while seen < 2:  # One frame may start more work.
            idle(0.02)
            seen = seen + 1 if condition() else 0

    def done():
        return window.background.ready and window.controller.tasks.idle

    until(done)
    if patient:
        until(lambda: any(Path(os.environ["NUMBA_CACHE_DIR"]).rglob("complete")))
    found["lead"] = time.perf_counter() - started
    pulse = QTimer(window, interval=16)
    pulse.timeout.connect(window.controller.changed)
    pulse.start()
    for name, act in _kinds(window).items():
        frames[:] = [time.perf_counter()]
        act()
        until(done)
        gaps = [after - before for before, after in pairwise(frames)]
        found[name] = time.perf_counter() - frames[0], max(gaps)
    print(json.dumps(found))
    window.shut_down()


def _launch(patient):
    from PySide6.QtCore import QTimer

    import gdviz
    from gdviz.gui.app import application

    app = application()

    def drive():
        _use(next(each for each in app.topLevelWidgets() if hasattr(each, "stage")), patient)
        app.exit()

    QTimer.singleShot(0, drive)
    gdviz.show()


def measured(patient):
    with tempfile.TemporaryDirectory() as folder:
        names = "NUMBA_CACHE_DIR", "XDG_CONFIG_HOME", "XDG_DATA_HOME"
        environment = os.environ | dict.fromkeys(names, folder)
        environment["PYTHONPATH"] = os.pathsep.join(sys.path)
        command = [sys.executable, "-m", __name__, *["patient"] * patient]
        return json.loads(subprocess.check_output(command, env=environment, timeout=300))


def rows():
    for patient in (False, True):
        found = measured(patient)
        lead = duration(found.pop("lead"))
        worst = []
        for index in (0, 1):
            name = max(found, key=lambda name, index=index: found[name][index])
            worst.append(f"{duration(found[name][index])} ({name})")
        what = f"First use of each kind of run, from {lead} after the very first picture"
        yield alone(f"{what}: longest wait, longest gap between frames", ", ".join(worst))


if __name__ == "__main__":
    _launch("patient" in sys.argv)
