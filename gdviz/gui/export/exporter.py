"""The window's export commands."""

import csv
from collections.abc import Callable, Generator
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QInputDialog, QProgressDialog, QWidget

from gdviz.common.files import replacing, require_writable
from gdviz.common.types import Progress
from gdviz.data.dataset import Dataset
from gdviz.data.spreadsheet import as_text
from gdviz.descent.running.run import Run
from gdviz.descent.running.trace import LIMIT, handy_stride, least_stride, write_trace
from gdviz.export.composing import Composition
from gdviz.export.films import FILMS
from gdviz.export.options import ExportOptions
from gdviz.export.paper.handout import handout
from gdviz.export.paper.worksheet import worksheet
from gdviz.export.writing import FORMATS, PAGE, PDF, write
from gdviz.figures.arrangement import arrange
from gdviz.figures.marks import Rect
from gdviz.figures.picture import Picture
from gdviz.gui.dialogs.choosing import path_to_save
from gdviz.gui.dialogs.export import ExportDialog
from gdviz.gui.documents.documents import Documents
from gdviz.gui.export.painting import QtPainter
from gdviz.gui.export.printing import write_paper
from gdviz.gui.state.controller import Controller
from gdviz.gui.state.tasks import Task
from gdviz.scenes.comparing import run_out
from gdviz.scenes.scene import Lesson

_SHORT_TRACE = 100_000  # Steps. For a longer one, the user is offered a stride.


def _write_points(data: Dataset, path: Path, progress: Progress) -> None:
    with replacing(path) as draft, draft.open("w", newline="", encoding="utf-8-sig") as file:
        writer = csv.writer(file)
        writer.writerow(map(as_text, (*data.x_names, data.y_name)))
        labels = dict(enumerate(map(as_text, data.labels)))
        for first in range(0, data.rows, 1000):
            part = slice(first, first + 1000)
            ys = [labels.get(y, y) for y in data.y[part].tolist()]
            writer.writerows(zip(*data.x[part].T.tolist(), ys, strict=True))
            progress(first / data.rows)


def _played(lesson: Lesson, notation: str, progress: Progress) -> list[Picture]:
    scenes = (replace(s, run=run_out(s.run, lambda _: progress(0))) for s in lesson.scenes)
    return [Picture(scene, notation=notation) for scene in scenes]


class Exporter(QObject):
    def __init__(
        self,
        window: QWidget,
        controller: Controller,
        documents: Documents,
        picture: Callable[[], Picture],
    ) -> None:
        super().__init__(window)
        self._window, self._controller = window, controller
        self._documents, self._on_show = documents, picture
        self.dialog = ExportDialog(window)
        self.dialog.accepted.connect(self._export)
        self.progress = QProgressDialog("Exporting…", "Cancel", 0, 100, window)
        self.progress.setWindowTitle("Export")
        self.progress.setWindowModality(Qt.WindowModality.NonModal)
        self.progress.setMinimumDuration(300)
        self.progress.reset()
        self.progress.canceled.connect(self.cancel)
        self._job: tuple[Generator[float, None, None], Path] | None = None
        self._pump = QTimer(self)
        self._pump.timeout.connect(self._advance)

    @property
    def idle(self) -> bool:
        return self._job is None

    def _picture(self) -> Picture:
        return replace(self._on_show(), scene=self._documents.current(), editing=False, ready=True)

    def _choose(self, title: str, name: str, also: tuple[str, ...] = ()) -> Path | None:
        return path_to_save(self._window, title, name, self._documents.data_path, also)

    def ask(self) -> None:
        picture, area = self._on_show(), Rect(0, 0, *ExportOptions.size)
        self.dialog.offer(arrange(picture.scene, area), len(self._documents.lesson.scenes) > 1)
        self.dialog.show()

    def copy(self, options: ExportOptions) -> None:
        view = Composition(self._picture(), options, QtPainter.measure)
        QGuiApplication.clipboard().setImage(QtPainter().image(view))
        self._controller.tell("The picture is on the clipboard.", "good")

    def _export(self) -> None:
        def export() -> None:
            options, suffix = self.dialog.options(), self.dialog.format.value
            if not suffix:
                self.copy(options)
            elif self.dialog.whole_lesson:
                if path := self._choose("Export the lesson", f"lesson{suffix}"):
                    save = self._save_handout if suffix == PDF else self._save_page
                    save(options, path, self._documents.lesson)
            elif self.dialog.worksheet:
                run, seed = self._controller.scene.run, self.dialog.seed.value()
                sheet = worksheet(run, self._controller.given, seed, self._on_show().notation)
                if path := self._choose("Export a worksheet", f"worksheet{suffix}"):
                    self._begin(write_paper(sheet, options.theme, path), path)
            elif path := self._choose("Export", f"descent{suffix}", FORMATS):
                self.save(options, path)

        self._controller.attempt(export)

    def _save_page(self, options: ExportOptions, path: Path, lesson: Lesson) -> None:
        from gdviz.export.page.player import write_page

        notation = self._on_show().notation

        def work(progress: Progress) -> None:
            write_page(_played(lesson, notation, progress), options, lesson.title, path, progress)

        self._write_later(path, work)

    def _save_handout(self, options: ExportOptions, path: Path, lesson: Lesson) -> None:
        notation = self._on_show().notation
        task = Task(
            "handout",
            lambda progress: handout(_played(lesson, notation, progress), lesson.title),
            lambda document: self._begin(write_paper(document, options.theme, path), path),
            "Finishing the runs",
        )
        self._controller.tasks.submit(task)

    def _begin(self, frames: Generator[float, None, None], path: Path) -> None:
        self.cancel()
        self._job = frames, path
        self._pump.start()

    def save(self, options: ExportOptions, path: Path) -> None:
        if not self._controller.attempt(lambda: require_writable(path)):
            return
        if path.suffix.lower() == PAGE:
            self._save_page(options, path, Lesson((self._documents.current(),)))
            return
        picture = self._picture()

        def begin(run: Run) -> None:
            whole = replace(picture, scene=replace(picture.scene, run=run))
            self._begin(write(whole, options, path, QtPainter), path)

        if path.suffix.lower() in FILMS:
            task = Task("film", lambda p: run_out(picture.scene.run, p), begin, "Finishing the run")
            self._controller.tasks.submit(task)
        else:
            begin(picture.scene.run)

    def _advance(self) -> None:
        """One frame at a time: plots may only be painted on the GUI thread."""
        assert self._job
        frames, path = self._job
        try:
            self.progress.setValue(min(99, int(100 * next(frames))))
        except StopIteration:
            self.cancel()
            self._controller.tell(f"Saved {path.name}.", "good")
        except Exception as error:
            self.cancel()
            self._controller.fail(error)

    def cancel(self) -> None:
        self._pump.stop()
        self.progress.reset()
        if self._job:
            self._job[0].close()
            self._job = None

    def _write_later(self, path: Path, work: Callable[[Progress], None]) -> None:
        def done(_: object) -> None:
            self._controller.tell(f"Saved {path.name}.", "good")

        self._controller.tasks.submit(Task(f"write {path}", work, done, f"Writing {path.name}"))

    def trace(self) -> None:
        run, stride = self._controller.scene.run, 1
        last = run.head.step
        if last > _SHORT_TRACE:
            least, question = least_stride(run, last), f"The run has {last:,} steps."
            if least > 1:
                stride = handy_stride(run, last)
                question += f"\nA trace may hold {LIMIT},\nso the stride must be {least:,} or more."
            stride, chosen = QInputDialog.getInt(
                self._window, "Export the trace", f"{question}\nWrite one in every:", stride, least
            )
            if not chosen:
                return
        if path := self._choose("Export the trace", "trace.csv"):
            self._write_later(path, lambda progress: write_trace(run, path, stride, progress))

    def points(self) -> None:
        model = self._controller.scene.regression
        data = model.dataset if model else None
        if data and (path := self._choose("Export the points", "points.csv")):
            self._write_later(path, lambda progress: _write_points(data, path, progress))
