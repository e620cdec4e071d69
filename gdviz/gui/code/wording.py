"""A check in words: the answer, and the values that stand beside a line."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from gdviz.common.notation import said
from gdviz.common.text import number
from gdviz.explaining.verdicts.finding import Diagnosis
from gdviz.gui.state.check import Check, Place

if TYPE_CHECKING:
    from gdviz.checking.report import Value

_DIGITS = 5


@dataclass(frozen=True)
class Answer:
    tone: str
    headline: str
    body: tuple[str, ...]
    details: tuple[str, ...] = ()


@dataclass(frozen=True)
class Note:
    """One name's last value on a line."""

    label: str
    name: str
    numbers: tuple[float, ...]
    size: int
    repeated: bool

    def text(self, most: int = 8) -> str:
        named = self.name not in ("", self.label)
        return f"{self.name} = " * named + numbers(self.numbers, self.size, most)


def numbers(values: Sequence[float], size: int, most: int, digits: int = _DIGITS) -> str:
    shown = [number(value, digits) for value in values[:most]]
    return (
        shown[0] if size == 1 and shown else f"[{', '.join(shown + ['…'] * (size > len(shown)))}]"
    )


def notes(values: "list[Value]") -> dict[Place, list[Note]]:
    """A line that ran many times shows its last values, or those that were wrong."""
    runs: dict[tuple[Place, str], list[Value]] = {}
    for value in values:
        runs.setdefault(((value.source, value.line), value.name), []).append(value)
    beside: dict[Place, list[Note]] = {}
    for (place, name), given in runs.items():
        last = next((value for value in given if value.right), given[-1])
        note = Note(said(last.label), name, tuple(last.numbers), last.size, len(given) > 1)
        beside.setdefault(place, []).append(note)
    return beside


def given_and_right(check: Check) -> tuple[str, str] | None:
    """From the first number that differs, in as many digits as tell them apart."""
    found = check.report.finding if check.report is not None else None
    if not found:
        return None
    given, right = (found.given, found.right) if found.given else (found.actual, found.expected)
    if not (given and right):
        return None
    for digits in range(_DIGITS, 13):
        pairs = enumerate(zip(given, right, strict=False))
        if unlike := [at for at, (a, b) in pairs if number(a, digits) != number(b, digits)]:
            break
    else:
        digits, unlike = _DIGITS, [0]
    wrong = (value for value in check.values_of(found.first_wrong_step or 0) if value.right)
    cut = any(value.size > len(given) for value in wrong)
    first = unlike[0] if unlike[0] > 2 else 0

    def written(values: list[float]) -> str:
        text = numbers(values[first:], len(values) - first + bool(first or cut), 3, digits)
        return text.replace("[", "[…, ") if first else text

    return written(given), written(right)


def quantity(check: Check) -> str:
    """What the given and the right value are values of."""
    found = check.report.finding if check.report is not None else None
    if not (found and found.given):
        return said("θ") if found and found.first_wrong_step else "J"
    name = said(found.quantity) or "value"
    return f"the {name}" if name[0].isascii() and name[0].islower() else name


def _offer(check: Check, running: bool) -> Answer:
    if running:
        return Answer("news", f"Running {check.path.name}…", ())
    data = check.data
    return Answer(
        "news",
        f"Run {check.path.name}?",
        (
            "gdviz will watch it run, and check each step. It runs with your permissions, "
            "and this is not a sandbox: run only code that you trust.",
            *(
                [f"If it has no data of its own, it is given the data that is open: {data.name}."]
                if data
                else []
            ),
        ),
    )


def answer(check: Check, running: bool) -> Answer:
    if (report := check.report) is None:
        return _offer(check, running)
    from gdviz.checking.mistakes import MISTAKES

    found = report.finding
    details = tuple(found.notes)
    if found.why:
        return Answer("warning", "gdviz cannot tell.", (found.why, found.help), details)
    named = [MISTAKES[name] for name in found.mistakes]
    if found.ok:
        headline = "Your code is right." if check.sources else "Your steps are right."
        told = [found.headline] * (found.headline != headline) + [report.outcome]
        if report.diagnosis == Diagnosis.TOO_FAST:
            headline = "Your code is right, but α is too large."
        return Answer("good", headline, (*told, *(each.explanation for each in named)), details)
    if found.line:
        within = f" of cell {found.cell}" if found.cell else ""
        name = Path(found.file or check.path).name
        within += f" of {name}" if name != check.path.name else ""
        headline = f"Line {found.line}{within} is wrong."
    elif found.first_wrong_step:
        headline = f"Step {found.first_wrong_step:,} is wrong."
    else:
        headline = "Something is wrong."
    told = [found.headline] * (not headline.startswith(found.headline.removesuffix(" is wrong.")))
    if (pair := given_and_right(check)) and not (check.fault and named):
        told.append(f"It gives {pair[0]} for {quantity(check)}, which should be {pair[1]}.")
    told += [f"{each.explanation} Correct: {each.correction}" for each in named]
    return Answer("bad", headline, tuple(told), details)


def hint(check: Check) -> str:
    """For the foot of the window."""
    if not check.allowed:
        return f"Nothing has been run. This is {check.path}"
    moving = "Step and Back move through your passes. " * check.is_drawn
    moving += "Phase goes line by line. " * bool(check.is_drawn and check.values_of(1))
    return f"{moving}Saving {check.path.name} checks it again."
