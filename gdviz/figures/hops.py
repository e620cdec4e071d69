"""A path whose hops can be told apart, however closely it doubles back on itself."""

import numpy as np

from gdviz.common.types import Floats, Ints
from gdviz.figures.canvas import Canvas

# In pixels, at scale 1.
_LEAST_HOP, _LEAST_GAP, _ARROWED_HOP, _LONG_HOP, _MOST_INK = 6, 11, 45, 280, 12_000
_NEWEST, _MOST_HOPS = 4, 100  # That get an arrowhead, and that are not yet a scribble.
_IN_LINE = 0.06, 0.16  # The sideways share of a hop's drift, for a full bow and for none.
_ALONG = np.linspace(0, 1, 21)[:, None]
_AGES = (0.64, 0.65), (0.76, 0.7), (0.88, 0.8), (1, 0.95)  # Oldest first: strength and width.


def _lengths(moves: Floats) -> Floats:
    return np.fmin(np.hypot(*moves.T), 1e150)


def _spaced(gaps: Floats, retraces: np.ndarray, least: float) -> Ints:
    """The points to join. Those that would smear go two at a time, so the rest still alternate."""
    pairs = len(gaps) // 2
    crowded = retraces[: 2 * pairs].reshape(-1, 2).all(axis=1)
    progress = np.cumsum(np.where(crowded, gaps[: 2 * pairs : 2].clip(max=least), least)) // least
    kept = np.ones(len(gaps) + 2, dtype=bool)
    kept[1 : 2 * pairs + 1] = np.repeat((np.diff(progress, prepend=-1) > 0) | ~crowded, 2)
    return np.flatnonzero(kept)


@np.errstate(all="ignore")
def draw_path(
    canvas: Canvas, points: Floats, colour: str, width: float, hops: bool = False
) -> bool:
    """As separate hops if it doubles back, or if told to. Says whether it was."""
    unit, pixels = canvas.scale, canvas.distinct(canvas.pixels(points))
    moves = np.diff(pixels, axis=0)
    lengths = _lengths(moves)
    ways, seen = moves / lengths[:, None], lengths[1:] > _LEAST_HOP * unit
    turns = np.where(seen, (ways[1:] * ways[:-1]).sum(axis=1), 1)
    if not (hops or (turns < -0.3).sum() > 1 or (turns < -0.98).any()):
        canvas.line(points, colour, width)
        return False

    # How far each hop lands from where the one before it began: in all, and sideways.
    drifts, retraces = moves[1:] + moves[:-1], turns < -0.9
    sideways = np.fmax(np.abs((drifts * ways[:-1, ::-1]) @ (1, -1)), 0)
    retraces &= retraces.sum() > 0.35 * seen.sum()  # Noise doubles back only by chance.
    # Hops along one line would hide each other, so the more nearly they do, the more they bow.
    bows = np.interp(sideways / (_lengths(drifts) + 1e-6), _IN_LINE, (1, 0)) * retraces
    # One that went on to leave the line would cross its own bows.
    bows[retraces] = np.minimum.accumulate(bows[retraces][::-1])[::-1]
    bows *= not hops and retraces.sum() > 0.9 * seen.sum()
    # A long hop's thin V needs a wider mouth.
    gaps = sideways / np.maximum(lengths[1:] / (_LONG_HOP * unit), 1)
    kept = _spaced(gaps + bows * _lengths(drifts), retraces, _LEAST_GAP * unit)
    if len(kept) < len(pixels):
        canvas.legend([("", "", "(hops thinned)")])
        canvas.dots(canvas.points(np.delete(pixels, kept, axis=0)), colour, 0.55 * width)
    _draw_fading(canvas, pixels[kept], np.r_[bows[:1], bows, 0][kept[1:] - 1], colour, width)
    return True


def _draw_fading(canvas: Canvas, pixels: Floats, bows: Floats, colour: str, width: float) -> None:
    chords, along = np.diff(pixels, axis=0)[:, None], _ALONG if bows.any() else _ALONG[[0, -1]]
    leftward = 0.55 * bows[:, None, None] * chords[..., ::-1] * (1, -1)
    arcs = canvas.points(pixels[:-1, None] + along * (chords + (1 - along) * leftward))
    lengths = _lengths(chords[:, 0]).clip(1e-9, max(canvas.width, canvas.height)) / canvas.scale
    ink, newest = np.cumsum(lengths), len(_AGES) - 1
    ages = np.minimum(len(_AGES) * ink // ink[-1], newest)
    scribble = (lengths > _LEAST_HOP).sum() > _MOST_HOPS
    if scribble:  # Thin, under its newest few hops.
        ages = np.where(np.arange(len(ink))[::-1] < _NEWEST, newest, ages.clip(0, newest - 1))
    for age, (strength, share) in enumerate(_AGES):
        if scribble and age < newest:
            share = 0.55 * (ink[-1] < _MOST_INK)
        if len(own := arcs[ages == age]):
            joined = np.vstack([own[:, :-1].reshape(-1, 2), own[-1, -1]])
            canvas.line(joined, canvas.theme.faded(colour, strength), share * width)
    arrowed = arcs[-_NEWEST:][lengths[-_NEWEST:] > _ARROWED_HOP]
    canvas.heads(arrowed[:, -2], arrowed[:, -1], colour, 3.5 * width)
    if not scribble:
        canvas.dots(arcs[lengths > 3 * _LEAST_HOP, -1], colour, 1.2 * width)
