from dataclasses import replace

import numpy as np
import pytest
from pytest import approx
from sklearn.linear_model import LogisticRegression

from drawing import THEME, Drawing, run_of
from gdviz.descent.objectives.row_sum import RowSum
from gdviz.descent.running.update import PICK, RESIDUALS
from gdviz.figures.marks import Dots, Image, Polygon
from gdviz.figures.picture import Picture
from gdviz.figures.recorder import Recorder
from gdviz.figures.theme import packed
from gdviz.scenes.scene import ComparedRun, Scene
from reference import dataset, two_classes

LOW, HIGH = THEME.classes


def chance(theta, x):
    return 1 / (1 + np.exp(-theta[0] - np.reshape(x, (len(x), -1)) @ theta[1:]))


def drawn(data, theta, steps=0, view=None, **settings):
    run = run_of(steps, data, model="logistic", scale="none", start=theta, **settings)
    return Drawing("fit", run, **view or {})


def best(data):
    fitted = LogisticRegression(C=1e12, tol=1e-12).fit(data.x, data.y)
    return np.r_[fitted.intercept_, fitted.coef_[0]]


def by_class(fit):
    """The dots, and the diamonds."""
    diamonds = max(fit.segments(HIGH), key=len)
    return fit.units(fit.of(Dots, colour=LOW)[0].points), diamonds.mean(axis=1)


def test_one_x_gives_the_s_curve_through_the_two_classes():
    data, theta = two_classes(), (-1, 0.7)
    fit = drawn(replace(data, y=3 + 4 * data.y), theta)
    for label, points in enumerate(by_class(fit)):
        assert points == approx(np.column_stack([data.x, data.y])[data.y == label])
    for line, at in ((fit.lines(THEME.accent)[0], theta), (fit.dashes(THEME.ink)[0], best(data))):
        assert line[:, 1] == approx(chance(at, line[:, 0]), abs=1e-5)
    assert fit.lines(THEME.faded(THEME.accent, 0.4))[0][:, 0] == approx(1 / 0.7)
    right = np.mean((chance(theta, data.x) >= 0.5) == data.y)
    assert {"y = 3", "y = 7", "P(y = 7)", f"accuracy {right:.1%}"} <= set(fit.words)


def test_two_x_give_the_points_the_shaded_probability_and_both_boundaries():
    data, theta = replace(two_classes(columns=2), labels=("fail", "pass")), (-1, 2, -0.5)
    fit = drawn(data, theta)
    for label, points in enumerate(by_class(fit)):
        assert points == approx(data.x[data.y == label])
    assert chance(theta, fit.lines(THEME.accent)[0]) == approx(0.5)
    assert chance(best(data), fit.dashes(THEME.ink)[0]) == approx(0.5, abs=1e-5)
    assert chance(theta, fit.lines(THEME.faded(HIGH, 0.55))[0]) == approx(0.9)
    (image,) = fit.of(Image)
    cells = (np.argwhere(image.argb >= 0)[:, ::-1] + 0.5) / image.argb.shape[::-1]
    lean = 2 * chance(theta, fit.units(image.area[:2] + cells * image.area[2:])) - 1
    argb = image.argb.ravel()
    assert argb >> 24 == approx(58 * abs(lean), abs=0.51)
    assert np.array_equal(argb & 0xFFFFFF, np.where(lean > 0, packed(HIGH), packed(LOW)))
    assert {"fail", "pass", "best boundary", "x1", "x2"} <= set(fit.words)


def test_powers_and_cross_terms_curve_the_boundary():
    fit = drawn(two_classes(columns=2), (-1, 0, 0, 1, 0.5, 2), degree=2, interactions=True)
    a, b = fit.lines(THEME.accent)[0].T
    assert len(a) > 30 and a * a + 0.5 * a * b + 2 * b * b == approx(1, abs=0.01)


@pytest.mark.parametrize("columns", [1, 2])
def test_separate_classes_have_a_best_only_with_a_penalty(columns):
    x = two_classes(columns=columns).x
    data = dataset(x, x[:, 0] > 0)
    assert not drawn(data, "zeros").dashes(THEME.ink)
    assert drawn(data, "zeros", lam=1).dashes(THEME.ink)


def test_more_x_give_each_class_its_probabilities():
    data, theta = two_classes(columns=3), (0.2, 1, -1, 0.5)
    for label, points in enumerate(by_class(drawn(data, theta))):
        assert points[:, 0] == approx(chance(theta, data.x[data.y == label]))
        assert points[:, 1] == approx(label, abs=0.4)


def test_held_out_rows_have_their_own_accuracy():
    data, theta = two_classes(columns=2), (0, 1, 1)
    fit = drawn(data, theta, validation=0.25)
    right, held = (chance(theta, data.x) >= 0.5) == data.y, fit.figure.model.held_out
    expected = f"accuracy {np.delete(right, held).mean():.1%} · held out {right[held].mean():.1%}"
    assert expected in fit.words


def test_errors_are_sticks_to_the_curve_or_discs_in_the_plane():
    data, theta = two_classes(), (-1, 0.7)
    sticks = drawn(data, theta, view={"phase": RESIDUALS}).segments(THEME.spark)[0]
    assert sticks[:, 0, 1] == approx(data.y, abs=1e-9)
    assert sticks[:, 1, 1] == approx(chance(theta, data.x))
    data, theta = two_classes(columns=2), (-1, 2, -0.5)
    fit = drawn(data, theta, view={"phase": RESIDUALS})
    for discs in (marks := fit.of(Dots, colour=THEME.spark)):
        for place in fit.units(discs.points):
            row = np.argmin(abs(data.x - place).sum(axis=1))
            error = chance(theta, data.x)[row] - data.y[row]
            assert discs.radius == approx(15 * abs(error) ** 0.5, abs=0.26)
    assert len(marks) > 5


def test_the_batch_is_ringed():
    data = two_classes(columns=2)
    fit = drawn(data, "zeros", view={"phase": PICK}, method="minibatch", batch_size=4)
    rows = fit.figure.picture.scene.update.rows
    assert np.array(fit.circles(outline=THEME.spark)[:4]) == approx(data.x[rows])


@pytest.mark.parametrize("columns", [1, 2, 3])
def test_accuracy_on_many_rows_is_from_a_sample_and_says_so(columns, monkeypatch):
    data, theta = two_classes(120_000, columns), (0.1, *[1] * columns)
    read, z = [], RowSum.z
    fit = drawn(data, theta)
    monkeypatch.setattr(RowSum, "z", lambda self, at: read.append(self.rows) or z(self, at))
    heading = fit.figure.describe()[1]
    assert 0 < sum(read) < data.rows and "sample" in heading
    right = np.mean((chance(theta, data.x) >= 0.5) == data.y)
    assert float(heading.split("≈")[1].split("%")[0]) == approx(100 * right, abs=1)


def test_many_rows_on_one_x_are_counted_in_bars():
    data = two_classes(20_000)
    fit = drawn(data, "zeros")
    for label, colour in enumerate((LOW, HIGH)):
        outline = fit.units(fit.of(Polygon, fill=colour)[0].points)
        counts = np.histogram(data.x[data.y == label], outline[::2, 0])[0]
        heights = abs(outline[1:-1:2, 1] - label)
        assert heights / heights.max() == approx(counts / counts.max(), abs=0.04)


def test_the_ghost_and_a_pinned_run_have_boundaries_but_a_linear_run_has_none():
    data = two_classes(columns=2)
    run, pinned = (
        run_of(0, data, model="logistic", scale="none", start=theta)
        for theta in ((0, 1, -1), (1, 1, 2))
    )
    linear = run_of(0, data, model="linear", start=(1, 2, 1))
    compared = ComparedRun("a", pinned, colour=1), ComparedRun("b", linear, colour=3)
    fit, ghost, recorder = Drawing("fit", run), run.advanced(20), Recorder()
    picture = Picture(replace(Scene.of(run), compared=compared), ghost=ghost)
    fit.figure.present(picture, THEME, 1, fit.figure.size)
    fit.figure.draw(fit.figure.canvas(recorder))
    fit.inside = recorder.marks
    assert chance((1, 1, 2), fit.lines(THEME.run(1))[0]) == approx(0.5)
    assert chance(ghost.head.theta, fit.lines(THEME.faded(THEME.accent, 0.6))[0]) == approx(0.5)
    assert not fit.lines(THEME.run(3))
