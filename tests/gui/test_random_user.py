"""A seeded random user. Set GDVIZ_ACTIONS for a long run, and GDVIZ_SEED for another one."""

import gc
import os
import random
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog, QMessageBox

from driver import LEFT, RIGHT, turn_wheel
from gdviz.data.examples import EXAMPLES, Recipe
from gdviz.data.table import Table
from gdviz.descent.objectives.landscape import LANDSCAPES
from gdviz.descent.running.run import Run
from gdviz.export.options import ExportOptions
from gdviz.figures.fits.by_hand import handles_of
from gdviz.gui.code.examples import PROGRAMS
from gdviz.gui.plots.plot import Plot
from gdviz.gui.widgets.controls import Choice, Entry, Switch
from gdviz.gui.widgets.sliders import Slider
from gdviz.scenes.file import shipped_lessons
from gdviz.scenes.opening import Request
from gdviz.scenes.scene import Scene
from reference import HARD_DATA, synthetic

ACTIONS = int(os.environ.get("GDVIZ_ACTIONS", "600"))
ACTIONS_PER_WINDOW = 5_000
TYPED = [
    "0",
    "1",
    "3",
    "0.05",
    "1e-9",
    "1e6",
    "-2",
    "0.999",
    "250000",
    "1, 2",
    "ones",
    "",
    "nan",
    "x^2+y",
    "1e59",
]
MESSY = (
    "day,kind,mass,sold,price\n"
    + "".join(
        f"202003{k + 10},{'abc'[k % 3]},{k * k % 7} kg,{k % 4 > 1},{9 + k * 7 % 11}\n"
        for k in range(14)
    )
    + "20200401,a,1 kg,True,-999\n"
)
WAITS_FOR_A_HUMAN = {"quit", "formula", "trace", "check"}


class RandomUser:
    def __init__(self, app, chance, folder, answers):
        self.app, self.window, self.chance = app, app.window, chance
        self.folder, self.answers = folder, answers
        (folder / "messy.csv").write_text(MESSY)

    def act(self):
        weights = {
            self.command: 40, self.transport: 16, self.mouse: 14, self.control: 16,
            self.load: 3, self.wait: 6, self.resize: 1, self.export: 0.3, self.save: 0.5,
            self.debug: 2, self.rename: 1, self.predict: 0.5, self.overrule: 1, self.by_hand: 2,
            self.pick: 1.5,
        }  # fmt: skip
        self.chance.choices(list(weights), list(weights.values()))[0]()
        self.app.paint()
        for dialog in self.window.findChildren(QDialog):
            if dialog.isVisible() and self.chance.random() < 0.7:
                dialog.close()
        if self.app.crashes:
            raise self.app.crashes[0]

    def command(self):
        name = self.chance.choice(sorted(self.window.menus.actions.keys() - WAITS_FOR_A_HUMAN))
        self.window.menus.actions[name].trigger()

    def transport(self):
        self.window.activateWindow()
        self.app.press(
            self.chance.choice(
                ["Space", "Right", "Left", "End", ".", "]", "Esc", "PgDown", "PgUp"]
            ),
            wait=False,
        )

    def somewhere(self, widget):
        return QPoint(*(self.chance.randrange(max(side, 1)) for side in widget.size().toTuple()))

    def mouse(self):
        part = self.window.stage.parts[self.chance.choice(self.window.stage.shown)]
        if not isinstance(part, Plot):
            return
        surface, kind = part.viewport(), self.chance.random()
        if kind < 0.4:
            self.app.drag(surface, self.somewhere(surface), self.somewhere(surface), 2)
        elif kind < 0.8:
            QTest.mouseClick(
                surface, self.chance.choice([LEFT, LEFT, RIGHT]), pos=self.somewhere(surface)
            )
        else:
            turn_wheel(surface, self.somewhere(surface), self.chance.randint(-40, 60))

    def by_hand(self):
        if not self.app.scene.view.by_hand:
            self.window.menus.actions["by_hand"].trigger()
        self.app.press(self.chance.choice(["Up", "Down", "Shift+Up", "H", "Shift+F"]), wait=False)
        if "fit" in self.window.stage.shown and self.window.menus.actions["by_hand"].isEnabled():
            plot = self.app.part("fit")
            handle = self.app.pixel("fit", self.chance.choice(handles_of(plot.figure.chart)))
            self.app.drag(plot.viewport(), handle, self.somewhere(plot.viewport()), 2)

    def control(self):
        for fold in self.window.settings_panel.folds.values():
            fold.handle.setChecked(True)
        self.window.strip.show_controls(True)
        controls = [
            c for kind in (Entry, Slider, Choice, Switch) for c in self.window.findChildren(kind)
        ]
        controls.append(self.window.status.offer)
        control = self.chance.choice([c for c in controls if c.isVisible()] or [None])
        if isinstance(control, Entry):
            self.app.type(control, self.chance.choice(TYPED), wait=False)
        elif isinstance(control, Slider):
            self.app.drag(control, self.somewhere(control), self.somewhere(control), 2)
        elif isinstance(control, QAbstractButton):
            control.click()
        elif control and control.count():
            control.activated.emit(self.chance.randrange(control.count()))

    def load(self):
        names = [*EXAMPLES, *LANDSCAPES, *shipped_lessons(), self.folder / "scene.gdviz"]
        tables = [*HARD_DATA.values(), synthetic(30_000), synthetic(200, 4)]
        for rows, columns in ((12, 1), (80, 2), (200, 4), (30_000, 2)):
            classes = Recipe(rows, offset=0, intercept=0, columns=columns, classes=True).generate()
            tables += [classes, replace(classes, labels=("<b>no", "yes"))]
        request = Request(self.chance.choice(names))
        if self.chance.random() < 0.4:
            request = Request(table=Table.from_dataset(self.chance.choice(tables)))
        elif self.chance.random() < 0.3:
            request = Request(self.folder / "messy.csv")
        self.window.documents.open(request)

    def pick(self):
        self.window.menus.actions["pick_scene"].trigger()
        picker = self.window.prompts.picker
        surface = self.chance.choice([picker.lessons, picker.scenes]).viewport()
        QTest.mouseClick(surface, LEFT, pos=self.somewhere(surface))
        picker.close()

    def rename(self):
        self.window.menus.actions["rename"].trigger()
        dialog = self.window.prompts.rename_dialog
        if dialog.isVisible():
            field = self.chance.choice(list(dialog.fields.values()))
            field.setText(self.chance.choice(["x", "y", "<b>&", "log(x)", "面积", "", "a = b"]))
            QTest.keyClick(field, Qt.Key.Key_Return)

    def predict(self):
        self.window.menus.actions["extra_answer"].trigger()
        self.answers.path = self.folder / "messy.csv"
        self.answers.saved = self.folder / "predictions.csv"
        self.window.menus.actions["predict"].trigger()
        self.answers.path = self.answers.saved = ""

    def overrule(self):
        self.window.menus.actions["data"].trigger()
        if buttons := list(self.window.prompts.data_dialog.notes.buttons.values()):
            self.chance.choice(buttons).click()

    def debug(self):
        """Open a program, or else run it, walk through it, or change it on disk."""
        check, kind = self.app.controller.check, self.chance.random()
        if not check or kind < 0.15:
            self.window.checker.open_example(self.chance.choice(sorted(PROGRAMS)))
            self.app.until(lambda: not self.app.controller.tasks.is_running("open"))
        elif kind < 0.35:
            lines = check.path.read_text().splitlines(keepends=True)
            del lines[self.chance.randrange(len(lines))]
            check.path.write_text("".join(lines) or "\n")
        if kind < 0.8:
            self.window.checker.run()
            self.app.until(lambda: not self.app.controller.tasks.is_running("check"))
        for _ in range(self.chance.randrange(12)):
            name = self.chance.choice(["phase", "phase", "line_back", "step", "back", "show_fault"])
            self.window.menus.actions[name].trigger()
            self.app.paint()

    def wait(self):
        QTest.qWait(self.chance.choice([2, 20]))

    def resize(self):
        self.window.resize(self.chance.randrange(700, 1300), self.chance.randrange(400, 760))

    def export(self):
        name = self.chance.choice(["a.png", "a.svg", "a.pdf", "a.gif"])
        self.window.exporter.save(ExportOptions(size=(400, 300)), self.folder / name)

    def save(self):
        if self.app.scene.run.head.step < 10**7:
            self.answers.path = self.folder / "scene.gdviz"
            self.window.documents.save_scene()
            self.answers.path = ""


def held():
    """The widgets, and the scenes and runs: it is these that hold the data and the histories."""
    gc.collect()
    kinds = Counter(map(type, gc.get_objects()))
    return Counter(widgets=len(QApplication.allWidgets()), scenes=kinds[Scene], runs=kinds[Run])


def use_a_window(app, actions, *surroundings):
    user = RandomUser(app, *surroundings)
    for _ in range(actions):
        user.act()
    assert np.isfinite(app.scene.cursor.values).all()
    app.controller.playback.play()
    assert app.window.close()
    app.close()


@pytest.mark.timeout(300 + ACTIONS // 2)
def test_a_random_user_meets_no_error_and_leaks_nothing(launch, answers, tmp_path):
    chance = random.Random(int(os.environ.get("GDVIZ_SEED", "0")))
    answers.button = QMessageBox.StandardButton.Discard
    before = held()
    for done in range(0, ACTIONS, ACTIONS_PER_WINDOW):
        use_a_window(launch(), min(ACTIONS_PER_WINDOW, ACTIONS - done), chance, tmp_path, answers)
        assert not held() - before
