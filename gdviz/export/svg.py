"""Recorded marks as SVG."""

import base64
import html
import io
import re

import numpy as np
import PIL.Image

from gdviz.common.latex import EM
from gdviz.common.types import Floats
from gdviz.figures import marks
from gdviz.figures.recorder import FONTS, Group

STYLE = f'fill="none" stroke-linejoin="bevel" font-family="{FONTS}"'
_NOT_XML = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")
_ANCHORS = {0: "start", 0.5: "middle", 1: "end"}


def _tag(name: str, content: str = "", **attributes: object) -> str:
    pairs = "".join(
        f' {key.replace("_", "-")}="{f"{value:.6g}" if isinstance(value, float) else value}"'
        for key, value in attributes.items()
        if value is not None
    )
    return f"<{name}{pairs}>{content}</{name}>" if content else f"<{name}{pairs}/>"


def _each(pattern: str, rows: Floats) -> str:
    return (pattern * len(rows) % tuple(np.round(rows, 2).ravel().tolist())).strip()


def _points(points: Floats) -> str:
    return _each("%g,%g ", points[np.isfinite(points).all(axis=1)])


def _stroke(colour: str, width: float) -> dict[str, object]:
    hairline = None if width else "non-scaling-stroke"
    return {"stroke": colour, "stroke_width": width or 1, "vector_effect": hairline}


def _place(area: marks.Rect) -> dict[str, object]:
    return dict(zip(("x", "y", "width", "height"), area, strict=True))


def _png(argb: np.ndarray) -> str:
    channels = np.stack([argb >> shift for shift in (16, 8, 0, 24)], axis=-1).astype(np.uint8)
    PIL.Image.fromarray(channels).save(file := io.BytesIO(), "png")
    return "data:image/png;base64," + base64.b64encode(file.getvalue()).decode()


def _path(ends: Floats) -> str:
    """A segment that starts where the last one ended only adds its end."""
    ends = np.round(ends, 2)
    lifts = np.ones((len(ends), 2), bool)
    lifts[1:, 0] = (ends[1:, :2] != ends[:-1, 2:]).any(axis=1)
    pattern = "".join(["M%g %g %g %g " if lift else "%g %g " for lift in lifts[:, 0].tolist()])
    return pattern % tuple(ends.reshape(-1, 2, 2)[lifts].ravel().tolist())


def _element(mark: marks.Mark | Group) -> str:
    match mark:
        case Group(area, inner):  # It cuts its marks off with no id, which could clash in a page.
            return _tag("svg", elements(inner), **_place(area))
        case marks.Segments(ends, colour, width, cap):
            ends = ends[np.isfinite(ends).all(axis=1)]
            style = _stroke(colour, width) | {"stroke_linecap": cap, "stroke_linejoin": "round"}
            return _tag("path", "", d=_path(ends), **style)
        case marks.Curve(points, colour, width, dashed):
            dashes = " ".join(f"{part * width:g}" for part in marks.DASHES) if dashed else None
            style = _stroke(colour, width) | {"stroke_dasharray": dashes}
            return _tag("polyline", "", points=_points(points), **style)
        case marks.Polygon(points, fill, opacity, _, outline, width):
            style = _stroke(outline, width) if outline else {}
            return _tag("polygon", "", points=_points(points), fill=fill, opacity=opacity, **style)
        case marks.Circle(centre, radius, fill, outline, width):
            style = _stroke(outline, width) | {"fill": fill or None}
            return _tag("circle", "", cx=centre[0], cy=centre[1], r=radius, **style)
        case marks.Dots(points, colour, radius, opacity):
            dots = _each(f'<circle cx="%g" cy="%g" r="{radius:.3g}"/>', points)
            return _tag("g", dots, fill=colour, fill_opacity=opacity)
        case marks.Tiles(corners, fills, outlines, opacity):
            tiles = zip(corners, fills, fills if outlines is None else outlines, strict=True)
            content = "".join(
                _tag("polygon", points=_points(points), fill=f"#{fill:06x}", stroke=f"#{edge:06x}")
                for points, fill, edge in tiles
            )
            return _tag("g", content, opacity=opacity)
        case marks.Image(argb, area, smooth):
            style = {"image_rendering": None if smooth else "optimizeSpeed", **_place(area)}
            return _tag("image", "", preserveAspectRatio="none", href=_png(argb), **style)
        case marks.Outline(formula, x, y, colour, size, weight):
            style = _stroke(colour, weight) | {"fill": colour}
            title = _tag("title", html.escape(_NOT_XML.sub(" ", formula.source)))
            place = f"translate({x:g} {y:g}) scale({size / EM:g})"
            return _tag("path", title, d=formula.path, transform=place, **style)
        case marks.Text(text, x, y, colour, size, bold, anchor, upright):
            return _tag(
                "text",
                html.escape(_NOT_XML.sub(" ", text)),
                x=x,
                y=y + marks.BASELINE * size,
                fill=colour,
                font_size=size,
                font_weight=600 if bold else None,
                text_anchor=_ANCHORS[anchor],
                transform=f"rotate(-90 {x:g} {y:g})" if upright else None,
                **{"xml:space": "preserve"},
            )


def elements(recorded: list[marks.Mark | Group]) -> str:
    return "\n".join(map(_element, recorded))


def svg(recorded: list[marks.Mark | Group], size: tuple[int, int], zoom: float = 1) -> str:
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{size[0]}" height="{size[1]}" '
        f'viewBox="0 0 {size[0] / zoom:g} {size[1] / zoom:g}" {STYLE}>'
        f"<title>Gradient descent</title>\n{elements(recorded)}</svg>"
    )
