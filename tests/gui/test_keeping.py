"""Undo, saving and recovery: no way of working loses work."""

import os
import shutil
import stat
import threading

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QRect
from PySide6.QtWidgets import QApplication, QMessageBox

from gdviz.data.table import Table
from gdviz.gui.documents import undo
from gdviz.gui.widgets.screen import fitted
from gdviz.scenes import editing
from gdviz.scenes.file import read_lesson, shipped_lessons
from gdviz.scenes.opening import Request
from reference import synthetic

BUTTON = QMessageBox.StandardButton


def paste(app):
    QApplication.clipboard().setText("a\tb\n1\t2\n2\t5\n3\t7\n")
    app.press("Ctrl+V")


def add_point(app):
    app.press("Ctrl+I")
    app.click_plot("fit", (2, 1))


def drag_alpha(app):
    app.drag(app.window.settings_panel.sliders["alpha"], QPoint(15, 8), QPoint(50, 8))
    app.settle()


def race(app):
    app.press("Ctrl+Alt+2", wait=False)
    app.until(lambda: app.controller.playback.playing)
    app.press("Space")


def rows(app):
    return app.scene.regression.dataset.rows


REPLACING = {
    "pasting": paste,
    "opening": lambda app: app.open("saddle"),
    "choosing columns": lambda app: app.choose(app.window.data_panel.y_column, "x"),
    "the race": race,
    "moving the start": lambda app: app.click_plot("contour", np.mean(app.part("contour").box, 1)),
    "changing α": drag_alpha,
    "changing the degree": lambda app: app.controller.change({"degree": 2}) or app.settle(),
    "restarting": lambda app: app.press("R"),
    "removing the run": lambda app: app.press("Shift+P"),
    "adding a point": add_point,
}


@pytest.mark.parametrize("name", REPLACING)
def test_one_undo_brings_back_what_was_replaced(app, name):
    app.press("P")
    app.press("Right", "Right")
    before = app.scene
    REPLACING[name](app)
    after = app.scene
    assert app.window.menus.actions["undo"].text().startswith(f"&Undo {name}")
    for key, scene in (("Ctrl+Z", before), ("Ctrl+Y", after)):
        app.press(key)
        assert (app.scene.run, app.scene.compared) == (scene.run, scene.compared)
        assert app.step == scene.cursor.step


def test_two_drags_are_two_entries(app):
    drag_alpha(app)
    drag_alpha(app)
    assert len(app.window.documents.history.past) == 2


def test_only_a_change_of_scene_that_drops_changes_is_an_entry(launch):
    app = launch("lesson-1")
    documents = app.window.documents
    app.press("Right", "Right")
    documents.go_to(1)
    assert not documents.history.past
    app.set("alpha", "0.0123")
    documents.go_to(0)
    app.settle()
    app.press("Ctrl+Z")
    assert (documents.place, app.scene.run.settings.alpha) == (1, 0.0123)


def test_work_that_the_history_has_forgotten_is_saved_on_quit(app, answers, tmp_path, monkeypatch):
    monkeypatch.setattr(undo, "MOST_BYTES", 3 * 10**6)
    add_point(app)
    paste(app)
    for _ in range(6):
        app.window.documents.open(Request(table=Table.from_dataset(synthetic(30_000))))
        app.settle()
    assert 1 < len(app.window.documents.history.past) < 5 and not answers.asked
    answers.button = BUTTON.Save
    assert not app.window.close()
    answers.path = tmp_path / "missing" / "all.gdviz"
    assert not app.window.close()
    answers.path = tmp_path / "all.gdviz"
    assert app.window.close()
    assert [s.regression.dataset.rows for s in read_lesson(answers.path).scenes] == [3, 61]


def test_saved_work_is_not_asked_about(app, answers, tmp_path):
    add_point(app)
    app.click_plot("fit", (1, 0))
    answers.path = tmp_path / "kept.gdviz"
    app.press("Ctrl+S")
    app.open("noisy")
    assert app.window.close() and not answers.asked


def test_points_whose_scene_left_the_lesson_are_still_unsaved(app, answers, tmp_path):
    add_point(app)
    app.press("Ctrl+Shift+B")
    app.click(app.window.prompts.lesson_dialog.buttons["Remove"])
    answers.button, answers.path = BUTTON.Save, tmp_path / "kept.gdviz"
    assert app.window.close()
    assert read_lesson(answers.path).scenes[0].regression.dataset.rows == 61


def test_saving_a_scene_never_destroys_a_lesson(launch, answers, tmp_path):
    answers.path = shutil.copy(shipped_lessons()["lesson-1"].path, tmp_path / "mine.gdviz")
    before = read_lesson(answers.path)
    app = launch(answers.path)
    app.window.documents.go_to(1)
    app.set("alpha", "0.0123")
    app.press("Ctrl+S")
    app.open("noisy")
    app.press("Ctrl+S")
    assert "choose another name" in app.status
    after = read_lesson(answers.path)
    assert [s.words for s in after.scenes] == [s.words for s in before.scenes]
    assert (after.title, after.scenes[1].run.settings.alpha) == (before.title, 0.0123)


@pytest.fixture
def slow(app, monkeypatch):
    """Large data, whose models arrive only when the test lets them."""
    app.window.documents.open(Request(table=Table.from_dataset(synthetic(60_000))))
    app.settle()
    gate, edited = threading.Event(), editing.edited
    monkeypatch.setattr(editing, "edited", lambda *given: gate.wait(30) and edited(*given))
    yield gate
    gate.set()


def test_changes_wait_for_a_model_that_is_being_prepared(app, slow):
    for change in ({"degree": 2}, {"validation": 0.2}, {"lam": 0.5}, {"alpha": 0.01}):
        app.controller.change(change)
    slow.set()
    app.settle()
    now = app.scene.run.settings
    assert (now.degree, now.validation, now.lam, now.alpha) == (2, 0.2, 0.5, 0.01)


def test_a_change_outlives_a_choice_of_columns_and_a_cancel(app, slow):
    slow.set()
    data = app.scene.regression.dataset
    app.window.documents.choose_columns((data.y_name,), data.x_names[0])
    app.controller.change({"lam": 0.5})
    app.settle()
    assert app.scene.regression.dataset.y_name == data.x_names[0]
    assert app.scene.run.settings.lam == 0.5
    app.controller.change({"degree": 2})
    app.controller.change({"lam": 2})
    app.controller.tasks.cancel("model")
    app.settle()
    assert (app.scene.run.settings.degree, app.scene.run.settings.lam) == (1, 2)


def copies(folder):
    return sorted((folder / "copies").glob("*/*.gdviz"))


def answer(app, text):
    app.click(next(b for b in app.window.recovery.question.buttons() if b.text() == text))
    app.activate()


def test_unsaved_work_is_offered_back_until_it_is_answered(launch, answers, tmp_path):
    first = launch()
    first.press("Ctrl+Shift+B")
    first.activate()
    paste(first)
    first.press("P")
    first.until(lambda: len(copies(tmp_path)) == 2)
    assert launch().window.recovery.question is None
    first.close()  # Without being asked, as in a crash.
    if os.name != "nt":  # It has no modes: there the user's own folder keeps them private.
        assert {stat.S_IMODE(path.stat().st_mode) & 0o77 for path in copies(tmp_path)} == {0}
    unanswered = launch()
    assert unanswered.window.recovery.question and unanswered.window.close()
    app = launch()
    answer(app, "Restore")
    assert (rows(app), len(app.scene.compared), len(app.window.documents.lesson.scenes)) == (
        3,
        1,
        1,
    )
    assert not app.window.close()
    answers.button = BUTTON.Discard
    assert app.window.close() and not list((tmp_path / "copies").iterdir())


def test_a_damaged_copy_is_kept_until_it_is_discarded(launch, tmp_path):
    (tmp_path / "copies" / "old").mkdir(parents=True)
    (tmp_path / "copies" / "old" / "scene-1.gdviz").write_text("{")
    app = launch()
    answer(app, "Restore")
    assert "damaged" in app.status and app.window.close() and copies(tmp_path)
    answer(launch(), "Discard")
    assert not copies(tmp_path)


@pytest.mark.parametrize("frame", [(0, 0, 1282, 745), (900, 600, 800, 500), (-50, -9, 3000, 200)])
def test_a_frame_is_brought_within_the_screen(frame):
    room = QRect(0, 30, 1280, 690)
    place = fitted(QRect(*frame), room)
    assert room.contains(place) and place.size() == QRect(*frame).size().boundedTo(room.size())


def test_the_layouts_stay_in_the_toolbar_on_a_narrow_screen(launch):
    app = launch(size=(1008, 720))
    for key in ("F3", "F4"):
        app.press(key)
        assert app.window.toolbar.layouts.isVisible()
