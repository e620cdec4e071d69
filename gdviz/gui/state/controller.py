"""Every change to the runs that the user asks for comes through here."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from itertools import count
from typing import Any

import numpy as np
from PySide6.QtCore import QObject

from gdviz.common.notation import said
from gdviz.common.text import number
from gdviz.common.types import Floats
from gdviz.data.dataset import Dataset
from gdviz.descent.running.run import Run
from gdviz.descent.settings import SETTINGS, checked
from gdviz.explaining import studies
from gdviz.explaining.verdicts.remedy import Remedy
from gdviz.gui.state.check import Check
from gdviz.gui.state.playback import Playback
from gdviz.gui.state.store import Store
from gdviz.gui.state.tasks import Task
from gdviz.scenes import comparing, editing
from gdviz.scenes.scene import ComparedRun, Scene


def _change_name(changes: Mapping[str, Any]) -> str:
    return f"changing {' and '.join(SETTINGS[name].name for name in changes)}"


class Controller(Store):
    def __init__(self, parent: QObject, scene: Scene, given: frozenset[str]) -> None:
        super().__init__(parent, scene)
        self.given = given
        self.serial = 0  # Counts the scenes opened, each of which is framed afresh.
        self._serials = count(1)
        self.playback = Playback(self)
        self.playback.restarted.connect(lambda run: self.adopt(run, preview=False))

    def shut_down(self) -> None:
        self.preparing.abandon()
        self.playback.pause()
        self.playback.worker.shut_down()
        self.tasks.shut_down()

    def set_breakpoints(self, **conditions: Any) -> None:
        self.show(breakpoints=replace(self.scene.breakpoints, **conditions))
        self.playback.carry_on()

    def load(
        self,
        scene: Scene,
        given: frozenset[str],
        serial: int | None = None,
        check: Check | None = None,
    ) -> None:
        """`serial` is given for a scene that has been on show before."""
        self.playback.pause()
        self.preparing.abandon()
        for key in ("ghost", "pin", "race", "check"):
            self.tasks.cancel(key)
        self.scene, self.given, self.check = scene, given, check
        self.serial = next(self._serials) if serial is None else serial
        self.ghost = self.selected = self.notice = None
        self.changed.emit()

    def adopt(self, run: Run, preview: bool = True) -> None:
        """Carry on with a new run, from its head. A future that this cuts off stays, faded."""
        scene, step, size = self.scene, run.head.step, run.objective.size
        compared = tuple(
            r for r in scene.compared if r.kind != "checked" or r.run.objective is run.objective
        )
        if not preview:
            compared = tuple(other for other in compared if other.kind != "faded")
        elif scene.cursor.step == step < scene.run.head.step:
            compared = comparing.with_compared(
                replace(scene, compared=compared), scene.run, "faded", "before"
            )
        view = replace(scene.view, phase=None, frames={})
        if max((*view.pair, view.slope_of)) >= size:
            view = replace(view, pair=(), slope_of=1)
        if run.settings.scale != scene.run.settings.scale or size != scene.run.objective.size:
            view = replace(view, zoom={})
        if replace(scene, run=run, view=view).pair != scene.pair:
            view = replace(view, zoom={k: box for k, box in view.zoom.items() if k != "contour"})
        self.tasks.cancel("race")  # It would bring back the run that it started from.
        self.show(run=run, cursor=run.head, compared=compared, view=view)
        self.playback.carry_on()
        if preview and not self.playback.playing:
            task = Task("ghost", lambda _: (run, studies.ghost(run, run.head)), self._show_ghost)
            self.tasks.submit(task, let_finish=True)
        else:
            self.tasks.cancel("ghost")
            self.ghost = None
        if self.ghost and self.ghost.objective.size != size:
            self.ghost = None

    def _show_ghost(self, result: tuple[Run, Run]) -> None:
        source, ghost = result
        fits = ghost.objective.size == self.scene.run.objective.size
        if fits and source.head.step == self.scene.cursor.step and not self.playback.playing:
            self.ghost = ghost
            self.changed.emit()

    def change(
        self,
        changes: Mapping[str, Any],
        dataset: Dataset | None = None,
        name: str = "",
    ) -> None:
        """Change settings, or the data under them. A value of None asks for a suggestion."""

        def act() -> None:
            self._change(dict(changes) | checked(changes), dataset, name)

        self.notice, name = None, name or _change_name(changes)
        self.preparing.after(partial(self.attempt, act), name)

    def _change(self, changes: dict[str, Any], dataset: Dataset | None, name: str) -> None:
        scene = self.scene
        before = scene.run.settings_at(scene.cursor.step)
        given = (self.given | changes.keys()) - {k for k, value in changes.items() if value is None}
        notes = []
        penalty = changes.get("penalty") or before.penalty
        if before.optimizer not in replace(before, penalty=penalty).optimizers:
            changes = {"optimizer": "plain"} | changes
            notes.append(f"The optimizer is now plain, the only one that goes with the {penalty}.")
        if penalty != before.penalty and not before.lam:
            notes.append("A penalty does nothing until λ is above 0.")
        restart = dataset is not None or editing.restarts(scene, changes)

        def deliver(run: Run) -> None:
            self.replacing.emit(name)
            self.given = given
            self.adopt(run)
            if run.settings.alpha != before.alpha and changes.get("alpha") is None:
                self.given -= {"alpha"}
                notes.append(f"α is now {number(run.settings.alpha)}, which suits these settings.")
            if notes:
                self.tell(" ".join(notes))

        task = Task(
            "model", lambda _: editing.edited(scene, changes, given, restart, dataset), deliver
        )
        if editing.is_slow(scene, changes, dataset):
            self.preparing.submit(replace(task, label="Preparing the data"))
        else:
            deliver(task.work(task.report))

    def apply(self, remedy: Remedy) -> None:
        """Play the very run that was tried."""
        self.preparing.abandon()
        self.replacing.emit("the remedy")
        self.given |= remedy.changes.keys()
        self.adopt(editing.remedied(self.scene, remedy), preview=False)
        self.playback.play()

    def set_start(self, point: tuple[float, float]) -> None:
        """Move the pair of θs that the contour shows."""

        def move() -> None:
            theta = self.scene.run.start.theta.copy()
            theta[list(self.scene.pair)] = point
            self.change({"start": theta}, name="moving the start")

        self.preparing.after(move, "start")

    def set_theta(self, theta: Floats | str) -> None:
        """Put θ somewhere else at the cursor, and go on from there."""

        def move() -> None:
            run, step = self.scene.run, self.scene.cursor.step
            settings = run.settings_at(step)
            values = run.objective.start(replace(settings, **checked({"start": theta})))
            moved = run.changed(step, settings, np.array(values))
            self.replacing.emit(said("moving θ"))
            self.adopt(moved)

        self.preparing.after(partial(self.attempt, move), "theta")

    def place_line(self, theta: Floats) -> None:
        """Start again from a line that was fitted by hand, with no ghost to give the game away."""
        self.preparing.abandon()
        self.playback.pause()
        run, start = self.scene.run, {"start": theta}

        def move() -> None:
            moved = Run.begin(run.objective, replace(self.scene.coming.settings, **checked(start)))
            self.replacing.emit("moving the line")
            self.adopt(moved, preview=False)

        if len(theta) == run.objective.size:  # The model may have changed during a drag.
            self.attempt(move)

    def pin(self) -> None:
        """Keep the whole of this run on show, so that the next can be compared with it."""

        def add(run: Run) -> None:
            compared = comparing.with_compared(self.scene, run, "pinned")
            self.replacing.emit("pinning the run")
            self.show(compared=compared)

        def deliver(run: Run) -> None:
            self.attempt(lambda: add(run))
            if self.scene.view.layout == "explore" and not self.scene.view.extra:
                self.set_view(extra="runs")

        def begin() -> None:
            work = partial(comparing.run_out, self.scene.run)
            self.tasks.submit(Task("pin", work, deliver, "Pinning"))

        self.preparing.after(begin)

    def race(self, kind: str) -> None:
        def deliver(raced: Scene) -> None:
            self.replacing.emit("the race")
            # A run may have been pinned, or removed, while the race was being run.
            pinned = tuple(other for other in self.scene.compared if other.kind == "pinned")
            racing = tuple(other for other in raced.compared if other.kind != "pinned")
            view = replace(raced.view, layout=self.scene.view.layout)
            self.scene = replace(raced, compared=pinned + racing, view=view)
            self.playback.play()

        def begin() -> None:
            self.playback.pause()
            work = partial(comparing.race, self.scene, kind)
            self.tasks.submit(Task("race", work, deliver, "Running the race"))

        self.preparing.after(begin)

    def remove_compared(self, *gone: ComparedRun) -> None:
        if gone:
            self.replacing.emit("removing the run" + "s" * (len(gone) > 1))
        self.show(compared=tuple(other for other in self.scene.compared if other not in gone))
