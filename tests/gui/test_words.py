"""What the window says in words is true of what it shows."""

import numpy as np
import pandas as pd
import pytest
from PySide6.QtTest import QTest

from equations import evaluate
from gdviz.export.composing import Composition
from gdviz.export.options import ExportOptions
from gdviz.export.writing import as_svg
from gdviz.gui.export.painting import QtPainter
from gdviz.scenes.file import read_lesson


@pytest.mark.parametrize("name", ["t", "a long name " * 9 + "t"])
def test_the_heading_is_a_whole_equation_or_none(launch, name):
    x = 1.7e9 + np.arange(30.0)
    y = np.arange(30) / 3 + 0.01 * np.sin(x)
    app = launch(pd.DataFrame({name: x, "y": y}), size=(1920, 1080))
    app.press("End")
    text = app.part("fit").figure.describe()[1].partition("R²")[0].strip()
    rmse = np.sqrt(np.mean((evaluate(text, {name: x, "x": x}) - y) ** 2))
    assert rmse == pytest.approx(
        app.scene.regression.training_loss.scores(app.scene.cursor.theta)["rmse"], 0.01
    )
    small = Composition(app.window.picture(), ExportOptions("fit", (240, 240)), QtPainter.measure)
    assert "=" not in small.figures["fit"].describe()[1]


def test_an_answer_shows_only_for_its_own_run(launch):
    app = launch("lesson-5")
    answer = app.scene.answer
    assert "slow" in answer
    for name, other, own in [("alpha", "0.5", "0.02"), ("steps", "9000", "10")]:
        app.set(name, other)
        assert app.scene.off_script and not app.scene.answer
        app.set(name, own)
        assert app.scene.answer == answer
    app.controller.playback.seek(4)
    app.settle()
    app.set("alpha", "0.5")
    assert not app.scene.answer
    app.set("alpha", "0.02")
    app.controller.playback.restart()
    assert app.scene.answer == answer
    data = app.scene.regression.dataset
    app.controller.change({}, dataset=data.with_point_added(1, 1))
    assert not app.scene.answer
    app.controller.change({}, dataset=data.with_point_added(1, 1).without_point(data.rows))
    assert app.scene.answer == answer
    app.controller.set_start((0, 3))
    assert not app.scene.answer


@pytest.mark.parametrize("number", range(1, 14))
def test_every_shipped_answer_survives_playing_and_restarting(launch, number):
    app = launch(f"lesson-{number}")
    for place in range(len(app.window.documents.lesson.scenes)):
        app.window.documents.go_to(place)
        app.controller.playback.seek(3)
        app.settle()
        app.controller.playback.restart()
        assert app.scene.answer
        if app.scene.compared:
            app.controller.remove_compared(app.scene.compared[0])
            assert not app.scene.answer


def test_a_changed_scene_is_saved_and_exported_without_its_answer(launch, answers, tmp_path):
    app = launch("lesson-5", alpha=0.004)
    app.press("End")
    drawn = as_svg(app.window.picture(), ExportOptions())
    assert "were changed" in drawn and "Out of steps" in drawn
    answers.path = tmp_path / "a.gdviz"
    assert app.window.documents.save_scene()
    app.open(answers.path)
    assert not app.scene.answer
    app.set("alpha", "0.02")
    assert "slow" in app.scene.answer


@pytest.mark.parametrize("how", ["write", "replace"])
def test_an_author_attaches_words_to_the_run_on_show(launch, answers, tmp_path, how):
    app = launch("lesson-5")
    app.set("alpha", "0.003")
    dialog = app.window.prompts.lesson_dialog
    dialog.show()
    assert dialog.changed_run.isVisible()
    if how == "write":
        QTest.keyClicks(dialog.words["answer"], " Still.")
    else:
        app.click(dialog.buttons["Replace with this view"])
    answers.path = tmp_path / "a.gdviz"
    app.click(dialog.buttons["Save the lesson…"])
    saved = read_lesson(answers.path).scenes[0]
    assert saved.run.settings.alpha == 0.003 and saved.answer == app.scene.answer != ""
    assert not dialog.changed_run.isVisible()
