"""The text of a user's code, as a report quotes it."""

from dataclasses import dataclass


@dataclass
class Listing:
    """A file of the program, or one cell of a notebook."""

    file: str
    cell: int | None
    text: str

    @property
    def lines(self) -> list[str]:
        return self.text.rstrip().split("\n")

    def numbered(self, at: int, reach: int) -> list[str]:
        """The lines within reach of one, which has an arrow."""
        lines = list(enumerate(self.lines, 1))[max(0, at - reach - 1) : at + reach]
        shown = [f"{'→' if n == at else ' '} {n:>3}  {text[:200]}".rstrip() for n, text in lines]
        return ["".join(c if c.isprintable() else " " for c in s.expandtabs(4)) for s in shown]
