"""The contour plot's background: exact ellipses for a bowl, traced lines for a landscape."""

from collections.abc import Iterator

import numpy as np

from gdviz.common.types import Floats
from gdviz.descent.objectives.plane import LARGEST_COST, Ellipses, Plane, grid
from gdviz.explaining.studies import NOWHERE, Basins
from gdviz.figures.canvas import Canvas
from gdviz.figures.marks import Polygon, Rect
from gdviz.figures.theme import Theme, mix, packed

_LEVELS = 12
# Out along one side of an ellipse and back along the other, closer together where it turns.
_OUT = (1 - np.cos(np.linspace(0, np.pi, 72))) / 2
_THERE_AND_BACK = np.r_[_OUT, _OUT[::-1], 0]
_SIDE = np.r_[np.ones(72), -np.ones(72), 1]


def shade(theme: Theme, height: float) -> str:
    return theme.height(height)


def _line_colour(theme: Theme, height: float) -> str:
    return mix(shade(theme, height), theme.quiet, 0.32)


def ellipses(canvas: Canvas, plane: Ellipses, radii: Floats) -> Iterator[tuple[float, Floats]]:
    """The visible part of each contour, as a closed outline that is true at any zoom."""
    _, (steep, flat), axes = np.linalg.svd(plane.root / canvas.per_unit)
    middle = np.array([canvas.width, canvas.height]) / 2
    # In pixels along the ellipse's own axes, where the view is a small window on a long shape.
    across_at, along_at = axes @ (middle - canvas.pixels(plane.centre))
    reach = np.hypot(*middle) + 40
    for radius in radii:
        length = radius / flat if flat else np.inf
        low, high = max(along_at - reach, -length), min(along_at + reach, length)
        if not (low < high and steep):
            continue
        along = low + (high - low) * _THERE_AND_BACK
        half = radius / steep * np.sqrt(np.maximum(1 - (along / length) ** 2, 0))
        outline = np.column_stack([(half * _SIDE - across_at).clip(-3e4, 3e4), along - along_at])
        yield radius, canvas.points(middle + outline @ axes)


def draw_bowl(canvas: Canvas, plane: Ellipses) -> None:
    radii = plane.radius(grid(canvas.box, 33, 33))
    inside = all(low <= c <= high for c, (low, high) in zip(plane.centre, canvas.box, strict=True))
    low, high = 0 if inside else radii.min(), radii.max()
    if not high > low:
        return
    # Multiples of a round spacing, so that the contours hold still while the view pans.
    spacing = 2 ** (np.round(2 * np.log2((high - low) / _LEVELS)) / 2)
    multiples = np.arange(np.ceil(high / spacing), np.floor(low / spacing) - 1, -1)
    levels = spacing * np.r_[multiples[multiples > 0], [0.5, 0.2] if low < spacing else []]
    ground = Rect(0, 0, canvas.width + 1, canvas.height + 1)
    canvas.out.add(Polygon(ground.corners, shade(canvas.theme, 1), smooth=False))
    for level, outline in ellipses(canvas, plane, levels):
        height = min(max((level - low) / (high - low), 0), 1) ** 0.75
        canvas.fill(outline, shade(canvas.theme, height))
        canvas.contour(outline, _line_colour(canvas.theme, height))


def heights(costs: Floats) -> tuple[Floats, Floats]:
    """Costs on a scale from 0 to 1 that spreads them fairly evenly; and that scale's 33 marks."""
    finite = costs[np.isfinite(costs)]
    if not len(finite):
        return np.full_like(costs, np.nan), np.zeros(33)
    ranked = np.quantile(finite[:: len(finite) // 3000 + 1], np.linspace(0, 1, 33))
    even = np.linspace(ranked[0], ranked[-1], 33)
    # By rank where a few peaks tower over the rest, and evenly where there is a plateau.
    marks = np.minimum(ranked, even)
    marks[0], marks[-1] = finite.min(), finite.max()
    return np.interp(costs, marks, np.linspace(0, 1, 33)), marks


def _palette(colours: list[str]) -> np.ndarray:
    return np.array([*(0xFF000000 | packed(colour) for colour in colours), 0], dtype=np.uint32)


def draw_basins(canvas: Canvas, basins: Basins, opacity: float = 0.4) -> None:
    colours = _palette([*canvas.theme.runs[1:], canvas.theme.runs[0]])
    colours = colours & 0xFFFFFF | int(255 * opacity) << 24
    argb = np.where(basins.reached == NOWHERE, 0, colours[basins.reached % (len(colours) - 1)])
    canvas.image(argb, basins.box, smooth=True)


def draw_landscape(canvas: Canvas, land: Plane) -> None:
    from contourpy import contour_generator

    side = 90 if canvas.hurried else 260
    points = grid(canvas.box, side, side)
    costs = land.cost(points)
    costs[~(np.abs(costs) < LARGEST_COST)] = np.nan
    height, marks = heights(costs)
    palette = _palette([shade(canvas.theme, k / 63) for k in range(64)])
    palette[-1] = 0xFF000000 | packed(canvas.theme.faded(canvas.theme.bad, 0.16))
    canvas.image(palette[np.nan_to_num(height * 63, nan=64).astype(int)], canvas.box, smooth=True)
    if np.isfinite(costs).any():
        tracer = contour_generator(points[..., 0], points[..., 1], costs)
        for level, share in [
            ((3 * marks[0] + marks[1]) / 4, 0),
            *((marks[k], k / 32) for k in range(1, 32, 2)),
        ]:
            for line in tracer.lines(level)[:300]:
                canvas.contour(line, _line_colour(canvas.theme, share))
    if np.isnan(costs).any():
        canvas.note("J is undefined in the tinted region")
