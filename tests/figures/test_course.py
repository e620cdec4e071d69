"""The curve of one θ, the logistic loss and lasso's diamond, against numbers worked out here."""

from dataclasses import replace

import numpy as np
import pytest
from pytest import approx
from sklearn.linear_model import Lasso, LogisticRegression, Ridge

from drawing import ALPHA, THEME, Drawing, X, Y, run_of
from gdviz.descent.suggest import resolve
from gdviz.figures.intentions import Action
from gdviz.figures.marks import Curve, Dots
from gdviz.figures.pickers import PICKERS
from gdviz.figures.picture import Picture
from gdviz.figures.theme import THEMES
from gdviz.scenes.scene import ComparedRun, Scene
from reference import dataset, synthetic


def started(data, until=3, **settings):
    return resolve(data, {"scale": "none"} | settings).advanced(until)


def classes(rows, columns=1):
    random = np.random.RandomState(1)
    x = random.normal(size=(rows, columns))
    return dataset(x, 0.5 + 1.5 * x.sum(axis=1) + random.logistic(size=rows) > 0)


def log_loss(data, thetas):
    z = thetas[:, :1] + thetas[:, 1:] @ data.x.T
    return np.mean(np.logaddexp(0, z) - data.y * z, axis=1)


def through_origin(slopes):
    return np.mean((np.outer(slopes, X[:, 1]) - Y) ** 2, axis=1) / 2


def test_the_curve_is_j_with_its_tangent_and_a_hop_for_each_step():
    drawn, x = Drawing("curve", run_of(3, intercept=False, start=(-1,))), X[:, 1]
    slopes = [-1.0]
    for _ in range(4):
        slopes.append(slopes[-1] - ALPHA * np.mean((slopes[-1] * x - Y) * x))
    visited = np.column_stack([slopes, through_origin(slopes)])
    curve = drawn.in_view(drawn.lines(THEME.data)[0])
    assert len(curve) > 50 and curve[:, 1] == approx(through_origin(curve[:, 0]))
    assert drawn.units(drawn.of(Dots, colour=THEME.accent)[0].points) == approx(visited[1:4])
    hops = drawn.segments(THEME.accent)[0].reshape(3, -1, 2)
    assert hops[:, 0] == approx(visited[:3]) and hops[:, -1] == approx(visited[1:4])
    run, rise = np.diff(drawn.lines(THEME.spark)[0], axis=0)[0]
    assert rise / run == approx(np.mean((slopes[3] * x - Y) * x))
    assert drawn.segments(THEME.spark)[1][0, :, 0] == approx(slopes[3:])
    assert drawn.stars(THEME.ink)[0][0] == approx(x @ Y / (x @ x))
    assert drawn.figure.clicked_at(np.array([1.5, 9])) == Action.SET_START((0, 1.5))
    assert drawn.figure.grab_at(visited[3])(np.array([2, 0])).values[0] == approx([0, 2])


@pytest.mark.parametrize("name", "xy")
def test_a_formula_in_one_variable_shows_each_local_minimum(name):
    drawn = Drawing(
        "curve", run_of(2, "x^4 - 3*x^2 + x".replace("x", name), start=(2,), alpha=0.01)
    )
    x, heights = drawn.in_view(drawn.lines(THEME.data)[0]).T
    assert heights == approx(x**4 - 3 * x**2 + x)
    assert [star[0] for star in drawn.stars(THEME.ink)[:2]] == approx(
        np.sort(np.roots([4, 0, -6, 1]))[::2]
    )


def test_only_free_thetas_are_offered_and_a_penalty_shows_two_slopes():
    data = synthetic(columns=3)
    scene = Scene.of(started(data, intercept=False))
    assert all(list(PICKERS[key].choices(scene)) == [1, 2, 3] for key in ("up", "slope_of"))
    assert scene.pair == Scene.of(started(data, lam=1)).pair == (1, 2)
    assert Scene.of(started(data)).pair == (0, 1)


@pytest.mark.parametrize("rows, columns", [(80, 1), (80, 2), (3_000, 1)])
def test_logistic_contours_are_level_in_the_true_loss(rows, columns):
    data = classes(rows, columns)
    drawn = Drawing("contour", started(data, model="logistic"))
    best = LogisticRegression(C=1e12, tol=1e-10).fit(data.x, data.y)
    assert drawn.stars(THEME.ink)[0] == approx([best.intercept_[0], best.coef_[0, 0]], rel=1e-4)
    rings = [drawn.units(ring.points)[::10] for ring in drawn.of(Curve)]
    assert len(rings) > 8 and not any("Estimated" in word for word in drawn.words)
    for ring in rings:
        costs = log_loss(data, np.column_stack([ring, np.tile(best.coef_[0, 1:], (len(ring), 1))]))
        assert costs == approx(costs.mean(), rel=2e-3)
    assert any("θ₂ held" in word for word in drawn.words) == (columns == 2)


def test_a_contour_that_is_not_yet_sharp_says_so():
    run = started(classes(3_000), model="logistic")
    figure = Drawing("contour", run).figure
    figure.present(Picture(Scene.of(run)), THEMES["light"], 1, (720, 440))
    assert figure.doubts() == ["Estimated from a sample of the rows"]


@pytest.mark.parametrize("key", ["contour", "surface", "coefficients", "cost", "sweep", "slope"])
def test_separable_classes_have_no_star(key):
    run = started(dataset([-2, -1, 1, 3], [0, 0, 1, 1]), model="logistic")
    drawn = Drawing(key, run, overlays=("ridge", "hessian", "basins", "field", "fan"))
    assert not [c for c in (THEME.ink, THEME.paper, *THEME.runs) if drawn.stars(c)]
    assert not [w for w in drawn.words if w.startswith(("lowest J", "fastest", "minimum"))]


@pytest.mark.parametrize("penalty, power", [("lasso", 1), ("ridge", 2)])
def test_the_unpenalised_ring_touches_the_penaltys_shape_at_the_minimum(penalty, power):
    x = np.random.RandomState(0).normal(size=(40, 2))
    data = dataset(x, 1 + x @ (2, 0.4))
    best = (Lasso(30 / 40, tol=1e-12) if power == 1 else Ridge(30)).fit(x, data.y)
    assert (best.coef_[1] == 0) == (power == 1)
    drawn = Drawing("contour", started(data, penalty=penalty, lam=30))
    assert drawn.stars(THEME.ink)[0] == approx(best.coef_)
    size = np.linalg.norm(best.coef_, power)
    assert np.linalg.norm(drawn.lines(THEME.ink)[0], power, axis=1) == approx(size)
    ring = drawn.in_view(drawn.lines(THEME.data)[0])
    errors = ring @ x.T - data.y
    losses = np.mean((errors + best.intercept_) ** 2, axis=1) if power == 1 else errors.var(axis=1)
    assert losses == approx(np.mean((best.predict(x) - data.y) ** 2), rel=2e-3)
    assert np.linalg.norm(ring, power, axis=1).min() == approx(size, rel=0.02)


def test_choosing_lambda_names_each_slope_where_it_reaches_zero():
    x = np.random.RandomState(0).normal(size=(60, 3))
    data = dataset(x, x @ (3, -1, 0.3))
    drawn = Drawing("ridge", started(data, penalty="lasso"))
    for j in range(3):
        lam = 10 ** drawn.circles(fill=THEME.shade(THEME.data, j + 1))[0][0]
        before, after = (Lasso(lam * by / 60, tol=1e-12).fit(x, data.y) for by in (0.998, 1.001))
        assert before.coef_[j] != 0 == after.coef_[j] and f"x{j + 1}" in drawn.words


def test_the_held_out_curve_of_many_rows_is_close_and_says_that_it_is_estimated():
    data = classes(20_000)
    run = started(data, 20, model="logistic", validation=0.5)
    drawn, rows = Drawing("cost", run), run.objective.held_out
    expected = log_loss(dataset(data.x[rows], data.y[rows]), run.history.thetas)
    steps, costs = drawn.dashes(THEME.accent)[0].T
    assert costs == approx(expected[steps.round().astype(int)], rel=0.01) and len(steps) > 20
    assert "held out, estimated" in drawn.words


@pytest.mark.parametrize("end, shown", [((12.0, -9.0), True), ((1e4, 1e4), False)])
def test_the_contour_widens_for_a_checked_run_unless_it_flies_off(end, shown):
    run, figure = run_of(0), Drawing("contour").figure
    assert not figure.box[0][1] > 12
    theirs = run.through(np.arange(2.0), np.array([run.start.theta, end]))
    scene = replace(Scene.of(run), compared=(ComparedRun("yours", theirs, "checked"),))
    figure.present(Picture(scene), THEMES["light"], 1, (720, 440))
    assert (figure.box[0][1] > 12 and figure.box[1][0] < -9) == shown


def test_a_long_trail_ends_in_the_very_steps_that_the_run_made():
    begun = started(classes(100_000), 0, model="logistic", method="sgd", alpha=0.01, steps=10**6)
    run = begun.advanced(300_000)
    expected = (
        begun.advanced(299_000).finished(300_000).between(299_900, 300_000, blind=True).thetas
    )
    for back in (0, 1, 50, 3):
        trail = Picture(Scene(run, run.at(300_000 - back))).trails[-1]
        assert np.array_equal(trail.thetas[-42:-1], expected[60 - back : 101 - back])
