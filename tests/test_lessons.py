"""Each lesson is run, and what its captions say is held against what happens."""

import numpy as np
import pytest
from pytest import approx

from gdviz.descent.running.update import Update
from gdviz.descent.stability import alpha_limit
from gdviz.explaining.studies import basins
from gdviz.explaining.verdicts.verdict import verdict
from gdviz.scenes.file import read_lesson, shipped_lessons


def played(number):
    scenes = read_lesson(shipped_lessons()[f"lesson-{number}"].path).scenes
    return [(scene.run.finished(), *(other.run for other in scene.compared)) for scene in scenes]


def runs(number):
    return [main for main, *_ in played(number)]


def share_left(run):
    optimum = run.cost_function_at(0).optimum
    return np.linalg.norm(run.head.theta - optimum) / np.linalg.norm(run.start.theta - optimum)


def gap(run, step=None):
    return run.cost_function_at(0).gap(run.at(run.head.step if step is None else step).theta)


def never_rises(run):
    return (np.diff(run.history.costs) <= 1e-14).all()


@pytest.mark.parametrize("name", shipped_lessons())
def test_every_scene_asks_before_it_answers(name):
    for scene in read_lesson(shipped_lessons()[name].path).scenes:
        assert scene.words.caption and "?" in scene.words.question and scene.words.answer
        assert not scene.ended


def test_downhill():
    (shallow,), (deep, _), (corner,), bowl = played(1)
    assert len(shallow.objective.minima) == 2
    assert verdict(shallow).summary == "local minimum"
    assert deep.head.theta == approx(deep.objective.minima[0], abs=1e-6)
    assert corner.head.theta == approx(shallow.head.theta, abs=1e-6)
    assert (basins(corner, ((-4.1, -3.9), (2.9, 3.1)), (0, 1)).reached == 1).all()
    assert len(bowl) == 3
    assert all(run.head.theta == approx(bowl[0].head.theta, abs=1e-6) for run in bowl)


def test_the_bowl():
    fit, rings, bowl = runs(2)
    assert fit.head.cost == approx(fit.cost_function_at(0).lowest, rel=0.01) and fit.head.cost > 0.1
    assert rings.stop == "converged" and never_rises(bowl)


def test_the_slope():
    right, left, shrinking = runs(3)
    for run, sign in ((right, 1), (left, -1)):
        assert np.sign(Update(run, run.start).gradient[1]) == sign
        assert np.sign(run.at(1).theta[1] - run.start.theta[1]) == -sign
    assert (np.diff(np.abs(np.diff(shrinking.history.thetas[:, 1]))) < 0).all()


def test_by_hand():
    for run in runs(4):
        _, y, predictions = run.objective.batch(run.start.theta, slice(None))
        assert list(predictions - y) == [-2, -2, -5]
        assert Update(run, run.start).gradient == approx([-3, -7])
        assert run.head.theta == approx([0.3, 1.7])
        assert (run.start.cost, run.head.cost) == approx((5.5, 1.31), abs=0.005)
        assert run.cost_function_at(0).gradient(np.array([0.3, 1]))[1] != approx(-7)


def test_alpha():
    small, right, large, fixed = runs(5)
    assert share_left(small) > 0.5 and share_left(right) < 1e-4
    assert right.at(1).theta[1] > right.cost_function_at(0).optimum[1]
    assert (np.diff(large.history.costs) > 0).all()
    assert round(alpha_limit(large.cost_function_at(0), large.settings), 2) == 0.80
    assert (fixed.stop, fixed.settings.schedule) == ("converged", "constant")


def test_methods():
    (smooth,), (noisy,), (batch, sgd, mini), (decaying,) = played(6)
    assert smooth.objective.rows == 200 and never_rises(smooth)
    assert verdict(noisy).summary == "bouncing"
    assert gap(sgd, 200) < gap(mini, 10) < gap(batch, 1)
    assert gap(mini) < gap(sgd)
    assert gap(decaying) < 0.01 * decaying.cost_function_at(0).lowest


def test_stopping():
    early, patient = runs(7)
    assert early.stop == "tolerance" and early.head.step <= 20 and share_left(early) > 0.9
    assert patient.stop == "converged" and patient.head.step > 100_000


def test_scaling():
    raw, scaled = runs(8)
    best = raw.cost_function_at(0).optimum
    assert (raw.head.theta[0] + 4) / (best[0] + 4) < 0.1
    assert scaled.stop == "converged" and scaled.head.step < 60
    assert scaled.cost_function_at(0).condition == approx(1)
    assert scaled.objective.in_data_units(scaled.head.theta) == approx(best, rel=1e-6)


def test_ridge():
    free, penalised, by_hand = runs(9)
    held_out = free.objective.held_out_loss.cost(free.history.thetas)
    assert held_out.min() < held_out[0] / 3 and held_out[-1] > 3 * held_out.min()
    assert free.head.cost < free.at(1000).cost < free.at(100).cost
    assert penalised.objective.held_out_loss.cost(penalised.head.theta) < held_out[-1] / 5
    assert penalised.objective.training_loss.cost(penalised.head.theta) > free.head.cost
    update = Update(by_hand, by_hand.start)
    assert update.after.theta == approx([0, 0.9] - 0.1 * update.data_gradient)


def test_momentum_and_adam():
    plain, momentum, adam = runs(10)
    assert share_left(plain) > 0.4 and share_left(momentum) < 0.01
    assert momentum.settings.alpha == plain.settings.alpha and not never_rises(momentum)
    first = Update(adam, adam.start)
    assert first.gradient[1] / first.gradient[0] > 3
    assert first.after.theta - adam.start.theta == approx([0.3, 0.3])


def accuracy(run, step=None):
    theta = run.at(run.head.step if step is None else step).theta
    data = run.objective.dataset
    return np.mean((run.objective.predict(theta, data.x) >= 0.5) == data.y)


def test_one_parameter():
    gentle, overshooting, flying, dips = runs(11)
    hops = [np.diff(run.history.thetas[:, 1]) for run in (gentle, overshooting, flying)]
    assert not gentle.history.thetas[:, 0].any() and (np.diff(hops[0]) < 0).all()
    assert hops[0][0] == approx(-0.08 * Update(gentle, gentle.start).gradient[1])
    sides = np.sign(overshooting.history.thetas[:, 1] - gentle.cost_function_at(0).optimum[1])
    assert (sides[1:] == -sides[:-1]).all() and never_rises(overshooting)
    assert share_left(overshooting) < 0.01
    assert (np.diff(flying.history.costs) > 0).all() and (np.diff(np.abs(hops[2])) > 0).all()
    assert round(alpha_limit(flying.cost_function_at(0), flying.settings), 2) == 0.58
    assert verdict(dips).summary == "local minimum" and never_rises(dips)
    assert dips.objective.minima[0][0] < dips.head.theta[0] - 2


def test_logistic_regression():
    curve, line, ring, separable, penalised = runs(12)
    best = curve.cost_function_at(0).optimum
    assert curve.start.theta[1] < 0 < best[1] < 3 and share_left(curve) < 0.05
    assert round(accuracy(curve), 2) == 0.83
    first, second, third = line.head.theta
    x = np.linspace(-2, 2, 9)
    on_boundary = np.column_stack([x, -(first + second * x) / third])
    assert line.objective.predict(line.head.theta, on_boundary) == approx(0.5)
    *_, a, b, c = ring.objective.in_data_units(ring.head.theta)
    assert b**2 < 4 * a * c and accuracy(ring) > 0.9
    assert accuracy(separable, 100) == 1 and not separable.cost_function_at(0).attained
    assert (np.diff(separable.history.costs) < 0).all()
    assert (np.diff(np.linalg.norm(separable.history.thetas[100:], axis=1)) > 0).all()
    assert penalised.stop == "converged" and accuracy(penalised) == 1


def test_lasso():
    ridge, lasso, six = runs(13)
    assert {run.stop for run in (ridge, lasso, six)} == {"converged"}
    unpenalised = ridge.objective.cost_function(0).optimum
    assert ((ridge.head.theta > 0.05) & (ridge.head.theta < unpenalised))[1:].all()
    assert lasso.head.theta[2] == 0 < lasso.head.theta[1]
    assert list(np.flatnonzero(six.head.theta == 0)) == [5, 6]
    kept = [np.flatnonzero(six.objective.solved(lam).optimum[1:]) + 1 for lam in range(8, 100)]
    assert list(dict.fromkeys(map(len, kept))) == [4, 3, 2, 1, 0]
    assert all(1 in slopes for slopes in kept if len(slopes))


def test_the_course_has_every_lesson_under_its_own_name():
    lessons = shipped_lessons()
    assert next(iter(lessons)) == "lesson-11"
    assert sorted(each.path for each in lessons.values()) == sorted(
        lessons["lesson-1"].path.parent.iterdir()
    )
    assert all(name == f"lesson-{int(each.path.name[:2])}" for name, each in lessons.items())
