"""A lesson's run, done again in plain NumPy from its data and its settings."""

import numpy as np

from gdviz.descent.compiled.shuffle import EACH_EPOCH, read_order
from reference import rate


def sigmoid(z):
    return 1 / (1 + np.exp(-z))


class Replay:
    """Only the held-out rows and the order of a shuffle are taken from gdviz."""

    def __init__(self, run):
        self.run, self.settings, model = run, run.settings, run.objective.regression
        self.training, self.held_out = model.training, model.held_out
        self.names, self.x, self.y = model.dataset.x_names, model.dataset.x, model.dataset.y
        self.features, self.rows = self._features(), len(self.training)
        self.logistic = self.settings.model == "logistic"
        self.slopes = np.arange(self.features.shape[1]) > 0
        self.path = np.array(list(self._descent()))
        self.start, self.end, self.moves = self.path[0], self.path[-1], np.diff(self.path, axis=0)
        self.costs = self.loss(self.path)

    def _standardised(self, columns):
        training = columns[self.training]
        return (columns - self.settings.intercept * training.mean(axis=0)) / training.std(axis=0)

    def _features(self):
        settings, x = self.settings, self.x
        if settings.scale == "standard":
            x = self._standardised(x)
        if settings.interactions:
            x = np.column_stack([x, x[:, 0] ** 2, x[:, 0] * x[:, 1], x[:, 1] ** 2])
        elif settings.degree > 1:
            x = x ** np.arange(1, settings.degree + 1)
        if settings.degree > 1:
            x = self._standardised(x)
        return np.column_stack([np.full(len(x), float(settings.intercept)), x])

    def _descent(self):
        settings, theta = self.settings, self.run.start.theta
        velocity = square = 0
        yield theta
        for k in range(self.run.head.step):
            alpha = rate(settings.schedule, settings.alpha, k, settings.decay_steps, settings.steps)
            batch = None if settings.method == "batch" else self._batch(k)
            move = g = self.gradient(theta, batch)
            if settings.optimizer == "adam":
                velocity, square = 0.9 * velocity + 0.1 * g, 0.999 * square + 0.001 * g**2
                size = np.sqrt(square / (1 - 0.999 ** (k + 1))) + 1e-8
                move = velocity / (1 - 0.9 ** (k + 1)) / size
            elif settings.optimizer != "plain":
                move = velocity = settings.beta * velocity + g
                if settings.optimizer == "nesterov":
                    move = g + settings.beta * velocity
            theta = theta - alpha * move
            if settings.penalty == "lasso":
                pull = alpha * settings.lam / self.rows * self.slopes
                theta = np.sign(theta) * np.maximum(np.abs(theta) - pull, 0)
            yield theta

    def _batch(self, k):
        size = self.settings.rows_per_step(self.rows)
        epoch, position = divmod(k * size, self.rows)
        order = np.empty(size, dtype=np.int64)
        read_order(order, self.rows, EACH_EPOCH, self.settings.seed, epoch, position)
        return order

    def residuals(self, theta, rows=None):
        rows = self.training if rows is None else rows
        z = np.asarray(theta) @ self.features[rows].T
        return (sigmoid(z) if self.logistic else z) - self.y[rows]

    def loss(self, theta, rows=None):
        """J without the penalty."""
        misses = self.residuals(theta, rows)
        return np.mean(-np.log1p(-np.abs(misses)) if self.logistic else misses**2 / 2, axis=-1)

    def gradient(self, theta, rows=None):
        rows = self.training if rows is None else rows
        ridge = self.settings.lam * (self.settings.penalty == "ridge") / self.rows
        return self.residuals(theta, rows) @ self.features[rows] / len(rows) + (
            ridge * self.slopes * theta
        )

    def accuracy(self, theta):
        return np.mean(np.abs(self.residuals(theta)) < 0.5, axis=-1)

    @property
    def best(self):
        """By least squares, with no penalty."""
        return np.linalg.lstsq(self.features[self.training], self.y[self.training])[0]

    @property
    def lowest(self):
        return self.loss(self.best)

    @property
    def left(self):
        """At each step, the share of the way to the best θ that is still to go."""
        distances = np.linalg.norm(self.path - self.best, axis=1)
        return distances / distances[0]

    @property
    def hessian(self):
        return self.features.T @ self.features / self.rows

    @property
    def limit(self):
        return 2 / np.linalg.eigvalsh(self.hessian)[-1]

    @property
    def in_valley(self):
        """How far each step is from the best θ: along the valley's floor, and across it."""
        return ((self.path - self.best) @ np.linalg.eigh(self.hessian)[1]).T


def dips(x, y):
    return 2 + x**2 / 8 + np.sin(2 * x)


def two_valleys(x, y):
    def bump(a, b, width):
        return np.exp(-((x - a) ** 2 + (y - b) ** 2) / width)

    ground = 2.5 + 0.06 * (x**2 + y**2) + 2.2 * bump(-0.2, 1.2, 2.5)
    return ground - 1.5 * bump(-2.2, -1, 2) - 2.8 * bump(2.1, -0.9, 2.2)


class Walk:
    """The same for a landscape, with slopes by complex steps."""

    def __init__(self, run):
        self.run, self.settings = run, run.settings
        self.height = {"dips": dips, "two-valleys": two_valleys}[run.objective.source]
        path = [run.start.theta]
        for _ in range(run.head.step):
            path.append(path[-1] - self.settings.alpha * self.gradient(path[-1]))
        self.path, self.start, self.end = np.array(path), path[0], path[-1]
        heights = self.height(*np.meshgrid(*[np.linspace(-5, 5, 501)] * 2))
        self.above_deepest = self.height(*self.end) - heights.min()

    def gradient(self, theta):
        return np.array([self.height(*theta + 1e-20j * axis).imag * 1e20 for axis in np.eye(2)])

    @property
    def at_minimum(self):
        turns = np.linspace(0, 2 * np.pi, 36)
        around = self.height(*self.end[:, None] + 0.01 * np.array([np.cos(turns), np.sin(turns)]))
        level = np.abs(self.gradient(self.end)).max() < 1e-6
        return level and (around >= self.height(*self.end) - 1e-12).all()
