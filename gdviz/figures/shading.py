"""The contour plot's ground: bands of colour between levels of J, and each level's value."""

from collections.abc import Iterator

import numpy as np

from gdviz.common.text import number
from gdviz.common.types import Floats
from gdviz.descent.objectives.plane import Ellipses
from gdviz.explaining.studies import NOWHERE, Basins
from gdviz.figures.canvas import Canvas
from gdviz.figures.marks import Polygon, Rect, Text
from gdviz.figures.terrain import Terrain
from gdviz.figures.theme import Theme, mix, packed

_CROWDED = 2.2  # How many levels a label may reach across, from its middle.
# Out along one side of an ellipse and back along the other, closer together where it turns.
_OUT = (1 - np.cos(np.linspace(0, np.pi, 72))) / 2
_THERE_AND_BACK = np.r_[_OUT, _OUT[::-1], 0]
_SIDE = np.r_[np.ones(72), -np.ones(72), 1]


def _short(level: float) -> str:
    """In the fewest digits that lose none, so that 20000000 reads 2e7."""
    digits = next(
        (n for n in range(1, 15) if float(f"{level:.{n}g}") == float(f"{level:.15g}")), 15
    )
    return number(level, digits)


def line_colour(theme: Theme, share: float) -> str:
    return mix(theme.height(share), theme.ink, 0.34)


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


def _rings(canvas: Canvas, terrain: Terrain, level: float) -> list[Floats]:
    if bowl := terrain.plane.ellipses:
        radius = np.sqrt(2 * (np.array([level]) - bowl.lowest))
        return [outline for _, outline in ellipses(canvas, bowl, radius)]
    return terrain.lines(level)


def bands(terrain: Terrain, top: float) -> Iterator[tuple[float, float]]:
    """From `top` down: each level, and the place on the ramp of the ground just under it."""
    levels = [level for level in terrain.levels if level < top]
    return zip([top, *levels[::-1]], terrain.share(np.r_[levels[::-1], terrain.low]), strict=True)


def draw_ground(canvas: Canvas, terrain: Terrain) -> dict[float, list[Floats]]:
    """Returns the lines of each level."""
    theme, bowl = canvas.theme, terrain.plane.ellipses
    rings = {level: _rings(canvas, terrain, level) for level in terrain.levels}
    gaps = not bowl and np.isnan(terrain.costs).any()
    ground = theme.faded(theme.bad, 0.16) if gaps else theme.height(1)
    whole = Rect(0, 0, canvas.width + 1, canvas.height + 1)
    canvas.out.add(Polygon(whole.corners, ground, smooth=False))
    for level, share in bands(terrain, np.inf):
        for outline in rings.get(level, []) if bowl else terrain.below(level):
            canvas.fill(outline, theme.height(share))
    for level, lines in rings.items():
        for line in lines:
            canvas.contour(line, line_colour(theme, terrain.share(level)))
    if gaps:
        canvas.note("J is undefined in the tinted region")
    return rings


def _crossings(canvas: Canvas, lines: list[Floats]) -> Floats:
    """Where lines cross a mesh that is fixed to the plane, and so pans with them."""
    found = []
    starts, ends = np.vstack([p[:-1] for p in lines]), np.vstack([p[1:] for p in lines])
    moves = ends - starts
    for axis, (low, high) in enumerate(canvas.box):
        pitch = 2 ** np.round(np.log2(32 * canvas.scale / abs(canvas.per_unit[axis])))
        threads = pitch * np.arange(np.ceil(low / pitch), high / pitch)[:, None]
        thread, at = np.nonzero((threads < starts[:, axis]) != (threads < ends[:, axis]))
        along = (threads[thread] - starts[at, axis, None]) / moves[at, axis, None]
        found.append(starts[at] + along * moves[at])
    return np.vstack(found)


def draw_values(
    canvas: Canvas, terrain: Terrain, rings: dict[float, list[Floats]], estimated: bool
) -> None:
    """Each on its line, where it has room and is near the last, so that they read as a scale."""
    theme, size, view = canvas.theme, 12 * canvas.scale, np.array([canvas.width, canvas.height])
    stars = canvas.pixels(terrain.plane.minima[:40])
    taken = np.hstack([stars, np.full_like(stars, size)])  # Middles, and half sizes.
    ladder, last = np.array(terrain.levels), None
    for index, (level, lines) in enumerate(ring for ring in rings.items() if ring[1]):
        text = (("", "J = "), ("≈ ", "J ≈ "))[estimated][index == 3] + _short(level)
        half = np.add(canvas.out.measure(text, size, False), (4, -2)) / 2
        points = _crossings(canvas, lines)
        spots = canvas.pixels(points)
        free = (np.minimum(spots, view - spots) > half + size / 2).all(axis=1)
        apart = np.abs(spots[:, None] - taken[:, :2]) > half + taken[:, 2:] + size / 4
        free &= (apart[..., 0] | apart[..., 1]).all(axis=1)
        spots, slopes = spots[free], terrain.plane.gradient(points[free]) / canvas.per_unit
        true = np.abs(terrain.costs_at(points[free]) - level) < np.hypot(*slopes.T) / 2
        gap = np.abs(ladder[ladder != level] - level).min(initial=np.inf)
        # Room to spare earns nothing: it is found along the valleys, where the paths go.
        crowding = np.where(true, np.maximum(np.abs(slopes) @ half / gap, 0.8), np.inf)
        astray = slopes[:, 1] > 0 if last is None else np.hypot(*(spots - last).T) / (6 * size)
        if (crowding < _CROWDED).any():
            spot = last = spots[np.where(crowding < _CROWDED, crowding + astray, np.inf).argmin()]
            taken = np.vstack([taken, (*spot, *half)])
            backing = theme.height(terrain.share(level))
            canvas.out.add(Polygon(Rect(*spot - half, *2 * half).corners, backing, smooth=False))
            canvas.out.add(Text(text, spot[0], spot[1], theme.ink, size, anchor=0.5))


def draw_ring(canvas: Canvas, terrain: Terrain, point: Floats) -> bool:
    """The level through a point, unless it is too fine for the grid to follow."""
    if not terrain.holds(point) and not terrain.plane.ellipses:
        return False
    level = float(terrain.costs_at(point))
    lines = _rings(canvas, terrain, level) if np.isfinite(level) else []
    misses = (
        np.abs(canvas.pixels(line) - canvas.pixels(point)).max(axis=1).min() for line in lines
    )
    cell = max(canvas.width, canvas.height) / terrain.side
    if not terrain.plane.ellipses and min(misses, default=np.inf) > 1.5 * cell:
        return False
    for line in lines:
        canvas.line(line, canvas.theme.accent, 1.4, dashed=True)
    return bool(lines)


def _palette(colours: list[str]) -> np.ndarray:
    return np.array([*(0xFF000000 | packed(colour) for colour in colours), 0], dtype=np.uint32)


def draw_basins(canvas: Canvas, basins: Basins, opacity: float = 0.25) -> None:
    colours = _palette([*canvas.theme.runs[1:], canvas.theme.runs[0]])
    colours = colours & 0xFFFFFF | int(255 * opacity) << 24
    argb = np.where(basins.reached == NOWHERE, 0, colours[basins.reached % (len(colours) - 1)])
    canvas.image(argb, basins.box, smooth=True)
