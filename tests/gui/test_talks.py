"""Pointing, picking and reading from the back of a hall."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QCursor
from PySide6.QtTest import QTest

from driver import LEFT, RIGHT, turn_wheel
from gdviz.descent.optimizers import OPTIMIZERS
from gdviz.figures.caption import draw_caption
from gdviz.figures.recorder import Recorder
from gdviz.scenes.file import shipped_lessons
from gdviz.scenes.scene import Words
from reference import synthetic

COURSE = list(shipped_lessons())
DATA = synthetic(50, 3)
COLUMNS = DATA.x, DATA.y


def present(app, size=(1024, 768)):
    app.press("F5")
    app.window.setFixedSize(*size)
    app.settle()


def where(app):
    documents = app.window.documents
    return documents.lesson.title, documents.place, app.step, app.scene.view.phase


def test_the_plots_have_three_quarters_of_the_window(app):
    plots = [app.part(name) for name in app.window.stage.shown]
    assert app.window.size().toTuple() == (1280, 720)
    assert sum(plot.width() * plot.height() for plot in plots) >= 0.75 * 1280 * 720


def test_the_pointer_is_large_while_it_moves_and_then_goes(app):
    present(app)
    cursor = app.part("contour").viewport().cursor
    assert cursor().shape() == Qt.CursorShape.BlankCursor
    QCursor.setPos(QCursor.pos() + QPoint(31, 17))
    app.until(app.window.strip.controls.isVisible)
    assert cursor().pixmap().height() >= 64
    app.until(lambda: cursor().shape() == Qt.CursorShape.BlankCursor)
    app.press("Esc")
    assert cursor().shape() == Qt.CursorShape.ArrowCursor


@pytest.mark.parametrize("settings", [{}, {"intercept": False}])
@pytest.mark.parametrize("extra", ["sweep", "ridge"])
def test_stray_clicks_slips_and_wheels_change_no_run(launch, settings, extra):
    app = launch(**settings)
    app.press("Right", "Right", "Right", "Ctrl+I")
    app.controller.set_view(extra=extra)
    present(app)
    run, surfaces = app.scene.run, [app.part(name).viewport() for name in app.window.stage.shown]
    app.window.strip.show_controls(True)
    for surface in (*surfaces, app.window.strip.sliders["alpha"]):
        for share in np.linspace(0.1, 0.9, 7):
            at = QPoint(int(share * surface.width()), surface.height() // 2)
            QTest.mouseClick(surface, LEFT, pos=at)
            QTest.mouseClick(surface, RIGHT, pos=at)
            app.drag(surface, at, at + QPoint(5, 4), 1)
            turn_wheel(surface, at)
    app.settle()
    assert app.scene.run is run and app.step == 3


def test_a_handle_can_be_dragged_and_control_allows_a_click(app):
    app.controller.set_view(extra="sweep")
    present(app)
    app.drag_plot("contour", app.scene.cursor.theta, (3, 3))
    assert app.scene.cursor.theta == pytest.approx((3, 3), abs=0.2)
    surface, control = app.part("contour").viewport(), Qt.KeyboardModifier.ControlModifier
    QTest.mouseClick(surface, LEFT, control, app.pixel("contour", (5, 0)))
    app.settle()
    assert app.scene.run.start.theta == pytest.approx((5, 0), abs=0.2)
    alpha, y = app.scene.run.settings.alpha, np.mean(app.part("sweep").box[1])
    app.drag_plot("sweep", (np.log10(alpha), y), (np.log10(alpha) - 1, y))
    assert app.scene.coming.settings.alpha == pytest.approx(alpha / 10, rel=0.2)


def test_beta_has_sliders_when_the_optimizer_uses_it(app):
    side, foot = app.window.settings_panel.sliders["beta"], app.window.strip.sliders["beta"]
    assert not side.isVisible()
    app.open(None, optimizer="momentum")
    app.click(side)
    assert app.scene.coming.settings.beta == pytest.approx(0.5, abs=0.02)
    present(app)
    app.window.strip.show_controls(True)
    app.drag(foot, foot.rect().center(), QPoint(0, 5))
    assert foot.isVisible() and app.scene.coming.settings.beta == 0


def test_the_picker_reaches_scenes_and_lessons_by_key_and_mouse(launch):
    app = launch("lesson-5")
    picker = app.window.prompts.picker
    present(app)
    app.press("G")
    QTest.keyClicks(picker.scenes, "3")
    QTest.keyClick(picker.scenes, Qt.Key.Key_Return)
    assert app.window.documents.place == 2 and not picker.isVisible()
    app.window.strip.show_controls(True)
    app.click(app.window.strip.scenes)
    second = picker.lessons.visualItemRect(picker.lessons.item(1)).center()
    QTest.mouseClick(picker.lessons.viewport(), LEFT, pos=second)
    app.settle()
    assert app.window.documents.shipped_name == COURSE[1] and app.window.presenter.active


@pytest.mark.parametrize("name", ["lesson-4", "lesson-5"])
def test_page_up_undoes_each_page_down_into_the_next_lesson(launch, name):
    app, trail = launch(name), []
    present(app)
    while app.window.documents.shipped_name == name:
        trail.append((*where(app), app.controller.notice))
        app.controller.set_view(speed=np.inf)
        app.press("PgDown")
    assert app.window.documents.shipped_name == COURSE[COURSE.index(name) + 1]
    assert "end of the lesson" in trail.pop()[-1].text
    for *before, _ in reversed(trail):
        app.press("PgUp")
        assert where(app) == tuple(before)


def test_page_up_after_a_jump_goes_to_the_end_of_the_scene_before(launch):
    app = launch("lesson-5")
    app.window.documents.go_to(2)
    app.press("Right", "PgUp")
    assert where(app)[1:3] == (2, 0)
    app.press("PgUp")
    assert app.window.documents.place == 1 and app.scene.ended


def test_every_key_is_listed_and_fits_a_small_projector(app):
    present(app)
    app.press("F1")
    dialog = app.window.prompts.keys_dialog
    pages = [dialog.tabs.widget(index) for index in range(dialog.tabs.count())]
    assert pages[0].text().count("<b>") == 10
    assert sum(page.text().count("<b>") for page in pages[1:]) >= len(app.window.menus.actions) - 2
    assert dialog.width() <= 1024 and dialog.height() <= 730
    assert min(page.font().pixelSize() for page in pages) >= 17


@pytest.mark.parametrize(
    "settings", [{"optimizer": name} for name in OPTIMIZERS] + [{"penalty": "lasso", "lam": 1}]
)
def test_the_strip_is_whole_and_defines_its_symbols(launch, settings):
    app = launch(COLUMNS, steps=3, **settings)
    strip = app.window.strip
    present(app)
    for keys in (["Right"], ["+"] * 8, ["End", "End"]):
        app.press(*keys)
        for line in (strip.step, strip.numbers, strip.rule, strip.message):
            assert not line.text or (line.fits(line.largest) and line.largest >= 12)
            assert strip.rect().contains(line.geometry())
        for symbol in "αβgvs":
            words = strip.rule.text.replace("·", " ").replace("√", " ").replace(",", ":").split()
            assert symbol not in words or f"{symbol}:" in words
        assert strip.controls.width() <= 1024


def test_a_scene_added_in_debug_is_presented_with_its_working(app):
    app.press("F4", "Ctrl+Shift+B")
    app.activate()
    present(app)
    assert "working" in app.window.stage.shown


def test_the_headings_of_runs_grow_with_their_cells(app):
    app.press("Ctrl+1")
    present(app, (1920, 1080))
    table = app.part("runs").table
    assert table.horizontalHeader().font().pixelSize() == table.font().pixelSize() > 20


def test_debug_has_room_for_its_headings_on_a_small_screen(launch):
    app = launch(COLUMNS, size=(1008, 720))
    app.press("F4")
    contour = app.part("contour")
    assert contour.figure.heading_holds("Contour", "")
    assert app.part("cost").width() > 200


@pytest.mark.parametrize("layout", ["F3", "F4"])
def test_the_sidebar_holds_its_widest_controls(launch, layout):
    app = launch(COLUMNS, size=(1008, 720), method="minibatch", optimizer="nesterov", lam=1)
    for fold in app.window.settings_panel.folds.values():
        fold.handle.setChecked(True)
    app.press(layout)
    assert app.window.sidebar.widget().width() <= app.window.sidebar.viewport().width()


def test_the_strip_does_not_answer_a_lessons_question(app):
    app.controller.show(words=Words(question="Where does it land?"))
    app.press("H")
    present(app)
    assert app.window.strip.numbers.text.count("= ?") == 2
    app.press("Right")
    assert "?" not in app.window.strip.numbers.text


@pytest.mark.parametrize("answer", ["", "It crawls."])
def test_a_caption_is_marked_while_the_run_is_not_its_own(app, answer):
    def caption():
        draw_caption(out := Recorder(), app.scene, 1000, app.window.appearance.theme, 1)
        return out.marks[0].text

    app.controller.show(words=Words("α = 0.1", answer=answer))
    app.press("Right", "R")
    assert caption() == "α = 0.1"
    app.set("alpha", "0.5")
    assert caption() == "Before the change: α = 0.1"
    app.set("alpha", "0.1")
    assert caption() == "α = 0.1"
