"""Adding, moving and deleting points. The file on disk is never touched."""

from collections.abc import Callable

from gdviz.common.keys import key_name
from gdviz.data.dataset import Dataset
from gdviz.figures.fits.chart import MOST_DOTS
from gdviz.figures.plots.fit import FitFigure
from gdviz.gui.state.controller import Controller


class PointEdits:
    def __init__(self, controller: Controller) -> None:
        self._controller = controller
        self._wanted = False
        self.label = 1  # The class of a new point, where its place does not say.

    @property
    def dataset(self) -> Dataset | None:
        model = self._controller.scene.regression
        return model.dataset if model else None

    @property
    def possible(self) -> bool:
        """Only a point that can be seen as one can be picked up."""
        model = self._controller.scene.regression
        return bool(model and FitFigure.chart_for(model).x_axes and model.dataset.rows <= MOST_DOTS)

    @property
    def active(self) -> bool:
        return self._wanted and self.possible

    @property
    def choices(self) -> tuple[str, ...]:
        """The names of the classes, while one has to be chosen."""
        model = self._controller.scene.regression
        return (
            model.class_names
            if model and self.active and FitFigure.chart_for(model).x_axes == 2
            else ()
        )

    def choose(self, label: int) -> None:
        self.label = label
        self._controller.changed.emit()

    def switch(self, on: bool) -> None:
        self._wanted, model = on, self._controller.scene.regression
        which = " of the nearer class" if model and model.classes else ""
        which = " of the class chosen above the plot" if self.choices else which
        hint = f"Click to add a point{which}, drag to move one, right-click to delete one."
        hint += f" {key_name('Ctrl+Z')} undoes."
        self._controller.tell(hint) if on else self._controller.dismiss()

    def stop(self) -> None:
        self._wanted = False

    def _edit(self, name: str, edit: Callable[[Dataset], Dataset]) -> None:
        def apply() -> None:
            if self.dataset and self.possible:
                self._controller.change({}, dataset=edit(self.dataset), name=f"{name} a point")

        self._controller.preparing.after(lambda: self._controller.attempt(apply))

    def add(self, x: float | tuple[float, ...], y: float | None) -> None:
        def added(data: Dataset) -> Dataset:
            chosen = data.y.max() if self.label else data.y.min()
            return data.with_point_added(x, chosen if y is None else y)

        self._edit("adding", added)

    def move(self, row: int, x: float | tuple[float, ...], y: float | None) -> None:
        def moved(data: Dataset) -> Dataset:
            if row >= data.rows:
                return data
            return data.with_point_moved(row, x, data.y[row] if y is None else y)

        self._edit("moving", moved)

    def remove(self, row: int | None) -> None:
        if row is not None:
            self._controller.select(None)
            self._edit("deleting", lambda data: data.without_point(row))
