"""Keeps the slow parts of a picture up to date, off the GUI thread, for as long as they show."""

from collections.abc import Collection, Hashable, Iterable
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, QTimer

from gdviz.descent.running.stepper import loop_variant
from gdviz.descent.running.update import Update
from gdviz.figures.figure import Figure
from gdviz.figures.studies import wanted_studies
from gdviz.gui.state.controller import Controller
from gdviz.gui.state.tasks import Task
from gdviz.scenes.scene import Scene

PREPARING = "Preparing the solver. This takes a few seconds, the first time only."


def _prepare(scene: Scene) -> object:
    """Have numba compile or load all that drawing this scene will call."""
    update = Update(scene.run, scene.cursor)
    return update.after, update.rows


class Background(QObject):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self._controller = controller
        self._keys: dict[str, Hashable] = {}
        self._shape: Hashable = None
        self._prepared: set[Hashable] = set()
        self.results: dict[str, Any] = {}
        self._slow = QTimer(self, singleShot=True, interval=900)
        self._slow.timeout.connect(
            lambda: None if controller.notice else controller.tell(PREPARING)
        )

    @property
    def ready(self) -> bool:
        return self._variant() in self._prepared

    def _variant(self) -> Hashable:
        update = self._controller.scene.coming
        return loop_variant(update.objective, update.settings), update.settings.method == "batch"

    def current(self) -> dict[str, Any]:
        """A result stays up until its successor arrives, unless it is of another model."""
        scene = self._controller.scene
        run, settings = scene.run, scene.run.settings
        kind = settings.scale, settings.model, settings.penalty, run.objective.free
        shape = self._controller.serial, run.objective.size, kind
        if shape != self._shape:
            self._shape, self.results = shape, {}
            for name in self._keys:
                self._controller.tasks.cancel(name)
            self._keys = {}
        return self.results

    def refresh(self, shown: Collection[str], figures: Iterable[Figure]) -> None:
        scene, tasks = self._controller.scene, self._controller.tasks
        kind = self._variant()
        wanted = wanted_studies(scene, shown, figures)
        if not self.ready:
            wanted = {"solver": (kind, lambda _: _prepare(scene))}
        for name in self._keys.keys() - wanted.keys():
            tasks.cancel(name)
            del self._keys[name]
            self.results.pop(name, None)
        for name, (key, work) in wanted.items():
            if name not in self._keys or self._keys[name] != key:
                self._keys[name] = key
                label = "Finding the basins" if name == "basins" else ""
                tasks.submit(Task(name, work, partial(self._deliver, name, kind), label))
                if name == "solver":
                    self._slow.start()

    def _deliver(self, name: str, kind: Hashable, result: Any) -> None:
        if name == "solver":
            self._prepared.add(kind)
            self._slow.stop()
            if self._controller.notice and self._controller.notice.text == PREPARING:
                self._controller.dismiss()
        else:
            self.results[name] = result
        self._controller.changed.emit()
