"""The `.gdviz` format, described in docs/scenes.md: JSON, which holds numbers and text alone."""

import base64
import json
from collections.abc import Collection
from dataclasses import asdict, fields, replace
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from gdviz.common.errors import InputError
from gdviz.common.files import RESOURCES, replacing
from gdviz.common.records import record
from gdviz.common.types import Box, Progress, no_progress
from gdviz.data.dataset import Dataset
from gdviz.data.examples import Recipe
from gdviz.descent.objectives.landscape import Landscape
from gdviz.descent.running.breakpoints import Breakpoints
from gdviz.descent.running.run import Run
from gdviz.descent.running.update import MOVE
from gdviz.descent.setting import Effect
from gdviz.descent.settings import MAX_STEPS, Settings, at_least, checked
from gdviz.descent.suggest import resolve
from gdviz.scenes.parts import EXTRAS, MAIN_PLOTS, PARTS
from gdviz.scenes.scene import (
    COMPARED_KINDS,
    COST_AXES,
    FIT_OVERLAYS,
    FLAT_OUT,
    LAYOUTS,
    OVERLAYS,
    ComparedRun,
    Lesson,
    Scene,
    View,
    Words,
    is_viewable,
)

SUFFIX = ".gdviz"
VERSION = 2
MAX_BYTES = 10**9
_COURSE = (11, 3, 2, 4, 5, 1, 7, 8, 10, 6, 9, 12, 13)
_MOST_SWEEP_STEPS = 100_000
_FURTHEST_DATE = 9e12  # Seconds from 1970 that NumPy can count in microseconds.
Json = dict[str, Any]


class Shipped(NamedTuple):
    title: str
    path: Path


@cache
def shipped_lessons() -> dict[str, Shipped]:
    """In the order of the course. A lesson's name is the number of its file, and never changes."""
    paths = {int(path.name[:2]): path for path in (RESOURCES / "lessons").glob(f"*{SUFFIX}")}
    return {
        f"lesson-{number}": Shipped(json.loads(paths[number].read_bytes())["title"], paths[number])
        for number in _COURSE
    }


def _packed(array: np.ndarray, kind: str = "<f8") -> str:
    return base64.b64encode(array.astype(kind).tobytes()).decode()


def _unpacked(saved: str | list, kind: str = "<f8") -> np.ndarray:
    packed = isinstance(saved, str)
    array = np.array(
        np.frombuffer(base64.b64decode(str(saved), validate=True), kind) if packed else saved, kind
    ).ravel()
    if not np.isfinite(array).all():
        raise ValueError("a number is not finite")
    return array


class _Writer:
    def __init__(self) -> None:
        self.sources: dict[Dataset | str, Json] = {}

    def source(self, run: Run) -> int:
        source = run.objective.source
        if source not in self.sources:
            if isinstance(source, str):
                self.sources[source] = {"surface": source}
            else:
                arrays = {"x": _packed(source.x), "y": _packed(source.y)}
                plain = {each.name: getattr(source, each.name) for each in fields(source)}
                self.sources[source] = plain | arrays | {"lines": _packed(source.lines, "<i8")}
        return list(self.sources).index(source)

    def run(self, run: Run) -> Json:
        changes = [
            {"step": segment.step, "settings": asdict(segment.settings), "theta": segment.theta}
            for segment in run.segments[1:]
        ]
        settings = asdict(run.settings_at(0))
        reached = {"reached": run.head.step, "stop": run.stop}
        return {"source": self.source(run), "settings": settings, "changes": changes} | reached

    def compared(self, other: ComparedRun) -> Json:
        run = self.run(other.run)
        if other.kind == "checked":  # The user's own numbers, which no settings reproduce.
            history = other.run.history
            run |= {"steps": _packed(history.steps), "thetas": _packed(history.thetas)}
        return vars(other) | {"run": run}

    def scene(self, scene: Scene) -> Json:
        speed = "max" if scene.view.speed == FLAT_OUT else scene.view.speed
        return asdict(scene.words) | {
            "answer_for": scene.words.answer_for if scene.off_script else "",
            "run": self.run(scene.run),
            "cursor": scene.cursor.step,
            "rivals": list(map(self.compared, scene.compared)),
            "view": asdict(scene.view) | {"speed": speed},
            "breakpoints": asdict(scene.breakpoints),
        }


def write_lesson(lesson: Lesson, path: str | Path) -> None:
    writer = _Writer()
    scenes = list(map(writer.scene, lesson.scenes))
    heading = {"format": "gdviz", "version": VERSION, "title": lesson.title}
    content = heading | {"scenes": scenes, "sources": list(writer.sources.values())}
    text = json.dumps(content, indent=1, allow_nan=False)
    if len(text) > MAX_BYTES:
        raise InputError(
            f"The data is too large for a scene, whose limit is {MAX_BYTES / 1e9:g} GB."
        )
    with replacing(path) as draft:
        draft.write_text(text, encoding="ascii")


def _read_source(saved: Json) -> Dataset | Landscape:
    if "surface" in saved:
        return Landscape(saved["surface"])
    if "synthetic" in saved:
        return record(Recipe, saved["synthetic"]).generate()
    y, lines = _unpacked(saved["y"]), _unpacked(saved["lines"], "<i8")
    x = _unpacked(saved["x"]).reshape(len(lines), len(saved["x_names"]))
    if len(y) != len(x) or not x.size:
        raise ValueError("x and y differ in length")
    if saved.get("date_origin") is not None:
        saved = {"date_origins": {saved["x_names"][0]: saved["date_origin"]}} | saved
    data = record(Dataset, saved, x=x, y=y, lines=lines)
    if any(abs(origin) > _FURTHEST_DATE for origin in data.date_origins.values()):
        raise ValueError("a date is out of range")
    if data.labels and not (len(data.labels) == 2 and np.isin(y, (0, 1)).all()):
        raise ValueError("its labels do not match y")
    if not data.categories.keys() <= set(data.terms) or not all(
        data.categories[term][1:]
        and np.isin(data.x[:, part], (0, 1)).all()
        and data.x[:, part].sum(axis=1).max() <= 1
        for term, part in data.spans
        if term in data.categories
    ):
        raise ValueError("its categories do not match x")
    return data


def _require(name: str, values: Collection[Any], allowed: Collection[Any]) -> None:
    if not all(value in allowed for value in values):
        raise ValueError(f"its {name} is not known")


def _usable(boxes: dict[str, Box]) -> dict[str, Box]:
    """A plot whose box is left out frames itself, which loses less than to refuse the file."""
    return {
        plot: box for plot, box in boxes.items() if plot in PARTS and all(map(is_viewable, box))
    }


def _read_view(saved: Json, size: int) -> View:
    flat_out = {"speed": FLAT_OUT} if saved.get("speed") == "max" else {}
    view = record(View, saved, **flat_out)
    _require("layout", [view.layout], LAYOUTS)
    _require("plot", [view.extra], [None, *EXTRAS])
    _require("plot", view.focus, [*MAIN_PLOTS, *EXTRAS])
    _require("overlay", view.overlays, OVERLAYS | FIT_OVERLAYS)
    _require("cost axis", [view.cost_axis], COST_AXES)
    _require("phase", [view.phase], [None, *range(MOVE)])
    _require("θ", [*view.pair, view.slope_of], range(size))
    sized = view.speed >= 1 and view.sweep_steps >= 1 and 0.1 <= view.camera[2] <= 10
    if not (sized and len(view.pair) == len(set(view.pair)) in (0, 2)):
        raise ValueError("a number in its view is out of range")
    steps = min(view.sweep_steps, _MOST_SWEEP_STEPS)
    return replace(view, zoom=_usable(view.zoom), frames=_usable(view.frames), sweep_steps=steps)


class _Reader:
    def __init__(self, content: Json, progress: Progress, replay: bool) -> None:
        self.sources: list[Any] = list(map(_read_source, content["sources"]))
        self.progress, self.furthest = progress, MAX_STEPS * replay

    def run(self, saved: Json) -> Run:
        run = resolve(self.sources[saved["source"]], saved["settings"])
        self.sources[saved["source"]] = run.objective  # So that the next run need not factor it.
        if "thetas" in saved:
            steps = _unpacked(saved["steps"])
            return run.through(steps, _unpacked(saved["thetas"]).reshape(len(steps), -1))
        reached = saved.get("reached", 0)
        reached = run.settings.steps if reached == "end" else int(reached)

        def report(partial: Run) -> None:
            self.progress(partial.head.step / max(reached, 1))

        for change in saved.get("changes", ()):
            run = run.finished(min(int(change["step"]), self.furthest), report)
            kept = {name: getattr(run.settings, name) for name in at_least(Effect.RESTARTS)}
            theta = change.get("theta") and np.array(change["theta"], dtype=float)
            settings = Settings(**checked(change["settings"]) | kept)
            _require("optimizer", [settings.optimizer], settings.optimizers)
            run = run.changed(run.head.step, settings, theta)
        # A run that overflowed finds out by trying one step more than it keeps.
        return run.finished(min(reached + (saved.get("stop") == "diverged"), self.furthest), report)

    def scene(self, saved: Json) -> Scene:
        run = self.run(saved["run"])
        compared = tuple(
            record(ComparedRun, r, run=self.run(r["run"])) for r in saved.get("rivals", ())
        )
        _require("kind of run", [other.kind for other in compared], COMPARED_KINDS)
        return replace(
            Scene.of(run, _read_view(saved.get("view", {}), run.objective.size)),
            cursor=run.at(max(0, int(saved.get("cursor", 0)))),
            compared=compared,
            breakpoints=record(Breakpoints, saved.get("breakpoints", {})),
            words=record(Words, saved),
        )


@np.errstate(all="ignore")
def read_lesson(path: Path, progress: Progress = no_progress, replay: bool = True) -> Lesson:
    """Without `replay` every run stays at step 0, which finds any damage quickly."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"it is over the limit of {MAX_BYTES / 1e9:g} GB.")
        content = json.loads(path.read_bytes())
        if not isinstance(content, dict) or content.get("format") != "gdviz":
            raise InputError("it is not a gdviz scene.")
        if content["version"] > VERSION:
            raise InputError("it was saved by a newer gdviz, so update this one.")
        scenes = tuple(map(_Reader(content, progress, replay).scene, content["scenes"]))
        if not scenes:
            raise ValueError("it has no scenes")
        return record(Lesson, content, scenes=scenes)
    except OSError as error:
        raise InputError(f"Cannot open {path.name}: {str(error.strerror).lower()}.") from error
    except InputError as error:
        raise InputError(f"Cannot open {path.name}: {error}") from error
    except (
        ValueError,
        TypeError,
        LookupError,
        AttributeError,
        OverflowError,
        RecursionError,
    ) as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else str(error)[:80]
        raise InputError(f"Cannot open {path.name}: it is damaged ({cause}).") from error
