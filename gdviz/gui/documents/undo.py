"""The undo history: whole documents, as they stood before each thing that replaced work."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from gdviz.data.dataset import Dataset
from gdviz.data.notes import Note
from gdviz.data.table import Table
from gdviz.gui.state.check import Check
from gdviz.scenes.opening import Pasted, Request
from gdviz.scenes.scene import Lesson, Scene

MOST_ENTRIES = 200
MOST_BYTES = 400 * 10**6  # Beyond what the newest entry holds.


@dataclass(frozen=True, eq=False)
class Document:
    """All that the window shows of the user's work."""

    scene: Scene
    given: frozenset[str]
    serial: int
    request: Request
    table: Table | None
    notes: list[Note]
    baseline: Dataset | None  # The points before any edit that is on show.
    lesson: Lesson
    place: int | None
    home: Path | None  # The lesson's file.
    # Each number is shared by all the versions of one scene, or of one lesson.
    scene_line: int
    lesson_line: int
    check: Check | None

    def bulk(self) -> Iterator[np.ndarray | str]:
        """What takes the memory. Most of it is shared with the documents on either side."""
        if isinstance(self.request.data, Pasted):
            yield self.request.data.text
        if self.table:
            yield from (column.values for column in self.table.columns)
        for scene in (self.scene, *self.lesson.scenes):
            for run in (scene.run, *(other.run for other in scene.compared)):
                yield run.history.store
                if model := run.objective.regression:
                    data = model.dataset
                    yield from (model.table, model.training, data.x, data.y, data.lines)


@dataclass(frozen=True, eq=False)
class Bookmark:
    """What one Forward left, and the scene that it led to."""

    left: Document
    lesson: Lesson
    place: int | None


class Entry:
    def __init__(self, name: str, document: Document, gesture: object = None) -> None:
        self.name, self.document, self.gesture = name, document, gesture
        self.sizes = {
            id(part): len(part) if isinstance(part, str) else part.nbytes
            for part in document.bulk()
        }


class UndoHistory:
    def __init__(self) -> None:
        self.past: list[Entry] = []
        self.future: list[Entry] = []  # The next to redo is last.

    def record(self, name: str, before: Document, gesture: object) -> None:
        """The changes of one gesture make one entry."""
        last = self.past[-1] if self.past and not self.future else None
        if not (gesture and last and (last.name, last.gesture) == (name, gesture)):
            self.past, self.future = [*self.past, Entry(name, before, gesture)], []
            self._trim()

    def travel(self, now: Document, back: bool) -> Entry:
        source, trail = (self.past, self.future) if back else (self.future, self.past)
        entry = source.pop()
        trail.append(Entry(entry.name, now))
        return entry

    def _trim(self) -> None:
        seen, held, kept = set(self.past[-1].sizes), 0, 0
        for entry in reversed(self.past[-MOST_ENTRIES:]):
            held += sum(size for part, size in entry.sizes.items() if part not in seen)
            if held > MOST_BYTES:
                break
            seen.update(entry.sizes)
            kept += 1
        del self.past[:-kept]
