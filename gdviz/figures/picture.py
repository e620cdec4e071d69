"""One frame's worth of things to draw."""

from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np

from gdviz.common.notation import Notation
from gdviz.common.types import Floats, Ints
from gdviz.descent.objectives.slices import Sharpened
from gdviz.descent.running.history import History, State
from gdviz.descent.running.run import Run
from gdviz.descent.running.stepper import affordable_steps
from gdviz.descent.running.update import MOVE
from gdviz.explaining.studies import Basins, RidgePath, Sweep
from gdviz.explaining.working import Section
from gdviz.scenes.comparing import short_label
from gdviz.scenes.scene import ComparedRun, Scene

FOLLOWED_RISE = 150  # Times its first J, up to which a run that flies off is kept in view.
_TAIL = 40  # Steps before the cursor that are always drawn one by one.
# The first states, then ever sparser ones. The gaps are odd, so a zigzag stays a zigzag.
_SPARSE = np.cumsum(np.concatenate([[0], 2 * (1.02 ** np.arange(-200, 700) // 2) + 1])).astype(int)


def sparse(first: int, last: int) -> Ints:
    """A few hundred indices from first to last. As `last` grows, those before it hold still."""
    return np.append(first + _SPARSE[: np.searchsorted(_SPARSE, last - first)], last)


def flies_off(run: Run) -> bool:
    return not run.head.cost < 100 * run.start.cost


def _takes_passes(run: Run) -> bool:
    model = run.objective.regression
    return bool(model and model.loss.curvature)


@dataclass(frozen=True, eq=False)
class Trail:
    """Part of a run, from `root` to `tip`, in the role that decides how it is drawn."""

    run: Run
    root: State
    tip: State
    role: str  # "main", "future", "ghost", or a compared run's kind.
    colour: int = 0
    label: str = ""
    other: ComparedRun | None = None

    @cached_property
    def indices(self) -> tuple[int, int]:
        """The kept states that lie along it."""
        history = self.run.history
        return history.index_at(self.root.step - 1) + 1, history.index_at(self.tip.step)

    @cached_property
    def sample(self) -> History:
        """Enough of its states to draw a path, whatever its length."""
        run, history, (first, last) = self.run, self.run.history, self.indices
        tail = history.store[:, max(first, last - _TAIL) : last + 1]
        last -= _TAIL
        if self.role == "main" and self.tip.step > affordable_steps(run.objective, run.settings):
            since = max(self.tip.step - _TAIL, 0)
            # Where J takes a pass over the rows, these steps go without theirs.
            tail = run.between(since, self.tip.step, blind=_takes_passes(run)).store
            last = history.index_at(since)
        body = history.store[:, sparse(first, last) if last > first else []]
        store = np.column_stack([self.root.values, body, tail, self.tip.values])
        return History(store, store.shape[1])

    @property
    def thetas(self) -> Floats:
        return self.sample.thetas


class Check(Protocol):
    """What there is to show of a check of the user's own work."""

    @property
    def first_wrong_step(self) -> int | None: ...

    def comparison(self) -> list[Section]: ...


@dataclass(frozen=True, eq=False)
class Picture:
    scene: Scene
    serial: int = 0
    ready: bool = True  # Until the solver has loaded, nothing may ask for an update.
    ghost: Run | None = None
    selected: int | None = None
    editing: bool = False
    sweep: Sweep | None = None
    ridge: RidgePath | None = None
    basins: Basins | None = None
    sharpened: Sharpened | None = None
    report: Check | None = None
    beside_code: bool = False  # Then it is the user's update that is walked through, and not ours.
    notation: str = "theta"

    @property
    def spoken_in(self) -> Notation:
        return Notation.of(self.notation, self.scene.run.objective)

    @property
    def phase(self) -> int | None:
        """The part of an update to light up, if any."""
        view = self.scene.view
        if self.beside_code:
            return None
        if not self.ready or view.phase is not None:
            return view.phase if self.ready else None
        return MOVE if view.layout == "debug" and self.scene.cursor.step else None

    @property
    def shows_answer(self) -> bool:
        return self.scene.shows_answer

    @property
    def shows_next_step(self) -> bool:
        """Not while a lesson is asking where the first one will go."""
        scene = self.scene
        return self.ready and not scene.ended and not (scene.is_asking and scene.view.phase is None)

    @property
    def has_rivals(self) -> bool:
        return any(other.kind != "faded" for other in self.scene.compared)

    @property
    def next_theta(self) -> Floats:
        update = self.scene.coming
        return update.new_theta if _takes_passes(update.run) else update.after.theta

    def _compared_tip(self, other: ComparedRun) -> State:
        scene, run = self.scene, other.run
        if other.kind not in ("racing", "checked") or (scene.ended and other.kind == "racing"):
            return run.head
        if scene.view.cost_axis == "step" or other.kind == "checked":
            if scene.cursor.step >= run.head.step:
                return run.head
            return run.history.state(max(0, run.history.index_at(scene.cursor.step)))
        seen = scene.cursor.rows_seen(scene.run.objective.rows)
        return run.history.state(run.history.index_by_rows(seen, run.objective.rows))

    def _shows_future(self, run: Run) -> bool:
        """A check opens on an early step, which the rest of an exploding path would bury."""
        return self.shows_answer and (self.report is None or not flies_off(run))

    @cached_property
    def trails(self) -> list[Trail]:
        """Back to front, so the main run is last."""
        scene, run = self.scene, self.scene.run
        compared = [run, *(other.run for other in scene.compared if not other.label)]
        trails = []
        for other in scene.compared:
            label = other.label or short_label(other.run, compared) or "pinned"
            tip = self._compared_tip(other)
            if other.kind == "checked" and self._shows_future(other.run):
                trails.append(
                    Trail(other.run, tip, other.run.head, "future", other.colour, other=other)
                )
            trails.append(
                Trail(other.run, other.run.start, tip, other.kind, other.colour, label, other)
            )
        if self.ghost and self.shows_answer:
            root = self.ghost.history.state(
                self.ghost.history.index_at(self.ghost.segments[-1].step)
            )
            trails.append(Trail(self.ghost, root, self.ghost.head, "ghost"))
        elif scene.cursor.step < run.head.step and self._shows_future(run):
            trails.append(Trail(run, scene.cursor, run.head, "future"))
        label = short_label(run, compared) or ("now" if self.report is None else "gdviz")
        return [*trails, Trail(run, run.start, scene.cursor, "main", 0, label)]
