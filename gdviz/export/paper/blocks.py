"""The parts of a printed document, before they are put on pages."""

from typing import NamedTuple

from gdviz.explaining.working import Section
from gdviz.figures.picture import Picture


class Prose(NamedTuple):
    text: str
    style: str = "plain"  # Or "title", "heading" or "note".
    dollar_maths: bool = False


class Plots(NamedTuple):
    picture: Picture
    beside: tuple[Section, ...] = ()


class Working(NamedTuple):
    sections: list[Section]  # An empty cell is a blank to fill in.


class Rules(NamedTuple):
    lines: int  # To write on.


Block = Prose | Plots | Working | Rules
Group = list[Block]  # Kept on one page, if it fits on one.


class Document(NamedTuple):
    title: str
    parts: list[list[Group]]  # Each begins a page.
