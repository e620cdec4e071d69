"""A path whose hops can be told apart, however closely it doubles back on itself."""

import numpy as np

from gdviz.common.types import Floats, Ints
from gdviz.figures.canvas import Canvas

# In pixels, at scale 1.
_LEAST_HOP, _LEAST_GAP, _ARROWED_HOP, _MOST_INK = 6, 11, 45, 14_000
_NEWEST = 4  # Hops that get an arrowhead.
_ALONG = np.linspace(0, 1, 21)[:, None]
_AGES = (0.55, 0.65), (0.7, 0.7), (0.85, 0.8), (1, 0.95)  # Oldest first: strength and width.


def _lengths(moves: Floats) -> Floats:
    return np.nan_to_num(np.hypot(*moves.T))


def _spaced(gaps: Floats, retraces: np.ndarray, least: float) -> Ints:
    """The points to join. Those that would smear go two at a time, so the rest still alternate."""
    pairs = len(gaps) // 2
    crowded = retraces[: 2 * pairs].reshape(-1, 2).all(axis=1)
    progress = np.cumsum(np.where(crowded, gaps[: 2 * pairs : 2].clip(max=least), least)) // least
    kept = np.ones(len(gaps) + 2, dtype=bool)
    kept[1 : 2 * pairs + 1] = np.repeat((np.diff(progress, prepend=-1) > 0) | ~crowded, 2)
    return np.flatnonzero(kept)


@np.errstate(all="ignore")
def draw_path(canvas: Canvas, points: Floats, colour: str, width: float) -> bool:
    """Says whether it drew separate hops, and not the plain line of a path that never turns."""
    unit, pixels = canvas.scale, canvas.pixels(points)
    pixels = canvas.distinct(pixels)
    moves = np.diff(pixels, axis=0)
    lengths = _lengths(moves)
    ways = moves / lengths[:, None]
    turns = np.where(lengths[1:] > _LEAST_HOP * unit, (ways[1:] * ways[:-1]).sum(axis=1), 1)
    if (turns < -0.3).sum() < 2 and not (turns < -0.98).any():
        canvas.line(points, colour, width)
        return False

    # How far each hop lands from where the one before it began: in all, and sideways.
    drifts, retraces = moves[1:] + moves[:-1], turns < -0.9
    sideways = np.nan_to_num(np.abs((drifts * ways[:-1, ::-1]) @ (1, -1)))
    in_line = sideways[retraces].sum() < 0.04 * _lengths(drifts)[retraces].sum() + 1e-6
    bowed = in_line and retraces.sum() > 0.9 * (lengths[1:] > _LEAST_HOP * unit).sum()
    kept = _spaced(_lengths(drifts) if bowed else sideways, retraces, _LEAST_GAP * unit)
    if len(kept) < len(pixels):
        canvas.legend([("", "", "(some hops not joined)")])
        canvas.dots(canvas.points(np.delete(pixels, kept, axis=0)), colour, 0.55 * width)
    starts, chords = pixels[kept[:-1], None], np.diff(pixels[kept], axis=0)[:, None]
    lengths = _lengths(chords[:, 0])
    # Hops along one line would hide each other, so each bows to its left.
    along = _ALONG if bowed else _ALONG[[0, -1]]
    arcs = starts + along * (chords + 0.55 * (1 - along) * chords[..., ::-1] * (1, -1))
    ink = np.cumsum(np.minimum(lengths, max(canvas.width, canvas.height)))
    ages = np.minimum(len(_AGES) * ink // ink[-1], len(_AGES) - 1)
    scribble = ink[-1] > _MOST_INK * unit or (lengths > 2 * _LEAST_HOP * unit).sum() > 100
    if scribble:  # Hairlines, under the newest few hops.
        ages = np.minimum(ages, len(_AGES) - 2)
        ages[-_NEWEST:] = len(_AGES) - 1
    arrowed = (lengths > _ARROWED_HOP * unit) & (np.arange(len(lengths))[::-1] < _NEWEST)
    for age, (strength, share) in enumerate(_AGES):
        shade, own = canvas.theme.faded(colour, strength), canvas.points(arcs[ages == age])
        ends = own[:, :-1].reshape(-1, 2), own[:, 1:].reshape(-1, 2)
        canvas.segments(*ends, shade, 0 if scribble and strength < 1 else share * width)
    tails, tips = canvas.points(arcs[arrowed, -2:]).transpose(1, 0, 2)
    canvas.heads(tails, tips, colour, 3.5 * width)
    if not scribble:
        canvas.dots(canvas.points(arcs[lengths > 3 * _LEAST_HOP * unit, -1]), colour, 1.2 * width)
    return True
