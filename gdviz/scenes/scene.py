"""All that reproduces a view: the runs, the cursor, and how they are shown."""

import math
from dataclasses import dataclass, field, replace
from functools import cached_property

from gdviz.common.errors import InputError
from gdviz.common.latex import plain
from gdviz.common.notation import Notation, said, speaking
from gdviz.common.types import Box, Span
from gdviz.descent.objectives.regression import Regression
from gdviz.descent.running.breakpoints import NO_BREAKPOINTS, Breakpoints
from gdviz.descent.running.history import State
from gdviz.descent.running.run import Run
from gdviz.descent.running.update import Update
from gdviz.scenes.fingerprint import fingerprint

FLAT_OUT = math.inf
LAYOUTS = ("explore", "debug", "present")
COST_AXES = {"step": "step", "epoch": "epoch", "rows": "rows processed"}
OVERLAYS = {
    "field": "Gradient field",
    "hessian": "Hessian's axes",
    "fan": "Batch gradients",
    "ridge": "Path as λ grows",
    "basins": "Basins",
}
FIT_OVERLAYS = {"lines": "Earlier lines", "squares": "Squared errors"}
COMPARED_KINDS = ("pinned", "racing", "faded", "checked")


def checked_speed(speed: float | str | None) -> float | None:
    if speed is None:
        return None
    try:
        rate = FLAT_OUT if speed == "max" else float(speed)
    except ValueError:
        rate = 0
    if not rate >= 1:
        raise InputError(f"The speed must be max, or at least 1 step a second, not {speed}.")
    return rate


def is_viewable(span: Span) -> bool:
    """Whether float64 has room to draw an axis from one end of it to the other."""
    low, high = span
    return -1e150 < low < high < 1e150 and high - low > 1e-13 * abs(low) + 1e-150


@dataclass(frozen=True)
class View:
    layout: str = "explore"
    extra: str | None = None  # What the spare slot holds.
    focus: tuple[str, ...] = ()  # Show only these plots.
    speed: float = 15  # Steps a second.
    phase: int | None = None  # Part-way through the update that follows the cursor.
    log_cost: bool = False
    cost_axis: str = "step"
    equal_axes: bool = False
    overlays: tuple[str, ...] = ()
    by_hand: bool = False  # The line has handles.
    hide_answer: bool = False  # In a lesson, until its answer is due.
    keep_hidden: bool = False  # Even then.
    pair: tuple[int, ...] = ()  # Until one is picked, `Scene.pair` chooses.
    slope_of: int = 1
    sweep_steps: int = 100
    surface_3d: bool = False
    log_height: bool = False
    camera: tuple[float, float, float] = (-15, 31, 1)  # Turn and tilt in degrees, and zoom.
    zoom: dict[str, Box] = field(default_factory=dict)  # By plot, where the user has set one.
    frames: dict[str, Box] = field(default_factory=dict)  # Where the axes stood when it was saved.


@dataclass(frozen=True, eq=False)
class ComparedRun:
    """Another run, drawn beside the main one. A racing one keeps pace with the cursor."""

    label: str
    run: Run
    kind: str = "pinned"
    colour: int = 1


@dataclass(frozen=True)
class Words:
    caption: str = ""
    question: str = ""  # To predict before Play.
    answer: str = ""  # Shown once the run has ended.
    # The fingerprint of the runs that they are true of: those of the first scene that they are in.
    answer_for: str = field(default="", compare=False)
    dollar_maths: bool = False  # Whether $…$ is LaTeX, as \(…\) always is.
    follows_notation: bool = False  # Whether their θ may become b and w, as in gdviz's own lessons.

    def as_said(self) -> "Words":
        if not self.follows_notation:
            return self
        caption, question, answer = map(said, (self.caption, self.question, self.answer))
        return replace(self, caption=caption, question=question, answer=answer)


@dataclass(frozen=True, eq=False)
class Scene:
    run: Run
    cursor: State
    compared: tuple[ComparedRun, ...] = ()
    view: View = View()
    breakpoints: Breakpoints = NO_BREAKPOINTS
    words: Words = Words()

    def __post_init__(self) -> None:
        if (self.words.caption or self.words.answer) and not self.words.answer_for:
            runs = self._fingerprint(any_start=self.view.by_hand)
            object.__setattr__(self, "words", replace(self.words, answer_for=runs))

    @classmethod
    def of(cls, run: Run, view: View | None = None) -> "Scene":
        return cls(run, run.head, view=view or View())

    @property
    def regression(self) -> Regression | None:
        return self.run.objective.regression

    @property
    def title(self) -> str:
        """Its caption in plain text, for lists and screen readers."""
        with Notation.of(speaking.notation.name, self.run.objective).spoken():
            caption = plain(self.words.as_said().caption, self.words.dollar_maths)
        return caption or self.run.objective.name

    @property
    def has_one_theta(self) -> bool:
        return len(self.run.objective.free) == 1

    @property
    def pair(self) -> tuple[int, int]:
        """The θs of the contour. A penalty acts on slopes, so it is best seen on two of them."""
        free, pair = self.run.objective.free, self.view.pair
        if self.has_one_theta:
            return 0, 1
        if not (pair and set(pair) <= set(free)):
            pair = (1, 2) if self.run.settings.lam and 2 in free else free
        return pair[0], pair[1]

    @property
    def slope_of(self) -> int:
        free = self.run.objective.free
        return self.view.slope_of if self.view.slope_of in free else free[0]

    @property
    def ended(self) -> bool:
        return self.run.stop is not None and self.cursor.step == self.run.head.step

    @property
    def answer_is_due(self) -> bool:
        return self.ended and bool(self.words.question or self.words.answer)

    @property
    def shows_answer(self) -> bool:
        """Whether the minimum may be given away, by a mark or a number."""
        return not self.view.hide_answer or (self.answer_is_due and not self.view.keep_hidden)

    @property
    def is_asking(self) -> bool:
        """Whether its question is open, and the first step would give the answer away."""
        return bool(self.words.question) and not (self.shows_answer or self.cursor.step)

    def _fingerprint(self, any_start: bool) -> str:
        beside = (other.run for other in self.compared if other.kind != "faded")
        return fingerprint(self.run, beside, any_start)

    @cached_property
    def fingerprint(self) -> str:
        return self._fingerprint(any_start=False)

    @cached_property
    def off_script(self) -> bool:
        """Whether its words were written for other runs than these."""
        return bool(self.words.answer_for) and self.words.answer_for not in map(
            self._fingerprint, (False, True)
        )

    @property
    def answer(self) -> str:
        """The scripted answer, while it applies."""
        return "" if self.off_script else self.words.answer

    @cached_property
    def coming(self) -> Update:
        return Update(self.run, self.cursor)

    @cached_property
    def update(self) -> Update:
        """The update on show: the one that led to the cursor, or the one being walked through."""
        if self.view.phase is not None or self.cursor.step == 0:
            return self.coming
        return Update(self.run, self.run.at(self.cursor.step - 1))

    def progress(self, run: Run, state: State) -> float:
        """Where a state lies along the cost plot."""
        seen = state.rows_seen(run.objective.rows)
        along = {"step": state.step, "epoch": seen / run.objective.rows, "rows": seen}
        return along[self.view.cost_axis]


@dataclass(frozen=True, eq=False)
class Lesson:
    """What a `.gdviz` file holds. A single scene is a lesson of one."""

    scenes: tuple[Scene, ...]
    title: str = ""
