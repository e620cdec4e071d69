"""Hops that can be told apart, arrows at the edge, legends out of the way, and the colours."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from pytest import approx

from drawing import DATA, THEME, Drawing, X, cost, optimum, path, run_of
from gdviz.figures.canvas import Canvas
from gdviz.figures.hops import draw_path
from gdviz.figures.marks import Polygon, Segments, Text
from gdviz.figures.picture import Picture
from gdviz.figures.recorder import Group, Recorder
from gdviz.figures.theme import THEMES, rgb
from gdviz.scenes.scene import ComparedRun, Scene

LIMIT = 2 / np.linalg.eigvalsh(X.T @ X / len(X))[-1]


def blank():
    """Its units are its pixels."""
    return Canvas(Recorder(), ((0, 600), (400, 0)), (600, 400), THEME, 1)


def hops(points):
    canvas = blank()
    assert draw_path(canvas, points, THEME.accent, 2.4)
    return canvas, [mark for mark in canvas.out.marks if isinstance(mark, Segments)]


def pointers(marks):
    return [m for m in marks if isinstance(m, Polygon) and len(m.points) == 7]


@pytest.mark.parametrize("steps", [150, 401, 900])
@pytest.mark.parametrize("growth", [0.3, 1, 3])
def test_a_dense_zigzag_is_thinned_to_one_of_its_own_points_with_gaps_between(steps, growth):
    k = np.arange(steps + 1)
    points = np.column_stack([50 + 400 * k / steps, 200 + 60 * (-1) ** k * growth ** (k / steps)])
    canvas, strokes = hops(points)
    ends = np.vstack([mark.ends for mark in strokes])
    assert ends[0, :2] == approx(points[0]) and ends[-1, 2:] == approx(points[-1])
    assert ends[1:, :2] == approx(ends[:-1, 2:])
    assert np.linalg.norm(ends[:, None, :2] - points, axis=2).min(axis=1) == approx(0, abs=1e-9)
    assert (np.diff(np.sign(ends[:, 3] - ends[:, 1])) != 0).all()
    assert 25 < len(ends) < 90 and "thinned" in canvas.keys[0][2]
    paleness = [sum(rgb(mark.colour)) for mark in strokes]
    assert paleness == sorted(set(paleness), reverse=True) and strokes[-1].colour == THEME.accent


def test_a_zigzag_that_dies_away_along_a_valley_is_not_bowed():
    k = np.arange(200)
    points = np.column_stack([300 - 0.3 * k, 200 + 180 * (-0.975) ** k])
    ends = np.vstack([mark.ends for mark in hops(points)[1]])[:, 2:]
    assert np.linalg.norm(ends[:, None] - points, axis=2).min(axis=1) == approx(0, abs=1e-9)


def test_hops_that_fall_into_line_are_all_still_drawn():
    k = np.arange(16)
    points = np.column_stack([300 + 60 * (-1.1) ** k, 200 + 80 * 0.4**k])
    assert not hops(points)[0].keys


def test_hops_along_one_line_bow_to_either_side_of_it():
    points = np.column_stack([300 + 30 * (-1.3) ** np.arange(8), np.full(8, 200)])
    drawn = np.vstack([mark.ends for mark in hops(points)[1]])[:, 2:]
    landed = np.abs(drawn[:, 1] - 200) < 1e-9
    assert drawn[landed] == approx(points[1:])
    arcs = np.split(drawn[:, 1] - 200, np.flatnonzero(landed)[:-1] + 1)
    bulges = np.array([arc[np.abs(arc).argmax()] for arc in arcs])
    assert bulges[1:] / bulges[:-1] == approx(-1.3, rel=0.05)


@pytest.mark.parametrize(
    "key, settings", [("contour", {}), ("curve", {"intercept": False, "start": (-1,)})]
)
def test_the_frame_holds_still_through_a_short_run_that_overshoots(key, settings):
    limit = 2 / np.mean(X[:, 1] ** 2) if settings else LIMIT
    run = run_of(0, alpha=1.03 * limit, **settings)
    run = run.changed(0, replace(run.settings, steps=20))
    figure, boxes = Drawing(key, run).figure, set()
    for steps in range(21):
        figure.present(Picture(Scene.of(run.advanced(steps))), THEME, 1, figure.size)
        boxes.add(figure.box)
    assert len(boxes) == 1


@pytest.mark.parametrize("excess, steps, whole", [(1.02, 40, 41), (4, 5, 4), (1.005, 500, 200)])
def test_too_large_an_alpha_keeps_its_first_hops_and_all_of_j_in_view(excess, steps, whole):
    run, thetas = run_of(steps, alpha=excess * LIMIT), path(steps, excess * LIMIT)
    contour, curve = Drawing("contour", run), Drawing("cost", run)
    assert len(contour.in_view(thetas[:whole])) == whole and len(contour.in_view(optimum()))
    assert len(pointers(contour.inside)) == (not len(contour.in_view(thetas[-1])))
    tip = curve.circles(fill=THEME.accent)[0]
    logarithmic = any("log scale" in word for word in curve.words)
    assert (10 ** tip[1] if logarithmic else tip[1]) == approx(cost(thetas[-1]))
    assert tip[1] > curve.box[1].mean() and len(curve.in_view(tip))


@pytest.mark.parametrize("far", [1e3, 1e30, 1e300])
@pytest.mark.parametrize("way", [(1, 0), (0, -1), (-1, 1), (-1, 0)])
def test_an_arrow_at_the_edge_points_to_what_has_left(way, far):
    canvas = blank()
    canvas.pointer(np.add((300, 200), np.multiply(way, far)), THEME.accent)
    (arrow,) = pointers(canvas.out.marks)
    heading = arrow.points[0] - arrow.points[3:5].mean(axis=0)
    assert heading @ way / np.hypot(*heading) / np.hypot(*way) > 0.99
    assert (arrow.points >= 0).all() and (arrow.points <= (600, 400)).all()


@pytest.mark.parametrize("points", [(5, 5), [(-50, 9), (900, 9)], (np.nan, 1), np.empty((0, 2))])
def test_there_is_no_arrow_to_what_is_in_view_or_nowhere(points):
    canvas = blank()
    canvas.pointer(points, THEME.accent, "it")
    assert not canvas.out.marks


def test_a_zoom_away_from_the_run_points_to_its_start_its_tip_and_the_minimum():
    drawn = Drawing("contour", zoom={"contour": ((50, 60), (50, 60))})
    assert len(pointers(drawn.inside)) == 3


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("key", ["fit", "cost", "contour", "sweep", "ridge"])
def test_no_legend_overlaps_the_plot_or_other_words_at_any_size(key, seed):
    random = np.random.RandomState(seed)
    run = run_of(random.randint(30), DATA, validation=0.2, lam=random.choice([0, 3]))
    drawn, recorder = Drawing(key, run), Recorder()
    compared = tuple(ComparedRun(f"run {i}" + " long" * i, run, colour=i) for i in range(seed))
    picture = replace(drawn.figure.picture, scene=replace(Scene.of(run), compared=compared))
    scale = random.uniform(1, 1.8)
    size = random.randint(240, 900) * scale, random.randint(180, 600) * scale
    drawn.figure.present(picture, THEME, scale, size)
    drawn.figure.render(recorder)
    (area,) = {mark.area for mark in recorder.marks if isinstance(mark, Group)}
    texts = [mark for mark in recorder.marks if isinstance(mark, Text)]
    keys = [m for m in texts if m.size == 11.5 * scale]
    boxes = [_box(m) for m in texts if not m.upright]
    assert keys and area.height > 0.35 * size[1]
    for left, top, right, bottom in map(_box, keys):  # All else is cut off at the area's edge.
        assert top > area.top + area.height and bottom <= size[1] and 0 <= left < right <= size[0]
    for a, b in ((a, b) for a in map(_box, keys) for b in boxes if a != b):
        assert min(a[2], b[2]) <= max(a[0], b[0]) + 0.01 or min(a[3], b[3]) <= max(a[1], b[1])


def _box(text):
    width = Recorder.measure(text.text, text.size, text.bold)[0]
    left = text.x - text.anchor * width
    return left, text.y - text.size / 2, left + width, text.y + text.size / 2


def test_the_plot_holds_still_as_keys_come_and_go():
    figure, areas = Drawing("contour", run_of(0), size=(300, 400)).figure, set()
    for run in (run_of(0), run_of(2), run_of(10**5)):
        figure.present(Picture(Scene.of(run)), THEME, 1, figure.size)
        figure.render(Recorder())
        areas.add(figure.area)
    assert len(areas) == 1


@pytest.mark.parametrize("key", ["contour", "cost", "coefficients", "sweep", "ridge"])
def test_a_hidden_answer_has_no_star_or_line(key):
    def answers(hidden):
        drawn = Drawing(key, run_of(validation=0.2), hide_answer=hidden)
        return drawn.stars(THEME.ink) + drawn.dashes(THEME.ink)

    assert answers(False) and not answers(True)


# Full colour vision, then no red, green or blue cones (Machado, Oliveira and Fernandes, 2009).
EYES = np.array([
    np.eye(3),
    [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
])  # fmt: skip
TO_XYZ = np.array([[0.434, 0.376, 0.19], [0.2126, 0.7152, 0.0722], [0.0177, 0.1095, 0.8728]])


def difference(*colours):
    """The least CIE76 distance between two colours, for any of those eyes."""
    light = ((np.array([rgb(colour) for colour in colours]) / 255 + 0.055) / 1.055) ** 2.4
    x, y, z = np.cbrt(TO_XYZ @ (EYES @ light.T).clip(1e-3, 1)).transpose(1, 0, 2)
    return np.linalg.norm(np.diff([116 * y, 500 * (x - y), 200 * (y - z)]), axis=0).min()


@pytest.mark.parametrize("name", THEMES)
def test_each_meaning_has_a_colour_of_its_own_that_stands_out_from_the_ramp(name):
    theme = THEMES[name]
    meanings = (*theme.runs, *theme.classes, theme.spark, theme.ink, theme.data)
    assert not [pair for pair in combinations(meanings, 2) if difference(*pair) < 10]
    grounds = [(run, ground) for run in theme.runs[:4] for ground in (*theme.ramp, theme.paper)]
    assert not [pair for pair in grounds if difference(*pair) < 18]
