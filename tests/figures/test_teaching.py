"""The fan of earlier lines, the squares, and the answer while it is hidden."""

from dataclasses import replace

import numpy as np
import pytest

from drawing import DATA, START, THEME, Drawing, X, Y, cost, optimum, path, run_of
from gdviz.common.text import number
from gdviz.data.examples import Recipe
from gdviz.explaining.studies import basins
from gdviz.figures.marks import Curve, Polygon, Segments
from gdviz.figures.theme import rgb
from gdviz.scenes.parts import FIGURES, OVERLAYS
from reference import synthetic

LIMIT = 2 / np.linalg.eigvalsh(X.T @ X / len(X)).max()


def squares(drawn):
    return [mark.points for mark in drawn.of(Polygon, fill=THEME.spark) if len(mark.points) == 4]


def fan(drawn):
    """Each line's θ, and how dark it is."""
    marks = drawn.of(Segments, width=1.5)
    ends = [drawn.units(mark.ends.reshape(2, 2)) for mark in marks]
    return [np.polyfit(*end.T, 1)[::-1] for end in ends], [-sum(rgb(m.colour)) for m in marks]


@pytest.mark.parametrize("theta", [START, (900.0, -40.0)])
def test_each_square_has_its_share_of_the_cost(theta):
    drawn = Drawing("fit", run_of(0, start=theta), overlays=("squares",))
    sides = np.ptp(squares(drawn), axis=1)
    assert sides[:, 0] == pytest.approx(sides[:, 1]) and sides.max() < drawn.area.height
    shares = np.sort((X @ theta - Y) ** 2)[-len(sides) :] / (2 * len(Y) * cost(theta))
    assert np.sort(sides.prod(axis=1)) / sides.prod(axis=1).sum() == pytest.approx(shares, abs=1e-4)


def test_many_rows_get_a_sample_of_squares_and_classes_get_none():
    drawn = Drawing("fit", run_of(0, synthetic(30_000)), overlays=("squares",))
    assert 30 < len(squares(drawn)) <= 40 and "Squares for 40 of the 30,000 rows" in drawn.words
    classes = run_of(
        0, Recipe(40, offset=0, intercept=0, classes=True).generate(), model="logistic"
    )
    assert not squares(Drawing("fit", classes, overlays=("squares",)))


def test_the_fan_is_of_real_steps_and_older_ones_are_paler():
    assert not fan(Drawing("fit", run_of(30)))[0]
    thetas, darkness = fan(Drawing("fit", run_of(30), overlays=("lines",)))
    gaps = np.abs(np.array(thetas)[:, None] - path(30)).max(axis=2)
    assert gaps.min(axis=1).max() < 1e-6 and len(thetas) > 2
    assert gaps.argmin(axis=1)[0] == 0 and (np.diff(gaps.argmin(axis=1)) > 0).all()
    assert (np.diff(darkness) > 0).all()


def test_too_large_an_alpha_swings_ever_wider_and_then_leaves_an_arrow():
    drawn = Drawing("fit", run_of(40, alpha=1.02 * LIMIT))
    misses = (np.array(fan(drawn)[0]) - optimum()) @ X.mean(axis=0)
    for side in (misses[misses > 0], -misses[misses < 0]):
        assert len(side) > 2 and (np.diff(side) > 0).all()
    assert "the line" not in drawn.words
    far = Drawing("fit", run_of(0, start=(1e6, 0)))
    assert "the line" in far.words and far.box[1, 1] < 2 * Y.max()


@pytest.mark.parametrize("heights", [-8, 0.5, 3, 9])
def test_the_starting_line_is_in_view(heights):
    level = Y.min() + heights * np.ptp(Y)
    low, high = Drawing("fit", run_of(0, start=(level, 0))).box[1]
    assert low < min(level, Y.min()) and max(level, Y.max()) < high


TELLING = "minim", "mark the", "best", "limit", "fastest", "safe", "held at", "after Play", "J, "
CASES = {
    "line": lambda: run_of(3),
    "no intercept": lambda: run_of(3, intercept=False, start="zeros", alpha=0.01),
    "ridge": lambda: run_of(3, synthetic(60, 2), start="zeros", lam=9, validation=0.3),
    "lasso": lambda: run_of(3, synthetic(60, 2), start="zeros", lam=9, penalty="lasso"),
    "classes": lambda: run_of(3, replace(DATA, y=1.0 * (Y[::-1] > Y)), model="logistic"),
}


@pytest.mark.parametrize("case", CASES)
def test_no_figure_gives_away_a_hidden_answer(case):
    run = CASES[case]()
    bowl = run.cost_function_at(0)
    numbers = {number(bowl.lowest, 4), *(number(v, 3) for v in bowl.optimum if v)}
    ghost = {"ghost": run.advanced(50)}

    def clues(key, hidden):
        drawn = Drawing(key, run, ghost, overlays=tuple(OVERLAYS), hide_answer=hidden)
        words = [w for w in drawn.words if any(t in w for t in TELLING)]
        words += [w for w in drawn.words if " " in w and numbers & {*w.split()}]
        stars = [mark for mark in drawn.of(Polygon) if len(mark.points) == 10 and mark.outline]
        dashes = drawn.of(Curve, dashed=True, colour=THEME.ink) * (key in ("fit", "cost"))
        return words + stars + dashes * ("perfect prediction" not in drawn.words)

    one_theta = len(run.objective.free) == 1
    for key in sorted({*FIGURES} - ({"contour", "surface"} if one_theta else {"curve"})):
        assert not clues(key, True), key
    assert clues("cost", False) and clues("curve" if one_theta else "contour", False)


def test_coefficients_that_coincide_each_keep_a_dot_and_a_name():
    drawn = Drawing("coefficients", run_of(0, synthetic(columns=3), start="zeros"))
    assert np.array(drawn.circles()) == pytest.approx(np.zeros((4, 2)), abs=1e-6)
    assert {"θ₀", "θ₁", "θ₂", "θ₃"} <= set(drawn.words)


def test_basins_are_tinted_over_grey():
    run = run_of(0, "two-valleys")
    found = basins(run, ((-4, 4), (-3, 3)), (0, 1))
    for overlays, coloured in ((), True), (("basins",), False):
        drawn = Drawing("contour", run, {"basins": found}, overlays=overlays)
        assert bool(drawn.of(Polygon, fill=THEME.height(1))) == coloured
