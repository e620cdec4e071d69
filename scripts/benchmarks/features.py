"""How long each feature keeps the window from answering, on 100 rows and on a million."""

import time
from functools import partial

import numpy as np
import pandas as pd

from benchmarks import alone, data, duration
from benchmarks.desk import app, paint, window_on
from gdviz.scenes.file import shipped_lessons
from gdviz.scenes.opening import BuiltIn, Request


def stall(window, action):
    """The GUI thread's longest spell of work, from an action until all that follows is drawn."""
    controller, spells = window.controller, []

    def timed(work):
        started = time.thread_time()
        work()
        spells.append(time.thread_time() - started)

    timed(lambda: (action(), paint(window)))
    for _ in range(3):
        while not (controller.playback.idle and controller.tasks.idle):
            timed(app.processEvents)
            time.sleep(0.001)
        timed(partial(paint, window))
    return max(spells)


def _table(rows):
    x, y = data(rows, 2)
    kind = pd.Categorical.from_codes(np.arange(rows) % 3, [*"abc"])
    return pd.DataFrame({"u": x[:, 0], "v": x[:, 1], "kind": kind, "y": y, "high": 1 * (y > 6)})


def _actions(window):
    controller, documents = window.controller, window.documents

    def command(name):
        return window.menus.actions[name].trigger

    def change(**settings):
        return partial(controller.change, settings)

    def run():
        controller.playback.seek(200)

    def remedy():
        controller.apply(window.adviser.verdict(controller.scene, True).remedy)
        controller.set_view(speed=1e9)

    for name, key in (("Squared errors", "fit_squares"), ("Fitting by hand", "by_hand")):
        yield name, command(key)
    yield "Fitting by hand", partial(controller.place_line, np.array([5.0, 0.5]))
    yield "Fitting by hand", command("by_hand")
    yield "A diverging run's fan", change(alpha=5)
    yield "A diverging run's fan", run
    yield "A diverging run's fan", command("fit_lines")
    yield "The verdict's remedy", remedy
    yield "Undo", documents.undo
    yield "Undo", documents.redo
    yield "3D", command("surface_3d")
    yield "3D", command("surface_3d")
    yield "Switching notation", command("notation_bw")
    yield "Switching notation", command("notation_theta")
    yield "The residual plot", command("extra_residuals")
    yield "The residual plot", partial(controller.playback.seek, 5)
    yield "The Answer panel", command("extra_answer")
    yield "The Answer panel", run
    yield "Renaming", partial(documents.rename, {"v": "w"})
    yield "All columns, with categories", partial(documents.choose_columns, None, "y")
    yield "Undo", documents.undo
    yield "Undo", documents.redo
    yield "Lasso", change(penalty="lasso", lam=10, alpha=None)
    yield "Lasso", change(lam=20)
    yield "Lasso", run
    yield "Logistic", partial(documents.choose_columns, ("u", "w"), "high")
    yield "Logistic", change(model="logistic", penalty="ridge", lam=0)
    yield "Logistic", change(lam=1)
    yield "Logistic", change(alpha=0.5)
    yield "Logistic", partial(controller.playback.seek, 20)
    yield "The residual plot", command("extra_residuals")


def _stalls(rows):
    worst = {}
    with window_on(_table(rows), x="u", y="y") as window:
        for name, action in _actions(window):
            worst[name] = max(worst.get(name, 0), stall(window, action))
    return worst


def rows():
    small, large = _stalls(100), _stalls(10**6)
    for what in small:
        times = f"{duration(small[what])}, {duration(large[what])}"
        yield alone(f"{what}, longest stall: small, large", times)
    with window_on() as window:
        opening = (partial(window.documents.open, Request(BuiltIn(n))) for n in shipped_lessons())
        worst = max(stall(window, action) for action in opening)
    yield alone("Opening a lesson, longest stall of any", worst)
