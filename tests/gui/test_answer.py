"""From a file to an answer: choosing and renaming columns, the coefficients, and predictions."""

import io

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

CARS = pd.DataFrame(
    {
        "id": range(1, 13),
        "age": [3, 9, 4, 7, 2, 8, 5, 11, 6, 1, 10, 4],
        "=fuel": ["diesel", "<b>gas", "petrol"] * 4,
        "price": [141, 70, 150, 99, 139, 108, 125, 52, 131, 166, 64, 147],
    }
)
DESIGN = np.column_stack(
    [np.ones(12), CARS.age, CARS["=fuel"] == "diesel", CARS["=fuel"] == "petrol"]
)
BEST = np.linalg.lstsq(DESIGN, CARS.price)[0]


@pytest.fixture
def cars(tmp_path):
    CARS.to_csv(tmp_path / "cars.csv", index=False)
    return tmp_path / "cars.csv"


@pytest.fixture
def answering(launch, cars):
    app = launch(cars, all_x=True)
    app.click(app.window.data_panel.answer)
    return app


def data(app):
    return app.scene.regression.dataset


def as_number(text):
    return float(text.replace("−", "-"))


def cells(app, column):
    table = app.part("answer").table
    rows = range(table.rowCount())
    return {table.item(r, 0).text(): as_number(table.item(r, column).text()) for r in rows}


def predicted(app):
    return as_number(app.part("answer").predictor.result.text().split(" = ")[-1])


def rename(app, names):
    app.press("F2")
    dialog = app.window.prompts.rename_dialog
    for old, new in names.items():
        dialog.fields[old].selectAll()
        QTest.keyClicks(dialog.fields[old], new)
    QTest.keyClick(dialog.fields[old], Qt.Key.Key_Return)
    app.activate()
    app.settle()
    return dialog


def test_the_first_screen_has_nothing_of_this(app):
    panel = app.window.data_panel
    assert not any(
        each.isVisible() for each in (panel.answer, panel.notes, app.window.status.review)
    )
    assert "answer" not in app.window.stage.shown


def test_the_pickers_offer_categories_logs_and_all_the_columns(launch, cars):
    app = launch(cars)
    panel = app.window.data_panel
    app.press("Ctrl+8")
    app.choose(panel.x_column, "=fuel")
    assert data(app).x_names == ("=fuel = diesel", "=fuel = petrol")
    assert panel.x_column.currentText() == "=fuel" and panel.y_column.findText("=fuel") < 0
    app.choose(panel.x_column, "All columns")
    assert data(app).terms == ("age", "=fuel") and '"id"' in app.status
    app.choose(panel.y_column, "log(price)")
    panel.more_x.aboutToShow.emit()
    logs = panel.more_x.actions()[-1].menu().actions()
    assert [action.text() for action in logs] == ["log(id)", "log(age)"]
    logs[1].trigger()
    app.settle()
    assert (data(app).terms, data(app).y_name) == (("log(age)", "=fuel"), "log(price)")
    assert data(app).y == pytest.approx(np.log(CARS.price)) and "log(age)" in cells(app, 2)


def test_the_table_follows_the_run_in_the_units_of_the_data(answering):
    app = answering
    residuals = DESIGN @ BEST - CARS.price
    scores = [1 - residuals.var() / CARS.price.var(), np.sqrt(np.mean(residuals**2))]
    best = cells(app, 2)
    assert list(best) == ["R²", "RMSE", "intercept", "age", "=fuel = diesel", "=fuel = petrol"]
    assert list(best.values()) == pytest.approx([*scores, *BEST], 1e-5)
    assert cells(app, 1)["age"] == 0
    app.press("End")
    assert cells(app, 1) == pytest.approx(best, 1e-4)


def test_ctrl_c_copies_the_answer_while_it_is_on_show(answering):
    answering.press("Ctrl+C")
    pasted = pd.read_csv(io.StringIO(QApplication.clipboard().text()), sep="\t")
    assert list(pasted.optimum[:4]) == pytest.approx(BEST, 1e-9)
    assert pasted.term[2] == "'=fuel = diesel"
    answering.press("Ctrl+0")
    answering.press("Ctrl+C")
    assert "working" in answering.status


def test_typed_values_are_predicted_for(answering):
    app, predictor = answering, answering.part("answer").predictor
    app.type(predictor.fields["age"], "6.5")
    app.choose(predictor.fields["=fuel"], "petrol")
    assert predicted(app) == pytest.approx(BEST @ [1, 6.5, 0, 1], 1e-5)
    assert not predictor.caution.isVisible()
    app.type(predictor.fields["age"], "40")
    assert "Outside the data's range" in predictor.caution.text()
    app.choose(predictor.basis, "this step")
    assert predicted(app) == 0 and "step 0" in predictor.caution.text()
    app.type(predictor.fields["age"], "old")
    assert not predictor.result.isVisible() and "age" in predictor.caution.text()


@pytest.mark.parametrize(
    "text",
    [
        "day,y\n13/01/2020,1\n15/01/2020,3\n19/01/2020,7\n",
        "day;y\n2020-01-13;1,0\n2020-01-19;7,0\n",
    ],
)
def test_a_date_is_typed_as_a_date(launch, tmp_path, text):
    (tmp_path / "d.csv").write_text(text)
    app = launch(tmp_path / "d.csv")
    app.press("Ctrl+8")
    field = app.part("answer").predictor.fields["day"]
    assert field.text() == "2020-01-13" and predicted(app) == pytest.approx(1)
    app.type(field, "2020-02-01")
    assert predicted(app) == pytest.approx(20)


def test_a_time_of_day_is_typed_as_one(launch, tmp_path):
    (tmp_path / "d.csv").write_text("time,y\n08:30,17\n09:15,18.5\n12:00,24\n")
    app = launch(tmp_path / "d.csv")
    app.press("Ctrl+8")
    field = app.part("answer").predictor.fields["time"]
    assert field.text() == "08:30"
    for typed in ("10:45", "10.75"):
        app.type(field, typed)
        assert predicted(app) == pytest.approx(21.5)


def test_the_value_that_is_offered_reads_back_as_itself(launch, tmp_path):
    (tmp_path / "d.csv").write_text("a;b\n1,125;2,25\n2,5;5\n4;8\n")
    app = launch(tmp_path / "d.csv")
    app.press("Ctrl+8")
    assert predicted(app) == pytest.approx(2.25)


def test_classes_have_an_accuracy_and_a_chance(launch):
    app = launch(pd.DataFrame({"h": range(10), "ok": [*"nnnynynyyy"]}))
    app.press("Ctrl+8")
    assert cells(app, 2)["accuracy"] == 0.8
    assert app.part("answer").predictor.result.text().endswith("ok = n")


def test_a_file_of_new_rows_is_predicted_for_or_explained(answering, answers, cars):
    app, new = answering, cars.with_name("new.csv")
    answers.path, answers.saved = new, cars.with_name("out.csv")
    for text, said in [("age\n3\n", '"=fuel"'), ("age,=fuel\n3,steam\n", '"steam"')]:
        new.write_text(text)
        app.press("Ctrl+Shift+P")
        assert said in app.status and not answers.saved.exists()
    new.write_text("=fuel,age\npetrol,2\ndiesel,30\n")
    app.press("Ctrl+Shift+P")
    wanted = [BEST @ [1, 2, 0, 1], BEST @ [1, 30, 1, 0]]
    assert list(pd.read_csv(answers.saved)["predicted price"]) == pytest.approx(wanted)
    assert "from the optimum" in app.status and "range in 1 row" in app.status
    answers.saved, fitted = cars, cars.read_text()
    app.press("Ctrl+Shift+P")
    assert cars.read_text() == fitted


def test_renaming_keeps_the_run_and_is_undone_and_saved(answering, answers, tmp_path):
    app = answering
    app.press("P", "Right", "Right")
    theta = app.scene.cursor.theta
    rename(app, {"=fuel": "fuel", "price": "<i>cost"})
    assert (data(app).x_names[1], data(app).y_name) == ("fuel = diesel", "<i>cost")
    assert app.step == 2 and (app.scene.cursor.theta == theta).all()
    assert app.scene.compared[0].run.objective is app.scene.run.objective
    assert "fuel = diesel" in cells(app, 1) and not app.window.documents.edited
    app.press("Ctrl+Z")
    assert data(app).y_name == "price" and app.step == 2
    app.press("Ctrl+Y", "Right")
    answers.path = tmp_path / "kept.gdviz"
    app.press("Ctrl+S")
    app.open(answers.path)
    rename(app, {"age": "years"})
    assert (data(app).terms, data(app).y_name, app.step) == (("years", "fuel"), "<i>cost", 3)
    app.choose(app.window.data_panel.x_column, "fuel")
    assert data(app).terms == ("fuel",)


def test_pasted_columns_keep_their_names_through_another_reading(app):
    QApplication.clipboard().setText("1\t2.5\n2\t4.5\n4\t7.5\n")
    app.press("Ctrl+V")
    dialog = rename(app, {"Column 1": "a", "Column 2": "a"})
    assert dialog.isVisible() and "no other column" in dialog.message.text()
    app.press("Space", wait=False)
    app.window.documents.rename({"Column 1": "a", "Column 2": "b"})
    assert app.controller.playback.playing and app.window.documents.unsaved()
    app.press("Space", "Ctrl+D")
    app.choose(app.window.prompts.data_dialog.fields["separator"], "Tab")
    app.click(app.window.prompts.data_dialog.use)
    assert (data(app).x_names, data(app).y_name) == (("a",), "b")


def test_the_choice_of_columns_is_explained_until_the_user_makes_one(launch, cars):
    app = launch(cars)
    assert 'y is "price" because' in app.status
    app.click(app.window.status.review)
    dialog = app.window.prompts.data_dialog
    assert dialog.notes.isVisible()
    app.choose(app.window.data_panel.x_column, "=fuel")
    assert not dialog.notes.isVisible() and not app.window.data_panel.notes.isVisible()
