"""Every loss with every penalty, against finite differences, scikit-learn and a literal loop."""

import math
import warnings
from itertools import product

import numpy as np
import pytest
from pytest import approx
from sklearn.linear_model import Lasso, LogisticRegression, Ridge
from sklearn.metrics import accuracy_score, r2_score, root_mean_squared_error
from sklearn.preprocessing import PolynomialFeatures

import gdviz
from gdviz.descent.losses import LOSSES
from gdviz.descent.penalties import PENALTIES
from gdviz.descent.running.update import Update
from gdviz.descent.stability import steps_needed
from gdviz.descent.suggest import resolve
from reference import dataset

ROWS = 300
EVERY_MODEL = list(product(LOSSES, PENALTIES, [True, False]))
LITERAL_H = {"linear": lambda z: z, "logistic": lambda z: 1 / (1 + np.exp(-z))}
LITERAL_LOSS = {
    "linear": lambda h, y: (h - y) ** 2 / 2,
    "logistic": lambda h, y: -y * np.log(h) - (1 - y) * np.log(1 - h),
}
LITERAL_PENALTY = {"ridge": lambda slopes: slopes @ slopes / 2, "lasso": lambda s: abs(s).sum()}


def sample(model, rows=ROWS):
    random = np.random.RandomState(0)
    x = random.normal(0.3, 1, (rows, 7))
    y = 0.5 + x @ [2, -1, 0, 0.5, 0, 0, 0] + random.logistic(size=rows)
    return x, 1.0 * (y > 0) if LOSSES[model].classifies else y


def scikit_optimum(model, penalty, intercept, lam, x, y):
    exact = {"fit_intercept": intercept, "tol": 1e-13, "max_iter": 10**5}
    lasso = penalty == "lasso"
    if model == "linear":
        fitted = Lasso(lam / len(y), **exact) if lasso else Ridge(lam, fit_intercept=intercept)
    else:
        solver = "saga" if lasso else "newton-cholesky"
        fitted = LogisticRegression(C=1 / lam, l1_ratio=lasso * 1.0, solver=solver, **exact)
    with warnings.catch_warnings(action="ignore"):
        fitted.fit(x, y)
    return np.r_[fitted.intercept_, np.ravel(fitted.coef_)]


@pytest.mark.parametrize("model, penalty, intercept", EVERY_MODEL)
def test_cost_gradient_and_optimum(model, penalty, intercept):
    (x, y), lam = sample(model), 25
    asked = {"model": model, "penalty": penalty, "intercept": intercept, "lam": lam}
    run = resolve(dataset(x, y), asked | {"scale": "none"})
    bowl, theta = run.cost_function_at(0), np.linspace(0, 1.3, 8)

    def cost(theta):
        h = LITERAL_H[model](intercept * theta[0] + x @ theta[1:])
        return LITERAL_LOSS[model](h, y).mean() + lam / ROWS * LITERAL_PENALTY[penalty](theta[1:])

    assert bowl.cost(theta) == approx(cost(theta), rel=1e-12)
    differences = [(cost(theta + h) - cost(theta - h)) / 2e-6 for h in 1e-6 * np.eye(8)]
    assert bowl.gradient(theta) == approx(differences, abs=1e-7)
    best, ended = scikit_optimum(model, penalty, intercept, lam, x, y), run.finished()
    assert bowl.optimum == approx(best, abs=1e-8) and bowl.gradient(bowl.optimum) == approx(
        0 * best, abs=1e-10
    )
    assert ended.stop == "converged" and ended.head.theta == approx(best, abs=1e-6)
    assert list(ended.head.theta == 0) == list(bowl.optimum == 0) == list(best == 0)
    assert ended.head.cost == approx(cost(best), rel=1e-10)


@pytest.mark.parametrize("size", [1, 7, ROWS])
@pytest.mark.parametrize("model, penalty, intercept", EVERY_MODEL)
def test_each_step_is_the_textbook_one(model, penalty, intercept, size):
    (x, y), lam, alpha = sample(model), 40, 0.05
    asked = {"model": model, "penalty": penalty, "intercept": intercept, "lam": lam, "tol": 0}
    asked |= {"alpha": alpha, "batch_size": size, "shuffle": "never", "start": "ones", "steps": 40}
    run = resolve(dataset(x, y), asked).finished()
    design, theta = np.c_[np.full(ROWS, intercept), x], np.r_[float(intercept), np.ones(7)]
    for step in range(40):
        rows = np.arange(size) + step * size % ROWS
        update = Update(run, run.at(step))
        errors = LITERAL_H[model](design[rows] @ theta) - y[rows]
        theta, slopes = theta - alpha * errors @ design[rows] / size, theta[1:]
        if penalty == "ridge":
            theta[1:] -= alpha * lam / ROWS * slopes
        else:
            theta[1:] = np.sign(theta[1:]) * np.maximum(abs(theta[1:]) - alpha * lam / ROWS, 0)
        assert run.at(step + 1).theta == approx(theta, rel=1e-11) == update.new_theta


@pytest.mark.parametrize("z", [0, 1e-9, 0.3, 5, 20, 36, 100, 700, 1e4, 1e50])
@pytest.mark.parametrize("wrong", [False, True])
def test_the_logistic_loss_is_finite_and_accurate_for_any_z(z, wrong):
    start = 0, -z if wrong else z
    run = gdviz.fit(([-1, 1], [0, 1]), model="logistic", start=start, steps=0)
    assert run.cost == approx(wrong * z + math.log1p(math.exp(-z)), rel=1e-14, abs=0)
    slope = -(1 if wrong else math.exp(-z)) / (1 + math.exp(-z))
    assert run.gradient[1] == approx(slope, rel=1e-14, abs=0)


@pytest.mark.parametrize(
    "x, y, lam, attained",
    [
        ([1, 2, 3, 4], [0, 0, 1, 1], 0, False),
        ([1, 2, 2, 4], [0, 0, 1, 1], 0, False),  # Both classes lie on the boundary.
        ([[1, 0], [2, 0], [3, 0], [4, 0], [2, 1]], [0, 1, 0, 1, 1], 0, False),
        ([1, 2, 3, 4], [0, 0, 1, 1], 1e-6, True),
        ([1, 2.001, 2, 4], [0, 0, 1, 1], 0, True),
    ],
)
def test_classes_that_a_line_separates_have_no_optimum(x, y, lam, attained):
    run = resolve(dataset(x, y), {"model": "logistic", "lam": lam})
    assert len(run.cost_function_at(0).minima) == attained


def test_a_large_logistic_run_keeps_few_steps_and_replays_them_exactly():
    x, y = sample("logistic", 60_000)
    run = resolve(dataset(x, y), {"model": "logistic", "method": "sgd", "epochs": 2}).finished()
    assert run.cost_function_at(0).optimum == approx(
        scikit_optimum("logistic", "ridge", True, 1e-12, x, y), abs=1e-8
    )
    kept, before = run.history.state(-2), run.history.state(-3)
    assert run.history.count < 200
    assert np.array_equal(run.stepper(0).advance(before, kept.step)[0].values, kept.values)
    assert np.array_equal(run.between(kept.step - 9, kept.step, blind=True).thetas[-1], kept.theta)


@pytest.mark.parametrize("scale", ["none", "standard"])
def test_cross_terms_are_scikit_learns_in_the_datas_units(scale):
    x = np.random.RandomState(0).uniform(1, 3, (60, 3))
    design = PolynomialFeatures(3).fit_transform(x)
    theta = np.arange(design.shape[1]) - 7.0
    run = gdviz.fit((x, design @ theta), degree=3, interactions=True, scale=scale, steps=0)
    assert run.optimum == approx(theta, abs=1e-6)


def test_without_an_intercept_standardising_divides_and_does_not_centre():
    x, y = np.array([4.0, 5, 9]), np.array([7.0, 12, 17])
    run = gdviz.fit((x, y), intercept=False, scale="standard")
    assert run.theta == approx([0, x @ y / (x @ x)]) and run.theta[0] == 0
    assert run.scaled_theta[1] == approx(run.theta[1] * x.std())


@pytest.mark.parametrize(
    "asked, says",
    [
        ({"model": "logistic"}, "two values, and y has 3 values"),
        ({"penalty": "lasso", "optimizer": "adam"}, "plain optimizer only"),
        ({"intercept": False, "start": (1, 1)}, "held at 0"),
        ({"intercept": "no"}, "True or False"),
    ],
)
def test_what_cannot_be_fitted_is_refused(asked, says):
    with pytest.raises(gdviz.InputError, match=says):
        gdviz.fit(([1, 2, 3], [0, 1, 2]), **asked)


@pytest.mark.parametrize("model", LOSSES)
def test_curvature_gap_and_scores(model):
    x, y = sample(model)
    result = gdviz.fit((x, y), model=model, scale="none", steps=3)
    bowl, design = result.run.cost_function_at(0), np.c_[np.ones(ROWS), x]
    rows = [
        bowl.gradient(bowl.optimum + h) - bowl.gradient(bowl.optimum - h) for h in 1e-5 * np.eye(8)
    ]
    assert bowl.axes[0][::-1] == approx(np.linalg.eigvalsh(np.array(rows) / 2e-5), rel=1e-5)
    bound = np.linalg.eigvalsh(design.T @ design / ROWS)[-1] / {"linear": 1, "logistic": 4}[model]
    assert result.alpha_limit == approx(2 / bound)
    assert bowl.gap(result.theta) == approx(result.cost - result.optimum_cost)
    h = LITERAL_H[model](design @ result.theta)
    if model == "logistic":
        assert result.accuracy == accuracy_score(y, h >= 0.5)
    else:
        assert (result.r2, result.rmse) == approx((r2_score(y, h), root_mean_squared_error(y, h)))


def test_the_steps_that_are_foretold_are_those_that_are_taken():
    x, y = sample("linear")
    run = resolve(dataset(30 * x + 20, y), {"alpha": 1e-4, "steps": 10**7})
    foretold = steps_needed(run.cost_function_at(0), run.settings, run.start.theta)
    assert run.finished().head.step == approx(foretold, rel=0.01)
