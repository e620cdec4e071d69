"""Every colour comes from one of these sets of tokens."""

from dataclasses import dataclass, replace
from functools import cache


@dataclass(frozen=True)
class Theme:
    window: str
    paper: str
    ink: str
    quiet: str
    rule: str
    grid: str
    data: str
    spark: str  # The batch, the gradient and the next step.
    good: str
    warning: str
    bad: str
    runs: tuple[str, ...]  # These and the classes' stay apart for a colour-blind eye.
    classes: tuple[str, str]
    ramp: tuple[str, ...]  # From low J to high, ever darker, and never as strong as a run.

    @property
    def accent(self) -> str:
        return self.runs[0]

    def run(self, index: int) -> str:
        return self.runs[index % len(self.runs)]

    def height(self, share: float) -> str:
        """The ramp's colour, from 0 to 1."""
        along = min(max(float(share), 0), 1) * (len(self.ramp) - 1)
        stop = min(int(along), len(self.ramp) - 2)
        return mix(self.ramp[stop], self.ramp[stop + 1], round(along - stop, 2))

    def with_grey_ramp(self) -> "Theme":
        return replace(self, ramp=(self.paper, self.faded(self.data, 0.25)))

    def shade(self, colour: str, index: int) -> str:
        """Tells apart lines of one kind, such as a run's θs, without borrowing another's hue."""
        return (colour, mix(colour, self.ink, 0.6), self.faded(colour, 0.6))[index % 3]

    def printed(self) -> "Theme":
        """With the first runs apart in lightness too, for a printer that has only grey."""
        first, second, third, *rest = self.runs
        runs = first, self.faded(second, 0.5), mix(third, self.ink, 0.75), *rest
        return replace(self, runs=runs)

    def faded(self, colour: str, strength: float) -> str:
        """Opaque, because translucent lines darken where their segments meet."""
        return mix(self.paper, colour, strength)


THEMES = {
    "light": Theme(
        "#f3f4f6", "#ffffff", "#1c2330", "#5d6675", "#d3d7de", "#eef0f3", "#6f7b8c",
        "#d55e00", "#00805c", "#a86500", "#c2361c",
        ("#0068b0", "#9c3a68", "#005e27", "#ac9154", "#053f67", "#870406", "#909a33"),
        ("#7420dc", "#01a5bf"),
        ("#fffde4", "#eff5bc", "#cde9b4", "#a5d8be", "#88c1c6"),
    ),
    "dark": Theme(
        "#15181e", "#1d2129", "#e6e9ef", "#9aa4b4", "#383f4c", "#272c36", "#8e9aac",
        "#ff8a47", "#3ccf9f", "#f0b44c", "#ff7b66",
        ("#5cb8f5", "#ef3fc0", "#61ff9c", "#f1d73d", "#97d8ec", "#f9acba", "#c4fc7e"),
        ("#a475fa", "#4a9884"),
        ("#476b42", "#2b5c4c", "#1f4a55", "#22385a", "#28284e"),
    ),
    "projector": Theme(
        "#ffffff", "#ffffff", "#000000", "#222222", "#777777", "#dcdcdc", "#333333",
        "#c43d00", "#00603f", "#7d4a00", "#b00000",
        ("#003fb3", "#7d105f", "#125f3a", "#937c49", "#0576c4", "#630708", "#7d993a"),
        ("#6e07e1", "#149dae"),
        ("#fffbd0", "#e6f09c", "#b5df9a", "#85caab", "#6bafbd"),
    ),
}  # fmt: skip


def rgb(colour: str) -> tuple[int, ...]:
    return tuple(bytes.fromhex(colour[1:]))


def packed(colour: str) -> int:
    """As 0xRRGGBB."""
    return int(colour[1:], 16)


@cache
def mix(first: str, second: str, share: float) -> str:
    channels = zip(rgb(first), rgb(second), strict=True)
    return "#" + bytes(round(a + (b - a) * share) for a, b in channels).hex()
