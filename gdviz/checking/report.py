"""What a check found, and how that is told."""

import re
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gdviz.checking.display import listings, panel, prose, without_folders
from gdviz.checking.listing import Listing
from gdviz.checking.mistakes import CONVENTION, MISTAKES
from gdviz.common.notation import Notation, said
from gdviz.common.terminal import printable
from gdviz.common.text import apart, number, theta_name, vector

if TYPE_CHECKING:
    from gdviz.descent.running.run import Run
    from gdviz.explaining.working import Section

SHOWN_NUMBERS = 4
USUAL_STEPS = 100
_SHOWN_THETAS = 12
_BULKY = {"unlike", "thetas", "sources", "passes", "x", "y"}
RIGHT, WRONG, CANNOT_TELL = "right", "wrong", "cannot tell"
# What a sentence quotes of the user's: code, an error, a call, a file, or a longer name.
_THEIRS = re.compile(r"(`.*?`|(?:Error|Exception)\b.*|\w\w\(.*?\)|\wθ|θ(?!s\b)\.?[\da-zA-Z_])")


def quoted(name: str) -> str:
    """A name of the user's, so that it is not taken for gdviz's own θ."""
    return f"`{name}`" if "θ" in name else name


def retold(sentence: str) -> str:
    """In the notation being spoken, but for what it quotes."""
    parts = _THEIRS.split(sentence)
    return "".join(part if index % 2 else said(part) for index, part in enumerate(parts))


@dataclass
class Value:
    """What one line gave, on one occasion."""

    source: int  # Which of the Finding's sources.
    line: int
    name: str  # As the program writes it, such as `dw` or `self.w`.
    numbers: list[float]  # The first few.
    size: int  # How many there are in all.
    label: str = ""  # Such as "prediction" or "∂J/∂θ₁"; empty if it is no known quantity.
    right: list[float] | None = None  # What it should have been, on the faulty line.


@dataclass
class Finding:
    """Plain values only, as it may come from another process."""

    ok: bool
    headline: str
    mistakes: list[str] = field(default_factory=list)
    first_wrong_step: int | None = None
    expected: list[float] | None = None
    actual: list[float] | None = None
    notes: list[str] = field(default_factory=list)
    changes_arguments: bool = False
    complete: bool = True  # False where a part of the work could not be checked.
    tested_on: str = ""  # The data that `expected` and `actual` are for, if not the user's own.
    # The run that theirs was compared with, and their θ at some of its steps.
    settings: dict[str, Any] | None = None
    steps: list[int] = field(default_factory=list)
    thetas: list[list[float]] = field(default_factory=list)
    # Set when it cannot tell, with what would help.
    why: str = ""
    help: str = ""
    # Where the fault is, what that line works out, what it gave, and what it should have.
    file: str | None = None
    cell: int | None = None
    line: int | None = None
    quantity: str = ""
    given: list[float] | None = None
    right: list[float] | None = None
    sources: list[Listing] = field(default_factory=list)
    # passes[k] is the update that leads to step k + 1, in order of execution. The first few only.
    passes: list[list[Value]] = field(default_factory=list)
    # The rows that the program descends on, with no column of ones. Empty for a trace.
    x: list[list[float]] = field(default_factory=list)
    y: list[float] = field(default_factory=list)
    alpha: float | None = None  # As the program writes it, which a convention can make not ours.
    alpha_place: str = ""  # Such as "line 17".
    alpha_at: list[int] | None = None  # Which of the sources, and the line.
    unlike: str = ""  # How its run differs from any that the solver makes of `settings`.

    @classmethod
    def unsure(cls, why: str, help: str) -> "Finding":
        return cls(False, "gdviz cannot tell.", complete=False, why=why, help=help)

    @property
    def status(self) -> str:
        return CANNOT_TELL if self.why else RIGHT if self.ok else WRONG

    @property
    def faulty_source(self) -> Listing | None:
        here = (s for s in self.sources if (s.file, s.cell) == (self.file, self.cell))
        return next((s for s in here if self.line and self.line <= len(s.lines)), None)

    @classmethod
    def from_plain(cls, facts: dict[str, Any]) -> "Finding":
        """The reverse of `dataclasses.asdict`."""
        sources = [Listing(**each) for each in facts["sources"]]
        passes = [[Value(**each) for each in values] for values in facts["passes"]]
        return replace(cls(**facts), sources=sources, passes=passes)


@dataclass(frozen=True, eq=False, repr=False)
class Report:
    """True when the check passed. It has every attribute of its Finding."""

    name: str
    finding: Finding
    ours: "Run | None"  # On the data that they descend on, where that is known.
    theirs: "Run | None"
    # What became of the run of a right program, as for `fit`, and that with a remedy, in words.
    stop: str | None = None
    diagnosis: str | None = None
    outcome: str = ""
    notation: str = "theta"  # Of its printout.

    def __getattr__(self, name: str) -> Any:
        return getattr(object.__getattribute__(self, "finding"), name)

    def __bool__(self) -> bool:
        return self.finding.ok

    @property
    def mistake(self) -> str | None:
        return min(self.finding.mistakes, key=lambda name: name == CONVENTION, default=None)

    def _side_by_side(self) -> list[tuple[str, str, str, str]]:
        expected, actual = self.finding.expected or [], self.finding.actual or []
        rows = []
        for j, (ours, theirs) in enumerate(zip(expected[:_SHOWN_THETAS], actual, strict=False)):
            off = 0 if abs(theirs - ours) <= 1e-12 * abs(ours) else theirs - ours
            name = theta_name(j) if len(expected) > 1 else "J"
            rows.append((name, *apart(ours, theirs, 6), number(off, 3)))
        return rows

    def comparison(self) -> "list[Section]":
        """For the working."""
        from gdviz.descent.running.update import MOVE
        from gdviz.explaining.working import Equation, Section

        rows = tuple(
            (name, (off, "=", theirs, "−", ours))
            for name, ours, theirs, off in self._side_by_side()[:4]
        )
        terms = (r"\text{difference}", "=", r"\text{yours}", "-", r"\text{expected}")
        title = said("Your θ") + f" on {self.tested_on}" * bool(self.tested_on)
        return [Section(MOVE, title, self.mistake or "", (Equation(terms, rows),))]

    def _excerpt(self) -> str:
        """The faulty line among its neighbours."""
        if not (source := self.finding.faulty_source):
            return ""
        return "\n".join([Path(source.file).name, *source.numbered(self.finding.line or 0, 2)])

    def _value(self) -> str:
        found = self.finding
        if not found.given:
            return ""
        given, right = (
            vector(each) if len(each) != 1 else number(each[0])
            for each in (found.given, found.right or [])
        )
        if found.right and len(found.given) == len(found.right) == 1:
            given, right = apart(found.given[0], found.right[0], 6)
        when = f"In step {found.first_wrong_step}, it" if found.first_wrong_step else "It"
        if not found.right:
            return f"{when} gives {given}, which is no quantity of the right computation."
        return f"{when} gives {given} and should give {right} ({found.quantity})."

    def _around_the_code(self) -> tuple[list[str], list[str]]:
        finding = self.finding
        values = [
            f"{name}: expected {ours}, yours {theirs} (off by {off})"
            for name, ours, theirs, off in self._side_by_side()
        ]
        if values and finding.tested_on:
            values.insert(0, f"On {finding.tested_on}, and not on your data as it stands:")
        why = finding.why * (finding.why not in finding.headline)
        opening = [f"{finding.headline} {why}".strip(), finding.help, self.outcome]
        parts = [said(self._value()), "\n".join(values)]
        for name in finding.mistakes:
            fix = "" if name == CONVENTION else f"\nCorrect: {MISTAKES[name].correction}"
            parts.append(said(f"{name}: {MISTAKES[name].explanation}{fix}"))
        parts += map(retold, finding.notes)
        return [retold(part) for part in opening if part], [part for part in parts if part]

    def paragraphs(self) -> list[str]:
        before, after = self._around_the_code()
        return [part for part in [*before, self._excerpt(), *after] if part]

    def __str__(self) -> str:
        return printable(repr(self))

    def __repr__(self) -> str:
        with Notation.of(self.notation, self.ours and self.ours.objective).spoken():
            return "\n\n".join(self.paragraphs())

    def _repr_html_(self) -> str:
        with Notation.of(self.notation, self.ours and self.ours.objective).spoken():
            before, after = self._around_the_code()
        found = self.finding
        code, rest = listings(found.status, found.sources, found.faulty_source, found.line or 0)
        return panel(self.name, found.status, [*map(prose, before), code, *map(prose, after), rest])

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        """The text that a notebook saves beside the HTML."""
        printer.text(without_folders(repr(self)))

    def to_dict(self) -> dict[str, Any]:
        facts = {key: value for key, value in vars(self.finding).items() if key not in _BULKY}
        return facts | {
            "status": self.finding.status,
            "stop": self.stop,
            "diagnosis": self.diagnosis,
            "outcome": self.outcome,
            "mistake": self.mistake,
            "steps": max(self.finding.steps, default=0),
            "report": repr(self),
        }
