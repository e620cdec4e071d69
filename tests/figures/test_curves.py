"""The cost, the slope, the coefficients, and the studies of α and λ."""

from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from drawing import ALPHA, THEME, Drawing, X, Y, cost, gradient, optimum, path, run_of, value
from gdviz.figures.intentions import Action
from gdviz.figures.marks import Polygon

LOWEST = cost(optimum())


@pytest.mark.parametrize("log, height", [(False, np.asarray), (True, np.log10)])
@pytest.mark.parametrize("axis, per_step", [("step", 1), ("rows", len(Y))])
def test_the_cost_curve_has_j_at_every_step(log, height, axis, per_step):
    drawn = Drawing("cost", run_of(8), log_cost=log, cost_axis=axis)
    expected = np.column_stack([per_step * np.arange(9), height(cost(path(8)))])
    assert drawn.lines(THEME.accent)[0] == approx(expected)
    assert drawn.circles(fill=THEME.accent)[0] == approx(expected[-1])
    assert drawn.dashes(THEME.ink)[0][:, 1] == approx(height([LOWEST, LOWEST]))
    assert value(next(w for w in drawn.words if w[:3] == "J =")[4:]) == approx(
        cost(path(8))[-1], 1e-5
    )
    assert drawn.figure.clicked_at(np.array([5.2 * per_step, 0])) == Action.SEEK(5)


def test_a_long_runs_band_holds_all_of_its_costs():
    drawn = Drawing("cost", run_of(2000, alpha=0.001))
    costs, band = (
        cost(path(2000, 0.001)),
        drawn.units(drawn.of(Polygon, fill=THEME.accent)[0].points),
    )
    low, high = np.split(band[:, 1], 2)
    assert (low.min(), high.max()) == approx((costs.min(), costs.max()))
    steps, means = drawn.lines(THEME.accent)[0].T
    assert means == approx(np.interp(steps, np.arange(2001), costs), rel=1e-3)


def test_a_change_is_marked_at_its_step():
    run = run_of(5)
    drawn = Drawing("cost", run.changed(5, replace(run.settings, alpha=0.05)).advanced(9))
    assert drawn.dashes(THEME.quiet)[0][:, 0] == approx(5) and "α = 0.05" in drawn.words


def test_the_held_out_curve_is_the_cost_of_the_other_rows():
    run = run_of(0, validation=0.3)
    rows = run.objective.held_out
    expected = np.mean((X[rows] @ path(0)[0] - Y[rows]) ** 2) / 2
    assert Drawing("cost", run).circles(outline=THEME.accent)[0] == approx([0, expected])


@pytest.mark.parametrize("j", [0, 1])
def test_the_slope_shows_j_its_tangent_and_the_step(j):
    drawn, theta = Drawing("slope", run_of(1), slope_of=j), path(1)[-1]
    curve, slope = drawn.in_view(drawn.lines(THEME.data)[0]), gradient(theta)[j]
    thetas = np.where(np.arange(2) == j, curve[:, :1], theta)
    assert len(curve) > 30 and curve[:, 1] == approx(cost(thetas))
    tangent, here = drawn.lines(THEME.spark)[0], np.array([theta[j], cost(theta)])
    assert tangent[:, 1] == approx(here[1] + slope * (tangent[:, 0] - here[0]))
    assert drawn.segments(THEME.spark)[1][0] == approx(np.array([here, here - (ALPHA * slope, 0)]))
    said = {w.split()[0]: value(w.split()[1]) for w in drawn.words if w[:4] in ("rise", "run ")}
    assert said["rise"] / said["run"] == approx(slope, rel=0.01)
    assert any(w.endswith("downhill is " + ("left" if slope > 0 else "right")) for w in drawn.words)


@pytest.mark.parametrize("j", [0, 1])
def test_each_coefficient_heads_for_its_star(j):
    drawn = Drawing("coefficients", run_of(8))
    assert drawn.lines(THEME.shade(THEME.accent, j))[0] == approx(
        np.column_stack([np.arange(9), path(8)[:, j]])
    )
    assert drawn.stars(THEME.ink)[j][1] == approx(optimum()[j])


def test_the_sweep_shows_where_each_alpha_ends_and_the_limit():
    drawn = Drawing("sweep", sweep_steps=10)
    curve = 10 ** drawn.in_view(drawn.lines(THEME.accent)[0])
    assert len(curve) > 30
    assert curve[:, 1] == approx([cost(path(10, alpha)[-1]) - LOWEST for alpha in curve[:, 0]])
    flat, steep = np.linalg.eigvalsh(X.T @ X / len(X))
    assert 10 ** drawn.dashes(THEME.bad)[0][:, 0] == approx(2 / steep)
    assert 10 ** drawn.dashes(THEME.ink)[0][:, 0] == approx(2 / (steep + flat))
    now = 10 ** drawn.circles(fill=THEME.accent)[0]
    assert now == approx([ALPHA, cost(path(10)[-1]) - LOWEST], rel=0.01)
    assert drawn.figure.clicked_at(np.array([-2, 0.0])) == Action.CHANGE_SETTINGS({"alpha": 0.01})


def test_the_ridge_path_reads_true_against_its_own_ticks():
    run = run_of(lam=3, validation=0.3)
    drawn, rows, others = Drawing("ridge", run), run.objective.training, run.objective.held_out
    ticks = [(value(text), at) for text, at in drawn.ticks(1).items()]

    def optima(line):
        return np.array([optimum(10**at, X[rows], Y[rows]) for at in line[:, 0]])

    scale = np.polyfit(*np.array([(at, np.log10(v)) for v, at in ticks if at < 0.5]).T, 1)
    for read, part in ((drawn.lines, rows), (drawn.dashes, others)):
        line = read(THEME.accent)[0]
        costs = np.mean((optima(line) @ X[part].T - Y[part]) ** 2, axis=1) / 2
        assert 10 ** np.polyval(scale, line[:, 1]) == approx(costs)
    assert drawn.stars(THEME.ink)[0] == approx(line[costs.argmin()])
    line = drawn.lines(THEME.data)[0]
    slope, at = max((v, at) for v, at in ticks if at > 0.5)
    assert np.interp(at, line[::-1, 1], optima(line)[::-1, 1]) == approx(slope, rel=0.01)
    assert 10 ** drawn.lines(THEME.quiet)[0][:, 0] == approx(3)
    assert drawn.figure.clicked_at(np.array([1, 0.0])) == Action.CHANGE_SETTINGS({"lam": 10})
