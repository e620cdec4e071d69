"""Adding, moving and deleting points, with undo. The file on disk is never touched."""

from collections.abc import Callable

from gdviz.dataset import Dataset
from gdviz.gui.controller import Controller
from gdviz.gui.plots.fit import MOST_DOTS

_UNDO_DEPTH = 200


class PointEdits:
    def __init__(self, controller: Controller) -> None:
        self._controller = controller
        self._wanted = False
        self.past: list[Dataset] = []
        self.undone: list[Dataset] = []

    @property
    def dataset(self) -> Dataset | None:
        model = self._controller.scene.regression
        return model.dataset if model else None

    @property
    def possible(self) -> bool:
        """Only a point that can be seen as one can be picked up."""
        return bool(
            self.dataset and self.dataset.x.shape[1] == 1 and self.dataset.rows <= MOST_DOTS
        )

    @property
    def active(self) -> bool:
        return self._wanted and self.possible

    def switch(self, on: bool) -> None:
        self._wanted = on
        hint = "Click to add a point, drag to move one, right-click to delete one. Ctrl+Z undoes."
        self._controller.tell(hint) if on else self._controller.dismiss()

    def forget(self) -> None:
        self._wanted, self.past, self.undone = False, [], []

    def remember(self) -> None:
        if self.dataset:
            self.past, self.undone = [*self.past[-_UNDO_DEPTH:], self.dataset], []

    def _edit(self, edit: Callable[[Dataset], Dataset], undoable: bool = True) -> None:
        def apply() -> None:
            if self.dataset and self.possible:
                edited = edit(self.dataset)
                if undoable:
                    self.remember()
                self._controller.change({}, dataset=edited)

        self._controller.attempt(apply)

    def add(self, x: float, y: float) -> None:
        self._edit(lambda data: data.with_point_added(x, y))

    def move(self, row: int, x: float, y: float) -> None:
        """One drag is one edit: it is remembered when the point is picked up."""
        self._edit(
            lambda data: data.with_point_moved(row, x, y) if row < data.rows else data, False
        )

    def remove(self, row: int | None) -> None:
        if row is not None:
            self._controller.select(None)
            self._edit(lambda data: data.without_point(row))

    def _travel(self, source: list[Dataset], trail: list[Dataset]) -> None:
        if source and self.dataset:
            trail.append(self.dataset)
            self._controller.select(None)
            self._controller.change({}, dataset=source.pop())

    def undo(self) -> None:
        self._travel(self.past, self.undone)

    def redo(self) -> None:
        self._travel(self.undone, self.past)
