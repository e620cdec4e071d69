"""Every command as data, and the menus that hold them."""

from typing import TYPE_CHECKING

from gdviz.gui.commands.command import Commands
from gdviz.gui.commands.files import edit_commands, file_commands
from gdviz.gui.commands.running import run_commands
from gdviz.gui.commands.viewing import lesson_commands, view_commands

if TYPE_CHECKING:
    from gdviz.gui.window import Window

# Each menu's commands and submenus. A "-" is a separator, and a "*" takes a whole family.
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
        "layout_* - extras overlays axis focus - "
        "log_cost equal_axes surface_3d log_height reset_zoom - themes",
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


def all_commands(window: "Window") -> Commands:
    groups = run_commands, lesson_commands, view_commands, edit_commands, file_commands
    return {name: command for group in groups for name, command in group(window).items()}
