"""A run that is small enough to do by hand, chosen by a seed."""

from collections.abc import Collection, Mapping
from typing import Any

import numpy as np

from gdviz.common.errors import InputError
from gdviz.common.text import number, rounded
from gdviz.common.types import Floats
from gdviz.data.dataset import Dataset
from gdviz.descent.optimizers import OPTIMIZERS
from gdviz.descent.running.run import Run
from gdviz.descent.suggest import resolve

_ROWS, _MOST_FEATURES, _DRAWS = 4, 2, 30  # A mean of four comes out in short decimals.
_FOLLOWED = "model degree intercept lam penalty optimizer beta beta2 method"
_ALPHAS = [digit / 10**power for power in range(1, 9) for digit in (5, 2, 1)]


def synthetic(asked: Mapping[str, Any]) -> Run:
    random = np.random.RandomState([asked.get("seed", 0), 1])
    x = np.sort(random.choice(np.arange(1.0, 6), _ROWS, replace=False))
    y = random.randint(1, 4) + random.randint(2, 4) * x + random.randint(-1, 2, _ROWS)
    if asked.get("model") == "logistic":
        x, y = x - 3, np.r_[0.0, random.permutation(2), 1]
    data = Dataset("a synthetic table", x[:, None], y, ("x",), "y", np.arange(_ROWS) + 1)
    return resolve(data, {"scale": "none", **asked})


def _handy(values: Floats, name: str) -> tuple[Floats, str]:
    """Two figures at most, in larger or smaller units where that takes them."""
    power = int(np.floor(np.log10(np.abs(values).max() or 1)))
    if power in (-1, 0, 1):
        return values.round(1 - power) + 0.0, name
    unit = f"{'/' if power > 0 else '×'} {number(10.0 ** abs(power))}"
    return (values / 10.0**power).round(1) + 0.0, f"{name} {unit}"


def exercise(run: Run, chosen: Collection[str], seed: int) -> tuple[Run, str]:
    """And where its rows came from. α and the start are kept only if the user has `chosen` them."""
    model, settings, random = run.objective.regression, run.settings, np.random.RandomState(seed)
    if not model:
        raise InputError("A worksheet needs rows of data, and a landscape has none.")
    if model.size - 1 > _MOST_FEATURES:
        raise InputError(
            f"{model.size - 1} features are too many to do by hand: a worksheet takes "
            f"{_MOST_FEATURES} at most, so use fewer x columns or a lower degree."
        )
    data, names = model.dataset, list(model.dataset.x_names)
    x = data.x
    if model.scaled:
        x = (x - x.mean(axis=0) * model.intercept) / np.where(x.std(axis=0), x.std(axis=0), 1)
        names = [f"standardised {name}" for name in names]
    names.append(f"{data.y_name} = {model.class_names[1]}" if data.labels else data.y_name)
    # The draws start from a row of each class, and the one with the most variety is taken.
    pools = [np.flatnonzero(model.y == label) for label in (0, 1) if model.classes]
    draws = []
    for _ in range(_DRAWS):
        picks = [*map(random.choice, pools), *random.randint(data.rows, size=50)]
        rows = np.sort(list(dict.fromkeys(picks))[:_ROWS])
        exact = [*x[rows].T, model.y[rows]]
        columns, titles = zip(*map(_handy, exact, names), strict=True)
        draws.append((rows, exact, columns, titles))
    rows, exact, columns, titles = max(draws, key=lambda d: sum(len(set(c)) for c in d[2]))
    table, lines = np.column_stack(columns[:-1]), np.arange(len(rows)) + 1
    small = Dataset(data.name, table, columns[-1], titles[:-1], titles[-1], lines)

    start = random.choice([-1, 1], model.size) / (2 if model.classes else 1)
    start[0] *= model.intercept * random.randint(1, 3)
    start = run.start.theta if "start" in chosen else start
    asked = {name: getattr(settings, name) for name in _FOLLOWED.split()}
    asked |= {"scale": "none", "shuffle": "never", "schedule": "constant", "steps": 1}
    asked |= {"start": tuple(map(rounded, start)), "batch_size": min(settings.batch_size, 2)}
    objective, alpha = resolve(small, asked).objective, settings.alpha
    if "alpha" not in chosen:
        assert objective.regression
        steepest = objective.regression.longest_row + settings.lam / len(rows)
        most = 3 * OPTIMIZERS[settings.optimizer].reach or 1.9 / (steepest or 1)
        alpha = next((a for a in _ALPHAS if a <= most), rounded(most, 1))
    origin = f"The rows are from {data.name}"
    if len(rows) < data.rows:
        origin += f" (lines {', '.join(str(line or 'added') for line in data.lines[rows])})"
    origin += "." if np.array_equal(exact, columns) else ", rounded to be easy to work with."
    return resolve(objective, asked | {"alpha": alpha}), origin
