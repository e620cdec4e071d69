"""Every command as data: its menu entry, keys, tooltip, and when it applies."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

from PySide6.QtGui import QGuiApplication

from gdviz.compare import RACES
from gdviz.descent.working import as_latex, as_text
from gdviz.gui.arrangement import NEEDS_DATA
from gdviz.scene import COST_AXES, EXTRAS, MAIN_PLOTS, OVERLAYS

if TYPE_CHECKING:
    from gdviz.gui.window import Window


@dataclass(frozen=True)
class Command:
    text: str
    keys: str  # Alternatives between spaces.
    about: str
    act: Callable[[], Any]
    enabled: Callable[[], Any] | None = None
    checked: Callable[[], Any] | None = None
    icon: str = ""


Commands = dict[str, Command]

# Each menu's commands and submenus, in order. A "-" is a separator, and a "*" takes a whole family.
MENUS = {
    "file": (
        "&File",
        "open recent examples paste data - save export copy_picture trace points - quit",
    ),
    "edit": ("&Edit", "edit_points delete_point undo redo - copy_text copy_latex"),
    "run": ("&Run", "play step back phase epoch - first last go_to restart - faster slower remedy"),
    "compare": ("&Compare", "pin race_* clear_runs - check starter stop_checking"),
    "view": (
        "&View",
        "layout_* - extras overlays axis focus - log_cost equal_axes surface_3d log_height reset_zoom - themes",
    ),
    "lesson": (
        "&Lesson",
        "lessons edit_lesson add_scene - forward backward - displays larger smaller blank leave",
    ),
    "help": ("&Help", "keys"),
}
SUBMENUS = {
    "recent": ("Open &recent", ""),
    "examples": ("&Examples", ""),
    "lessons": ("&Lessons", ""),
    "displays": ("Present on", ""),
    "extras": ("Extra &plot", "extra_*"),
    "overlays": ("On the &contour", "overlay_*"),
    "axis": ("Plot J against", "axis_*"),
    "focus": ("One plot at full size", "focus_*"),
    "themes": ("&Theme", "theme_*"),
}


def _files(w: "Window") -> Commands:
    def has_data() -> Any:
        return w.controller.scene.regression

    return {
        "open": Command(
            "&Open…", "Ctrl+O", "Open a table, a scene or a lesson", w.choose_file, icon="open"
        ),
        "paste": Command("&Paste cells", "Ctrl+V", "Use cells copied from a spreadsheet", w.paste),
        "data": Command(
            "&Data…",
            "Ctrl+D",
            "See the table as read, or read it another way",
            w.examine_data,
            has_data,
        ),
        "generate": Command("Synthetic data…", "Ctrl+N", "Make data to order", w.generate),
        "formula": Command("Your own surface…", "Ctrl+F", "Type J as a formula", w.ask_for_formula),
        "save": Command(
            "&Save the scene…", "Ctrl+S", "Save this view, data and all", w.documents.save_scene
        ),
        "export": Command(
            "E&xport…", "Ctrl+E", "Save a picture or a film", lambda: w.exporter.ask()
        ),
        "copy_picture": Command(
            "Copy the picture", "Ctrl+Shift+C", "Put the plots on the clipboard", w.copy_picture
        ),
        "trace": Command(
            "Export the &trace…", "Ctrl+T", "Save every step as CSV", lambda: w.exporter.trace()
        ),
        "points": Command(
            "Export the points…",
            "Ctrl+Shift+E",
            "Save x and y as CSV",
            lambda: w.exporter.points(),
            has_data,
        ),
        "quit": Command("&Quit", "Ctrl+Q", "Close gdviz", w.close),
        "check": Command(
            "Chec&k my code…",
            "Ctrl+K",
            "Find the first wrong step in your code or trace",
            w.checker.choose,
            has_data,
        ),
        "starter": Command(
            "Write a starter file…",
            "Ctrl+Shift+K",
            "A Python file to fill in and check",
            w.checker.write_starter,
        ),
        "stop_checking": Command(
            "Stop checking",
            "Ctrl+Alt+K",
            "Close the report",
            w.checker.stop,
            lambda: w.checker.watching,
        ),
    }


def _edits(w: "Window") -> Commands:
    c, edits = w.controller, w.edits

    def copy(write: Callable[[Any], str]) -> None:
        QGuiApplication.clipboard().setText(write(c.scene.update))
        c.tell("The working is on the clipboard.", "good")

    return {
        "edit_points": Command(
            "Edit &points", "Ctrl+I", "Add, move and delete points. The file is never changed",
            lambda: edits.switch(not edits.active), lambda: edits.possible, lambda: edits.active,
        ),
        "delete_point": Command(
            "&Delete the point", "Del", "Delete the selected point",
            lambda: edits.remove(c.selected), lambda: c.selected is not None and edits.possible,
        ),
        "undo": Command("&Undo", "Ctrl+Z", "Undo an edit of the points", edits.undo, lambda: edits.past),
        "redo": Command("&Redo", "Ctrl+Shift+Z Ctrl+Y", "Redo it", edits.redo, lambda: edits.undone),
        "copy_text": Command("&Copy the working", "Ctrl+C", "Copy this update as text", partial(copy, as_text)),
        "copy_latex": Command("Copy it as &LaTeX", "Ctrl+L", "Copy this update as LaTeX", partial(copy, as_latex)),
    }  # fmt: skip


def _running(w: "Window") -> Commands:
    c, playback = w.controller, w.controller.playback
    races = {
        f"race_{kind}": Command(
            f"Race: {text}", f"Ctrl+Alt+{index}", "Run them from one start", partial(c.race, kind),
            (lambda: c.scene.regression) if kind == "methods" else None,
        )
        for index, (kind, text) in enumerate(RACES.items(), 1)
    }  # fmt: skip
    return races | {
        "play": Command("&Play", "Space", "Play or pause", playback.toggle, icon="play"),
        "step": Command("&Step", "Right", "Make one update", playback.step, icon="step"),
        "back": Command("&Back", "Left", "Go back one step", playback.back, icon="back"),
        "phase": Command("P&hase", ".", "Walk through one part of an update", playback.step_phase, icon="phase"),
        "epoch": Command("Step an &epoch", "Shift+Right", "Go to the end of this pass over the rows", playback.step_epoch),
        "first": Command("Go to the start", "Home", "Rewind to step 0", partial(playback.seek, 0)),
        "last": Command("Go to the end", "End", "The furthest step so far; again, to the finish", playback.to_end),
        "go_to": Command("&Go to a step", "Ctrl+G", "Type a step number", w.ask_for_step),
        "restart": Command("&Restart", "R", "Begin again from the same start", playback.restart, icon="restart"),
        "faster": Command("Faster", "]", "More steps a second", partial(w.change_speed, 1)),
        "slower": Command("Slower", "[", "Fewer steps a second", partial(w.change_speed, -1)),
        "remedy": Command("Apply the remedy", "Ctrl+Return", "Do what the verdict suggests", w.status.button.click, lambda: w.status.remedy),
        "pin": Command("&Pin this run", "P", "Keep it on show, to compare with the next", c.pin),
        "clear_runs": Command(
            "Clear the other runs", "Shift+P", "Remove pinned, racing and faded runs",
            lambda: c.remove_rivals(*c.scene.rivals), lambda: c.scene.rivals,
        ),
    }  # fmt: skip


def _viewing(w: "Window") -> Commands:
    c = w.controller

    def choice(option: str, value: Any, text: str, keys: str, about: str) -> Command:
        def act() -> None:
            keeps_focus = option == "cost_axis" or value == "present"
            c.set_view(**{option: value} | ({} if keeps_focus else {"focus": ()}))
            if option == "cost_axis":
                c.zoom("cost", None)

        applies = (lambda: c.scene.regression) if value in NEEDS_DATA else None
        return Command(
            text, keys, about, act, applies, lambda: getattr(c.scene.view, option) == value
        )

    def switch(option: str, text: str, keys: str, about: str) -> Command:
        def act() -> None:
            c.set_view(**{option: not getattr(c.scene.view, option)})
            if option == "log_cost":
                c.zoom("cost", None)

        return Command(text, keys, about, act, checked=lambda: getattr(c.scene.view, option))

    def overlay(name: str, index: int) -> Command:
        return Command(
            OVERLAYS[name], f"Alt+{index}", "Draw it on the contour",
            lambda: c.set_view(overlays=tuple(sorted({*c.scene.view.overlays} ^ {name}))),
            None if name in ("field", "basins") else lambda: c.scene.regression,
            lambda: name in c.scene.view.overlays,
        )  # fmt: skip

    def theme(name: str, text: str, index: int) -> Command:
        act = partial(w.choose_theme, name)
        return Command(
            text, f"Ctrl+F{index}", "Change the colours", act, checked=lambda: w.theme_name == name
        )

    themes = {
        "system": "Follow the system",
        "light": "Light",
        "dark": "Dark",
        "projector": "High contrast",
    }
    extras = {None: "None", **EXTRAS}
    return {
        "layout_explore": choice(
            "layout", "explore", "&Explore", "F3", "Try things, and compare them"
        ),
        "layout_debug": choice(
            "layout", "debug", "&Debug", "F4", "Check every number of an update"
        ),
        "layout_present": choice(
            "layout", "present", "P&resent", "F5 Shift+F5", "Full screen, for a projector"
        ),
        "log_cost": switch("log_cost", "Log scale for J", "L", "Plot J on a log scale"),
        "equal_axes": switch(
            "equal_axes", "Equal axes", "A", "One scale for both θs, so that angles are true"
        ),
        "surface_3d": switch("surface_3d", "3D surface", "D", "Show J as a surface"),
        "log_height": switch("log_height", "Log height", "Shift+L", "Stretch the low ground"),
        "reset_zoom": Command(
            "Reset the zoom", "Z", "As double-clicking each plot does", partial(c.set_view, zoom={})
        ),
        **{
            f"extra_{n}": choice("extra", n, t, f"Ctrl+{i}", "Show it in the spare slot")
            for i, (n, t) in enumerate(extras.items())
        },
        **{
            f"axis_{n}": choice("cost_axis", n, t.capitalize(), f"Alt+{i}", "The cost plot's axis")
            for i, (n, t) in enumerate(COST_AXES.items(), 7)
        },
        **{f"overlay_{name}": overlay(name, index) for index, name in enumerate(OVERLAYS, 1)},
        **{f"theme_{n}": theme(n, t, i) for i, (n, t) in enumerate(themes.items(), 5)},
    }


def _presenting(w: "Window") -> Commands:
    c, presenter = w.controller, w.presenter

    def active() -> bool:
        return presenter.active

    def focus(name: str, text: str, key: int) -> Command:
        act = partial(presenter.focus, name)
        return Command(
            f"Only the {text.lower()}",
            str(key),
            "Again, for all of them",
            act,
            checked=lambda: c.scene.view.focus == (name,),
        )

    return {
        "forward": Command(
            "&Forward",
            "PgDown",
            "Play, finish, next scene; with no lesson, step",
            presenter.forward,
        ),
        "backward": Command(
            "&Backward", "PgUp", "Rewind, previous scene; with no lesson, step back", presenter.back
        ),
        "edit_lesson": Command(
            "&Build a lesson…", "Ctrl+B", "Arrange scenes and write captions", w.edit_lesson
        ),
        "add_scene": Command(
            "&Add this view", "Ctrl+Shift+B", "Add it to the lesson", lambda: w.edit_lesson().add()
        ),
        "larger": Command(
            "Larger", "+ =", "Enlarge type and lines", partial(presenter.grow, 1.1), active
        ),
        "smaller": Command(
            "Smaller", "-", "Shrink type and lines", partial(presenter.grow, 1 / 1.1), active
        ),
        "blank": Command(
            "Blank the screen", "B", "Again, to bring it back", presenter.blank, active
        ),
        "leave": Command(
            "Leave", "Esc", "Stop presenting, or show all the plots again", presenter.leave
        ),
        "keys": Command("&Keys", "? F1", "List the keys", w.show_keys),
        **{f"focus_{n}": focus(n, t, i) for i, (n, t) in enumerate(MAIN_PLOTS.items(), 1)},
        "focus_all": Command("All the plots", "0", "Show them all", partial(c.set_view, focus=())),
    }


def all_commands(window: "Window") -> Commands:
    return (
        _files(window) | _edits(window) | _running(window) | _viewing(window) | _presenting(window)
    )
