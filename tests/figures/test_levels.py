"""The contour's levels, their values and the run's ring, against J worked out here."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from pytest import approx

import gdviz
from drawing import DATA, THEME, Drawing, cost, optimum, path, run_of, value
from gdviz.figures.marks import Curve, Text
from gdviz.figures.recorder import Recorder
from gdviz.figures.theme import THEMES, rgb
from reference import synthetic

NARROW = synthetic(offset=30)


def himmelblau(points):
    x, y = points.T
    return (x**2 + y - 11) ** 2 + (x + y**2 - 7) ** 2


def rosenbrock(points):
    x, y = points.T
    return (1 - x) ** 2 + 100 * (y - x**2) ** 2


def narrow(points):
    return np.mean((points[..., :1] + points[..., 1:] * NARROW.x.T - NARROW.y) ** 2, axis=-1) / 2


def lasso(points):
    return cost(points) + 40 / DATA.rows * np.abs(points[..., 1])


def around(point, reach):
    return {"zoom": {"contour": tuple((at - reach, at + reach) for at in point)}}


def classes(rows):
    random = np.random.default_rng(1)
    x = random.normal(size=rows)
    y = (x + random.normal(size=rows) > 0.3) * 1.0

    def log_loss(points):
        z = points[..., :1] + points[..., 1:] * x
        return np.mean(np.logaddexp(0, z) - y * z, axis=-1)

    data = x[:, None], y
    return log_loss, lambda: gdviz.fit(data, model="logistic", scale="none", steps=2).run, {}


CASES = {
    "bowl": (cost, run_of, {}),
    "deep zoom": (cost, run_of, around(path(3)[-1], 1e-6)),
    "narrow valley": (narrow, lambda: run_of(1, NARROW, alpha=1e-4, scale="none"), {}),
    "lasso": (lasso, lambda: run_of(penalty="lasso", lam=40), {}),
    "logistic": classes(80),
    "logistic of many rows": classes(3000),
    "himmelblau": (himmelblau, lambda: run_of(3, "himmelblau", alpha=1e-3), {}),
    "rosenbrock": (rosenbrock, lambda: run_of(1, "rosenbrock", alpha=1e-4, start=(0, 1)), {}),
}


def values(drawing):
    texts = drawing.of(Text, anchor=0.5, colour=THEME.ink)
    return {value(mark.text.split()[-1]): mark for mark in texts if mark.text[-1].isdigit()}


def pixels_off(drawing, height, points, level):
    steps = np.diag(np.ptp(drawing.box, axis=1) / drawing.area[2:])
    rise = np.hypot(*[height(points + step / 2) - height(points - step / 2) for step in steps])
    return np.abs(height(points) - level) / rise


@pytest.mark.parametrize("case", CASES)
def test_each_value_is_true_and_on_its_own_line_and_clear_of_the_others(case):
    height, run, view = CASES[case]
    contour = Drawing("contour", run(), **view)
    named = values(contour)
    assert len(named) >= 5
    rings = [contour.in_view(contour.units(m.points)) for m in contour.of(Curve, dashed=False)]
    for level, mark in named.items():
        assert pixels_off(contour, height, contour.units([(mark.x, mark.y)]), level) < 1
        assert any(len(r) and np.median(pixels_off(contour, height, r, level)) < 0.5 for r in rings)
        assert view or float(f"{level:.3g}") == level
    for a, b in combinations(named.values(), 2):
        width, tall = np.mean([Recorder.measure(m.text, m.size, False) for m in (a, b)], axis=0)
        assert abs(a.x - b.x) > width or abs(a.y - b.y) > tall


@pytest.mark.parametrize("case", CASES)
def test_the_ring_has_the_runs_j_all_round(case):
    height, make, view = CASES[case]
    run = make()
    contour = Drawing("contour", run, **view)
    ring = contour.in_view(np.vstack([d for d in contour.dashes(THEME.accent) if len(d) > 2]))
    assert len(ring) > 5
    assert pixels_off(contour, height, ring, run.head.cost).max() < 0.5
    assert "same J as now" in contour.words


def test_a_ring_on_a_profile_does_not_claim_the_runs_j():
    words = Drawing("contour", run_of(degree=3, start=(0, 0, 0, 0), alpha=1e-4)).words
    assert "same J as now" not in words and "the dot’s level" in words


def test_values_from_a_sample_of_the_rows_are_marked_as_estimates():
    figure, out = Drawing("contour", classes(3000)[1]()).figure, Recorder()
    figure.picture = replace(figure.picture, sharpened=None)
    figure.draw_backdrop(figure.canvas(out))
    texts = [mark.text for mark in out.marks if isinstance(mark, Text)]
    assert texts and all("≈" in text for text in texts)


def test_values_hold_still_as_the_run_plays_and_the_view_pans():
    def places(steps, shift):
        contour = Drawing("contour", run_of(steps), **around(optimum() + shift, 5))
        return {j: contour.units((m.x, m.y)) for j, m in sorted(values(contour).items())[:4]}

    first = places(1, 0)
    for later in places(9, 0), places(1, 0.13):
        assert later == {j: approx(at, abs=0.02) for j, at in first.items()}


@pytest.mark.parametrize("view", [{}, around(optimum(), 0.5), around(optimum(), 1e-3)])
def test_no_value_tells_a_hidden_lowest_j(view):
    lowest = cost(optimum())
    assert all(j > 1.5 * lowest for j in values(Drawing("contour", hide_answer=True, **view)))
    assert not Drawing("surface", hide_answer=True, **view).stars(THEME.ink)


@pytest.mark.parametrize("theme", THEMES.values(), ids=THEMES)
def test_the_ramp_darkens_all_the_way_and_the_path_stands_out_on_it(theme):
    def light(colour):
        return (np.array(rgb(colour)) / 255) ** 2.2 @ (0.2126, 0.7152, 0.0722) + 0.05

    ramp = np.array([light(theme.height(share)) for share in np.linspace(0, 1, 9)])
    assert (np.diff(ramp) < 0).all()
    for colour, least in (theme.accent, 2.6), (theme.ink, 4.5):
        assert np.maximum(ramp / light(colour), light(colour) / ramp).min() > least
