"""The export command."""

from collections.abc import Generator
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any

from gdviz.cli import FAILED, INTERRUPTED
from gdviz.cli.waiting import ProgressLine, carried_on, open_with_progress, sourced_request
from gdviz.common.checks import whole
from gdviz.common.errors import InputError
from gdviz.common.files import require_writable
from gdviz.common.notation import checked_notation
from gdviz.descent.settings import MAX_STEPS
from gdviz.export.films import FILMS
from gdviz.export.options import ExportOptions
from gdviz.export.page.player import write_page
from gdviz.export.paper.blocks import Document
from gdviz.export.paper.exercise import synthetic
from gdviz.export.paper.handout import handout
from gdviz.export.paper.worksheet import worksheet as sheet
from gdviz.export.writing import PAGE, PDF, Painter, checked_format, write
from gdviz.figures.picture import Picture
from gdviz.scenes.opening import Request


def _worksheet(request: Request, notation: str) -> Document:
    if request.data is None and request.surface is None and not request.names_columns:
        run, chosen = synthetic(request.asked), frozenset(request.asked)
    else:
        request.require_source()
        opened = open_with_progress(request)
        run, chosen = opened.lesson.scenes[request.place].run, opened.given
    return sheet(run, chosen, run.settings.seed, notation)


def _written(steps: Generator[float, None, None]) -> None:
    with ProgressLine() as line, closing(steps):
        for fraction in steps:
            line(fraction)


def _print(document: Document, theme: str, path: Path) -> int:
    from gdviz.gui.app import application
    from gdviz.gui.export.printing import write_paper

    application(headless=True)
    _written(write_paper(document, theme, path))
    return 0


def export(
    out: str | None,
    plot: str | None,
    size: str | None,
    theme: str | None,
    step: str | None,
    scene: str | None,
    alphas: str | None,
    worksheet: bool,
    notation: str | None = None,
    **named: Any,
) -> int:

    def painter() -> Painter:
        from gdviz.gui.app import application
        from gdviz.gui.export.painting import QtPainter

        application(headless=True)
        return QtPainter()

    if not out:
        raise InputError("Say where the picture goes, with --out PICTURE.")
    request, path = Request.of(**named) if worksheet else sourced_request(named), Path(out)
    options = ExportOptions.parse(plot, size, theme, alphas)
    until = None if step is None else whole("The step", 0, MAX_STEPS)(step)
    place = None if scene is None else whole("The scene", 1, MAX_STEPS)(scene) - 1
    request = replace(request, place=place or 0)
    require_writable(path, request.path)
    suffix, notation = checked_format(path), checked_notation(notation)
    if options.alphas and suffix != PAGE:
        raise InputError(f"--alphas is for a page: end the name with {PAGE}.")
    if worksheet:
        if suffix != PDF or plot or size or step:
            raise InputError(f"A worksheet is a {PDF} file, and takes no --plot, --size or --step.")
        return _print(_worksheet(request, notation), options.theme, path)
    lesson = open_with_progress(request).lesson
    on_paper = suffix == PDF and len(lesson.scenes) > 1 and not (scene or plot or step or size)
    every = on_paper or (place is None and suffix == PAGE)
    scenes = lesson.scenes if every else [lesson.scenes[request.place]]
    # A scene has its own cursor.
    to_end = not request.is_lesson or until is not None or (request.asked and len(scenes) == 1)
    pictures = []
    for shown in scenes:
        if to_end or on_paper or suffix in (PAGE, *FILMS):
            run, interrupted = carried_on(shown.run, until)
            if interrupted:
                return INTERRUPTED
            run = run if until is None else run.until(until)
            shown = replace(shown, run=run, cursor=run.head if to_end else shown.cursor)
        pictures.append(Picture(shown, notation=notation))
    if on_paper:
        return _print(handout(pictures, lesson.title), options.theme, path)
    if suffix == PAGE:
        with ProgressLine() as line:
            write_page(pictures, options, lesson.title, path, line)
    else:
        _written(write(pictures[0], options, path, painter))
    return FAILED * (len(pictures) == 1 and pictures[0].scene.run.stop == "diverged")
