"""A run as frames of SVG and HTML, drawn by the window's own figures."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from gdviz.export.composing import Composition
from gdviz.export.films import scene_at
from gdviz.export.options import ExportOptions
from gdviz.export.page import markup
from gdviz.export.svg import elements
from gdviz.figures.figure import Figure
from gdviz.figures.marks import DrawBackdrop, Rect
from gdviz.figures.picture import Picture
from gdviz.figures.recorder import Recorder
from gdviz.scenes.scene import Scene

TILE = 430, 340  # Small enough for its type to be read on a phone. A wide screen enlarges it.
Frame = dict[str, Any]  # Its markup is given by place in `Pieces`.


class Pieces(dict[str, int]):
    """Numbers each stretch of markup, so that one which recurs is stored once."""

    def __missing__(self, piece: str) -> int:
        self[piece] = place = len(self)
        return place


class _Layers(Recorder):
    """Keeps a figure's backdrop apart, and draws it again only when it changes."""

    key: object = None
    behind = ""

    def backdrop(self, name: str, key: object, area: Rect, draw: DrawBackdrop) -> None:
        if key != self.key:
            draw(recorder := Recorder(), False)
            self.key, self.behind = key, elements(recorder.marks)


class _Tiles(Composition):
    """Each figure is as large as the others, and the browser lays them out."""

    def place_for(self, share: Rect) -> Rect:
        return Rect(0, 0, *TILE)


def _in_words(figure: Figure, scene: Scene) -> str:
    (across, up), (_, live) = figure.axis_names(), figure.heading
    axes = f" of {up} against {across}" if across else ""
    facts = [f"{figure.title} plot{axes}, at step {scene.cursor.step:,}", " ".join(live.split())]
    return ". ".join(filter(None, facts)) + "."


class Reel:
    def __init__(self, picture: Picture, options: ExportOptions, pieces: Pieces) -> None:
        self._scene, self._pieces = picture.scene, pieces
        first = replace(picture, scene=scene_at(picture.scene, 0), ghost=None)
        self._view = _Tiles(first, options, Recorder.measure)
        self._layers = {key: _Layers() for key in self._view.figures}

    def _plots(self, scene: Scene) -> Iterator[list[int]]:
        for key, figure in self._view.figures.items():
            layers = self._layers[key]
            layers.marks = []
            figure.render(layers)
            parts = layers.behind, elements(layers.marks), _in_words(figure, scene)
            yield [self._pieces[part] for part in parts]

    def frame(self, step: int, revealed: bool = False) -> Frame:
        scene = scene_at(self._scene, step)
        view = replace(scene.view, keep_hidden=True, by_hand=False)
        scene = replace(scene, view=replace(view, hide_answer=False) if revealed else view)
        self._view.show(picture := replace(self._view.picture, scene=scene))
        with picture.spoken_in.spoken():
            return {
                "step": step,
                "plots": list(self._plots(scene)),
                "numbers": self._pieces[markup.numbers(scene)],
                "working": self._pieces[markup.working(scene)],
            }
