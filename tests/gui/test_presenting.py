import re
import xml.etree.ElementTree as ET

import imageio_ffmpeg
import numpy as np
import pytest
from PIL import Image
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from gdviz.cli import main
from gdviz.export.films import shots
from gdviz.export.options import ExportOptions
from gdviz.scenes.file import read_lesson, shipped_lessons


def test_presenting_hides_the_panels_until_escape(app):
    window = app.window
    app.press("F5")
    assert window.isFullScreen() and not window.sidebar.isVisible() and window.strip.isVisible()
    scale = app.part("fit").figure.scale
    app.press("+", "2", "PgDown", "PgDown", "PgUp")
    assert window.stage.shown == ["cost"] and app.part("cost").figure.scale > scale > 1
    app.press("B")
    assert window.presenter.curtain.isVisible()
    app.press("Esc")
    assert window.sidebar.isVisible() and not (
        window.isFullScreen() or window.presenter.curtain.isVisible()
    )


@pytest.mark.parametrize("name", shipped_lessons())
def test_a_clicker_goes_through_a_lesson_and_back(launch, name):
    app = launch(name)
    documents, answered = app.window.documents, set()
    app.press("F5")
    while len(answered) < len(documents.lesson.scenes):
        app.press("PgDown", wait=False)
        app.until(lambda: app.controller.playback.idle or app.controller.playback.playing)
        answered |= {documents.place} if app.scene.ended else set()
    while documents.bookmarks:
        app.press("PgUp")
    assert (documents.place, app.step, app.scene.view.layout) == (0, 0, "present")


def test_a_lecturer_builds_reorders_and_saves_a_lesson(app, answers, tmp_path):
    for example, caption in (("zigzag", "First"), ("saddle", "Second")):
        app.activate()
        app.open(example)
        app.press("Ctrl+Shift+B")
        QTest.keyClicks(app.window.prompts.lesson_dialog.words["caption"], caption)
    app.click(app.window.prompts.lesson_dialog.buttons["Move up"])
    assert not app.window.close() and answers.asked == 1
    answers.path = tmp_path / "mine.gdviz"
    app.click(app.window.prompts.lesson_dialog.buttons["Save the lesson…"])
    app.open("noisy")
    assert len(app.window.documents.lesson.scenes) == 2
    scenes = read_lesson(answers.path).scenes
    assert [(s.words.caption, bool(s.regression)) for s in scenes] == [
        ("Second", False),
        ("First", True),
    ]


@pytest.fixture
def export(qapp, tmp_path):
    def run(name, *flags):
        (tmp_path / "data.csv").write_text("a<b & c,<img src=x>\n1,3\n2,4\n3,8\n")
        assert (
            main(["export", str(tmp_path / "data.csv"), "--out", str(tmp_path / name), *flags]) == 0
        )
        return tmp_path / name

    return run


def test_a_png_has_the_size_and_theme_asked_for(export):
    with Image.open(
        export("a.png", "--size", "900x500", "--theme", "dark", "--plot", "surface")
    ) as image:
        assert image.size == (900, 500) and image.convert("RGB").getpixel((2, 2)) == (
            0x1D,
            0x21,
            0x29,
        )
        assert len(image.getcolors(10**6)) > 200


def test_an_svg_has_vector_lines_and_the_users_text_as_text(export):
    nodes = list(ET.parse(export("a.svg")).iter())
    tags = [node.tag.split("}")[1] for node in nodes]
    assert "image" not in tags and tags.count("polyline") > 10
    assert {"Fit", "a<b & c", "<img src=x>"} <= {(node.text or "").strip() for node in nodes}


def test_a_pdf_has_one_page_and_no_bitmap(export):
    content = export("a.pdf").read_bytes()
    assert len(re.findall(rb"/Type /Page\b", content)) == 1 and b"/Subtype /Image" not in content


def test_a_gif_plays_the_run_and_ends_on_its_last_picture(export):
    flags = "--size", "480x300", "--steps", "8", "--plot", "fit"
    with Image.open(export("a.gif", *flags)) as film, Image.open(export("a.png", *flags)) as still:
        first = np.array(film.convert("RGB"), dtype=int)
        film.seek(8)
        last = np.array(film.convert("RGB"), dtype=int)
        assert film.n_frames == 9 and np.abs(first - last).mean() > 0.5
        assert np.abs(last - np.array(still.convert("RGB"))).mean() < 0.5


def test_an_mp4_has_every_frame(export):
    frames, _ = imageio_ffmpeg.count_frames_and_secs(
        export("a.mp4", "--size", "481x301", "--steps", "3")
    )
    assert frames == sum(hold for _, hold in shots(3))


def test_a_long_film_keeps_the_early_steps():
    steps = [step for step, _ in shots(10**7)]
    assert (
        steps[:15] == list(range(15))
        and steps[-1] == 10**7
        and len(steps) == len(set(steps)) == 120
    )


def test_a_cancelled_export_leaves_no_file(app, tmp_path):
    exporter, folder = app.window.exporter, tmp_path / "films"
    folder.mkdir()
    exporter.save(ExportOptions(size=(400, 300)), folder / "a.gif")
    app.until(lambda: list(folder.iterdir()))
    exporter.progress.canceled.emit()
    assert exporter.idle and not list(folder.iterdir())


def test_the_dialog_exports_and_the_clipboard_gets_a_picture(app, answers, tmp_path):
    answers.path = tmp_path / "shot"
    app.press("Ctrl+Shift+C")
    assert QApplication.clipboard().image().width() == 1920
    app.press("Ctrl+E")
    app.window.exporter.dialog.accept()
    app.until(lambda: "Saved shot.png" in app.status)
    assert (tmp_path / "shot.png").stat().st_size > 10_000
