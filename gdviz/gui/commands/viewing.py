"""Layouts, plots and themes; presenting and lessons."""

from functools import partial
from typing import Any

from gdviz.common.notation import NOTATIONS
from gdviz.figures.fits.by_hand import nudged
from gdviz.gui.appearance import Appearance
from gdviz.gui.commands.command import Command, Commands
from gdviz.gui.documents.gestures import Gestures
from gdviz.gui.presenting.presenter import Presenter
from gdviz.gui.prompts import Prompts
from gdviz.gui.state.controller import Controller
from gdviz.scenes.parts import EXTRAS, MAIN_PLOTS, NEEDS_DATA, is_straight, overlay_applies
from gdviz.scenes.scene import COST_AXES, FIT_OVERLAYS, OVERLAYS


def _overlay(controller: Controller, name: str, keys: str, about: str) -> Command:
    return Command(
        (OVERLAYS | FIT_OVERLAYS)[name],
        keys,
        about,
        lambda: controller.set_view(
            overlays=tuple(sorted({*controller.scene.view.overlays} ^ {name}))
        ),
        lambda: overlay_applies(controller.scene, name),
        lambda: name in controller.scene.view.overlays,
    )


def teaching_commands(controller: Controller, gestures: Gestures) -> Commands:
    def can_move() -> bool:
        return is_straight(controller.scene) and not controller.debugged

    def by_hand() -> None:
        view = controller.scene.view
        overlays = {*view.overlays, "squares"} - ({"squares"} if view.by_hand else set())
        controller.set_view(by_hand=not view.by_hand, overlays=tuple(sorted(overlays)))
        controller.dismiss()

    def hide() -> None:
        hiding, due = controller.scene.shows_answer, controller.scene.answer_is_due
        controller.set_view(hide_answer=hiding, keep_hidden=hiding and due)

    def nudge(text: str, keys: str, up: int, turn: int) -> Command:
        def act() -> None:
            gestures.nudge()
            if model := controller.scene.regression:
                controller.place_line(nudged(model, controller.scene.cursor.theta, up, turn))

        about = "Move the line a little, while fitting by hand"
        return Command(text, keys, about, act, lambda: controller.scene.view.by_hand and can_move())

    return {
        "fit_lines": _overlay(controller, "lines", "Shift+F", "Show a fan of the earlier fits"),
        "fit_squares": _overlay(
            controller, "squares", "Shift+S", "Draw each error as a square: its share of J"
        ),
        "by_hand": Command(
            "Fit it by &hand", "F", "Drag the line, then let descent take over",
            by_hand, can_move, lambda: controller.scene.view.by_hand,
        ),
        "hide_answer": Command(
            "&Hide the answer", "H", "Hide the best fit, the minimum, the α limit and the verdict",
            hide, checked=lambda: not controller.scene.shows_answer,
        ),
        "nudge_up": nudge("Raise the line", "Up", 1, 0),
        "nudge_down": nudge("Lower the line", "Down", -1, 0),
        "nudge_left": nudge("Turn it anticlockwise", "Shift+Up", 0, 1),
        "nudge_right": nudge("Turn it clockwise", "Shift+Down", 0, -1),
    }  # fmt: skip


def view_commands(controller: Controller, appearance: Appearance) -> Commands:
    def choice(option: str, value: Any, text: str, keys: str, about: str) -> Command:
        def act() -> None:
            keeps_focus = option == "cost_axis" or value == "present"
            controller.set_view(**{option: value} | ({} if keeps_focus else {"focus": ()}))
            if option == "cost_axis":
                controller.zoom("cost", None)

        applies = (lambda: controller.scene.regression) if value in NEEDS_DATA else None
        return Command(
            text, keys, about, act, applies, lambda: getattr(controller.scene.view, option) == value
        )

    def switch(option: str, text: str, keys: str, about: str) -> Command:
        def act() -> None:
            controller.set_view(**{option: not getattr(controller.scene.view, option)})
            if option == "log_cost":
                controller.zoom("cost", None)

        return Command(
            text,
            keys,
            about,
            act,
            lambda: option == "log_cost" or not controller.scene.has_one_theta,
            lambda: getattr(controller.scene.view, option),
        )

    def theme(name: str, text: str, index: int) -> Command:
        act = partial(appearance.choose, name)
        return Command(
            text,
            f"Ctrl+F{index}",
            "Change the colours",
            act,
            checked=lambda: appearance.name == name,
        )

    def notation(name: str, index: int) -> Command:
        act, about = partial(appearance.choose_notation, name), "What the parameters are called"
        return Command(
            NOTATIONS[name], f"Ctrl+F{index}", about, act, None, lambda: appearance.notation == name
        )

    themes = {
        "system": "Follow the system",
        "light": "Light",
        "dark": "Dark",
        "projector": "High contrast",
    }
    extras: dict[str | None, str] = {None: "None"} | EXTRAS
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
            "equal_axes",
            "Equal axes",
            "A",
            "One scale for both parameters, so that angles are true",
        ),
        "surface_3d": switch("surface_3d", "3D surface", "D", "Show J as a surface"),
        "log_height": switch("log_height", "Log height", "Shift+L", "Segment the low ground"),
        "reset_zoom": Command(
            "Reset the zoom",
            "Z",
            "As double-clicking each plot does",
            partial(controller.set_view, zoom={}),
        ),
        **{
            f"extra_{n}": choice("extra", n, t, f"Ctrl+{i}", "Show it in the spare slot")
            for i, (n, t) in enumerate(extras.items())
        },
        **{
            f"axis_{n}": choice("cost_axis", n, t.capitalize(), f"Alt+{i}", "The cost plot's axis")
            for i, (n, t) in enumerate(COST_AXES.items(), 7)
        },
        **{
            f"overlay_{name}": _overlay(controller, name, f"Alt+{index}", "Draw it on the contour")
            for index, name in enumerate(OVERLAYS, 1)
        },
        **{f"theme_{n}": theme(n, t, i) for i, (n, t) in enumerate(themes.items(), 5)},
        **{f"notation_{name}": notation(name, i) for i, name in enumerate(NOTATIONS, 9)},
    }


def lesson_commands(controller: Controller, presenter: Presenter, prompts: Prompts) -> Commands:
    def active() -> bool:
        return presenter.active

    def focus(name: str, text: str, key: int) -> Command:
        act = partial(presenter.focus, name)
        return Command(
            f"Only the {text.lower()}",
            str(key),
            "Again, for all of them",
            act,
            checked=lambda: controller.scene.view.focus == (name,),
        )

    return {
        "forward": Command(
            "&Forward",
            "PgDown",
            "Play, finish, next scene; with no lesson, step",
            presenter.forward,
        ),
        "backward": Command(
            "&Backward", "PgUp", "Undo one Forward; with no lesson, step back", presenter.back
        ),
        "pick_scene": Command(
            "&Go to a scene…", "G", "Any scene, or any lesson of the course", prompts.pick_scene
        ),
        "edit_lesson": Command(
            "&Build a lesson…", "Ctrl+B", "Arrange scenes and write captions", prompts.edit_lesson
        ),
        "add_scene": Command(
            "&Add this view",
            "Ctrl+Shift+B",
            "Add it to the lesson",
            lambda: prompts.edit_lesson().add(),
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
        "full_screen": Command(
            "Full screen",
            "Ctrl+Meta+F",
            "Present, or stop presenting",
            lambda: presenter.leave() if active() else controller.set_view(layout="present"),
            mac_only=True,
        ),
        "keys": Command("&Keys", "? F1", "List the keys", prompts.show_keys),
        **{f"focus_{n}": focus(n, t, i) for i, (n, t) in enumerate(MAIN_PLOTS.items(), 1)},
        "focus_all": Command(
            "All the plots", "0", "Show them all", partial(controller.set_view, focus=())
        ),
    }
