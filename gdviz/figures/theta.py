"""What the contour and the 3D view share: which part of θ's plane to show, and the paths on it."""

from collections.abc import Iterator

import numpy as np

from gdviz.common.notation import said
from gdviz.common.text import number, theta_name
from gdviz.common.types import Box, Floats, padded
from gdviz.descent.objectives.plane import Plane
from gdviz.descent.objectives.slices import Slice
from gdviz.descent.stability import alpha_limit
from gdviz.figures.canvas import Canvas
from gdviz.figures.figure import Figure
from gdviz.figures.overlays import penalty_reach
from gdviz.figures.picture import FOLLOWED_RISE, Trail, flies_off
from gdviz.figures.terrain import Terrain

STAR_RADIUS = 8  # Its points still show round a dot that has arrived on it.
_HOPS_AHEAD = 30
_FAR_AFIELD = 100  # On a landscape with no bottom, θ is not followed past this.


class ThetaFigure(Figure):
    _terrain: Terrain | None = None

    @property
    def pair(self) -> list[int]:
        return list(self.picture.scene.pair)

    @property
    def plane(self) -> Plane:
        plane = self.picture.scene.coming.cost_function.plane(self.picture.scene.pair)
        sharp = self.picture.sharpened
        return sharp if sharp and sharp.rough is plane else plane

    @property
    def plane_box(self) -> Box:
        """The part of the plane on show."""
        return self.box

    def terrain(self, side: int, rough: int | None = None) -> Terrain:
        """At least this fine; or only `rough` if the ground has just moved, as it may again."""
        known, ground = self._terrain, (self.plane, self.plane_box)
        moved = known is not None and (known.plane, known.box) != ground
        if not known or moved or known.side < side:
            known = Terrain(*ground, rough if rough and moved and not self.exporting else side)
        self._terrain = known
        return known

    @property
    def estimated(self) -> bool:
        plane, sharp = self.plane, self.picture.sharpened
        if sharp and plane is sharp:
            return sharp.box != self.plane_box
        return isinstance(plane, Slice) and not plane.exact

    def doubts(self) -> list[str]:
        bowl = self.picture.scene.coming.cost_function.bowl
        how = ", though this slice may" if self.others_note() else ": it falls for ever"
        notes = (
            [f"J has no minimum{how}"]
            if bowl and not bowl.attained and self.picture.shows_answer
            else []
        )
        return notes + ["Estimated from a sample of the rows"] * self.estimated

    def others_note(self) -> str:
        """What becomes of the θs that are not on show."""
        scene = self.picture.scene
        bowl, others = scene.coming.cost_function.bowl, set(scene.run.objective.free) - {*self.pair}
        if not (bowl and others):
            return ""
        if bowl.is_quadratic:
            return f"the lowest J reachable for each {', '.join(map(theta_name, self.pair))}"
        if not scene.shows_answer:
            return said("other θs held fixed")
        if len(others) == 1:
            j = others.pop()
            return f"J with {theta_name(j)} held at {number(bowl.optimum[j], 3)}"
        return said("other θs held ") + ("at the minimum" if bowl.attained else "fixed")

    def minima(self) -> Floats:
        return self.plane.minima

    def stars(self) -> Floats:
        """The minima to mark."""
        return self.minima()[: 40 * self.picture.shows_answer]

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

    @property
    def overshoots(self) -> bool:
        """α is past the limit, so each hop will be longer than the last."""
        bowl, settings = (
            self.picture.scene.coming.cost_function.bowl,
            self.picture.scene.run.settings,
        )
        return bool(
            bowl and bowl.is_quadratic and settings.alpha > (alpha_limit(bowl, settings) or np.inf)
        )

    def hops_ahead(self) -> list[Floats]:
        """Where plain steps would go first, so that the frame need not widen at each of them."""
        run, costs = self.picture.scene.run, self.picture.scene.coming.cost_function
        thetas = [run.start.theta]
        while len(thetas) <= min(run.settings.steps, _HOPS_AHEAD):
            theta = thetas[-1] - run.settings.alpha * costs.gradient(thetas[-1])
            if not costs.cost(theta) < self._rise * run.start.cost:
                break
            thetas.append(theta)
        return thetas

    @property
    def _rise(self) -> float:
        """Beside other runs, those that behave need the room."""
        return 6 if self.picture.has_rivals else FOLLOWED_RISE

    def _first_view(self) -> Box:
        scene = self.picture.scene
        start, plane = (
            scene.run.start.theta[self.pair],
            scene.coming.cost_function.plane(scene.pair),
        )
        bowl, model = scene.coming.cost_function.bowl, scene.regression
        if bowl and self.overshoots:  # Close in, or the hops would be a sliver of the view.
            points = np.array([bowl.optimum, *self.hops_ahead()])[:, self.pair]
            across, up = (padded(values.min(), values.max(), 0.1) for values in points.T)
            return across, up
        if not (bowl and model and bowl.strength and all(self.pair)):
            return plane.first_view(start)
        box = (plane.nearby if isinstance(plane, Slice) else plane).first_view(start)
        # All of the penalty's shape, and with two slopes, the middle of the rings that touch it.
        reach = penalty_reach(bowl, self.pair)
        wanted = [*np.transpose(box), (-reach, -reach), (reach, reach)]
        wanted += list(model.cost_function(0).minima[:, self.pair]) if model.size == 3 else []
        across, up = (padded(values.min(), values.max(), 0.1) for values in np.transpose(wanted))
        return across, up

    def _within_reach(self, trail: Trail) -> np.ndarray:
        costs, first = trail.sample.costs, trail.run.start.cost
        if not (self.overshoots and trail.role == "main"):
            return costs <= first
        # However violent it is, a few hops are needed to see that they grow.
        early = (trail.sample.steps <= 3) & (not self.picture.has_rivals)
        return costs <= first * np.where(early, 1e12, self._rise)

    def followed(self) -> list[Floats]:
        """The points to keep in view. It follows θ, and the first hops of a θ that flies off."""
        scene = self.picture.scene
        model, include = scene.regression, [scene.run.start.theta[self.pair]]
        include += list(self.minima()) if model else []
        for trail, points in self.paths():
            checked = trail.other and trail.other.kind == "checked" and not flies_off(trail.run)
            if points is not None and (checked or trail.role in ("main", "racing")):
                near = np.abs(points).max(axis=1) < (np.inf if model else _FAR_AFIELD)
                sane = points[near & (bool(checked) | self._within_reach(trail))]
                include += [sane.min(axis=0), sane.max(axis=0)] if len(sane) else []
        return include

    def theta_box(self) -> Box:
        scene, model = self.picture.scene, self.picture.scene.regression
        key = (model.scaled, model.free, model.loss, scene.pair, self.overshoots) if model else None
        return self.held(key, self._first_view, self.followed())

    def until_gone(self, canvas: Canvas, trail: Trail, points: Floats) -> Floats:
        """A run that flies off, as far as the hop that leaves. The rest would stripe the view."""
        seen = np.flatnonzero(canvas.holds(points))
        if self.key in self.picture.scene.view.zoom or trail.tip.cost <= trail.run.start.cost:
            return points
        return points[: seen[-1] + 2 if len(seen) else 1]

    def point_out(self, canvas: Canvas, start: Floats, now: Floats, minima: Floats) -> None:
        """Whichever of them are out of view."""
        if self.picture.scene.cursor.step:
            canvas.pointer(start, self.theme.faded(self.theme.accent, 0.6), "start")
        if len(minima) == 1:
            canvas.pointer(minima, self.theme.ink, "minimum")
        canvas.pointer(now, self.theme.accent, "now")

    def tidy(self, point: Floats) -> tuple[float, ...]:
        """To about a tenth of a pixel, so that a start that was clicked can be typed again."""
        places = 3 - np.floor(np.log10(np.ptp(self.box, axis=1)))
        return tuple(round(float(v), int(p)) for v, p in zip(point, places, strict=True))

    def paths(self) -> Iterator[tuple[Trail, Floats | None]]:
        """Each run in this plot's coordinates, or None where there is no exact conversion."""
        ours = self.picture.scene.run.objective
        for trail in self.picture.trails:
            theirs, thetas = trail.run.objective, None
            if theirs is ours or (trail.role == "ghost" and theirs.size == ours.size):
                thetas = trail.thetas
            elif ours.regression and theirs.regression:
                conversion = ours.regression.conversion_from(theirs.regression)
                thetas = None if conversion is None else trail.thetas @ conversion.T
            yield trail, None if thetas is None else thetas[:, self.pair]
