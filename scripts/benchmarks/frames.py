"""The cost of a frame, and the frame rate."""

import os
import statistics
import subprocess
import sys
import time
from functools import partial

import numpy as np
import pyqtgraph as pg

import gdviz
from benchmarks import data, faster, seconds, side_by_side, within
from benchmarks.desk import app, frame_time, idle, paint, settle, stepping, wait, window_on
from gdviz.scenes.scene import FLAT_OUT, LAYOUTS

SGD = {"method": "sgd", "alpha": 0.01, "steps": 10**11, "start": (-2, -1)}


def our_frame(rows, step):
    def measure():
        with window_on(data(rows), step, **SGD) as window:
            return frame_time(window, stepping(window))

    return measure


def _history(steps):
    frame = gdviz.fit(data(100), **SGD | {"steps": steps}).to_frame(stride=1)
    return frame.cost.to_numpy(), frame.theta0.to_numpy(), frame.theta1.to_numpy()


def _median_frame(widget, draw, frames):
    widget.resize(1920, 1080)
    widget.show()
    wait(widget.windowHandle().isExposed)
    app.processEvents()
    times = [
        seconds(lambda index=index: (draw(index), app.processEvents())) for index in range(frames)
    ]
    widget.hide()
    return statistics.median(times)


def plain_pyqtgraph():
    """A million points and only 1,000 steps, as stock items with thin pens."""
    (x, y), (costs, *path) = data(10**6), _history(1000)
    widget = pg.GraphicsLayoutWidget()
    fit, cost, contour = widget.addPlot(0, 0), widget.addPlot(1, 0), widget.addPlot(0, 1, rowspan=2)
    fit.addItem(pg.ScatterPlotItem(x[:, 0], y, size=3, pen=None))
    line, curve, trail = fit.plot(), cost.plot(), contour.plot()
    fit.setRange(xRange=(-4, 6), yRange=(-2, 12))

    def draw(index):
        last = 990 + index
        line.setData([-4, 6], path[0][last] + path[1][last] * np.array([-4, 6]))
        curve.setData(costs[:last])
        trail.setData(path[0][:last], path[1][:last])

    return lambda: _median_frame(widget, draw, 5)


def blitted_matplotlib():
    from matplotlib.backends.backend_qtagg import FigureCanvasQTAgg
    from matplotlib.figure import Figure

    (x, y), (costs, *path) = data(100), _history(100_000)
    canvas = FigureCanvasQTAgg(Figure())
    axes = canvas.figure.subplot_mosaic("fc\njc")
    axes["f"].scatter(x, y)
    (line,) = axes["f"].plot([-1, 3], [3, 7], animated=True)
    (curve,) = axes["j"].plot(costs, animated=True)
    (trail,) = axes["c"].plot(*path, animated=True)
    backgrounds = []

    def draw(index):
        if not index:
            canvas.draw()
            backgrounds[:] = [canvas.copy_from_bbox(canvas.figure.bbox)]
        last = 99_980 + index
        canvas.restore_region(backgrounds[0])
        line.set_ydata(path[0][last] + path[1][last] * np.array([-1, 3]))
        curve.set_data(np.arange(last), costs[:last])
        trail.set_data(path[0][:last], path[1][:last])
        for artist in (line, curve, trail):
            artist.axes.draw_artist(artist)
        canvas.blit(canvas.figure.bbox)

    return lambda: _median_frame(canvas, draw, 11)


def playing(window, speed):
    """Seconds between frames while playing, and how many frames show new steps after Pause."""
    controller, steps = window.controller, []

    def note():
        steps.append(controller.scene.cursor.step)

    window.painted.connect(note)
    controller.set_view(speed=speed)
    controller.playback.play()
    started = time.perf_counter()
    idle(1.5)
    window.menus.actions["play"].trigger()
    interval, before = (time.perf_counter() - started) / len(steps), set(steps)
    idle(0.2)
    window.painted.disconnect(note)
    return interval, len(set(steps) - before)


def dragging(window, what):
    """The GUI thread's time for a frame whose ghost is ready, the wait for that ghost included."""
    controller, alpha = window.controller, 0.002
    controller.playback.restart()
    changes = {
        "the start": lambda index: controller.set_start((-2 + index / 50, -1)),
        "α": lambda index: controller.change({"alpha": alpha * (1 + index / 50)}),
        "λ": lambda index: controller.change({"lam": 1 + index}),
    }

    def move(index):
        changes[what](index)
        while controller.tasks.is_running("ghost"):
            time.sleep(0)
            app.sendPostedEvents(controller.tasks)

    move(0)
    settle(window)
    return frame_time(window, move)


def _in_front(window):
    def measure():
        window.raise_()
        idle(0.2)
        return frame_time(window, stepping(window))

    return measure


def logistic_rows():
    """The same million rows of two classes, fitted by either model."""
    x, y = data(10**6)
    for method, step in (("batch", 300), ("sgd", 10**6)):
        for validation in (0, 0.2):
            settings = SGD | {"method": method, "validation": validation, "tol": 0}
            opened = partial(window_on, (x, 1.0 * (y > 5)), step, **settings)
            with opened(model="logistic") as logistic, opened(model="linear") as linear:
                times = side_by_side(_in_front(logistic), _in_front(linear), rounds=3)
                _, late = playing(logistic, FLAT_OUT)
            what = f"Logistic frame at 10⁶ rows, against a linear one: {method}"
            what += ", 20% held out" * bool(validation)
            yield within(f"{what} (frames that move after Pause: {late})", *times, 1.5)


def _frame_of_size(window, size):
    window.showNormal()
    window.setGeometry(0, 0, *size)
    idle(0.2)
    settle(window)
    assert window.size().toTuple() == size, "This needs a 3840×2160 screen."
    return frame_time(window, stepping(window))


def _frames_of_sizes(*sizes):
    for layout in ("explore", "present"):
        with window_on(data(100), 1000, **SGD) as window:
            window.controller.set_view(layout=layout)
            settle(window)
            yield [_frame_of_size(window, size) for size in sizes]


def four_k_rows():
    """Qt's scaling is fixed for a process, so 200% has its own."""
    code = f"import {__name__} as f; print(*(t for t, in f._frames_of_sizes((1920, 1080))))"
    scaling = {"QT_SCALE_FACTOR": "2", "PYTHONPATH": os.pathsep.join(sys.path)}
    doubled = subprocess.check_output([sys.executable, "-c", code], env=os.environ | scaling)
    plain = _frames_of_sizes((1920, 1080), (3840, 2160))
    for name, (usual, wide), scaled in zip(
        ("Explore", "Present"), plain, doubled.split(), strict=True
    ):
        yield within(f"{name} frame at 3840×2160, against 1920×1080", wide, usual, 4)
        yield within("The same at 200% scaling", float(scaled), usual, 4)


def rows():
    yield from logistic_rows()
    yield from four_k_rows()
    measures = our_frame(100, 1000), our_frame(10**6, 10**7), our_frame(100, 10**5)
    small, huge, long, plain, blitted = side_by_side(
        *measures, plain_pyqtgraph(), blitted_matplotlib(), rounds=3
    )
    yield within(
        "Frame at 10⁶ rows and 10⁷ SGD steps, against 100 rows and 1,000 steps", huge, small, 1.5
    )
    yield faster("The same frame, against plain pyqtgraph items with 10⁶ points", huge, plain, 10)
    yield faster("Frame with 100,000 steps, against matplotlib with blitting", long, blitted, 5)
    with window_on(data(10**6), 10**6, **SGD) as window:
        for layout in LAYOUTS:
            window.controller.set_view(layout=layout)
            settle(window)
            (paced, _), (flat, late) = playing(window, 60), playing(window, FLAT_OUT)
            what = f"Time between frames flat out, against paced: {layout}"
            what += f" (frames that move after Pause: {late})"
            yield within(what, flat, paced, 1.25)
    for size in (100, 10**6):
        for method in ("batch", "sgd"):
            with window_on(
                data(size), 1000, **SGD | {"method": method, "alpha": 0.002, "tol": 0}
            ) as window:
                paint(window)
                ordinary = frame_time(window, stepping(window))
                costs = {what: dragging(window, what) for what in ("the start", "α", "λ")}
                what = f"Drag with a 10,000-step {method} ghost, against a frame"
                worst = max(costs, key=costs.get)
                yield within(
                    f"{what}: {size:,} rows (slowest: {worst})",
                    costs[worst],
                    ordinary,
                    2,
                )
