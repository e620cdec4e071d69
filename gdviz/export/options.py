"""What an export is to show."""

import re
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from gdviz.common.errors import InputError
from gdviz.descent.settings import checked
from gdviz.figures.theme import THEMES
from gdviz.scenes.parts import FIGURES, NEEDS_DATA, PANELS
from gdviz.scenes.scene import Scene

SMALLEST, LARGEST = 240, 8000
_MOST_ALPHAS = 4


def checked_alphas(alphas: Any) -> tuple[float, ...]:
    """From numbers, or text such as "0.01, 0.1"."""
    given = alphas.replace(",", " ").split() if isinstance(alphas, str) else np.ravel(alphas)
    values = () if alphas is None else [checked({"alpha": alpha})["alpha"] for alpha in given]
    if len(values) > _MOST_ALPHAS:
        raise InputError(f"A page holds at most {_MOST_ALPHAS} other values of α.")
    return tuple(dict.fromkeys(values))


@dataclass(frozen=True)
class ExportOptions:
    plot: str | None = None  # None for the whole view.
    size: tuple[int, int] = (1280, 720)
    theme: str = "light"
    alphas: tuple[float, ...] = ()  # Others for a page to hold, beside the run's own.

    @classmethod
    def parse(
        cls, plot: str | None, size: str | None, theme: str | None, alphas: Any = None
    ) -> "ExportOptions":
        for name, value, choices in (("plot", plot, FIGURES), ("theme", theme, THEMES)):
            if value and value not in choices:
                raise InputError(f"The {name} must be one of {', '.join(choices)}, not {value}.")
        match = re.fullmatch(r"(\d{1,9})[x×X](\d{1,9})", size or "{}x{}".format(*cls.size))
        if not match or not all(SMALLEST <= int(side) <= LARGEST for side in match.groups()):
            raise InputError(
                f"The size must be like 1280x720, from {SMALLEST} to {LARGEST} a side."
            )
        return cls(plot, (int(match[1]), int(match[2])), theme or cls.theme, checked_alphas(alphas))

    def framed(self, scene: Scene) -> Scene:
        """The scene with only the plots to be exported on show."""
        if not self.plot:
            has_figure = set(scene.view.focus) - set(PANELS)
            return scene if has_figure else replace(scene, view=replace(scene.view, focus=()))
        if self.plot in NEEDS_DATA and not scene.regression:
            raise InputError(f"A landscape has no {self.plot} plot.")
        if self.plot == "curve" and not scene.has_one_theta:
            raise InputError(
                "The curve plot needs a single parameter that moves: try the slope plot."
            )
        focus = "contour" if self.plot in ("surface", "curve") else self.plot
        view = replace(scene.view, focus=(focus,), surface_3d=self.plot == "surface")
        return replace(scene, view=view)
