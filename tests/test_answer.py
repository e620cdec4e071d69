"""From columns to coefficients and predictions, against scikit-learn."""

import csv
import json

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression, LogisticRegression

import gdviz
from gdviz.cli import main
from gdviz.data.table import Table
from gdviz.scenes.file import write_lesson
from shells import pasted


@pytest.fixture
def cars():
    random = np.random.RandomState(0)
    frame = pd.DataFrame(
        {
            "id": np.arange(60) + 1,
            "age": random.uniform(1, 9, 60).round(1),
            "fuel": random.choice(["petrol", "diesel", "hybrid"], 60),
            "gears": random.choice(["manual", "auto"], 60),
        }
    )
    worth = 9 - 0.1 * frame.age + 0.4 * (frame.fuel == "hybrid") + random.normal(0, 0.1, 60)
    return frame.assign(price=np.exp(worth).round())


@pytest.fixture
def saved(tmp_path):
    def saved(content, name="data.csv"):
        text = content if isinstance(content, str) else content.to_csv(index=False)
        (tmp_path / name).write_text(text, encoding="utf-8")
        return str(tmp_path / name)

    return saved


def dummies(frame):
    return pd.get_dummies(frame, drop_first=True, dtype=float)


@pytest.mark.parametrize("scale", ["none", "standard"])
def test_categories_and_logs_match_scikit_learn(cars, scale):
    run = gdviz.fit(cars, x=["log(age)", "fuel"], y="log(price)", scale=scale)
    X, y = dummies(cars[["age", "fuel"]].assign(age=np.log(cars.age))), np.log(cars.price)
    best = LinearRegression().fit(X, y)
    assert run.names == ["intercept", "log(age)", "fuel = hybrid", "fuel = petrol"]
    assert list(run.coefficients.index) == run.names
    assert run.coefficients.optimum.tolist() == pytest.approx([best.intercept_, *best.coef_])
    assert run.r2 == pytest.approx(best.score(X, y))
    assert run.predict(cars) == pytest.approx(best.predict(X))
    rows = cars[["age", "fuel"]].to_numpy()
    assert run.predict(rows, y_units=True) == pytest.approx(np.exp(best.predict(X)), rel=1e-5)
    assert run.predict(rows[3]) == run.predict(cars.iloc[3]) == run.predict(cars[3:4])


@pytest.mark.parametrize(("interactions", "size"), [(False, 6), (True, 11)])
def test_powers_of_categories_keep_full_rank(cars, interactions, size):
    run = gdviz.fit(cars, all_x=True, degree=2, interactions=interactions)
    X = dummies(cars[["age", "fuel", "gears"]])
    crossed = [X.age * X[name] for name in X.columns[1:]]
    crossed += [X.gears_manual * X.fuel_hybrid, X.gears_manual * X.fuel_petrol]
    design = np.column_stack([np.ones(60), X, X.age**2, *crossed * interactions])
    assert len(run.names) == np.linalg.matrix_rank(design) == size
    fitted = design @ np.linalg.lstsq(design, cars.price)[0]
    assert run.predict(cars) == pytest.approx(fitted, rel=1e-5)


def test_categories_that_never_meet_have_no_cross_term(cars):
    cars = cars[(cars.fuel != "hybrid") | (cars.gears != "manual")]
    names = gdviz.fit(cars, x=["fuel", "gears"], degree=2, interactions=True).names
    assert names[4:] == ["(fuel = petrol)·(gears = manual)"]


def test_only_the_categories_of_kept_rows_count(cars):
    cars.loc[cars.fuel == "diesel", "price"] = 0
    run = gdviz.fit(cars, x="fuel", y="log(price)")
    assert run.names == ["intercept", "fuel = petrol"]
    assert "price is 0, which has no logarithm" in " ".join(run.notes)
    with pytest.raises(gdviz.InputError, match=r'no fuel "diesel".*"hybrid", "petrol"'):
        run.predict({"fuel": "diesel"})


def test_a_column_may_be_named_like_a_log():
    frame = pd.DataFrame({"a": [1, 2, 4], "log(a)": [5, 6, 8], "y": [5, 6, 8]})
    assert gdviz.fit(frame, x="log(a)").optimum == pytest.approx([0, 1], abs=1e-9)


def test_logistic_predictions(cars):
    cars["sold"] = np.where(cars.age + np.random.RandomState(1).normal(0, 3, 60) < 5, "yes", "no")
    run, X = gdviz.fit(cars, x=["age", "fuel"], y="sold"), dummies(cars[["age", "fuel"]])
    best = LogisticRegression(C=np.inf, tol=1e-12).fit(X, cars.sold)
    assert run.predict(cars) == pytest.approx(best.predict_proba(X)[:, 1], abs=1e-5)
    assert run.predict(cars, y_units=True).tolist() == best.predict(X).tolist()


def test_all_x_says_what_it_leaves_out(cars):
    cars = cars.assign(
        one=1, zip=cars.id * 7 % 11, who=cars.id.map("P{}x".format), rare=cars.age[:9]
    )
    run = gdviz.fit(cars, all_x=True, y="price")
    assert (run.x, run.rows) == (["age", "fuel", "gears"], 60)
    assert all(f'"{name}" (' in run.notes[0] for name in ["id", "one", "zip", "who", "rare"])


@pytest.mark.parametrize(
    ("columns", "choice"),
    [
        ({"price": "y", "area": "good"}, ("price", "area")),
        (
            {"Preis (€)": "y", "Zimmer": "weak", "Fläche": "good", "PLZ": "y"},
            ("Fläche", "Preis (€)"),
        ),
        ({"房屋价格": "y", "面积": "good", "楼层": "weak"}, ("面积", "房屋价格")),
        ({"a": "weak", "b": "good", "c": "y", "year": "weak"}, ("b", "c")),
        ({"price": "y", "in euros": "y", "price_log": "close", "b": "good"}, ("b", "price")),
        ({"a": "weak", "credit score": "good", "kind": "label"}, ("credit score", "kind")),
        (
            {"x": "weak", "y": "weak", "z": "weak", "carat": "good", "price": "y"},
            ("carat", "price"),
        ),
        ({"id": "weak", "group": "label", "mass": "y"}, ("group", "mass")),
    ],
)
def test_default_columns(columns, choice):
    y, weak, noise = np.random.RandomState(0).normal(size=(3, 50))
    kinds = {"y": y, "weak": weak, "good": y + noise / 2, "label": np.where(y > 0, "M", "B")}
    kinds["close"] = y + noise / 4
    run = gdviz.fit(pd.DataFrame({name: kinds[kind] for name, kind in columns.items()}), steps=1)
    assert (*run.x, run.y) == choice
    assert any("because" in note for note in run.notes) == (len(columns) > 2)


def test_the_command_repeats_the_run(cars, saved, capsys):
    path = saved(cars.to_csv(index=False, header=False))
    flags = ["--rename", "2=age", "--rename", "Column 5=the price", "--literal", "totals,codes"]
    answers = []
    for columns in (["--all-x"], ["--x", "log(age)", "--x", "3"]):
        assert main(["fit", path, *flags, *columns, "--y", "log(the price)", "--json"]) == 0
        first = json.loads(capsys.readouterr().out)
        assert main([*pasted(first["command"]), "--json"]) == 0
        again = json.loads(capsys.readouterr().out)
        assert (again["theta"], again["names"]) == (first["theta"], first["names"])
        assert "codes,totals" in pasted(first["command"])
        answers.append(first["x"])
    assert answers == [["age", "Column 3", "Column 4"], ["log(age)", "Column 3"]]


@pytest.mark.parametrize("rename", [{"nothing": "a"}, {"age": "fuel"}, {"age": " "}, "age=a"])
def test_bad_renames(cars, rename):
    with pytest.raises(gdviz.InputError):
        gdviz.fit(cars, rename=rename)


def test_new_rows_may_have_either_name(cars):
    run = gdviz.fit(cars, x=["years", "fuel"], rename={"age": "years", "fuel": "Fuel"})
    expected = gdviz.fit(cars, x=["age", "fuel"]).predict(cars)
    assert run.predict(cars) == pytest.approx(expected)
    assert run.predict(cars.rename(columns={"age": "years"})) == pytest.approx(expected)


def test_a_scene_keeps_the_terms(cars, tmp_path):
    run = gdviz.fit(cars, x=["log(years)", "fuel"], y="log(price)", rename={"age": "years"})
    write_lesson(run.opened.lesson, tmp_path / "a.gdviz")
    again = gdviz.fit(tmp_path / "a.gdviz")
    assert (again.x, again.names) == (run.x, run.names)
    assert again.predict(cars, y_units=True).tolist() == run.predict(cars, y_units=True).tolist()
    data = again.run.objective.source
    chosen = Table.from_dataset(data).renamed({"years": "t", "fuel": "f"}).select()
    assert chosen.x_names == data.renamed({"years": "t", "fuel": "f"}).x_names
    assert chosen.x == pytest.approx(data.x)


def test_a_file_of_predictions(cars, saved, tmp_path, capsys):
    new = saved('ref,age,fuel,note\n007,2.50,petrol,=1+1\n-8,,hybrid,"a, b"\n', "new.csv")
    fit, out = ["fit", saved(cars), "--x", "age", "--x", "fuel"], tmp_path / "out.csv"
    assert main([*fit, "--predict", new, "--out", str(out)]) == 0
    assert 'No prediction in 1 row: no usable value of "age"' in capsys.readouterr().out
    header, first, second = csv.reader(out.read_text().splitlines())
    best = LinearRegression().fit(dummies(cars[["age", "fuel"]]).to_numpy(), cars.price)
    assert header == ["ref", "age", "fuel", "note", "predicted price"]
    assert first[:4] == ["007", "2.50", "petrol", "'=1+1"]
    assert float(first[4]) == pytest.approx(best.predict([[2.5, 0, 1]])[0])
    assert second == ["-8", "", "hybrid", "a, b", ""]
    for source in (new, fit[1]):
        assert main([*fit, "--predict", new, "--out", source]) == 2
    assert main([*fit, "--predict", saved("age\n3\n", "less.csv"), "--out", str(out)]) == 2
    assert 'no column "fuel"' in capsys.readouterr().err


def test_the_coefficients_paste_as_text():
    run = gdviz.fit(pd.DataFrame({"=A1": [0, 1, 2, 3], "y": [5, 3, 2, -1]}))
    rows = [line.split("\t") for line in run.coefficients_text().splitlines()]
    assert [row[0] for row in rows] == ["term", "intercept", "'=A1", "R²", "RMSE"]
    assert float(rows[2][2]) == pytest.approx(-1.9)


@pytest.mark.parametrize(
    "cells",
    [
        ["01/02/2020", "01/25/2020", "03/04/2020", "05/06/2021"],
        ["01/02/2020", "25/01/2020", "03/04/2020", "05/06/2021"],
        ["20200131", "20200229", "20200331", "20200430"],
        ["1/15/62", "1/15/66", "1/15/70", "1/15/75"],
        ["14 Mar 2020", "15 Apr 2020", "1 May 2020", "2 Jun 2020"],
        ["2020-03-14T10:15:00Z", "2020-03-14T12:00:00+01:00", "2020-03-15", "2020-03-18"],
        ["2020 Q1", "2020 Q2", "2020 Q3", "2020 Q4"],
        ["22:00", "23:30", "01:00", "02:15"],
        ["1.200", "2.500,5", "3,125", "950"],
        ["1,200", "2,500.5", "3.125", "950"],
        ["12 kg", "15 kg", "2.5 kg", "7 kg"],
        ["no", "yes", "yes", "no"],
        ["dark red", "blue, pale", "dark red", "7"],
    ],
)
def test_one_new_row_is_read_as_the_fitted_column_was(saved, cells):
    rows = "".join(f"{cell};{y}\n" for cell, y in zip(cells, [3, 5, 4, 9], strict=True))
    run = gdviz.fit(saved("the date;y\n" + rows), x="the date", y="y")
    assert run.rows == 4
    fitted = run.theta[0] + run.run.objective.source.x @ run.theta[1:]
    for cell, expected in zip(cells, fitted, strict=True):
        for text in (
            f"the date\n{cell}\n",
            f'who,the date\nme,"{cell}"\n',
            f"the date;y\n{cell};\n",
        ):
            assert run.predict(saved(text, "new.csv")) == pytest.approx([expected]), text
        assert run.predict({"the date": cell}) == run.predict([cell]) == pytest.approx(expected)


def test_new_rows_in_other_forms(saved):
    days = pd.date_range("2020-01-01", periods=6)
    frame = pd.DataFrame({"day": days, "open": [True, False] * 3, "a": [1.5, 4, 2, 8, 5, 7]})
    frame["y"] = 2.0 * np.arange(6) + 10 * frame.open + frame.a
    run = gdviz.fit(frame, all_x=True)
    for rows in (frame, frame.set_index("day"), saved(frame), frame.to_numpy()[:, :3]):
        assert run.predict(rows) == pytest.approx(frame.y, rel=1e-5)
    new = saved("day;open;a\n11.01.2020;TRUE;0,5\n;;\n2020-01-01;0;NA\n", "new.csv")
    assert run.predict(new) == pytest.approx([30.5, np.nan, np.nan], rel=1e-5, nan_ok=True)
    with pytest.raises(gdviz.InputError, match=r"line 3.*day or the month"):
        run.predict(saved("day,open,a\n01/01/2020,1,1\n03/04/2020,1,1\n", "new.csv"))
    with pytest.raises(gdviz.InputError, match='day is a date, unlike "5"'):
        run.predict([[5, 1, 1]])


def test_notes_name_their_lines_and_the_flag_that_overrules_them(saved):
    path = saved("a,b\n1,3\n2,-999\n4,5\n,6\n7,-999\n8,9\n9,8\n5,7\n")
    code, *dropped = gdviz.fit(path).notes
    assert "--literal codes" in code
    assert dropped == ['Dropped lines 3 and 6: b is "-999".', "Dropped line 5: a is empty."]
    assert gdviz.fit(path, literal="codes").rows == 7
