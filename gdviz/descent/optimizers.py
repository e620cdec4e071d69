"""The update rules, with the formulas and defaults of `torch.optim`.

Each is a pure function of one coordinate: its gradient g, its state (v, s), the two decay rates
and the update's number t. It returns the direction u of θ ← θ − αu, and the new state. The
stepping loop compiles these same functions.
"""

from collections.abc import Callable
from dataclasses import dataclass
from math import sqrt

Move = tuple[float, float, float]


def plain(g: float, v: float, s: float, beta: float, beta2: float, t: float) -> Move:
    return g, v, s


def momentum(g: float, v: float, s: float, beta: float, beta2: float, t: float) -> Move:
    v = beta * v + g
    return v, v, s


def nesterov(g: float, v: float, s: float, beta: float, beta2: float, t: float) -> Move:
    v = beta * v + g
    return g + beta * v, v, s


def adagrad(g: float, v: float, s: float, beta: float, beta2: float, t: float) -> Move:
    s += g * g
    return g / (sqrt(s) + 1e-10), v, s


def rmsprop(g: float, v: float, s: float, beta: float, beta2: float, t: float) -> Move:
    s = beta2 * s + (1 - beta2) * g * g
    return g / (sqrt(s) + 1e-8), v, s


def adam(g: float, v: float, s: float, beta: float, beta2: float, t: float) -> Move:
    v = beta * v + (1 - beta) * g
    s = beta2 * s + (1 - beta2) * g * g
    return v / (1 - beta**t) / (sqrt(s / (1 - beta2**t)) + 1e-8), v, s


@dataclass(frozen=True)
class Optimizer:
    label: str
    rule: Callable[[float, float, float, float, float, float], Move]
    # The working, as LaTeX terms between spaces. An empty one leaves that state unused.
    direction: str
    new_v: str = ""
    new_s: str = ""
    beta2: float = 0.999
    # α·L at which batch descent starts to diverge, given β. Adaptive rules have no such limit.
    limit: Callable[[float], float] | None = None
    # An adaptive rule's suggested α, as a share of the distance to go.
    reach: float = 0.0

    @property
    def uses_beta2(self) -> bool:
        return r"\beta_2" in self.new_s


_VELOCITY = r"\beta \cdot v_j + g_j"
_MEAN_SQUARE = r"\beta_2 \cdot s_j + (1-\beta_2) \cdot g_j^2"

OPTIMIZERS = {
    "plain": Optimizer("Plain", plain, "g_j", limit=lambda beta: 2),
    "momentum": Optimizer("Momentum", momentum, "v_j'", _VELOCITY, limit=lambda b: 2 * (1 + b)),
    "nesterov": Optimizer(
        "Nesterov",
        nesterov,
        r"g_j + \beta \cdot v_j'",
        _VELOCITY,
        limit=lambda beta: 2 * (1 + beta) / (1 + 2 * beta),
    ),
    "adagrad": Optimizer(
        "AdaGrad", adagrad, r"g_j / ( \sqrt{s_j'} + 10^{-10} )", "", "s_j + g_j^2", reach=0.3
    ),
    "rmsprop": Optimizer(
        "RMSprop",
        rmsprop,
        r"g_j / ( \sqrt{s_j'} + 10^{-8} )",
        new_s=_MEAN_SQUARE,
        beta2=0.99,
        reach=0.01,
    ),
    "adam": Optimizer(
        "Adam",
        adam,
        r"\frac{v_j'}{1-\beta^t} / ( \sqrt{\frac{s_j'}{1-\beta_2^t}} + 10^{-8} )",
        r"\beta \cdot v_j + (1-\beta) \cdot g_j",
        _MEAN_SQUARE,
        reach=0.03,
    ),
}
