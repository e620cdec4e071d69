"""A page that plays, against matplotlib's `to_jshtml` of the same run."""

import numpy as np

import gdviz
from benchmarks import alone, data, duration, faster, judged, seconds, side_by_side

FRAMES = 120


def with_matplotlib(x, y, history):
    from matplotlib.animation import FuncAnimation
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from matplotlib.figure import Figure

    costs, *path = history[["cost", "theta0", "theta1"]].to_numpy().T
    figure = FigureCanvasAgg(Figure(figsize=(12.9, 3.4), layout="tight")).figure
    fit, cost, contour = figure.subplots(1, 3)
    ends, grid = np.array([x.min(), x.max()]), np.meshgrid(*[np.linspace(-1, 7, 80)] * 2)
    fit.scatter(x, y)
    contour.contourf(*grid, ((grid[0][..., None] + grid[1][..., None] * x - y) ** 2).mean(-1) / 2)
    (line,), (curve,), (trail,) = fit.plot([]), cost.plot(costs), contour.plot(*path, ".-")
    figure.draw_without_rendering()
    figure.set_layout_engine(None)  # Or it would be laid out again for each frame.

    def draw(step):
        line.set_data(ends, path[0][step] + path[1][step] * ends)
        curve.set_data(np.arange(step + 1), costs[: step + 1])
        trail.set_data(path[0][: step + 1], path[1][: step + 1])

    return FuncAnimation(figure, draw, len(costs)).to_jshtml()


def _size(page):
    return len(page.encode())


def rows():
    x, y = data(100)
    run = gdviz.fit((x, y), steps=FRAMES - 1, tol=0, scale="none")
    makers = run.to_html, lambda: with_matplotlib(x[:, 0], y, run.to_frame())
    ours, theirs = (_size(make()) for make in makers)
    what = f"A page of {FRAMES} frames, against `to_jshtml`"
    sizes = f"{ours / 1e3:.0f} kB", f"{theirs / 1e6:.2f} MB", f"{theirs / ours:.0f}× smaller"
    yield judged(f"{what}: size", *sizes, "≥ 20×", theirs / ours >= 20)
    times = side_by_side(*(lambda make=make: seconds(make) for make in makers), rounds=3)
    yield faster(f"{what}: time", *times, 10)
    huge, pages = gdviz.fit(data(10**6), method="sgd", alpha=0.001, steps=10**7, tol=0), []
    took = seconds(lambda: pages.append(huge.to_html()))
    what, size = "A page of 10⁶ rows and 10⁷ steps", _size(pages[0])
    yield judged(f"{what}: size", f"{size / 1e6:.2f} MB", "", "", "< 2 MB", size < 2e6)
    yield alone(f"{what}: time", duration(took))
