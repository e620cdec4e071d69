"""A whole view at any size: the caption, and the figures in their places."""

from dataclasses import replace

from gdviz.common.types import no_progress
from gdviz.explaining.verdicts.diagnosing import diagnose
from gdviz.explaining.verdicts.verdict import Verdict
from gdviz.export.options import ExportOptions
from gdviz.figures.arrangement import arrange
from gdviz.figures.caption import caption_height, draw_caption
from gdviz.figures.figure import Figure, figure_named
from gdviz.figures.marks import Measure, Polygon, Rect, Renderer
from gdviz.figures.picture import Picture
from gdviz.figures.studies import wanted_studies
from gdviz.figures.theme import THEMES
from gdviz.scenes.parts import PANELS

# Type keeps its size relative to the picture, as if that were about this large.
_WHOLE_VIEW, _ONE_PLOT = (1050, 590), (720, 440)


class Composition:
    """It keeps its figures, so that their frames hold still from one picture to the next."""

    def __init__(
        self, picture: Picture, options: ExportOptions, measure: Measure, on_paper: bool = False
    ) -> None:
        """`on_paper`, it has no caption, and its type keeps its own size."""
        self.options, self._measure, self._on_paper = options, measure, on_paper
        self._theme = THEMES[options.theme].printed() if on_paper else THEMES[options.theme]
        self.figures: dict[str, Figure] = {}
        usual = _ONE_PLOT if len(options.framed(picture.scene).view.focus) == 1 else _WHOLE_VIEW
        sides = zip(options.size, usual, strict=True)
        zoom = max(min(side / base for side, base in sides), 0.8)
        self.zoom = 1 if on_paper else zoom  # The renderer applies it.
        self.show(picture)
        wanted = wanted_studies(picture.scene, self.figures, self.figures.values()).items()
        missing = {n: work(no_progress) for n, (_, work) in wanted if not getattr(picture, n)}
        self.show(replace(picture, **missing))

    def place_for(self, share: Rect) -> Rect:
        return share

    def show(self, picture: Picture) -> None:
        with picture.spoken_in.spoken():
            self._show(picture)

    def _show(self, picture: Picture) -> None:
        self.picture, scene = picture, self.options.framed(picture.scene)
        changed = scene.off_script and scene.run.stop
        self._verdict = Verdict(diagnose(scene.run)).text if changed else ""
        width, height = (round(side / self.zoom) for side in self.options.size)
        top = min(caption_height(self._measure, scene, width, 1, self._verdict), height // 3)
        top = 0 if self.options.plot or self._on_paper else top
        self._caption = Rect(0, 0, width, top)
        shares = arrange(scene, Rect(0, top, width, height - top), without=PANELS)
        self._places = {key: self.place_for(share) for key, share in shares.items()}
        for key, place in self._places.items():
            if key not in self.figures:
                self.figures[key] = figure_named(key, self._measure, exporting=True)
            self.figures[key].present(replace(picture, scene=scene), self._theme, 1, place[2:])

    def draw(self, out: Renderer) -> None:
        width, height = (side / self.zoom + 1 for side in self.options.size)
        out.add(Polygon(Rect(0, 0, width, height).corners, self._theme.paper, smooth=False))
        if self._caption.height:
            with out.within(self._caption), self.picture.spoken_in.spoken():
                scene, width = self.picture.scene, self._caption.width
                draw_caption(out, scene, width, self._theme, 1, self._verdict)
        for key, place in self._places.items():
            with out.within(place), self.picture.spoken_in.spoken():
                self.figures[key].render(out)
