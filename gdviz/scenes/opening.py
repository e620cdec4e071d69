"""From whatever the user names (a file, an example, arrays, a formula) to a scene."""

import os
import threading
import time
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import asdict, dataclass, field, fields, replace
from functools import partial
from pathlib import Path
from typing import Any

from gdviz.common.errors import Cancelled, InputError
from gdviz.common.text import count
from gdviz.common.types import Progress, no_progress
from gdviz.data.doubt import DoubtError
from gdviz.data.examples import EXAMPLES, FIRST_EXAMPLE
from gdviz.data.options import ReadOptions
from gdviz.data.table import Table
from gdviz.descent.objectives.landscape import LANDSCAPES
from gdviz.descent.running.run import Run
from gdviz.descent.setting import Effect
from gdviz.descent.settings import SETTINGS, Settings, at_least, checked
from gdviz.descent.suggest import resolve
from gdviz.scenes.file import SUFFIX, read_lesson, shipped_lessons
from gdviz.scenes.scene import Lesson, Scene, View

READ_OPTIONS = tuple(option.name for option in fields(ReadOptions))
_OPENED_FIRST = 5_000_000  # Bytes. A larger file loads behind the window, with its progress.
_PATIENCE = 1.5  # Seconds. So does anything else that takes longer.


class BuiltIn(str):
    """An example's name, even where a file has that name too."""


@dataclass(frozen=True)
class Pasted:
    text: str


@dataclass(frozen=True, eq=False)
class Request:
    data: Any = None  # A path, an example's name, a DataFrame, an (X, y) pair or Pasted.
    x: tuple[str, ...] = ()
    y: str | None = None
    surface: str | None = None
    options: ReadOptions = field(default_factory=ReadOptions)
    asked: Mapping[str, Any] = field(default_factory=dict)
    table: Table | None = None  # The data, where it has been read already.
    cleared: frozenset[str] = frozenset()  # To be suggested, whatever an example or scene says.
    all_x: bool = False
    rename: Mapping[str, str] = field(default_factory=dict)  # Done already in `table`, if given.
    place: int = 0  # The scene of a lesson that the settings are for.

    @classmethod
    def of(cls, data: Any, x: Any = None, y: Any = None, **named: Any) -> "Request":
        """From the keyword arguments of the Python functions, or the command line's flags."""
        columns = () if x is None else [x] if isinstance(x, str | int) else x
        if not all(isinstance(c, str | int) for c in [*columns, "" if y is None else y]):
            raise InputError("x and y name columns: pass arrays as one (X, y) pair.")
        options = ReadOptions(**{name: named.pop(name, None) for name in READ_OPTIONS})
        surface = named.pop("surface", None)
        if surface is not None and data is not None:
            raise InputError("A surface has no data: give a file or a surface, not both.")
        y = None if y is None else str(y)
        all_x, rename = bool(named.pop("all_x", False)), named.pop("rename", None) or {}
        if all_x and x is not None:
            raise InputError("Name the x columns or ask for all of them, not both.")
        if not isinstance(rename, Mapping):
            raise InputError('rename goes from old names to new ones: {"Column 1": "age"}.')
        asked = checked(named)
        cleared = frozenset(named.keys() - asked.keys())
        request = cls(data, tuple(map(str, columns)), y, surface, options, asked, None, cleared)
        return replace(request, all_x=all_x, rename={str(k): str(v) for k, v in rename.items()})

    @property
    def names_columns(self) -> bool:
        return bool(self.x or self.y or self.all_x or self.rename)

    def columns_in(self, table: Table) -> tuple[tuple[str, ...], str]:
        """Its x and y, with what it leaves out chosen."""
        if self.x or not self.all_x:
            return table.default_choice(self.x, self.y)
        y = self.y or table.default_choice()[1]
        return table.default_choice(table.all_x(y), y)

    def require_source(self) -> None:
        if self.data is None and self.surface is None:
            raise InputError(f"Name a file, a surface, or an example: {', '.join(EXAMPLES)}.")

    @property
    def overrides(self) -> dict[str, Any]:
        return dict.fromkeys(self.cleared) | dict(self.asked)

    @property
    def built_in(self) -> str | None:
        """The name of the example, landscape or lesson that this is."""
        if self.data is None:
            return None if self.surface is not None else FIRST_EXAMPLE
        return self.data if isinstance(self.data, str) and not self.path else None

    @property
    def is_lesson(self) -> bool:
        """A saved scene counts as one."""
        if self.path:
            return self.path.suffix.lower() == SUFFIX
        return self.built_in in shipped_lessons()

    @property
    def is_program(self) -> bool:
        return bool(self.path and self.path.suffix.lower() in (".py", ".ipynb"))

    @property
    def is_rereadable(self) -> bool:
        """Whether other reading options could give another table."""
        return isinstance(self.data, Pasted) or bool(self.path and not self.is_lesson)

    @property
    def path(self) -> Path | None:
        """The file that this reads. A real file wins over an example of the same name."""
        if not isinstance(self.data, str | os.PathLike) or isinstance(self.data, BuiltIn):
            return None
        path = Path(self.data).expanduser()
        built_in = self.data in {*EXAMPLES, *LANDSCAPES, *shipped_lessons()}
        return None if built_in and not path.is_file() else path


@dataclass(frozen=True, eq=False)
class Opened:
    request: Request
    lesson: Lesson
    table: Table | None = None
    given: frozenset[str] = frozenset()  # The settings that the user chose.
    preset: Mapping[str, Any] = field(default_factory=dict)  # The example's or the scene's own.

    @property
    def is_data(self) -> bool:
        """And not a saved scene or lesson."""
        return self.table is not None or not self.request.is_lesson

    @property
    def scene(self) -> Scene:
        return self.lesson.scenes[0]

    def keywords_for(self, wanted: Run, changes: Mapping[str, Any]) -> dict[str, Any]:
        """The changes, and whatever they would cause to be suggested differently."""
        keywords = dict(changes)
        while True:
            if "steps" in keywords and "epochs" in self.request.asked:
                keywords["epochs"] = None
            asked = self.request.overrides | keywords
            got = resolve(wanted.objective, _over(self.preset, asked)).settings
            missing = wanted.settings.differences_from(got, wanted.objective.rows)
            if missing.keys() <= keywords.keys():
                return keywords
            keywords |= missing


def _over(preset: Mapping[str, Any], asked: Mapping[str, Any]) -> dict[str, Any]:
    """The user's settings over an example's, less those of its own that would no longer suit."""
    changed = {name for name in asked if asked[name] not in (None, preset.get(name))}
    stale = {"alpha", "start"} if changed & at_least(Effect.RESCALES) else set()
    stale |= {outdated for name in changed for outdated in SETTINGS[name].outdates}
    stale |= {"alpha"} if "method" in changed else set()
    stale |= {"steps"} if asked.get("epochs") is not None else set()
    stale |= {"method"} if asked.get("batch_size") else set()
    allowed = Settings(penalty=asked.get("penalty") or Settings.penalty).optimizers
    stale |= {"optimizer", "alpha"} if preset.get("optimizer", "plain") not in allowed else set()
    return {name: value for name, value in preset.items() if name not in stale} | dict(asked)


def read_source(request: Request, progress: Progress = no_progress) -> Table:
    return _read(request, progress).renamed(request.rename)


def _read(request: Request, progress: Progress) -> Table:
    from gdviz.data.reading import read  # An example opens sooner without the readers.

    data = request.data
    if request.path:
        return read.read_table(request.path, request.options, progress)
    if isinstance(data, Pasted):
        return read.read_pasted(data.text, request.options)
    from gdviz.data.reading import frames

    if isinstance(data, tuple | list) and len(data) == 2:
        return frames.table_from_arrays(*data)
    if hasattr(data, "columns"):
        return frames.table_from_frame(data, request.options)
    raise InputError("The data must be a path, a DataFrame or an (X, y) pair.")


def open_request(request: Request, progress: Progress = no_progress) -> Opened:
    name, view, table, preset = request.built_in, View(), request.table, {}
    if table is None:
        if request.is_program:
            raise InputError(f"{request.data} is a program, and not data: use gdviz check.")
        if request.is_lesson:
            path = request.path or shipped_lessons()[str(name)].path
            return _open_lesson(request, read_lesson(path, progress))
        if request.place:
            raise InputError("Only a lesson has more than one scene.")
        if request.surface is not None or name in LANDSCAPES:
            run = resolve(name or str(request.surface), request.asked)
            return Opened(request, Lesson((Scene.of(run),)), None, frozenset(request.asked))
        if name:
            example = EXAMPLES[name]
            table, preset = Table.from_dataset(example.dataset()), example.settings
            table, view = table.renamed(request.rename), View(speed=example.speed)
        else:
            table = read_source(request, progress)
    data = table.select(*request.columns_in(table))
    if preset:  # Some of an example's settings are for its own columns.
        x, y = table.default_choice()
        stale = {"start": len(x) != len(data.x_names), "model": y != data.y_name}
        preset = {name: value for name, value in preset.items() if not stale.get(name)}
    run = resolve(data, _over(preset, request.overrides))
    return Opened(request, Lesson((Scene.of(run, view),)), table, frozenset(request.asked), preset)


def _open_lesson(request: Request, lesson: Lesson) -> Opened:
    if request.names_columns:
        raise InputError("A scene's columns are fixed: leave out x and y.")
    scenes, place = list(lesson.scenes), request.place
    if place >= len(scenes):
        raise InputError(f"The lesson has only {count(len(scenes), 'scene')}.")
    saved = asdict(scenes[place].run.settings_at(0))
    if request.overrides:
        run = resolve(scenes[place].run.objective, _over(saved, request.overrides))
        scenes[place] = replace(scenes[place], run=run, cursor=run.head)
        lesson = replace(lesson, scenes=tuple(scenes))
    return Opened(request, lesson, None, frozenset(saved), saved)


def _if_quick(work: Callable[[Progress], Opened | None]) -> Opened | None:
    """What the work gives or raises, or None if it has to be abandoned as too slow."""
    outcome: Future[Opened | None] = Future()
    abandoned = threading.Event()

    def progress(_: float) -> None:
        if abandoned.is_set():
            raise Cancelled

    def attempt() -> None:
        try:
            outcome.set_result(work(progress))
        except BaseException as error:
            outcome.set_exception(error)

    # On a thread, as some steps report no progress. By the processor's clock, so that a busy
    # machine refuses the same input as an idle one.
    thread, limit = threading.Thread(target=attempt, daemon=True), time.process_time() + _PATIENCE
    thread.start()
    while thread.is_alive() and time.process_time() < limit:
        thread.join(0.05)
    abandoned.set()
    return None if thread.is_alive() else outcome.result()


def _open_before_window(request: Request, progress: Progress) -> Opened | None:
    from gdviz.data.reading.archives import unpacked_size

    path = request.path
    if path and path.is_file() and unpacked_size(path) > _OPENED_FIRST:
        return None
    if request.is_lesson:  # Its runs are replayed, by a solver that may have to be compiled.
        if path:
            _open_lesson(request, read_lesson(path, replay=False))
        return None
    if (request.surface or request.built_in) not in LANDSCAPES:
        with suppress(DoubtError):  # The window can ask.
            return open_request(request, progress)
    return None


def first_scene(request: Request) -> tuple[Opened, Request | None]:
    """What the window opens on, and what it should then load, with progress and Cancel.

    Bad input is raised from here, unless it takes long to find.
    """
    if request.path and request.is_program:  # The window offers to run it.
        if not request.path.is_file():
            raise InputError(f"There is no file named {request.path}.")
        return open_request(Request()), request
    opened = _if_quick(partial(_open_before_window, request))
    return (opened, None) if opened else (open_request(Request()), request)
