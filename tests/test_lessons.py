"""Each lesson is run, and all that its words say is held against what happens.

A scene's check is given its runs, done again in NumPy. It yields each phrase that makes a claim,
with the numbers worked out afresh, and whether the claim holds. Every sentence of the answer, and
every number anywhere in the words, must be in one of those phrases.
"""

import re
from functools import cache

import numpy as np
import pytest
from pytest import approx

from gdviz.explaining.studies import basins
from gdviz.scenes.file import read_lesson, shipped_lessons
from lesson_reference import Replay, Walk

SCENES = [
    (name, place)
    for name, lesson in shipped_lessons().items()
    for place in range(1, lesson.path.read_text("utf-8").count('"caption"') + 1)
]
CHECKS = {}
SYMBOLS = {"α": "alpha", "β": "beta", "λ": "lam", "ε": "tol"}


def check(lesson, place):
    return lambda claims: CHECKS.setdefault((f"lesson-{lesson}", place), claims)


@cache
def scenes(name):
    return read_lesson(shipped_lessons()[name].path).scenes


@cache
def replayed(name, place):
    scene = scenes(name)[place - 1]
    runs = scene.run.finished(), *(other.run for other in scene.compared)
    return [Replay(run) if scene.regression else Walk(run) for run in runs]


def earlier(lesson, place):
    return replayed(f"lesson-{lesson}", place)[0]


def n(*values, digits=3):
    return ", ".join(f"{round(value, 9) + 0:.{digits}g}" for value in values).replace("-", "−")


def falls(values):
    return (np.diff(values) < 0).all()


def rises(values):
    return (np.diff(values) > 0).all()


def alternates(values):
    return (values[1:] * values[:-1] < 0).all()


def same_data(a, b):
    return np.array_equal(a.x, b.x) and np.array_equal(a.y, b.y)


def differ(a, b):
    return {name for name, value in vars(a.settings).items() if value != vars(b.settings)[name]}


def arrives_from_anywhere(run):
    return run.settings.alpha < run.limit and run.end == approx(run.best, abs=1e-3)


def test_the_course_has_every_lesson_under_its_own_name():
    lessons = shipped_lessons()
    assert next(iter(lessons)) == "lesson-11"
    folder = lessons["lesson-1"].path.parent
    assert {each.path for each in lessons.values()} == set(folder.iterdir())
    assert all(name == f"lesson-{int(each.path.name[:2])}" for name, each in lessons.items())


def test_every_scene_has_a_check():
    assert set(CHECKS) == set(SCENES)


@pytest.mark.parametrize("name, place", SCENES)
def test_a_scene_asks_before_it_answers_in_few_words(name, place):
    scene = scenes(name)[place - 1]
    words = scene.words
    assert words.caption and "?" in words.question and words.answer
    assert not scene.ended and not scene.shows_answer
    assert len(words.question) <= 80 and len(words.answer) <= 100


@pytest.mark.parametrize("name, place", SCENES)
def test_what_a_scene_says_is_what_happens(name, place):
    runs, words = replayed(name, place), scenes(name)[place - 1].words
    for each in runs:
        history = each.run.history
        assert history.thetas == approx(each.path[history.steps.astype(int)], rel=1e-6, abs=1e-6)

    text = "\n".join([words.caption, words.question, words.answer])
    unchecked = text
    for phrase, holds in CHECKS[name, place](*runs):
        assert phrase in text
        assert holds, phrase
        for found in re.finditer(re.escape(phrase), text):
            unchecked = unchecked[: found.start()] + "✓" * len(phrase) + unchecked[found.end() :]
    answer = unchecked[-len(words.answer) :]
    for sentence in re.finditer(r".+?\.(?= |$)", words.answer):
        assert "✓" in answer[slice(*sentence.span())], sentence[0]

    stated = r"([αβλε]) = (\d+(?:\.\d+)?)"
    for symbol, value in re.findall(stated, unchecked):
        assert float(value) == getattr(runs[0].settings, SYMBOLS[symbol])
    assert not re.search("[0-9]", re.sub(stated, "", unchecked))


@check(11, 1)
def first_guess(run):
    yield "Eight taxi rides", run.rows == 8
    yield "fare = θ₁ × distance", not run.path[:, 0].any()
    yield f"θ₁ = {n(run.start[1])} a km", True
    yield f"{n(run.best[1], digits=4)} a km", True
    yield "The computer found it", run.end == approx(run.best, abs=1e-3)


@check(11, 2)
def squares(run):
    yield "half their mean area", run.run.start.cost == approx(run.costs[0])
    yield "J down to 0?", True
    yield "No.", run.lowest > 0 and arrives_from_anywhere(run)
    yield "others grow", run.residuals(run.best).min() < 0 < run.residuals(run.best).max()
    yield f"The lowest J is {run.lowest:.2f}, at θ₁ = {n(run.best[1], digits=4)}", True


@check(11, 3)
def line_and_point(run):
    yield "too steep", run.start[1] > run.best[1]
    yield "Left, and down", falls(run.path[:, 1]) and falls(run.costs)
    yield "to find the lowest J", run.costs[-1] == approx(run.lowest, rel=1e-4)


@check(3, 1)
def against_the_slope(run):
    slope = run.gradient(run.start)[1]
    yield f"At θ₁ = {n(run.start[1])} the slope is g = +{n(slope)}", not run.path[:, 0].any()
    yield "Shrink.", falls(run.path[:, 1]) and falls(run.costs)
    yield "J rises to the right", run.loss(run.start + (0, 0.01)) > run.costs[0]


@check(3, 2)
def the_rule(run):
    start, slope, alpha = run.start[1], run.gradient(run.start)[1], run.settings.alpha
    yield r"\theta_1 \leftarrow \theta_1 - \alpha\,g", run.end[1] == approx(start - alpha * slope)
    yield f"θ₁ = {n(start)}, g = {n(slope)}", not run.path[:, 0].any()
    yield f"At {n(start)} − {n(alpha)} × ({n(slope)}) = {n(run.end[1])}", len(run.moves) == 1
    yield "to the right, which is downhill", run.end[1] > start and falls(run.costs)


@check(3, 3)
def braking(run):
    ratios = run.moves[1:, 1] / run.moves[:-1, 1]
    yield "They shrink.", falls(run.moves[:, 1]) and not run.path[:, 0].any()
    yield f"Each is {ratios[0]:.0%} of the last", ratios == approx(ratios[0])
    yield "the slope flattens", falls([abs(run.gradient(theta)[1]) for theta in run.path])
    yield "brakes by itself", run.settings.schedule == "constant"


@check(2, 1)
def an_intercept(run):
    before = earlier(11, 2)
    yield f"the lowest J was {before.lowest:.2f}", same_data(run, before)
    yield f"To {n(run.lowest)}, with θ₀ = {n(run.best[0])}", arrives_from_anywhere(run)
    yield f"θ₁ = {n(run.best[1])} a km", True
    yield "shrink, but never all vanish", 0 < run.lowest < before.lowest


@check(2, 2)
def the_map(run):
    yield "At the centre of the rings", run.loss(2 * run.best - run.start) == approx(run.costs[0])
    yield "from wherever you let go", arrives_from_anywhere(run)


@check(2, 3)
def the_bowl(run):
    along, across = run.in_valley / run.in_valley[:, :1]
    first, last = (move / np.linalg.norm(move) for move in run.moves[[0, -1]])
    yield "A bent one.", first @ (run.best - run.start) < 0.9 * np.linalg.norm(run.best - run.start)
    yield "the steep wall first", across[15] < 0.05 and along[15] > 0.8
    yield "then turns and follows the gentle floor", abs(first @ last) < 0.2 and along[-1] < 0.05


@check(2, 4)
def the_cost_curve(run):
    fallen = (run.costs[0] - run.costs) / (run.costs[0] - run.lowest)
    steps = np.argmax(fallen >= 0.5)
    yield f"{steps} steps, 20 or 200?", True
    yield f"Only {steps}.", True
    yield "plunges on the wall", fallen[15] > 0.95
    yield "the line is still turning", abs(run.end[1] - run.path[15, 1]) > 1


@check(4, 1)
def residuals(run):
    *others, last = misses = run.residuals(run.start)
    yield "Three rides", run.rows == 3
    yield f"θ₀ = {n(run.start[0])} and θ₁ = {n(run.start[1])}", True
    yield f"{n(*others)} and {n(last)}", True
    squared = " + ".join(map(n, misses**2))
    yield f"J = ½ × ({squared}) / {run.rows} = {n(run.costs[0])}", True
    yield f"One step brings it down to {n(run.costs[1])}", len(run.moves) == 1


@check(4, 2)
def the_gradient(run):
    misses, x = run.residuals(run.start), run.x[:, 0]
    for j, part in enumerate([misses, misses * x]):
        nudge = 1e-4 * np.eye(2)[j]
        slope = (run.loss(run.start + nudge) - run.loss(run.start - nudge)) / 2e-4
        yield rf"\frac{{\partial J}}{{\partial \theta_{j}}}", slope == approx(part.mean())
    yield f"The residuals are {n(*misses)}, at x = {n(*x)}", True
    yield f"The gradient is ({n(misses.mean(), (misses * x).mean())})", True
    yield f"({n(*run.start)}) becomes ({n(*run.end)})", True


@check(4, 3)
def both_at_once(run):
    in_turn = run.start[1] - run.settings.alpha * run.gradient([run.end[0], run.start[1]])[1]
    yield "No.", in_turn != approx(run.end[1])
    yield f"land on {n(in_turn)}, and not on {n(run.end[1])}", True
    yield "together", run.moves[0] == approx(-run.settings.alpha * run.gradient(run.start))


@check(5, 1)
def timid(run):
    yield "θ₁ alone", not run.path[:, 0].any()
    yield f"will {len(run.moves)} steps", True
    yield f"Only {1 - run.left[-1]:.0%}.", True
    yield "safe, and slow", falls(run.costs)


@check(5, 2)
def bold(run):
    yield "Yes.", run.left[-1] < 0.02
    yield "Every hop overshoots", alternates(run.path[:, 1] - run.best[1])
    yield "lands lower than it left", falls(run.costs)


@check(5, 3)
def too_bold(run):
    growth = -run.moves[1:, 1] / run.moves[:-1, 1]
    yield "No.", rises(run.left)
    yield "Each hop lands higher", rises(run.costs)
    yield f"the next is {growth[0] - 1:.0%} longer", growth == approx(growth[0])
    yield f"The limit is α = {n(run.limit)}", True


@check(5, 4)
def zigzag(run):
    along, across = run.in_valley
    yield "A zigzag.", alternates(across)
    yield "a little less each time", falls(np.abs(across))
    yield "works along the valley", falls(np.abs(along)) and run.left[-1] < 0.02


@check(5, 5)
def growing_zigzag(run):
    alone, across = earlier(5, 3), run.in_valley[1]
    yield "under the limit for θ₁ alone", run.settings.alpha < alone.limit and same_data(run, alone)
    yield "No, the zigzag grows", alternates(across) and rises(np.abs(across))
    yield f"here that is α = {n(run.limit)}", run.costs[-1] > run.costs[0]


@check(5, 6)
def fixed_alpha(run):
    yield f"tried for {scenes('lesson-5')[5].view.sweep_steps} steps", True
    yield "No.", run.settings.schedule == "constant"
    yield "shrinks to nothing", run.gradient(run.end) == approx(0, abs=1e-6)
    yield "under the limit arrives", arrives_from_anywhere(run)


@check(1, 1)
def several_dips(walk):
    yield "not the lowest", walk.above_deepest > 0.5
    yield "the dip below its start", falls(walk.path[:20, 0]) or rises(walk.path[:20, 0])
    yield "the slope is 0: a local minimum", walk.at_minimum


@check(1, 2)
def fog(walk):
    yield "two valleys", len(walk.run.objective.minima) == 2
    yield "No.", walk.above_deepest > 0.5
    yield "every direction is uphill", walk.at_minimum


@check(1, 3)
def another_start(walk, first):
    yield "The same rule", differ(walk, first) == {"start"}
    yield "a few paces", np.linalg.norm(walk.start - earlier(1, 2).start) < 0.6
    yield "Yes.", first.end == approx(earlier(1, 2).end) and walk.end[0] > 0 > first.end[0]
    yield "to the deepest point", walk.at_minimum and walk.above_deepest < 1e-3


@check(1, 4)
def coloured_starts(walk):
    around = tuple((value - 0.1, value + 0.1) for value in walk.start)
    yield "The shallow one.", walk.end == approx(earlier(1, 2).end, abs=1e-6)
    yield "The start alone decides", (basins(walk.run, around, (0, 1)).reached == 1).all()


@check(1, 5)
def one_bowl(*runs):
    yield "three starts", len({tuple(run.start) for run in runs}) == 3
    yield "One.", all(run.end == approx(runs[0].best, abs=0.01) for run in runs)
    yield "a single bowl", (np.linalg.eigvalsh(runs[0].hessian) > 0).all()


@check(7, 1)
def stopping_early(run):
    steps = 1 + np.argmax(np.abs(np.diff(run.costs)) < run.settings.tol)
    yield "No.", run.left[-1] > 0.9
    yield f"stops after {steps} steps at θ₁ = {n(run.end[1], digits=2)}", steps == len(run.moves)
    yield f"the best is {n(run.best[1])}", True
    yield "nearly flat", np.linalg.cond(run.hessian) > 1000


@check(7, 2)
def going_on(run):
    stopped = earlier(7, 1)
    steps = 1 + np.flatnonzero(np.abs(run.path[:, 1] / run.best[1] - 1) > 0.01)[-1]
    yield "the same run", np.array_equal(run.path[: len(stopped.path)], stopped.path)
    yield "within 1% of the best θ₁: 100, 1,000, or more?", steps < len(run.moves)
    yield f"About {round(steps, -4):,}.", True
    yield "no proof of arrival", np.abs(np.diff(run.costs[len(stopped.path) :])).max() < 1e-3


@check(8, 1)
def no_room_for_alpha(run):
    slow = earlier(7, 2)
    yield f"slow with α = {slow.settings.alpha}", same_data(run, slow)
    yield "No.", rises(run.costs)
    above = run.residuals(run.path).mean(axis=1)
    yield "leaps ever further over the rides", alternates(above) and rises(np.abs(np.diff(above)))
    yield f"limit α to {n(run.limit, digits=2)}", True


@check(8, 2)
def needles(run):
    yield "far from 0", run.x.min() > 5 * run.x.std()
    yield "just under the limit", 0.95 < run.settings.alpha / run.limit < 1
    yield f"will {len(run.moves)} steps", True
    covered = (run.end - run.start)[0] / (run.best - run.start)[0]
    yield f"θ₀ has covered {covered:.0%} of its way", True


@check(8, 3)
def circles(run):
    raw = earlier(8, 2)
    yield "The rings become circles", run.hessian == approx(np.eye(2))
    yield "99% of the way", True
    straight = run.path - run.best == approx(np.outer(run.left, run.start - run.best))
    yield f"{np.argmax(run.left <= 0.01)}, straight to the centre", straight
    yield "the same best line", run.residuals(run.end) == approx(raw.residuals(raw.best), abs=0.02)


@check(10, 1)
def crawling(run):
    along, across = run.in_valley / run.in_valley[:, :1]
    yield "The eight rides again", same_data(run, earlier(11, 1))
    yield "soon finds the valley's floor", across[30] < 0.05
    yield f"will {len(run.moves)} steps", True
    yield "Less than half way.", along[-1] > 0.5
    yield "it crawls", np.linalg.norm(run.moves[-1]) < np.linalg.norm(run.moves[0]) / 5


@check(10, 2)
def momentum(run, plain):
    along, across = run.in_valley / run.in_valley[:, :1]
    yield "With the same α", differ(run, plain) == {"optimizer"}
    yield "Yes.", run.costs[-1] < plain.costs[-1]
    yield "swings across the valley die away", across.min() < -0.3 and abs(across[-1]) < 0.01
    yield "its speed along it builds up", rises(-np.diff(along[:12]))
    yield "it arrives", run.left[-1] < 0.01


@check(10, 3)
def too_heavy(run, lighter):
    along, across = run.in_valley / run.in_valley[:, :1]
    yield "No.", differ(run, lighter) == {"beta"} and run.costs[-1] > lighter.costs[-1]
    yield "flies past the bottom", along.min() < -0.3
    yield "still swinging", across[-20:].min() < -0.2 and across[-20:].max() > 0.2


@check(10, 4)
def adam(run, plain):
    first, second = run.gradient(run.start)
    yield "about twice the gradient of θ₀", second / first == approx(2, abs=0.15)
    yield f"each moves by {n(run.settings.alpha)}", run.moves[0] == approx(run.settings.alpha)
    yield "does not matter to Adam", plain.moves[0, 1] / plain.moves[0, 0] == approx(second / first)


@check(6, 1)
def batch(run):
    yield f"Now {run.rows} rides", run.settings.method == "batch"
    yield f"in {len(run.moves)} steps", True
    yield f"{run.rows * len(run.moves):,}.", True
    yield "smooth", ((run.moves[1:] * run.moves[:-1]).sum(axis=1) > 0).all()
    yield "J falls every time", falls(run.costs)


@check(6, 2)
def stochastic(run):
    yield "each single row", run.settings.method == "sgd"
    yield "each row pulls", np.linalg.norm(run.moves[-100:], axis=1).mean() > 0.05
    yield f"got near on only {len(run.moves)} rows", run.left[-100:].max() < 0.2
    yield "keeps bouncing", (np.diff(run.costs[-100:]) > 0).mean() > 0.3


@check(6, 3)
def race(whole, sgd, mini):
    rows, size = whole.rows, mini.settings.batch_size
    work = {len(whole.moves) * rows, len(sgd.moves), len(mini.moves) * size}
    yield f"mini-batches of {size} rows", len(work) == 1
    yield f"the first {rows} rows? And which after {work.pop():,}?", True
    first_pass = sgd.costs[rows], mini.costs[rows // size], whole.costs[1]
    yield f"SGD leads at first, with {rows} steps to batch's one", rises(first_pass)
    yield "Mini-batch wins", mini.costs[-1] < min(sgd.costs[-1], whole.costs[-1])
    yield "far less noisy", mini.costs[-50:].std() < sgd.costs[-50 * size :].std() / 5


@check(6, 4)
def decay(run):
    lengths = np.linalg.norm(run.moves, axis=1)
    yield f"α fades from {run.settings.alpha} to 0", run.settings.schedule == "cosine"
    yield "Yes.", lengths[-100:].max() < lengths[300:400].mean() / 20
    yield "within 1% of the lowest J", run.costs[-1] < 1.01 * run.lowest


@check(9, 1)
def overfitting(run):
    held_out = run.loss(run.path, run.held_out)
    yield f"degree {run.settings.degree}", True
    yield "the solid points will fall", falls(run.costs[[0, 100, 500, -1]])
    yield "Only at first", held_out.min() < held_out[0] / 3
    yield "then it climbs", held_out[-1] > 3 * held_out.min()
    yield "that is overfitting", held_out[-1] > 10 * run.costs[-1]


@check(9, 2)
def ridge(run, free):
    charge = run.settings.lam / (2 * run.rows) * (run.end[1:] ** 2).sum()
    yield r"\frac{\lambda}{2m} \sum \theta_j^2", run.run.head.cost == approx(run.costs[-1] + charge)

    def turns(fit):
        x = np.linspace(fit.x.min(), fit.x.max(), 300)[:, None]
        return np.count_nonzero(np.diff(np.diff(fit.run.objective.predict(fit.end, x)) > 0))

    yield "the wiggles", np.array_equal(free.path, earlier(9, 1).path)
    yield "They go.", turns(run) == 1 and turns(free) > 2
    yield "the solid points a little worse", 0 < run.costs[-1] - free.costs[-1] < 0.3
    held_out = [fit.loss(fit.end, fit.held_out) for fit in (run, free)]
    yield "the held-out ones far better", held_out[0] < held_out[1] / 5


@check(9, 3)
def choosing_lambda(run):
    features, y = run.features[run.training], run.y[run.training]
    strengths = [0.001, 0.01, 0.1, 1, 10, run.settings.lam]
    fits = [
        np.linalg.solve(features.T @ features + lam * np.diag(run.slopes), features.T @ y)
        for lam in strengths
    ]
    held_out = run.loss(fits, run.held_out)
    yield "Held-out.", strengths[np.argmin(held_out)] == earlier(9, 2).settings.lam
    yield "Training always prefers a smaller λ", rises(run.loss(fits))
    yield "too stiff to fit", held_out[-1] > 2 * held_out.min()
    yield "as here", run.end == approx(fits[-1], abs=0.02)


@check(9, 4)
def shrink_factor(run):
    alpha, misses = run.settings.alpha, run.residuals(run.start)
    factors = (run.end + alpha * misses @ run.features / run.rows) / run.start
    yield r"1 - \alpha\lambda / m", factors[1] == approx(1 - alpha * run.settings.lam / run.rows)
    yield f"m = {run.rows}", True
    yield f"It is {n(factors[1])},", True
    yield "θ₀ is not shrunk", factors[0] == approx(1)


@check(12, 1)
def s_curve(run):
    chances = run.residuals(run.end) + run.y
    yield r"\sigma(z) = 1/(1 + e^{-z})", run.logistic
    yield "Longer rides are mostly paid by card", run.y[run.x[:, 0] > run.x.mean()].mean() > 0.8
    yield "No.", run.gradient(run.end) == approx(0, abs=0.005)
    own = np.where(run.y, chances, 1 - chances)
    yield "−ln(the chance given to its class)", run.run.head.cost == approx(-np.log(own).mean())
    yield "a sure mistake is very dear", run.loss(10 * run.end) > 3 * run.costs[-1]


@check(12, 2)
def boundary(run):
    x = np.linspace(-2, 2, 9)
    line = np.column_stack([x, -(run.end[0] + run.end[1] * x) / run.end[2]])
    yield "Straight.", run.settings.degree == 1
    yield "θ₀ + θ₁x₁ + θ₂x₂ = 0", run.run.objective.predict(run.end, line) == approx(0.5)


@check(12, 3)
def ellipse(run):
    a, b, c = run.run.objective.in_data_units(run.end)[3:]
    radii = np.linalg.norm(run.x, axis=1)
    yield "one class surrounds the other", radii[run.y == 0].mean() < 0.7 * radii[run.y == 1].mean()
    yield "Yes.", a > 0 and run.run.objective.predict(run.end, np.zeros((1, 2))) < 0.5
    yield f"an ellipse, with {run.accuracy(run.end):.0%} of the rows", b**2 < 4 * a * c


@check(12, 4)
def separable(run):
    yield "separate the classes perfectly", (run.accuracy(run.path[100:]) == 1).all()
    yield "No.", falls(run.costs)
    yield "they grow for ever", rises(np.linalg.norm(run.path[100:], axis=1))
    yield "there is no minimum", falls(run.loss(np.outer([1, 2, 4, 8], run.end)))


@check(12, 5)
def separable_with_ridge(run):
    yield "The same classes", same_data(run, earlier(12, 4))
    yield "Yes.", run.run.stop == "converged"
    yield "there is a minimum, and descent arrives", run.gradient(run.end) == approx(0, abs=1e-6)
    yield "every row still right", run.accuracy(run.end) == 1


@check(13, 1)
def ridge_keeps_both(run):
    yield "Distance (θ₁) matters more than luggage (θ₂)", run.best[1] > 2 * run.best[2] > 0
    yield "does θ₂ reach 0?", run.gradient(run.end) == approx(0, abs=1e-6)
    yield "No.", (run.path[:, 2] > 0.1).all()
    pull = run.settings.lam / run.rows * run.end[1:]
    yield "touch a circle", (run.hessian @ (run.best - run.end))[1:] == approx(pull, abs=1e-6)
    yield "Both slopes shrink", ((run.end > 0.1) & (run.end < run.best))[1:].all()


@check(13, 2)
def lasso_finds_a_corner(run):
    pull = run.settings.lam / run.rows
    _, strong, weak = run.gradient(run.end)
    yield "With the same", differ(run, earlier(13, 1)) <= {"penalty", "steps", "decay_steps"}
    yield "does θ₂ reach 0 now?", True
    yield "Yes, exactly.", run.end[2] == run.run.head.theta[2] == 0
    yield "the rings meet it at a corner", -strong == approx(pull) and abs(weak) < pull


def kept(run, theta):
    return [name for name, slope in zip(run.names, theta[1:], strict=True) if slope]


@check(13, 3)
def lasso_drops_the_useless(run):
    in_order = run.names == ("distance", "luggage", "waiting", "age", "number")
    yield "for distance, luggage, waiting, driver's age and cab number", in_order
    yield "θ₄ and θ₅ end at exactly 0", list(run.end[1:] == 0) == [0, 0, 0, 1, 1]
    yield "drop two of them", kept(run, run.run.cost_function_at(0).optimum) == kept(run, run.end)


@check(13, 4)
def lasso_chooses(run):
    counts = [len(kept(run, run.run.objective.solved(lam).optimum)) for lam in range(1, 80)]
    yield "Only distance.", kept(run, run.end) == ["distance"]
    yield "one by one", list(dict.fromkeys(counts)) == [5, 4, 3, 2, 1, 0]
