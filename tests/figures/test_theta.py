"""The contour and the 3D view."""

import numpy as np
import pytest
from pytest import approx

from drawing import ALPHA, START, THEME, Drawing, X, cost, gradient, optimum, path, run_of
from gdviz.descent.running.update import GRADIENT
from gdviz.descent.suggest import resolve
from gdviz.figures.canvas import Canvas
from gdviz.figures.intentions import Action
from gdviz.figures.marks import Tiles
from gdviz.figures.recorder import Recorder
from gdviz.figures.shading import ellipses
from reference import synthetic


def test_the_path_joins_each_theta_and_the_star_is_the_optimum():
    contour = Drawing("contour")
    assert contour.lines(THEME.accent)[0] == approx(path(3))
    assert contour.circles(outline=THEME.accent)[0] == approx(START)
    assert contour.circles(fill=THEME.accent)[0] == approx(path(3)[-1])
    assert contour.stars(THEME.ink)[0] == approx(optimum())


@pytest.mark.parametrize("offset", [0, 1e4])
@pytest.mark.parametrize("zoom", [1, 1e3, 1e7])
def test_contours_are_true_to_a_fraction_of_a_pixel_at_any_zoom(offset, zoom):
    plane = resolve(synthetic(offset=offset), {"scale": "none"}).cost_function_at(0).plane((0, 1))
    extent = 1 / np.linalg.norm(plane.root, axis=0)
    middle = plane.centre + np.array([3, 0.5]) * extent
    box = np.column_stack([middle - 5 * extent / zoom, middle + 5 * extent / zoom])
    canvas = Canvas(Recorder(), box, (800, 600), THEME, 1)
    ((_, outline),) = ellipses(canvas, plane, plane.radius(middle[None]))
    chords = (outline[1:] + outline[:-1]) / 2
    chords = chords[(np.abs(canvas.pixels(chords) - (400, 300)) < (400, 300)).all(axis=1)]
    rise_per_pixel = np.linalg.norm(plane.gradient(chords) / canvas.per_unit, axis=1)
    assert len(chords) > 10
    assert (np.abs(plane.cost(chords) - plane.cost(middle)) / rise_per_pixel).max() < 0.5


def test_the_arrow_is_minus_alpha_times_the_gradient_and_so_are_its_parts():
    here = path(1)[-1]
    move = -ALPHA * gradient(here)
    shaft = Drawing("contour", run_of(1)).segments(THEME.spark)[0][0]
    assert shaft == approx(np.array([here, here + move]))
    parts = Drawing("contour", run_of(1), phase=GRADIENT).segments(THEME.spark)[0][:2]
    assert parts[:, 1] - parts[:, 0] == approx(np.diag(move))


def test_the_field_points_downhill():
    arrows = Drawing("contour", overlays=("field",)).segments(THEME.quiet)[0]
    shafts = arrows[: len(arrows) // 3]
    ratios = (shafts[:, 1] - shafts[:, 0]) / [-gradient(tail) for tail in shafts[:, 0]]
    assert len(shafts) > 50 and ratios.min() > 0 and ratios[:, 0] == approx(ratios[:, 1])


def test_the_hessians_axes_are_its_eigenvectors():
    contour, hessian = Drawing("contour", overlays=("hessian",)), X.T @ X / len(X)
    values = np.linalg.eigvalsh(hessian)[::-1]
    for name, each, (a, b) in zip(
        ("steep", "flat"), values, contour.dashes(THEME.ink), strict=True
    ):
        assert (
            hessian @ (b - a) == approx(each * (b - a)) and f"{name}: {each:.3g}" in contour.words
        )


def test_equal_axes_have_one_scale_even_in_the_first_picture():
    contour = Drawing("contour", equal_axes=True)
    across, up = np.ptp(contour.box, axis=1) / contour.area[2:]
    assert across == approx(up)


def test_a_click_sets_the_start_and_a_drag_of_the_dot_sets_theta():
    figure, to = Drawing("contour").figure, np.array([1.25, 2.5])
    assert figure.clicked_at(to) == Action.SET_START((1.25, 2.5))
    action, (theta,) = figure.grab_at(path(3)[-1])(to)
    assert action is Action.SET_THETA and theta == approx(to)
    assert figure.grab_at(optimum()) is None


BOX = (-3, 7), (-2, 6)


def seen_from(turn, tilt):
    return Drawing("surface", camera=(turn, tilt, 1), zoom={"contour": BOX})


def flat(thetas):
    return (thetas - np.array([2, 2])) / (5, 4)


def test_from_above_the_surface_is_the_contour_and_it_turns_about_its_middle():
    for turn, turned in (0, flat), (90, lambda thetas: flat(thetas)[..., ::-1] * (-1, 1)):
        above = seen_from(turn, 90)
        assert above.stars(THEME.ink)[-1] == approx(turned(optimum()))
        assert above.circles(fill=THEME.accent)[-1] == approx(turned(path(3)[-1]))
        assert above.lines(THEME.accent)[0][0] == approx(turned(path(0)[0]))


def test_the_height_of_the_ball_and_of_every_tile_is_j():
    steep, above = seen_from(0, 85), seen_from(0, 90)
    # Both views list the tiles from back to front, so in the same order.
    tilted, places = (view.units(view.of(Tiles)[0].corners) for view in (steep, above))
    tilt = np.radians(85)
    heights = (tilted - places * np.sin(tilt))[..., 1] / np.cos(tilt)
    costs, inner = cost(places * (5, 4) + 2), heights < heights.max() - 1e-9
    rise, floor = np.polyfit(costs[inner], heights[inner], 1)
    assert rise > 0 and heights[inner] == approx(floor + rise * costs[inner])
    assert heights.max() == approx(floor + rise * costs[~inner], abs=1e-3)
    shadow, ball = seen_from(0, 0).dashes(THEME.accent)[-1]
    assert ball == approx([flat(path(3)[-1])[0], floor + rise * cost(path(3)[-1])])
    assert shadow[0] == approx(ball[0]) and shadow[1] < heights.min()
    assert np.diff(places[..., 1].mean(axis=1)).max() < 1e-9


def test_a_whole_bowl_has_a_level_rim_above_the_start():
    side = Drawing("surface", camera=(0, 0, 1))
    corners = side.units(np.vstack([tiles.corners for tiles in side.of(Tiles)])).reshape(-1, 2)
    rim = corners[np.isclose(corners[:, 1], corners[:, 1].max())]
    assert np.ptp(rim[:, 0]) == approx(np.ptp(corners[:, 0]))
    assert side.circles(outline=THEME.accent)[0][1] < rim[0, 1]


def test_a_hill_hides_what_is_behind_it_and_the_surface_hides_the_floor():
    run = run_of(300, "2*exp(-y^2) + x^2/9 + y^2/9", start=(0, 3))
    near, far, above = (
        Drawing("surface", run, camera=camera) for camera in [(180, 4, 1), (0, 4, 1), (0, 90, 1)]
    )
    for drawing, shown in (far, [0]), (above, [1]):
        ends = drawing.dashes(THEME.accent)[-1]  # Of the line from the shadow up to the ball.
        assert drawing.circles(fill=THEME.accent) == [approx(end) for end in ends[shown]]
    assert near.circles(fill=THEME.accent)[0] == approx(near.dashes(THEME.accent)[-1][0])


def test_the_ball_is_seen_through_the_near_wall_of_a_bowl():
    low = Drawing("surface", run_of(40), camera=(45, 15, 1))
    assert [tiles.opacity < 1 for tiles in low.of(Tiles)] == [False, True]
    assert low.circles(fill=THEME.accent) == [approx(end) for end in low.dashes(THEME.accent)[-1]]


def test_a_drag_turns_the_surface():
    drag = seen_from(10, 40).figure.grab_at(np.zeros(2))
    assert drag(np.array([0.5, 0.25])) == Action.CHANGE_VIEW({"camera": (45, 22.5, 1)})
