"""Which work is in no file, whether it is on show or has been replaced."""

from dataclasses import dataclass
from weakref import WeakSet

from gdviz.data.dataset import Dataset
from gdviz.gui.documents.undo import Document
from gdviz.scenes.scene import ComparedRun, Lesson, Scene

Piece = Dataset | ComparedRun | Lesson


def pieces(whole: Scene | Lesson) -> set[Piece]:
    """What a user could not get back by opening something again."""
    if isinstance(whole, Lesson):
        return {whole}.union(*map(pieces, whole.scenes)) if whole.scenes else set()
    points = [whole.regression.dataset] if whole.regression else []
    return {*points, *(other for other in whole.compared if other.kind == "pinned")}


@dataclass(frozen=True)
class Work:
    line: int
    whole: Scene | Lesson
    name: str


def _name(whole: Scene | Lesson, unsaved: set[Piece]) -> str:
    if isinstance(whole, Lesson):
        return f"the lesson {whole.title}".strip()
    kinds = {Dataset: "points", ComparedRun: "pinned runs"}
    held = [text for kind, text in kinds.items() if any(isinstance(p, kind) for p in unsaved)]
    return f"the {' and '.join(held)} of {whole.run.objective.name}"


class Ledger:
    """Pieces are immutable, so one that has been saved stays saved through any undo or redo."""

    def __init__(self) -> None:
        self._safe: WeakSet[Piece] = WeakSet()
        # Apart from the undo history, which forgets.
        self._left: dict[int, Scene | Lesson] = {}

    def mark_safe(self, *wholes: Scene | Lesson) -> None:
        for whole in wholes:
            self._safe.update(pieces(whole))

    def inherit(self, old: Scene, new: Scene) -> None:
        """Under new names, each piece is as safe as it was."""
        assert old.regression and new.regression
        points = old.regression.dataset, new.regression.dataset
        pairs: list[tuple[Piece, Piece]] = [points, *zip(old.compared, new.compared, strict=True)]
        self._safe.update([heir for piece, heir in pairs if piece in self._safe])

    def unsaved(self, whole: Scene | Lesson) -> set[Piece]:
        return {piece for piece in pieces(whole) if piece not in self._safe}

    def leave(self, *documents: Document) -> None:
        """Hold on to the last version of each scene and lesson, if it has unsaved work."""
        self._left = {line: w for line, w in self._with(*documents).items() if self.unsaved(w)}

    def _with(self, *documents: Document) -> dict[int, Scene | Lesson]:
        wholes = dict(self._left)
        for document in documents:
            wholes |= {document.scene_line: document.scene, document.lesson_line: document.lesson}
        return wholes

    def works(self, now: Document) -> list[Work]:
        """Lessons, then scenes, each newest first. What one holds is not listed again."""
        wholes, works = self._with(now), []
        covered: set[Piece] = set()
        for line in sorted(wholes, key=lambda line: (isinstance(wholes[line], Scene), -line)):
            if unsaved := self.unsaved(wholes[line]) - covered:
                works.append(Work(line, wholes[line], _name(wholes[line], unsaved)))
                covered |= unsaved
        return works
