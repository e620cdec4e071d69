"""Optional layers on the contour plot."""

import numpy as np

from gdviz.common.text import number, theta_name
from gdviz.common.types import Floats
from gdviz.descent.objectives.bowl import Bowl
from gdviz.descent.objectives.plane import Ellipses, Plane, grid
from gdviz.descent.objectives.regression import Regression
from gdviz.descent.penalties import toward_zero
from gdviz.descent.running.update import Update
from gdviz.explaining.studies import RidgePath
from gdviz.figures.canvas import Canvas, Key

_FAN_BATCHES = 40


def draw_field(canvas: Canvas, plane: Plane) -> None:
    """The way that a step goes from each point; longer where it is steeper."""
    pitch = 42 * canvas.scale
    points = grid(canvas.box, int(canvas.width / pitch) + 2, int(canvas.height / pitch) + 2)
    points = points[1:-1, 1:-1].reshape(-1, 2)
    moves = np.nan_to_num(-plane.gradient(points) * canvas.per_unit, posinf=0, neginf=0)
    lengths = np.hypot(*moves.T)[:, None]
    if len(points):
        moves *= 0.7 * pitch * (lengths / lengths.max()) ** 0.35 / lengths
        canvas.arrows(points, points + moves / canvas.per_unit, canvas.theme.quiet, 1, 5)


def draw_axes(canvas: Canvas, plane: Ellipses) -> None:
    _, roots, axes = np.linalg.svd(plane.root)
    ratio = (roots[0] / roots[1]) ** 2 if roots[1] else np.inf
    for axis, root, name in zip(axes, roots, ("steep", "flat"), strict=True):
        arm = axis * 0.3 * min(canvas.width, canvas.height) / np.hypot(*axis * canvas.per_unit)
        arm *= np.sign(arm[0]) or 1
        canvas.line([plane.centre - arm, plane.centre + arm], canvas.theme.ink, 1.2, dashed=True)
        side = 1, int(np.sign(arm[1]))
        canvas.text(plane.centre + arm, f"{name}: {number(root**2, 3)}", canvas.theme.ink, side)
    canvas.note(f"κ = steep ÷ flat = {number(ratio, 3)}")


def draw_ridge_path(canvas: Canvas, ridge: RidgePath, pair: list[int]) -> list[Key]:
    colour = canvas.theme.ink
    canvas.line(np.vstack([ridge.unpenalised, ridge.optima])[:, pair], colour, 1.4, dashed=True)
    keys: list[Key] = [("dashes", colour, "as λ grows")]
    for minimum in ridge.unpenalised:
        canvas.mark(minimum[pair], "hollow star", colour, 4.5)
        keys.insert(0, ("hollow star", colour, "minimum at λ = 0"))
    return keys


def penalty_reach(bowl: Bowl, pair: list[int]) -> float:
    """The size of the diamond, or of the circle, that passes through the minimum."""
    return float(np.linalg.norm(bowl.optimum[pair], 1 if bowl.corner else 2))


def draw_penalty(canvas: Canvas, plane: Plane, bowl: Bowl, pair: list[int]) -> None:
    """The minimum is where a ring of the rest of J first touches the penalty's shape."""
    from contourpy import contour_generator

    def unpenalised(points: Floats) -> Floats:
        return plane.cost(points) - bowl.strength * bowl.rule.function(points).sum(axis=-1)

    theme, turns = canvas.theme, np.linspace(0, 2 * np.pi, 5 if bowl.corner else 121)
    outline = penalty_reach(bowl, pair) * np.column_stack([np.cos(turns), np.sin(turns)])
    canvas.across(0, theme.quiet, 0.8, dashed=False)
    canvas.upright(0, theme.quiet, 0.8, dashed=False)
    canvas.fill(outline, theme.ink, 0.14, smooth=True)
    canvas.line(outline, theme.ink, 2)
    points = grid(canvas.box, *[60 if canvas.hurried else 160] * 2)
    costs, touching = unpenalised(points), float(unpenalised(bowl.optimum[pair]))
    tracer = contour_generator(points[..., 0], points[..., 1], costs)
    for share, width in ((1, 2), (4 / 9, 1), (1 / 9, 1)):
        for ring in tracer.lines(touching - (1 - share) * (touching - costs.min())):
            canvas.line(ring, theme.data, width)


def penalty_keys(canvas: Canvas, bowl: Bowl, pair: list[int]) -> list[Key]:
    terms = (f"|{name}|" if bowl.corner else f"{name}²" for name in map(theta_name, pair))
    size = penalty_reach(bowl, pair) ** (1 if bowl.corner else 2)
    whose = "the" if len(bowl.optimum) == 3 else "their"
    return [
        ("line", canvas.theme.ink, f"{' + '.join(terms)} = {number(size, 3)}"),
        ("line", canvas.theme.data, f"J without {whose} penalty"),
    ]


def draw_fan(canvas: Canvas, update: Update, model: Regression, pair: list[int]) -> list[Key]:
    """The plain steps that other batches of this size would make, round the full gradient's."""
    theme, theta = canvas.theme, update.before.theta
    size = min(update.size if update.rows is not None else 1, 500)
    rows = np.random.RandomState(0).randint(model.rows, size=_FAN_BATCHES * size)
    x, y, predictions = model.batch(theta, rows)
    gradients = ((predictions - y)[:, None] * x).reshape(_FAN_BATCHES, size, -1).mean(axis=1)
    gradients = np.vstack([gradients, model.training_loss.gradient(theta)])
    moved = theta - update.alpha * (gradients + update.penalty_gradient)
    moved[:, 1:] = toward_zero(moved[:, 1:], update.alpha * update.corner)
    ends, full = moved[:-1, pair], moved[-1]
    pale = theme.faded(theme.spark, 0.55)
    canvas.segments(np.tile(theta[pair], (_FAN_BATCHES, 1)), ends, pale, 1)
    canvas.arrows(theta[pair], full[pair], theme.ink, 2)
    return [
        ("line", pale, "other batches" if size > 1 else "single rows"),
        ("arrow", theme.ink, "all rows"),
    ]
