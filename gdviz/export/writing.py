"""A picture or a film of a scene, as a file that is either whole or not there."""

from collections.abc import Callable, Generator
from dataclasses import replace
from pathlib import Path
from typing import Protocol

import numpy as np

from gdviz.common.errors import InputError
from gdviz.common.files import replacing
from gdviz.export.composing import Composition
from gdviz.export.films import FILMS, scene_at, shots
from gdviz.export.options import ExportOptions
from gdviz.figures.picture import Picture

PAGE, PDF = ".html", ".pdf"
FORMATS = (".png", ".svg", PDF, PAGE, *FILMS)


class Painter(Protocol):
    """What every format but SVG needs of a graphics library."""

    def measure(self, text: str, size: float, bold: bool) -> tuple[float, float]: ...

    def png(self, view: Composition, path: Path) -> None: ...

    def pdf(self, view: Composition, path: Path) -> None: ...

    def pixels(self, view: Composition) -> np.ndarray:
        """As a grid of 0xRRGGBB."""


def checked_format(path: Path) -> str:
    suffix = path.suffix.lower()
    if suffix not in FORMATS:
        raise InputError(
            f"Cannot tell the format of {path.name}: end it with {', '.join(FORMATS)}."
        )
    return suffix


def as_svg(picture: Picture, options: ExportOptions) -> str:
    # Here, since they load Pillow, which the window can start without.
    from gdviz.export.svg import svg
    from gdviz.figures.recorder import Recorder

    view, recorder = Composition(picture, options, Recorder.measure), Recorder()
    view.draw(recorder)
    return svg(recorder.marks, options.size, view.zoom)


def write(
    picture: Picture, options: ExportOptions, path: Path, new_painter: Callable[[], Painter]
) -> Generator[float, None, None]:
    """Yields the fraction done. Closing the generator abandons the file."""
    suffix, scene = checked_format(path), picture.scene
    with replacing(path) as draft:
        if suffix == ".svg":
            draft.write_text(as_svg(picture, options), encoding="utf-8")
            return
        painter = new_painter()
        view = Composition(picture, options, painter.measure)
        if suffix not in FILMS:
            (painter.png if suffix == ".png" else painter.pdf)(view, draft)
            return
        film = shots(scene.run.head.step)
        with FILMS[suffix](draft, options.size) as add:
            for index, (step, hold) in enumerate(film):
                view.show(replace(view.picture, scene=scene_at(scene, step), ghost=None))
                add(painter.pixels(view), hold)
                yield (index + 1) / len(film)
