import zipfile

import numpy as np
import openpyxl
import pytest
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMessageBox

from gdviz.gui.panels.data import DataPanel
from gdviz.scenes.opening import Request

HOUSES = "id,price<b,R&D Spend,=1+1\n1,10,3,7\n2,20,5,?\n3,30,4,12\n4,50,9,20\n"
COLUMNS = {"x": "price<b", "y": "=1+1"}
BUTTON = QMessageBox.StandardButton


@pytest.fixture
def houses(tmp_path):
    (tmp_path / "houses.csv").write_text(HOUSES)
    return tmp_path / "houses.csv"


def data(app):
    return app.scene.regression.dataset


def test_a_file_opens_from_the_menu_and_then_from_the_recent_files(app, answers, houses):
    answers.path = houses
    app.press("Ctrl+O")
    assert (data(app).x_names, data(app).y_name, data(app).rows) == (("R&D Spend",), "price<b", 4)
    assert app.part("fit").figure.axes.names[1] == "price<b"
    app.open("zigzag")
    recent = app.window.menus.menus["recent"]
    recent.aboutToShow.emit()
    recent.actions()[0].trigger()
    app.settle()
    assert data(app).name == "houses.csv"


@pytest.mark.filterwarnings("ignore:.*QDragEnterEvent")  # Qt 6.8 has only the older form.
def test_a_file_can_be_dropped_on_a_plot(app, houses):
    mime = QMimeData()
    mime.setUrls([QUrl.fromLocalFile(str(houses))])
    how = Qt.DropAction.CopyAction, mime, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    assert not app.part("fit").acceptDrops() and not app.part("fit").viewport().acceptDrops()
    QApplication.sendEvent(app.window, QDragEnterEvent(QPoint(400, 200), *how))
    QApplication.sendEvent(app.window, QDropEvent(QPointF(400, 200), *how))
    app.settle()
    assert data(app).name == "houses.csv"


def test_only_gaps_in_the_chosen_columns_drop_rows_and_they_can_be_seen(launch, houses):
    app = launch(houses, **COLUMNS)
    app.click(app.window.data_panel.dropped)
    assert app.window.prompts.data_dialog.dropped.toPlainText() == 'Line 3: =1+1 is "?"'
    app.window.prompts.data_dialog.reject()
    app.choose(app.window.data_panel.y_column, "R&D Spend")
    assert (data(app).y_name, data(app).rows) == ("R&D Spend", 4)
    assert not app.window.data_panel.dropped.isVisible()


@pytest.mark.parametrize("content", [b"", b"\0\1\2" * 9, b"a,b\nx,y\n", b"a,b\n1,2\n", None])
def test_a_bad_file_is_explained_and_the_window_keeps_what_it_had(app, tmp_path, content):
    if content is not None:
        (tmp_path / "bad.csv").write_bytes(content)
    app.press("Right")
    before = app.scene.run
    app.open(tmp_path / "bad.csv")
    assert app.scene.run is before and "bad.csv" in app.status


def test_pasted_cells_in_doubt_open_the_dialog_which_settles_it(app):
    QApplication.clipboard().setText("x\ty\n1\t1,234\n2\t2,500\n3\t3,125\n")
    app.press("Ctrl+V")
    dialog = app.window.prompts.data_dialog
    assert dialog.isVisible() and "1,234" in dialog.message.text() and not dialog.use.isEnabled()
    app.click(next(button for button in dialog.answers if "1234" in button.text()))
    app.click(dialog.use)
    assert list(data(app).y) == [1234, 2500, 3125]


def test_another_sheet_can_be_chosen(launch, tmp_path):
    book = openpyxl.Workbook()
    for sheet, slope in ((book.active, 1), (book.create_sheet("Second"), 5)):
        for row in [("a", "b"), *((k * k, slope * k) for k in range(1, 5))]:
            sheet.append(row)
    book.save(tmp_path / "book.xlsx")
    app = launch(tmp_path / "book.xlsx")
    app.press("Ctrl+D")
    app.choose(app.window.prompts.data_dialog.fields["sheet"], "Second")
    app.click(app.window.prompts.data_dialog.use)
    assert list(data(app).y) == [5, 10, 15, 20]


def test_cancelling_a_load_keeps_what_was_there(app, houses):
    app.window.documents.open(Request(houses))
    app.window.paint_frame()
    assert app.status == "Opening houses.csv…"
    app.window.status.button.click()
    app.settle()
    assert data(app).name != "houses.csv"


def test_dates_label_the_axis(launch, tmp_path):
    (tmp_path / "d.csv").write_text("day,t\n2019-03-01,1\n2020-07-01,3\n2023-01-05,4\n")
    plot = launch(tmp_path / "d.csv").part("fit")
    assert (306, "2020") in plot.figure.axis_ticks(0, plot.box[0], 6)


def test_exported_points_hold_no_formula_and_never_replace_the_data(launch, answers, houses):
    app, answers.path = launch(houses, **COLUMNS), houses
    app.press("Ctrl+Shift+E")
    assert houses.read_text() == HOUSES
    answers.path = houses.with_name("points.csv")
    app.press("Ctrl+Shift+E")
    assert answers.path.read_text("utf-8-sig").splitlines()[:2] == ["price<b,'=1+1", "10.0,7.0"]


def test_edits_are_not_lost_without_asking_and_a_scene_keeps_them(launch, answers, houses):
    app = launch(houses, **COLUMNS)
    app.press("Ctrl+I")
    app.click_plot("fit", (40, 9))
    assert not app.window.close()
    app.open("zigzag")
    app.press("Ctrl+Z")
    assert (answers.asked, data(app).rows) == (1, 4)
    app.click_plot("contour", np.mean(app.part("contour").box, axis=1))
    app.press("Right", "Right", "F4")
    boxes = [app.part(name).box for name in ("fit", "contour")]
    answers.button, answers.path = BUTTON.Save, houses.with_name("kept")
    app.press("Ctrl+S")
    app.open("zigzag")
    assert data(app).rows == 60 and houses.read_text() == HOUSES
    houses.unlink()
    app.open(houses.with_name("kept.gdviz"))
    assert (data(app).rows, app.step, app.scene.view.layout) == (4, 2, "debug")
    assert [app.part(name).box for name in ("fit", "contour")] == boxes


def test_the_theme_and_size_are_remembered(launch):
    first = launch(size=(760, 600))
    first.press("Ctrl+F7")
    first.window.close()
    second = launch(size=None)
    assert second.window.appearance.name == "dark" and second.window.height() == 600


def test_a_note_is_told_and_one_click_overrules_or_restores_it(app, tmp_path):
    ozone = [31, 44, 28, -999, 52, 39, 47, -999, 35, 41]
    text = "heat,ozone\n" + "".join(f"{k * k},{y}\n" for k, y in enumerate(ozone, 2))
    (tmp_path / "air.csv").write_text(text)
    app.open(tmp_path / "air.csv")
    assert data(app).rows == 8 and "lines 5 and 9" in app.status.lower()
    app.set("seed", "2")
    app.click(app.window.data_panel.notes)
    dialog = app.window.prompts.data_dialog
    app.click(dialog.notes.buttons["codes"])
    assert data(app).rows == 10 and app.scene.run.settings.seed == 2 and dialog.isVisible()
    assert dialog.notes.buttons["codes"].text() == "Restore"
    app.click(dialog.notes.buttons["codes"])
    assert data(app).rows == 8
    dialog.activateWindow()
    app.until(dialog.isActiveWindow)
    QTest.keySequence(dialog, QKeySequence("Ctrl+Z"))
    app.settle()
    assert data(app).rows == 10 and dialog.notes.buttons["codes"].text() == "Restore"
    assert app.window.data_panel.notes.isVisible()


def test_overruling_a_note_can_be_taken_back_when_it_leaves_nothing_to_fit(launch, tmp_path):
    rows = "".join(f"{k * k} kg,{k % 7}\n" for k in range(1, 40))
    (tmp_path / "post.csv").write_text("mass,fee\n" + rows)
    app = launch(tmp_path / "post.csv")
    app.press("Ctrl+D")
    dialog = app.window.prompts.data_dialog
    app.click(dialog.notes.buttons["units"])
    assert not dialog.use.isEnabled() and data(app).rows == 39
    app.click(dialog.notes.buttons["units"])
    assert dialog.use.isEnabled() and data(app).x_names == ("mass",)


def test_an_archive_of_several_tables_asks_which(app, tmp_path):
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        for slope in (1, 2, 3):
            archive.writestr(f"t{slope}.csv", f"a,b\n2,{2 * slope}\n4,{4 * slope}\n9,{9 * slope}\n")
    app.open(tmp_path / "all.zip")
    dialog = app.window.prompts.data_dialog
    app.choose(dialog.fields["sheet"], "t3.csv")
    assert dialog.fields["separator"].isVisible()
    app.click(dialog.use)
    assert list(data(app).y) == [6, 12, 27]


def test_notes_and_dropped_rows_do_not_widen_the_sidebar(launch, tmp_path):
    rows = "".join(f"{n % 97},{n % 89},{n % 13 or ''}\n" for n in range(130_000))
    (tmp_path / "gaps.csv").write_text(f"age,size,price\n{rows}")
    app = launch(tmp_path / "gaps.csv")
    panel = app.window.findChild(DataPanel)
    assert panel.notes.isVisible() and panel.dropped.isVisible()
    assert panel.y_column.visibleRegion().boundingRect() == panel.y_column.rect()
