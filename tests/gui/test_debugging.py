import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from gdviz.cli import main
from gdviz.descent.running.update import GRADIENT, MOVE
from gdviz.scenes.scene import FLAT_OUT


@pytest.fixture
def app(launch):
    app = launch("line", batch_size=8, alpha=0.05, lam=2, steps=10**7)
    app.press("F4")
    return app


def test_the_cursor_goes_back_by_key_number_slider_and_curve(app):
    app.type(app.window.timeline.step, "40")
    app.press("Left")
    assert (app.step, app.scene.run.head.step) == (39, 40)
    app.press("Home")
    assert app.step == 0
    app.click_plot("cost", (25, 10))
    assert app.step == 25
    slider = app.window.timeline.slider
    app.drag(slider, QPoint(20, 8), QPoint(slider.width() // 2, 8))
    assert app.step == 20
    app.press("End")
    assert app.step == 40


def test_the_window_copies_the_working_that_explain_prints(app, capsys):
    app.type(app.window.timeline.step, "234,567")
    app.press("Ctrl+C")
    main(
        [
            "explain",
            "line",
            "--batch-size",
            "8",
            "--alpha",
            "0.05",
            "--lambda",
            "2",
            "--steps",
            "1e7",
            "--step",
            "234567",
        ]
    )
    assert QApplication.clipboard().text() + "\n" == capsys.readouterr().out
    new_theta = app.part("working").page.sections[-2].equations[-1].rows
    shown = [float(cells[0].replace("−", "-")) for _, cells in new_theta]
    assert shown == pytest.approx(app.scene.cursor.theta, rel=1e-5)


def test_five_phases_make_one_step(app):
    page = app.part("working").page
    app.press(*["."] * 4)
    assert (app.step, page.phase) == (0, GRADIENT)
    working = page.sections
    app.press(".")
    assert (app.step, page.phase, page.sections) == (1, MOVE, working)


def test_the_rows_sort_and_their_shares_add_up_to_the_gradient(app):
    app.press("Right")
    table, model = app.part("rows").table, app.part("rows").model
    header = table.horizontalHeader()
    QTest.mouseClick(
        header.viewport(), Qt.MouseButton.LeftButton, pos=QPoint(header.sectionPosition(4) + 20, 8)
    )
    rows = np.array([model.values(at) for at in range(model.rowCount())])
    assert len(rows) == 8 and (np.diff(rows[:, 4]) >= 0).all()
    assert rows[:, 5:].sum(axis=0) == pytest.approx(app.scene.update.data_gradient)


def test_a_row_marks_its_point_and_a_point_its_row(app):
    table, data, batch = app.part("rows").table, app.scene.regression.dataset, app.scene.update.rows
    QTest.mouseClick(
        table.viewport(),
        Qt.MouseButton.LeftButton,
        pos=QPoint(20, table.rowViewportPosition(2) + 5),
    )
    assert app.controller.selected == batch[2]
    app.click_plot("fit", (data.x[batch[5], 0], data.y[batch[5]]))
    assert [index.row() for index in table.selectionModel().selectedRows()] == [5]


def test_a_breakpoint_stops_a_run_that_is_flat_out_and_says_why(app):
    app.type(app.window.breakpoint_panel.entries["step"], "1234567")
    app.controller.set_view(speed=FLAT_OUT)
    app.press("Space")
    assert app.step == 1_234_567 and "chosen step" in app.status
    QTest.keyClick(app.window.breakpoint_panel.switches["cost_rises"], Qt.Key.Key_Space)
    app.press("Space")
    assert "J rose" in app.status and app.scene.cursor.cost > app.scene.run.at(app.step - 1).cost


def test_a_branch_keeps_the_old_future_as_a_faded_run(app):
    app.type(app.window.timeline.step, "30")
    old = app.scene.run
    app.type(app.window.timeline.step, "10")
    app.set("alpha", "0.01")
    app.type(app.window.timeline.theta, "1, -1")
    app.press("Right")
    (faded,) = app.scene.compared
    assert (faded.kind, faded.run, app.scene.run.head.step) == ("faded", old, 11)
    assert list(app.scene.update.before.theta) == [1, -1]
    assert np.array_equal(app.scene.run.at(9).values, old.at(9).values)


def test_the_trace_is_exported(app, answers, tmp_path):
    answers.path = tmp_path / "out.csv"
    app.press(*["Right"] * 3)
    app.press("Ctrl+T")
    assert (
        np.genfromtxt(answers.path, delimiter=",", names=True)["theta1"][-1]
        == app.scene.cursor.theta[1]
    )
