"""Checking the user's own code from the window, again whenever the file is saved."""

from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QFileSystemWatcher, QObject, QTimer
from PySide6.QtWidgets import QWidget

from gdviz.common.errors import InputError
from gdviz.common.files import RESOURCES, replacing
from gdviz.common.types import Progress
from gdviz.descent.settings import Settings
from gdviz.gui.code.examples import copy_of
from gdviz.gui.dialogs.choosing import path_to_open, path_to_save
from gdviz.gui.documents.documents import Documents
from gdviz.gui.state.check import Check
from gdviz.gui.state.controller import Controller
from gdviz.gui.state.tasks import Task
from gdviz.scenes.opening import Request
from gdviz.scenes.scene import ComparedRun, Scene, View

if TYPE_CHECKING:
    from gdviz.checking.report import Listing, Report

_TITLE = "Check my code (it is run as it is, with no sandbox)"


def _stated(settings: Settings, given: frozenset[str]) -> dict[str, Any]:
    """The settings that the user means their code to match. The check infers the rest."""
    meant = given - {"method", "batch_size"}
    meant |= {
        n
        for n in ("lam", "degree", "validation", "optimizer")
        if getattr(settings, n) != getattr(Settings, n)
    }
    if given & {"alpha", "start"} or settings.degree > 1:  # These are numbers in a scale's units.
        meant |= {"scale"}
    meant |= {"sgd": {"method"}, "minibatch": {"method", "batch_size"}}.get(settings.method, set())
    return {name: value for name, value in asdict(settings).items() if name in meant}


def _read(path: Path) -> "tuple[Listing, ...]":
    """Nothing is run. A trace has no source."""
    from gdviz.checking.report import Listing
    from gdviz.checking.watching.errors import CannotTell
    from gdviz.checking.watching.sources import sources_of

    try:
        sources = sources_of(path) if Request(path).is_program else ()
    except CannotTell as error:
        raise InputError(str(error)) from error
    return tuple(Listing(each.file, each.cell, each.text) for each in sources)


def _run(check: Check, progress: Progress) -> Check:
    from gdviz.checking import check_work
    from gdviz.checking.report import Finding, Report

    sources = check.sources
    try:
        sources = _read(check.path)
        report = check_work(check.path, check.data, check.asked, None, progress, check.data_file)
    except InputError as error:
        report = Report(check.path.name, Finding.unsure(str(error), ""), None, None)
    sources = tuple(report.finding.sources) or sources
    files = check.files | set(map(check.file_of, sources))
    return replace(check, sources=sources, report=report, files=files, walked=0)


def _scene_of(report: "Report", now: Scene, keep_place: bool) -> Scene:
    assert report.ours
    ours, theirs = report.ours, report.theirs
    compared = (ComparedRun("yours", theirs, "checked", 1),) if theirs else ()
    if not keep_place:
        step, view = report.finding.first_wrong_step or 1, View("debug", speed=now.view.speed)
        return Scene(ours, ours.at(step), compared, view)
    view = replace(now.view, phase=None, frames={})
    if ours.objective.size != now.run.objective.size:
        view = replace(view, zoom={}, pair=View.pair, slope_of=View.slope_of)
    return Scene(ours, ours.at(now.cursor.step), compared, view)


class Checker(QObject):
    def __init__(
        self, parent: QWidget, controller: Controller, documents: Documents, examples: Path
    ) -> None:
        """`examples` is the folder for copies of the shipped programs."""
        super().__init__(parent)
        self._parent, self._controller, self._documents = parent, controller, documents
        self._examples = examples
        self._followed: Check | None = None
        self._chosen: Path | None = None
        self._opening = object()  # A program's offer and its runs are undone as one.
        self._drawn: Scene | None = None
        self._watcher = QFileSystemWatcher(self)
        # Editors save in several moves, some of which replace the file.
        self._settled = QTimer(self, singleShot=True, interval=250)
        self._watcher.fileChanged.connect(lambda _: self._settled.start())
        self._settled.timeout.connect(self._saved)
        controller.changed.connect(self._follow)
        documents.program_named.connect(self.offer)

    def choose(self) -> None:
        kinds = "Python code or a trace (*.py *.ipynb *.csv *.tsv *.txt)"
        if path := path_to_open(self._parent, _TITLE, kinds, self._chosen):
            self.offer(Request(path), allowed=True)

    def write_starter(self) -> None:
        def write(path: Path) -> None:
            with replacing(path) as draft:
                draft.write_bytes((RESOURCES / "starter.py.txt").read_bytes())
            self._controller.tell(
                f"Saved {path.name}. Fill it in, then choose Check my code.", "good"
            )

        if path := path_to_save(
            self._parent, "Write a starter file", "my_descent.py", self._documents.data_path
        ):
            self._controller.attempt(lambda: write(path))

    def open_example(self, name: str) -> None:
        self._controller.attempt(lambda: self.offer(Request(copy_of(name, self._examples))))

    def offer(self, request: Request, allowed: bool = False) -> None:
        """Show a program, and ask before running it, unless that has been `allowed`."""
        assert request.path
        path = self._chosen = request.path.resolve()

        def deliver(sources: "tuple[Listing, ...]") -> None:
            controller, documents = self._controller, self._documents
            scene, shown = controller.scene, controller.check
            data = scene.regression.dataset if scene.regression else None
            asked = _stated(scene.coming.settings, controller.given) if data else {}
            file = None if documents.edited or documents.request.y else documents.data_path
            if shown:  # One program's own data and settings are not meant for the next.
                data, file, asked = shown.data, shown.data_file, dict(shown.asked)
            self._opening, self._drawn = object(), None
            documents.record(f"opening {path.name[:40]}", self._opening)
            documents.remember(path if request.is_program else None)
            controller.tasks.cancel("check")
            controller.playback.pause()
            controller.check = Check(path, data, file, asked | dict(request.asked), sources)
            controller.set_view(layout="debug", focus=(), phase=None)
            controller.dismiss()
            if allowed:
                self.run()

        self._controller.tasks.submit(Task("open", lambda _: _read(path), deliver))

    def run(self) -> None:
        if check := self._controller.check:
            self._controller.check = check = replace(check, allowed=True)
            work, label = partial(_run, check), f"Running {check.path.name}"
            self._controller.tasks.submit(Task("check", work, self._show, label))
            self._controller.dismiss()

    def _follow(self) -> None:
        """Watch the files of whichever program is on show, as Undo may bring back another."""
        if self._controller.check is not self._followed:
            self._followed = self._controller.check
            self._watch()

    def _watch(self) -> None:
        check, watched = self._followed, set(self._watcher.files())
        paths = {check.path, *check.files} if check else set()
        wanted = {str(path) for path in paths if path.exists()}
        for path in watched - wanted:
            self._watcher.removePath(path)
        for path in wanted - watched:
            self._watcher.addPath(path)

    def _saved(self) -> None:
        def read_again(check: Check) -> None:
            self._controller.check = replace(check, sources=_read(check.path))
            self._controller.changed.emit()

        self._watch()
        if (check := self._controller.check) and not check.path.exists():
            self._settled.start()  # It may yet be put back.
        elif check and check.allowed:
            self.run()
        elif check:
            self._controller.attempt(lambda: read_again(check))

    def _show(self, check: Check) -> None:
        controller, report = self._controller, check.report
        if report is None or not report.ours:
            controller.check = check
            controller.changed.emit()
            return
        now, drawn = controller.scene, self._drawn
        keep_place = drawn is not None and drawn.run.objective is now.run.objective
        if not (drawn and (now.run.segments, now.compared) == (drawn.run.segments, drawn.compared)):
            self._documents.record(f"opening {check.path.name[:40]}", self._opening)
        self._drawn = _scene_of(report, now, keep_place)
        self._documents.show_check(self._drawn, check)
