"""Copying the answer, and predicting for a file of new rows."""

from PySide6.QtGui import QGuiApplication

from gdviz.common.files import require_writable
from gdviz.common.text import count
from gdviz.explaining.coefficients import coefficients
from gdviz.gui.commands.command import Command, Commands
from gdviz.gui.dialogs.choosing import TABLE_FILES, path_to_open, path_to_save
from gdviz.gui.documents.documents import Documents
from gdviz.gui.panels.answer import predicting_theta
from gdviz.gui.stage import Stage
from gdviz.gui.state.controller import Controller
from gdviz.gui.state.tasks import Task
from gdviz.scenes.predicting import regression_of, write_predictions


def answer_commands(controller: Controller, documents: Documents, stage: Stage) -> Commands:
    def copy() -> None:
        if table := coefficients(controller.scene.run, controller.scene.cursor):
            QGuiApplication.clipboard().setText(table.as_text())
            controller.tell("The answer is on the clipboard, to paste into a spreadsheet.", "good")

    def predict() -> None:
        scene, options, fitted = controller.scene, documents.request.options, documents.data_path
        at_optimum = "answer" not in stage.shown or stage.parts["answer"].predictor.basis.value
        source = path_to_open(stage, "Rows to predict for", f"Tables ({TABLE_FILES})", fitted)
        out = source and path_to_save(stage, "Save the predictions", "predictions.csv", source)
        if not (source and out):
            return

        def work(_: object) -> tuple[str, str]:
            require_writable(out, fitted)
            theta, basis = predicting_theta(scene, at_optimum)
            made = write_predictions(regression_of(scene.run), theta, source, out, options)
            saved = f"Saved {out.name}: {count(len(made.h), 'row')}, predicted from {basis}."
            return " ".join([saved, *made.cautions]), "warning" if made.cautions else "good"

        task = Task(f"write {out}", work, lambda said: controller.tell(*said), "Predicting")
        controller.tasks.submit(task)

    return {
        "copy_answer": Command(
            "Copy the &answer",
            "Ctrl+Shift+A",
            "Copy the coefficients and scores, for a spreadsheet",
            copy,
            lambda: "answer" in stage.shown and controller.scene.shows_answer,
            borrows="copy_text",
        ),
        "predict": Command(
            "Predict for a &file…",
            "Ctrl+Shift+P",
            "Predict for a file of new rows, and save them",
            predict,
            lambda: controller.scene.regression,
        ),
    }
