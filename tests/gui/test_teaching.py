"""Fitting by hand, and hiding the answer."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtWidgets import QLabel, QTableWidget

from gdviz.common.text import number
from gdviz.scenes.file import read_lesson, write_lesson
from gdviz.scenes.scene import Lesson, Words


def height(app, x):
    return app.scene.regression.predict(app.scene.cursor.theta, np.array([[x]]))[0]


def across(app):
    return np.interp([0.12, 0.5, 0.88], (0, 1), app.part("fit").box[0])


def pull(app, x, by):
    app.drag_plot("fit", (x, height(app, x)), (x, height(app, x) + by))


def open_script(app, folder, **view):
    words = Words("A line", "Can you beat it?", "Descent does better.")
    scene = replace(app.scene, view=replace(app.scene.view, **view), words=words)
    write_lesson(Lesson((scene, scene)), folder / "lesson.gdviz")
    app.open(folder / "lesson.gdviz")


@pytest.mark.parametrize("dated", [False, True])
@pytest.mark.parametrize("scale", ["none", "standard"])
def test_the_ends_turn_the_line_and_the_middle_shifts_it(launch, tmp_path, scale, dated):
    rows = (f"{'2020-03-' * dated}{k + 10},{k + k * 7 % 5}\n" for k in range(15))
    (tmp_path / "rows.csv").write_text("x,y\n" + "".join(rows))
    app = launch(tmp_path / "rows.csv", scale=scale)
    app.press("Right", "F")
    app.press("Home")
    box, places, before = app.part("fit").box, across(app), app.scene
    for x, by, expected in zip(
        places[::-1], (8, 3, -2), [(0, 4, 8), (3, 7, 11), (1, 6, 11)], strict=True
    ):
        pull(app, x, by)
        assert [height(app, at) for at in places] == pytest.approx(expected, abs=0.3)
    assert app.part("fit").box == box and app.step == 0 and not app.controller.ghost
    data = app.scene.regression.dataset
    errors = [height(app, x) for x in data.x[:, 0]] - data.y
    assert app.scene.cursor.cost == pytest.approx(np.mean(errors**2) / 2)
    placed = app.scene.cursor.theta.copy()
    app.press("Right")
    assert (app.scene.run.start.theta == placed).all() and app.step == 1
    app.press("Ctrl+Z", "Ctrl+Z", "Ctrl+Z")
    assert app.scene.run is before.run


def test_the_frame_holds_still_when_an_end_swings_out_of_it(app):
    app.press("F")
    box, x = app.part("fit").box, across(app)[2]
    pull(app, x, 0.95 * (box[1][1] - height(app, x)))
    assert app.part("fit").box == box and app.scene.cursor.theta[1] > 0


def test_with_no_intercept_the_line_pivots(launch):
    app = launch(intercept=False)
    app.press("F")
    x = across(app)[2]
    pull(app, x, by := app.part("fit").box[1][1] / 2)
    assert height(app, 0) == 0 and height(app, x) == pytest.approx(by, rel=0.03)


def test_the_arrow_keys_move_the_line_only_by_hand(app):
    start, middle = app.scene.run, np.mean(app.scene.regression.x_spans[0])
    app.press("Up")
    assert app.scene.run is start
    before, step = height(app, middle), np.ptp(app.scene.regression.y) / 100
    app.press("F", "Up", "Up", "Down", "Shift+Up", "Shift+Up", "Shift+Down")
    assert height(app, middle) == pytest.approx(before + step)
    assert app.scene.cursor.theta[1] > start.start.theta[1] and "Drag the line" in app.status


@pytest.mark.parametrize("asked", [True, False])
def test_a_lesson_that_asks_for_a_line_by_hand_keeps_its_answer(app, tmp_path, asked):
    open_script(app, tmp_path, by_hand=asked)
    app.press(*["F"] * (not asked))
    assert not app.scene.off_script
    pull(app, across(app)[1], np.ptp(app.part("fit").box[1]) / 5)
    app.press("F")
    assert app.scene.off_script != asked
    app.set("alpha", "0.001")
    assert app.scene.off_script


def test_a_lesson_shows_the_answer_when_due_and_the_key_overrules_it(app, tmp_path):
    open_script(app, tmp_path, hide_answer=True)
    for keys, shown in [("Right", 0), ("H", 1), ("H", 0), ("End", 1), ("H", 0), ("H", 1)]:
        app.press(keys)
        assert (
            app.scene.shows_answer == shown != app.window.menus.actions["hide_answer"].isChecked()
        )
    app.press("H")
    write_lesson(Lesson((app.scene,)), tmp_path / "saved.gdviz")
    assert not read_lesson(tmp_path / "saved.gdviz").scenes[0].shows_answer


def words_on_show(window):
    words = [label.text() for label in window.findChildren(QLabel) if label.isVisible()]
    for table in filter(QTableWidget.isVisible, window.findChildren(QTableWidget)):
        for column in range(table.columnCount()):
            cells = [table.item(row, column) for row in range(table.rowCount())]
            cells.append(table.horizontalHeaderItem(column))
            words += [c.text() for c in cells if c and not table.isColumnHidden(column)]
    return " ".join(words)


def test_no_panel_gives_away_a_hidden_answer(app):
    model = app.scene.regression
    best = np.polyfit(model.dataset.x[:, 0], model.y, 1)
    clues = ["optimum", "minimum", "lowest", "limit", *(number(v, 6, True) for v in best)]
    app.press("Right", "Right", "Left")

    def found():
        seen = ""
        for name in ("extra_answer", "extra_runs", "layout_debug", "layout_explore"):
            app.window.menus.actions[name].trigger()
            app.settle()
            seen += words_on_show(app.window)
        return [clue for clue in clues if clue in seen]

    assert found() == clues
    app.press("H")
    assert not found() and "H shows it" in app.status
    assert [trail.role for trail in app.window.picture().trails] == ["main"]


def test_the_key_takes_a_due_answer_off_the_screen(launch):
    app = launch("lesson-10")
    app.until(lambda: app.scene.words.answer)
    app.press("End", "End")
    assert app.scene.ended

    def caption_on_screen():
        app.paint()
        place = app.window.caption.mapTo(app.window, app.window.caption.rect().topLeft())
        size = app.window.caption.size()
        area = place.x(), place.y(), size.width(), size.height()
        return app.window.screen().grabWindow(app.window.winId(), *area).toImage()

    answered = caption_on_screen()
    app.press("H")
    assert caption_on_screen() != answered
    app.press("H")
    assert caption_on_screen() == answered
