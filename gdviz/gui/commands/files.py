"""Opening, saving, exporting and editing."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QApplication

from gdviz.explaining.working import as_latex, as_text
from gdviz.gui.commands.command import Command, Commands
from gdviz.gui.documents.documents import Documents
from gdviz.gui.export.exporter import Exporter
from gdviz.gui.prompts import Prompts
from gdviz.gui.state.controller import Controller
from gdviz.gui.state.point_edits import PointEdits


def file_commands(
    controller: Controller, documents: Documents, prompts: Prompts, close: Callable[[], object]
) -> Commands:
    def close_front() -> None:
        front = QApplication.activeWindow()
        front.close() if front else close()

    return {
        "open": Command(
            "&Open…", "Ctrl+O", "Open a table, a scene, a lesson or a program", prompts.choose_file
        ),
        "paste": Command(
            "&Paste cells", "Ctrl+V", "Use cells copied from a spreadsheet", prompts.paste
        ),
        "data": Command(
            "&Data…",
            "Ctrl+D",
            "See the table as read, or read it another way",
            prompts.examine_data,
            lambda: controller.scene.regression,
        ),
        "rename": Command(
            "Re&name the columns…",
            "F2",
            "Give the columns names of your own. The file is never changed",
            prompts.rename_columns,
            lambda: controller.scene.regression and not controller.check,
        ),
        "generate": Command("Synthetic data…", "Ctrl+N", "Make data to order", prompts.generate),
        "formula": Command(
            "Your own surface…", "Ctrl+F", "Type J as a formula", prompts.ask_for_formula
        ),
        "save": Command(
            "&Save the scene…", "Ctrl+S", "Save this view, data and all", documents.save_scene
        ),
        "close": Command(
            "Close the window", "Ctrl+W", "Close the window in front", close_front, mac_only=True
        ),
        "quit": Command("&Quit", "Ctrl+Q", "Close gdviz", close),
    }


def export_commands(
    controller: Controller, exporter: Callable[[], Exporter], copy_picture: Callable[[], None]
) -> Commands:
    return {
        "export": Command(
            "E&xport…", "Ctrl+E", "Save a picture or a film", lambda: exporter().ask()
        ),
        "copy_picture": Command(
            "Copy the picture", "Ctrl+Shift+C", "Put the plots on the clipboard", copy_picture
        ),
        "trace": Command(
            "Export the &trace…", "Ctrl+T", "Save every step as CSV", lambda: exporter().trace()
        ),
        "points": Command(
            "Export the points…",
            "Ctrl+Shift+E",
            "Save x and y as CSV",
            lambda: exporter().points(),
            lambda: controller.scene.regression,
        ),
    }


def edit_commands(controller: Controller, documents: Documents, edits: PointEdits) -> Commands:
    def copy(write: Callable[[Any], str]) -> None:
        QGuiApplication.clipboard().setText(write(controller.scene.update))
        controller.tell("The working is on the clipboard.", "good")

    return {
        "edit_points": Command(
            "Edit &points",
            "Ctrl+I",
            "Add, move and delete points. The file is never changed",
            lambda: edits.switch(not edits.active),
            lambda: edits.possible and not controller.debugged,
            lambda: edits.active,
        ),
        "delete_point": Command(
            "&Delete the point",
            "Del",
            "Delete the selected point",
            lambda: edits.remove(controller.selected),
            lambda: controller.selected is not None and edits.possible and not controller.debugged,
        ),
        "undo": Command(
            "&Undo",
            "Ctrl+Z",
            "Bring back what the last change replaced",
            documents.undo,
            documents.undo_name,
            subject=documents.undo_name,
        ),
        "redo": Command(
            "&Redo",
            "Ctrl+Shift+Z Ctrl+Y",
            "Make the change again",
            documents.redo,
            documents.redo_name,
            subject=documents.redo_name,
        ),
        "copy_text": Command(
            "&Copy the working", "Ctrl+C", "Copy this update as text", partial(copy, as_text)
        ),
        "copy_latex": Command(
            "Copy it as &LaTeX", "Ctrl+L", "Copy this update as LaTeX", partial(copy, as_latex)
        ),
    }
