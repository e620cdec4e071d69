"""A scene whose columns have new names. No number changes, so its runs go on where they were."""

from collections.abc import Mapping
from copy import copy
from dataclasses import replace
from functools import cache

from gdviz.data.dataset import Dataset
from gdviz.descent.objectives.regression import Regression
from gdviz.descent.running.run import Run
from gdviz.scenes.scene import Scene


def renamed(scene: Scene, names: Mapping[str, str]) -> Scene:
    # Cached, so that runs which shared their data or their model still do.
    @cache
    def dataset(old: Dataset) -> Dataset:
        return old.renamed(names)

    @cache
    def model(old: Regression) -> Regression:
        new = copy(old)
        new.dataset = dataset(old.dataset)
        vars(new).pop("feature_names", None)
        return new

    def run(old: Run) -> Run:
        fitted = old.objective.regression
        return replace(old, objective=model(fitted)) if fitted else old

    compared = tuple(replace(other, run=run(other.run)) for other in scene.compared)
    return replace(scene, run=run(scene.run), compared=compared)
