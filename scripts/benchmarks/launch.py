"""Whole processes, from their start to a picture, a step or an answer."""

import compileall
import os
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import pandas as pd

import gdviz
from benchmarks import data, seconds, side_by_side, within
from benchmarks.desk import paint, wait, window_on
from gdviz.scenes.opening import Request

# Each ends the process as soon as its plots have painted, or its run has stepped.
BASELINE = """
import os, pandas, pyqtgraph as pg
class Plot(pg.PlotWidget):
    def paintEvent(self, event):
        super().paintEvent(event)
        os._exit(0)
app = pg.mkQApp(); plot = Plot(); plot.resize(1360, 800); plot.show(); app.exec()
"""
OURS = """
import os, sys, gdviz.cli
painted, watched = set(), []
def hook(event, arguments):  # Waits for gdviz's own import, so as to leave their order alone.
    if event != "import" or watched:
        return
    if Plot := getattr(sys.modules.get("gdviz.gui.plots.plot"), "Plot", None):
        watched.append(Plot)
        paint = Plot.paintEvent
        def watch(plot, event):
            paint(plot, event)
            if plot.figure.picture.scene.cursor.step >= ("--play" in sys.argv):
                painted.add(plot)
            if len(painted) == 3:
                os._exit(0)
        Plot.paintEvent = watch
sys.addaudithook(hook)
gdviz.cli.run()
"""


def process(*arguments, cold=False, status=0):
    def measure():
        with tempfile.TemporaryDirectory() as folder:
            environment = (
                os.environ
                | {"XDG_CONFIG_HOME": folder, "XDG_DATA_HOME": folder}
                | ({"NUMBA_CACHE_DIR": folder} if cold else {})
            )
            started = time.perf_counter()
            done = subprocess.run(
                [sys.executable, *arguments],
                env=environment,
                timeout=60,
                stdout=subprocess.DEVNULL,
            )
            assert done.returncode == status, arguments
            return time.perf_counter() - started

    return measure


def write_csv(path, rows):
    x, y = data(rows)
    pd.DataFrame({"x": x[:, 0], "y": y}).to_csv(path, index=False, float_format="%.6f")
    return path


def open_to_picture(window, path):
    serial = window.controller.serial
    window.documents.open(Request(path))
    wait(lambda: window.controller.serial != serial)
    paint(window)


def rows():
    compileall.compile_dir(Path(gdviz.__file__).parent, quiet=1)  # As installing it would.
    with tempfile.TemporaryDirectory() as folder:
        small, large = (
            write_csv(Path(folder, "small.csv"), 100),
            write_csv(Path(folder, "large.csv"), 10**6),
        )
        ours = {
            ("Launch to first picture, nothing compiled", 1.25): process("-c", OURS, cold=True),
            ("Launch to first picture, with a file", 1.25): process("-c", OURS, small),
            ("Launch to first step", 2): process("-c", OURS, "--play"),
            ("`gdviz fit` on a small file", 2): process("-m", "gdviz", "fit", small),
            ("The very first launch, to first step", 5): process("-c", OURS, "--play", cold=True),
        }
        baseline, *times = side_by_side(process("-c", BASELINE), *ours.values())
        for (what, target), took in zip(ours, times, strict=True):
            yield within(f"{what}, against an empty pyqtgraph plot", took, baseline, target)

        with window_on() as window:
            actions = partial(open_to_picture, window, large), partial(pd.read_csv, large)
            opened, bare = side_by_side(*(partial(seconds, a) for a in actions), rounds=9)
        yield within("A million-row CSV, from Open to first picture", opened, bare, 3)
