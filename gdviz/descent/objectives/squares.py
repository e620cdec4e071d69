"""The mean squared error, factored so that it costs the same whatever the number of rows."""

from functools import cached_property

import numpy as np

from gdviz.common.types import Floats
from gdviz.descent.objectives.features import column_means

_BLOCK_VALUES = 2**16  # A block of rows that stays in the processor's cache.


def triangle_of(matrix: Floats) -> Floats:
    return np.asarray(np.linalg.qr(matrix, mode="r"))


class Squares:
    """The rows, reduced by QR so that their mean squared error is |Aθ − b|² + rest."""

    def __init__(
        self, features: Floats, y: Floats, intercept: bool = True, weights: Floats | None = None
    ) -> None:
        self.rows, size, self.intercept = len(y), features.shape[1] + 1, intercept
        # Centring first keeps the digits that x near 10⁹ would otherwise cancel away.
        self.means, self.y_mean = column_means(features), column_means(y[:, None])[0]
        triangle = np.zeros((size + 1, size + 1))
        block = max(_BLOCK_VALUES // size, 8 * size)
        for first in range(0, self.rows, block):
            part = slice(first, first + block)
            stack = np.ones((size + 1 + len(y[part]), size + 1), order="F")
            stack[: size + 1] = triangle
            stack[size + 1 :, 1:-1] = features[part] - self.means
            stack[size + 1 :, -1] = y[part] - self.y_mean
            if weights is not None:
                stack[size + 1 :] *= np.sqrt(weights[part, None])
            triangle = triangle_of(stack)
        triangle /= abs(triangle[0, 0]) if weights is None else self.rows**0.5
        self.centred, self.centred_b = triangle[:size, :size], triangle[:size, size]
        self.rest = float(triangle[size, size] ** 2)
        self.y_spread = float(np.linalg.norm(triangle[1:, size]))
        self.a, self.b = self.centred.copy(), self.centred_b.copy()
        self.a[0, 1:] += self.a[0, 0] * self.means
        self.b[0] += self.a[0, 0] * self.y_mean
        if not intercept:  # θ₀ then does nothing, and nothing can be centred.
            self.a[0, 0] = 0
            self.centred, self.centred_b, self.means, self.y_mean = (
                self.a,
                self.b,
                0 * self.means,
                0,
            )

    @cached_property
    def a_transposed(self) -> Floats:
        return self.a.T.copy()

    def cost(self, theta: Floats) -> Floats:
        """Half the mean squared error, of one θ or of each in an array."""
        return (np.sum((theta @ self.a.T - self.b) ** 2, axis=-1) + self.rest) / 2

    def gradient(self, theta: Floats) -> Floats:
        return (theta @ self.a.T - self.b) @ self.a

    def scores(self, theta: Floats) -> dict[str, float | None]:
        """R², which a constant y does not have, and the RMSE."""
        mean_square = 2 * float(self.cost(theta))
        r2 = 1 - mean_square / self.y_spread**2 if self.y_spread else None
        return {"r2": r2, "rmse": mean_square**0.5}
