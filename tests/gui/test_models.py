"""One parameter, logistic regression and lasso, through the window's own controls."""

import json
import threading

import numpy as np
import pytest

from gdviz.descent.objectives.regression import Regression
from gdviz.scenes.comparing import RACES
from gdviz.scenes.file import read_lesson

ROWS = ["1,5,0,no", "2,3,0,no", "3,8,1,yes", "4,1,0,no", "5,6,1,yes", "6,7,0,no", "7,2,1,yes"]


@pytest.fixture
def exam(tmp_path):
    path = tmp_path / "exam.csv"
    path.write_text("\n".join(["hours,sleep,mark,passed", *ROWS]))
    return path


def model_fields(app):
    for fold in app.window.settings_panel.folds.values():
        fold.handle.setChecked(True)
    app.paint()
    return app.window.settings_panel.fields


def test_controls_show_only_where_they_apply(launch):
    app = launch("curved-boundary")
    fields = model_fields(app)
    assert fields["interactions"].isVisible()
    app.click(fields["interactions"])
    app.click(fields["intercept"])
    assert app.scene.run.objective.free == (1, 2, 3, 4)
    app.open("overfit")
    assert fields["model"].isVisible() and not fields["interactions"].isVisible()
    app.open("dips")
    assert not fields["model"].isVisible()


def test_lasso_takes_the_plain_optimizer(launch):
    app = launch("overfit")
    fields = model_fields(app)
    app.choose(fields["penalty"], "Lasso")
    assert app.scene.run.settings.optimizer == "plain" and "now plain" in app.status
    assert fields["optimizer"].count() == 1
    app.press("Ctrl+Z")
    assert app.scene.run.settings.optimizer == "nesterov" and fields["optimizer"].count() > 1
    app.open("overfit", penalty="lasso")
    assert app.scene.run.settings.optimizer == "plain"


def test_the_offer_and_the_columns(launch, exam, answers, tmp_path):
    app = launch(exam, x="hours", y="mark")
    panel, offer = app.window.data_panel, app.window.status.offer
    assert app.scene.run.settings.model == "linear"
    app.click(offer)
    app.choose(panel.x_column, "sleep")
    assert app.scene.run.settings.model == "logistic" and not offer.isVisible()
    app.choose(panel.y_column, "hours")
    assert app.scene.run.settings.model == "linear" and not offer.isVisible()
    app.choose(panel.y_column, "passed")
    assert app.scene.regression.class_names == ("no", "yes")
    assert panel.x_column.findText("passed") > 0
    answers.path = tmp_path / "points.csv"
    app.window.exporter.points()
    app.settle()
    assert answers.path.read_text().splitlines()[1:4] == ["5.0,no", "3.0,no", "8.0,yes"]
    answers.path = tmp_path / "scene.gdviz"
    assert app.window.documents.save_scene()
    assert read_lesson(answers.path).scenes[0].regression.class_names == ("no", "yes")
    app.choose(panel.y_column, "sleep")
    assert app.scene.regression.dataset.x_names == ("passed = yes",)


@pytest.mark.parametrize(
    ("name", "typed"),
    [
        ("one-parameter", "2"),
        ("dips", "2"),
        ("logistic", "1, 2"),
        ("separable", "0, 1, 2"),
        ("lasso", "0, 0, 0, 0, 0, 0, 2"),
    ],
)
def test_what_if_typed_theta_races_and_saving(launch, answers, tmp_path, name, typed):
    app = launch(name)
    app.press("Right", "Right", "P")
    app.set("alpha", "0.05")
    app.controller.set_theta(typed)
    app.press("Right", "Left")
    assert app.scene.cursor.theta[app.scene.run.objective.free[-1]] == 2
    answers.path = tmp_path / "scene.gdviz"
    assert app.window.documents.save_scene()
    assert json.loads(answers.path.read_text())["version"] == 2
    (saved,) = read_lesson(answers.path).scenes
    assert np.array_equal(saved.run.head.theta, app.scene.run.head.theta) and saved.compared
    for kind in list(RACES)[name == "dips" :]:
        before = app.scene.run
        app.window.menus.actions[f"race_{kind}"].trigger()
        app.until(lambda: not app.controller.tasks.is_running("race"))
        app.controller.playback.pause()
        app.settle()
        if (name, kind) == ("lasso", "optimizers"):
            assert "only the plain optimizer" in app.status
            continue
        assert sum(other.kind == "racing" for other in app.scene.compared) >= 2
        app.press("Ctrl+Z")
        assert app.scene.run.segments == before.segments


@pytest.mark.parametrize(
    ("shape", "settings"), [((20_000, 2), {"model": "logistic"}), ((200, 60), {"penalty": "lasso"})]
)
def test_a_slow_solve_is_off_the_gui_thread(launch, monkeypatch, shape, settings):
    random, threads, solved = np.random.RandomState(0), set(), Regression.solved
    x = random.normal(size=shape)
    app = launch((x, 1.0 * (x[:, 0] > random.normal(size=len(x)))), **settings)

    def watched(*arguments):
        threads.add(threading.current_thread())
        return solved(*arguments)

    monkeypatch.setattr(Regression, "solved", watched)
    app.set("lam", "3")
    assert app.scene.run.settings.lam == 3 and threads and threading.main_thread() not in threads
    for lam in range(4, 16):
        app.controller.change({"lam": lam})
        app.until(lambda: not app.controller.preparing.busy)
    app.press(*["Ctrl+Z"] * 12)
    assert app.scene.run.settings.lam <= 3 and threading.main_thread() not in threads
