"""What the contour and the 3D view share: which part of θ's plane to show, and the paths on it."""

from collections.abc import Iterator

import numpy as np

from gdviz.descent.bowl import Bowl
from gdviz.descent.landscape import Landscape
from gdviz.descent.plane import Profile, profile
from gdviz.descent.regression import Regression
from gdviz.gui.picture import Strand
from gdviz.gui.plots.base import Plot, padded
from gdviz.kinds import Box, Floats
from gdviz.text import theta_name

_FAR_AFIELD = 100  # On a landscape with no bottom, θ is not followed past this.


class ThetaPlot(Plot):
    @property
    def pair(self) -> list[int]:
        return list(self.picture.scene.view.pair)

    @property
    def plane(self) -> Profile | Landscape:
        surface = self.picture.scene.coming.surface
        return (
            profile(surface, self.picture.scene.view.pair) if isinstance(surface, Bowl) else surface
        )

    def minima(self) -> Floats:
        plane = self.plane
        return plane.centre[None] if isinstance(plane, Profile) else plane.minima

    def theta_names(self) -> tuple[str, str]:
        model = self.picture.scene.regression

        def name(j: int) -> str:
            if not model:
                return theta_name(j)
            role = (
                "intercept"
                if j == 0
                else "slope"
                if model.size == 2
                else model.feature_names[j - 1]
            )
            return f"{theta_name(j)} ({role}{', scaled' * model.scaled})"

        return name(self.pair[0]), name(self.pair[1])

    def _first_view(self) -> Box:
        plane, start = self.plane, self.picture.scene.run.start.theta[self.pair]
        if isinstance(plane, Landscape):
            return plane.terrain.view
        extent, offset = plane.extent(), start - plane.centre
        reach = np.abs(offset / extent).max() or np.abs(plane.centre / extent).max() or 1
        middle, half = plane.centre + 0.22 * offset, 1.02 * reach * extent
        across, up = (
            padded(at - side, at + side, 0) for at, side in zip(middle, half, strict=True)
        )
        return across, up

    def theta_box(self) -> Box:
        """It follows θ, unless θ is flying off."""
        scene, plane = self.picture.scene, self.plane
        model, start = scene.regression, scene.run.start
        include = [start.theta[self.pair]]
        if isinstance(plane, Profile):
            include.append(plane.centre)
        for strand, points in self.paths():
            if points is not None and strand.role in ("main", "racing"):
                near = np.abs(points).max(axis=1) < (np.inf if model else _FAR_AFIELD)
                sane = points[near & (strand.sample.costs <= strand.run.start.cost)]
                include += [sane.min(axis=0), sane.max(axis=0)] if len(sane) else []
        key = (model.scaled, model.size, scene.view.pair) if model else None
        return self.held(key, self._first_view, include)

    def paths(self) -> Iterator[tuple[Strand, Floats | None]]:
        """Each run in this plot's coordinates, or None where there is no exact conversion."""
        ours = self.picture.scene.run.objective
        for strand in self.picture.strands:
            theirs, thetas = strand.run.objective, None
            if theirs is ours or (strand.role == "ghost" and theirs.size == ours.size):
                thetas = strand.thetas
            elif isinstance(ours, Regression) and isinstance(theirs, Regression):
                conversion = ours.conversion_from(theirs)
                thetas = None if conversion is None else strand.thetas @ conversion.T
            yield strand, None if thetas is None else thetas[:, self.pair]
