"""Each short cut in the solver, against the plain definition."""

from dataclasses import replace

import numpy as np
import pytest

from gdviz.descent.objectives.regression import Regression
from gdviz.descent.running import stepper
from gdviz.descent.running.breakpoints import Breakpoints
from gdviz.descent.running.run import Run
from gdviz.descent.schedules import SCHEDULES
from gdviz.descent.settings import Settings
from gdviz.descent.suggest import resolve
from reference import dataset

STEPS = 1500


def random_run(seed):
    """Plain SGD on data that is tame, lopsided, far from zero or fitted perfectly."""
    random = np.random.RandomState(seed)
    rows, columns = random.choice([5, 90, 700]), random.choice([7, 15, 16, 40])
    x = random.normal(random.choice([0, 1, 1e6]), 1, (rows, columns))
    x *= 10.0 ** (random.uniform(-3, 3, columns) * random.randint(2) + random.choice([-20, 0, 20]))
    y = x @ random.normal(size=columns) + random.choice([0, 1e8])
    y += random.choice([0, 1e-7, 1]) * y.std() * random.normal(size=rows)
    settings = Settings(
        "sgd",
        scale=random.choice(["none", "standard"]),
        intercept=bool(random.randint(3)),
        schedule=random.choice(SCHEDULES),
        decay_steps=300,
        steps=STEPS,
        tol=0,
    )
    model = Regression(dataset(x, y), settings)
    lam = random.choice([0, 0, 0.01, 0.5]) * rows * model.longest_row
    alpha = random.choice([1e-12, 1e-4, 0.05, 1, 5]) / model.longest_row
    start = model.cost_function(lam).optimum * (1 + random.choice([-1, 1e-9, 0.1]))
    return Run.begin(model, replace(settings, lam=lam, alpha=alpha, start=tuple(start))), random


def pauses(run, breakpoints, chunk):
    found = []
    while not run.stop:
        run, state, fired = run.played(run.head, run.head.step + chunk, breakpoints)
        found += [(state.step, fired, state.values.tobytes())] * bool(fired)
    return found, run.stop, run.head.values.tobytes(), run.history.costs.tobytes()


@pytest.fixture(autouse=True)
def thin_history(monkeypatch):
    """A step that is kept is measured anyway."""
    monkeypatch.setattr(stepper, "whole_steps", lambda size: 20)
    monkeypatch.setattr("gdviz.descent.running.history.whole_steps", lambda size: 20)


@pytest.mark.parametrize("seed", range(60))
def test_the_tolerance_stops_on_the_first_small_change_to_the_last_bit(seed):
    start, random = random_run(seed)
    assert stepper.can_screen(start.objective, start.settings)
    whole = start.finished()
    changes = np.abs(np.diff(whole.between(0, whole.head.step).costs))
    records = np.unique(np.minimum.accumulate(changes[1:]))
    for edge in records[:3]:
        for tol in (edge, np.nextafter(edge, np.inf)):
            run = start.changed(0, replace(start.settings, tol=float(tol))).advanced(1)
            run = replace(run, ended_by=None).advanced(random.randint(2, 99)).finished()
            if (changes[1:] < tol).any():
                assert (run.stop, run.head.step) == ("tolerance", np.argmax(changes[1:] < tol) + 2)
                assert np.array_equal(run.head.values, whole.at(run.head.step).values)
            else:
                assert run.stop != "tolerance"


@pytest.mark.parametrize("seed", range(60))
def test_breakpoints_fire_as_they_do_when_every_step_is_measured(seed, monkeypatch):
    start, random = random_run(seed)
    whole = start.finished()
    state = whole.at(random.randint(whole.head.step + 1))
    length = float(np.linalg.norm(whole.cost_function_at(0).gradient(state.theta)))
    each = [
        Breakpoints(cost_rises=True),
        Breakpoints(sign_changes=True),
        Breakpoints(cost_below=state.cost, line=3),
        Breakpoints(cost_below=float(np.nextafter(state.cost, np.inf))),
        Breakpoints(gradient_below=length, epoch_ends=seed % 2 == 0),
    ]
    screened = [pauses(start, breakpoints, random.randint(20, 900)) for breakpoints in each]
    monkeypatch.setattr(stepper, "can_screen", lambda *_: False)
    assert screened == [pauses(start, breakpoints, STEPS) for breakpoints in each]


@pytest.mark.parametrize("columns", [14, 15, 16, 31, 32, 45, 200])
def test_a_wide_batch_step_is_the_textbooks(columns):
    random = np.random.RandomState(columns)
    x, y = random.normal(1, 1, (300, columns)), random.normal(size=300)
    asked = {"alpha": 1e-3, "lam": 30, "steps": 20, "tol": 0, "start": "random"}
    history = resolve(dataset(x, y), asked | {"scale": "none"}).finished().history
    design, slopes = np.c_[np.ones(300), x], history.thetas * (np.arange(columns + 1) > 0)
    errors = history.thetas @ design.T - y
    costs = ((errors**2).sum(axis=1) + 30 * (slopes**2).sum(axis=1)) / 600
    following = history.thetas - 1e-3 * (errors @ design + 30 * slopes) / 300
    assert history.costs == pytest.approx(costs, rel=1e-12)
    assert history.thetas[1:] == pytest.approx(following[:-1], rel=1e-12, abs=1e-13)
