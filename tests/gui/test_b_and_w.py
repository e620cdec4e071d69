"""The window under b and w, swept for any θ that is left."""

import numpy as np
import pytest
from PySide6.QtGui import QAction
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QComboBox, QTableView, QWidget

from gdviz.figures.marks import Text
from gdviz.figures.recorder import Group, Recorder
from gdviz.gui.panels.working import WorkingPanel
from gdviz.gui.plots.plot import Plot
from gdviz.scenes.parts import EXTRAS
from gdviz.scenes.scene import Words

X = np.random.default_rng(1).normal(size=(30, 4))
Y = X @ [1, 2, 0, -1] + 3 + np.sin(np.arange(30))
PROPERTIES = "text", "toolTip", "accessibleName", "placeholderText", "title"


def written(marks):
    for mark in marks:
        yield from written(mark.marks) if isinstance(mark, Group) else ()
        yield from [mark.text] if isinstance(mark, Text) else ()


def texts(app):
    window = app.window
    widgets = [widget for widget in window.findChildren(QWidget) if widget.isVisible()]
    actions = set(window.findChildren(QAction)) - {window.menus.actions["notation_theta"]}
    for each in [*widgets, *actions]:
        yield from (str(each.property(name)) for name in PROPERTIES)
        if isinstance(each, QComboBox):
            yield from map(each.itemText, range(each.count()))
        elif isinstance(each, QTableView):
            yield str(getattr(each.model(), "columns", ""))
            for column in range(each.model().columnCount()):
                yield from (str(each.model().index(row, column).data()) for row in range(9))
        elif isinstance(each, WorkingPanel):
            yield str(each.page.sections)
        elif isinstance(each, Plot):
            each.figure.render(recorder := Recorder())
            yield from written(recorder.marks)


def thetas(app):
    return {text for text in texts(app) if "θ" in text or "theta" in text}


@pytest.mark.parametrize(
    "settings",
    [
        {"data": (X[:, :1], Y)},
        {"data": (X[:, :1], Y), "intercept": False},
        {"data": (X, Y + 3 * X[:, 0] * X[:, 1] > 3), "model": "logistic", "lam": 1},
        {"surface": "x^2 + 3*y^2"},
    ],
)
def test_no_theta_is_left_in_any_layout(launch, settings):
    app = launch(**settings)
    app.press("Right", "Right")
    run = app.scene.run
    assert thetas(app)
    app.press("Ctrl+F10")
    assert not thetas(app) and app.scene.run is run and app.step == 2
    for name in [*(f"extra_{name}" for name in EXTRAS), "surface_3d", "layout_debug", "last"]:
        app.window.menus.actions[name].trigger()
        app.settle()
        assert not thetas(app), name
    app.press("F5")
    assert not thetas(app)
    app.press("Ctrl+F9")
    assert thetas(app)


def test_the_choice_is_remembered_and_reaches_what_is_copied(launch):
    first = launch()
    first.press("Ctrl+F10")
    first.close()
    app = launch()
    app.press("F4", "Right", "Ctrl+L")
    copied = QApplication.clipboard().text()
    assert not thetas(app) and "w_j" in copied and "theta" not in copied


def test_a_checked_program_is_spoken_of_in_b_and_w(app):
    app.press("Ctrl+F10")
    app.window.checker.open_example("nearly_right")
    app.settle()
    app.press("Ctrl+R")
    app.click(app.part("code").answer.details)
    assert "is wrong" in app.part("code").answer.headline.text()
    assert not thetas(app) and "θ" not in str(app.part("code").listing.marks)


def test_latex_typed_in_the_lesson_dialog_is_listed_as_plain_text(app):
    dialog = app.window.prompts.edit_lesson()
    dialog.add()
    QTest.keyClicks(dialog.words["caption"], r"Try $\alpha^2$ for $5 or $6")
    app.settle()
    assert dialog.scenes.item(0).text() == "1. Try α² for $5 or $6"
    assert app.window.caption.accessibleName() == "Try α² for $5 or $6"


def test_rewording_an_old_scene_leaves_its_dollar_signs_as_text(app):
    dialog = app.window.prompts.edit_lesson()
    dialog.add()
    app.controller.show(words=Words("$x$"))
    app.settle()
    QTest.keyClicks(dialog.words["question"], "Why?")
    assert (app.scene.title, app.scene.words.question) == ("$x$", "Why?")
