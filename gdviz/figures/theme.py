"""Every colour comes from one of these sets of tokens."""

from dataclasses import dataclass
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
    runs: tuple[str, ...]  # After Okabe and Ito's colour-blind-safe palette.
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

    def faded(self, colour: str, strength: float) -> str:
        """Opaque, because translucent lines darken where their segments meet."""
        return mix(self.paper, colour, strength)


THEMES = {
    "light": Theme(
        "#f3f4f6", "#ffffff", "#1c2330", "#5d6675", "#d3d7de", "#eef0f3", "#6f7b8c",
        "#d55e00", "#00805c", "#a86500", "#c2361c",
        ("#0068b0", "#e08e00", "#009e73", "#c4609a", "#3fa5e0", "#7a52c7", "#7d6b2a"),
        ("#fffde4", "#eff5bc", "#cde9b4", "#a5d8be", "#88c1c6"),
    ),
    "dark": Theme(
        "#15181e", "#1d2129", "#e6e9ef", "#9aa4b4", "#383f4c", "#272c36", "#8e9aac",
        "#ff8a47", "#3ccf9f", "#f0b44c", "#ff7b66",
        ("#5cb8f5", "#f2b138", "#2fc99a", "#e58fc0", "#efe45a", "#ad91f2", "#c9b98a"),
        ("#3f6644", "#27564a", "#1c434b", "#1b3045", "#1b1e36"),
    ),
    "projector": Theme(
        "#ffffff", "#ffffff", "#000000", "#222222", "#777777", "#dcdcdc", "#333333",
        "#c43d00", "#00603f", "#7d4a00", "#b00000",
        ("#003fb3", "#c77400", "#007a53", "#a8307a", "#007fb8", "#5a2ca0", "#5c4a00"),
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
