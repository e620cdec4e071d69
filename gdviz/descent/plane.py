"""J over two of the θs: what the contour and the 3D view draw."""

from functools import lru_cache

import numpy as np

from gdviz.descent.bowl import Bowl
from gdviz.kinds import Floats


class Profile:
    """The lowest J reachable for each value of a pair of θs. With only two θs, that is J."""

    def __init__(self, bowl: Bowl, pair: tuple[int, int]) -> None:
        self.root, self.centre = bowl.profile(pair), bowl.optimum[list(pair)]
        self.lowest = bowl.lowest

    def radius(self, points: Floats) -> Floats:
        """Constant along each contour: √(2 × (J − lowest))."""
        return np.linalg.norm((points - self.centre) @ self.root.T, axis=-1)

    def cost(self, points: Floats) -> Floats:
        return self.lowest + self.radius(points) ** 2 / 2

    def gradient(self, points: Floats) -> Floats:
        return (points - self.centre) @ self.root.T @ self.root

    @np.errstate(all="ignore")
    def extent(self) -> Floats:
        """The proportions of a box that just holds a contour."""
        lengths = np.linalg.norm(self.root, axis=0)
        return 1 / lengths if lengths.min() > 1e-14 * lengths.max() > 0 else np.ones(2)


profile = lru_cache(maxsize=4)(Profile)
