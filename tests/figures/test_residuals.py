import re

import numpy as np
import pytest
from pytest import approx

from drawing import DATA, THEME, Drawing, X, Y, optimum, path, run_of, value
from gdviz.figures.intentions import Action
from gdviz.figures.marks import Dots
from reference import dataset, synthetic


def dots(drawing):
    return np.vstack([drawing.units(mark.points) for mark in drawing.of(Dots)])


@pytest.mark.parametrize("steps", [0, 3, 400])
def test_the_residuals_are_those_of_the_step_on_show_and_fill_the_plot(steps):
    plot, errors = Drawing("residuals", run_of(steps)), X @ path(steps)[-1] - Y
    assert dots(plot) == approx(np.column_stack([DATA.x, errors]), abs=1e-6)
    assert np.abs(errors).max() > plot.box[1, 1] / 3


def test_with_several_columns_they_stand_against_the_prediction():
    data, theta = synthetic(columns=2), np.array([3, 2, 1.5])
    plot = Drawing("residuals", run_of(0, data, start=tuple(theta), scale="none"))
    predicted = theta[0] + data.x @ theta[1:]
    assert dots(plot) == approx(np.column_stack([predicted, predicted - data.y]))


def test_the_local_mean_shows_a_curve_that_a_line_misses():
    x = np.linspace(-1, 1, 96)
    best = optimum(0, np.column_stack([np.ones(96), x]), x**2)
    plot = Drawing("residuals", run_of(0, dataset(x, x**2), start=tuple(best), scale="none"))
    groups = np.column_stack([x, best[0] - x**2]).reshape(8, 12, 2)
    assert plot.lines(THEME.accent)[0] == approx(groups.mean(axis=1), abs=1e-9)


def test_a_click_selects_a_row_and_never_adds_one():
    plot = Drawing("residuals", picture={"editing": True})
    assert plot.figure.clicked_at(dots(plot)[4]) == Action.SELECT_ROW(4)
    assert plot.figure.clicked_at(plot.box[:, 1]) == Action.SELECT_ROW(None)


@pytest.mark.parametrize("key", ["fit", "residuals"])
@pytest.mark.parametrize("columns", [1, 3])
@pytest.mark.parametrize("odd", ["x", "y"])
def test_the_one_outlier_among_many_rows_is_drawn_and_ringed(key, columns, odd):
    random = np.random.default_rng(columns)
    x = random.normal(size=(20_000, columns))
    y = x.sum(axis=1) + random.normal(size=len(x))
    (y if odd == "y" else x[:, 0])[12_347] = 900
    design = np.column_stack([np.ones(len(x)), x])
    best = optimum(0, design, y)
    plot = Drawing(key, run_of(0, dataset(x, y), start=tuple(best), scale="none"))
    h, x, y = design[12_347] @ best, x[12_347, 0], y[12_347]
    places = {"fit": [(x, y), (y, h)], "residuals": [(x, h - y), (h, h - y)]}
    place = places[key][columns > 1]
    assert np.abs(plot.in_view(dots(plot)) - place).max(axis=1).min() < 1e-6
    assert any(ring == approx(place) for ring in plot.circles(outline=THEME.data))


def test_the_heading_of_a_line_has_its_r_squared_and_rmse():
    errors = X @ optimum() - Y
    heading = Drawing("fit", run_of(900)).figure.describe()[1]
    r2, rmse = re.search(r"^y = .* R² (.*), RMSE (.*)", heading).groups()
    assert value(r2) == approx(1 - errors.var() / Y.var(), rel=5e-3)
    assert value(rmse) == approx(errors.std(), rel=5e-3)
