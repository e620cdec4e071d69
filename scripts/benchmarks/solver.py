"""The time for a step, after set-up."""

from dataclasses import replace

import numpy as np
from sklearn.linear_model import SGDRegressor

import gdviz
from benchmarks import alone, data, faster, seconds, side_by_side, within
from gdviz.descent.running.breakpoints import Breakpoints


def ready(xy, steps, alpha=1e-5, tol=0, **settings):
    start = gdviz.fit(xy, alpha=alpha, tol=tol, steps=0, **settings).run
    return start.changed(0, replace(start.settings, steps=steps))


def our_step(xy, steps, **settings):
    run = ready(xy, steps, **settings)
    steps = run.finished().head.step
    return lambda: seconds(run.finished) / steps


def played_step(run, breakpoints):
    """Going on from each pause, whose cost is counted."""

    def play():
        reached = run
        while not reached.stop:
            reached = reached.played(reached.head, run.settings.steps, breakpoints)[0]

    return lambda: seconds(play) / run.settings.steps


def numpy_step(xy, steps):
    design, y = np.c_[np.ones(len(xy[1])), xy[0]], xy[1]

    def loop():
        theta, history = np.zeros(2), []
        for _ in range(steps):
            errors = design @ theta - y
            history.append((theta, errors @ errors / (2 * len(y))))
            theta = theta - 1e-5 / len(y) * (errors @ design)

    return lambda: seconds(loop) / steps


def numpy_gram_step(xy, steps):
    design, y = np.c_[np.ones(len(xy[1])), xy[0]], xy[1]
    gram, moments, square = design.T @ design / len(y), y @ design / len(y), y @ y / len(y)

    def loop():
        theta, history = np.zeros(len(gram)), []
        for _ in range(steps):
            gradient = gram @ theta - moments
            history.append((theta, (theta @ (gradient - moments) + square) / 2))
            theta = theta - 1e-5 * gradient

    return lambda: seconds(loop) / steps


def scikit_update(xy, epochs, kind=SGDRegressor, **more):
    def fit(passes):
        model = kind(
            penalty=None, max_iter=passes, tol=None, learning_rate="constant", eta0=1e-5, **more
        )
        return seconds(lambda: model.fit(*xy))

    return lambda: (fit(epochs + 1) - fit(1)) / (epochs * len(xy[1]))


def tolerance_rows():
    for columns in (50, 200):
        xy = data(10_000, columns)
        measures = (our_step(xy, 200_000, method="sgd", tol=tol) for tol in (1e-15, 0))
        yield within(
            f"SGD update with ε, against without: {columns} features", *side_by_side(*measures), 3
        )


def breakpoint_rows():
    kinds = {
        "J rises": Breakpoints(cost_rises=True),
        "a step": Breakpoints(step=50_000),
        "an epoch ends": Breakpoints(epoch_ends=True),
        "J below": Breakpoints(cost_below=1e-9),
        "‖∇J‖ below": Breakpoints(gradient_below=1e-9),
        "a sign changes": Breakpoints(sign_changes=True),
        "a line": Breakpoints(line=99),
    }
    for method, columns in [("sgd", 1), ("sgd", 50), ("sgd", 200), ("batch", 1), ("batch", 200)]:
        # From so far away and so slowly, J falls and no sign changes for the whole run.
        steps = 10_000 if (method, columns) == ("batch", 200) else 100_000
        x, y = data(20_000, columns)
        run = ready((x + 4, y), steps, 1e-9, method=method, start=(-50,) * (columns + 1))
        # Each batch step ends an epoch and uses every line, so there is no running to those.
        names = [n for n in kinds if method == "sgd" or n not in ("an epoch ends", "a line")]
        free, *watched = side_by_side(
            *(played_step(run, each) for each in [Breakpoints(), *map(kinds.get, names)])
        )
        slowest, name = max(zip(watched, names, strict=True))
        what = f"Running to a breakpoint, against without: {method}, 20,000 × {columns}"
        yield within(f"{what} (slowest: {name})", slowest, free, 3)


def wide_rows():
    xy = data(2_000, 200)
    ours, theirs = side_by_side(our_step(xy, 20_000), numpy_gram_step(xy, 20_000))
    yield faster("Batch step with 200 features, against NumPy on XᵀX", ours, theirs, 1)
    x, y = data(10**6)
    ours, theirs = side_by_side(
        lambda: seconds(lambda: gdviz.fit((x, y), degree=15, steps=0).optimum),
        lambda: seconds(lambda: np.linalg.lstsq(np.vander((x[:, 0] - x.mean()) / x.std(), 16), y)),
    )
    yield faster("Degree 15 on a million rows, against `numpy.linalg.lstsq`", ours, theirs, 1)


def rows():
    small, large = data(100), data(10**6)
    measures = (
        our_step(small, 10**5),
        our_step(large, 10**5),
        numpy_step(small, 20_000),
        numpy_step(large, 10),
    )
    few, many, numpy_few, numpy_many = side_by_side(*measures, rounds=9)
    yield faster("Batch step, recorded, against NumPy: 100 rows", few, numpy_few, 100)
    yield faster("The same, a million rows", many, numpy_many, 10_000)
    yield within("Batch step at a million rows, against 100", many, few, 1.1)
    for shape, epochs, target in [
        ((10**6, 1), 4, 2),
        ((10**5, 50), 10, 2),
        ((100, 1), 20_000, 2),
        ((5_000, 8), 400, 2),
        ((2_000, 200), 200, 2),
    ]:
        xy = data(*shape)
        ours, theirs = side_by_side(
            our_step(xy, epochs * shape[0], method="sgd"), scikit_update(xy, epochs)
        )
        yield faster(
            f"SGD update against `SGDRegressor`: {shape[0]:,} × {shape[1]}", ours, theirs, target
        )
    yield from tolerance_rows()
    yield from breakpoint_rows()
    yield from wide_rows()
    sizes = [
        gdviz.fit(small, method="sgd", alpha=0.01, steps=n).run.history.store.nbytes
        for n in (10**7, 10**8)
    ]
    yield (
        *alone(
            "History after 10⁷ and 10⁸ steps",
            " and ".join(f"{size / 1e6:.0f} MB" for size in sizes),
        )[:-1],
        "< 300 MB",
    )
