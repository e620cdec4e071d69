"""Homework in many styles, as source text."""

RIGHT = {
    "vectorised with a cost history": """
def computeCost(X, y, theta):
    return np.sum((X @ theta - y) ** 2) / (2 * len(y))
def gradientDescent(X, y, theta, alpha, num_iters):
    history = np.zeros(num_iters)
    for i in range(num_iters):
        theta = theta - alpha / len(y) * X.T @ (X @ theta - y)
        history[i] = computeCost(X, y, theta)
    return theta, history
""",
    "own start and tolerance": """
def BGD(x, y, step_size, max_iter_count, tol):
    slope = intercept = 1.0
    count, last = 0, None
    while count < max_iter_count:
        errors = [slope * a + intercept - b for a, b in zip(x, y)]
        slope -= step_size * sum(e * a for e, a in zip(errors, x)) / len(x)
        intercept -= step_size * sum(errors) / len(x)
        count += 1
        loss = sum((slope * a + intercept - b) ** 2 for a, b in zip(x, y)) / (2 * len(x))
        if last is not None and abs(last - loss) < tol:
            break
        last = loss
    return [slope, intercept], count
""",
    "w and b with functions passed in": """
def compute_cost(x, y, w, b):
    return sum((w * x[i] + b - y[i]) ** 2 for i in range(x.shape[0])) / (2 * x.shape[0])
def compute_gradient(x, y, w, b):
    e = w * x + b - y
    return np.mean(e * x), np.mean(e)
def gradient_descent(x, y, w_in, b_in, cost_function, gradient_function, alpha, num_iters):
    w, b, costs = w_in, b_in, []
    for i in range(num_iters):
        dw, db = gradient_function(x, y, w, b)
        w, b = w - alpha * dw, b - alpha * db
        costs.append(cost_function(x, y, w, b))
        print(i, costs[-1])
    return w, b, costs
""",
    "weights with a penalty, bias gradient first": """
def gradient(X, y, w, b, lambda_=1):
    e = X @ w + b - y
    return e.mean(), (X.T @ e + lambda_ * w) / len(y)
""",
    "cost and gradient together": """
def linearRegCostFunction(X, y, theta, lambda_):
    e, rest = X @ theta - y, np.r_[0, theta[1:]]
    return (e @ e + lambda_ * rest @ rest) / (2 * len(y)), (X.T @ e + lambda_ * rest) / len(y)
""",
    "plain lists": """
def update(xs, ys, theta, lr):
    new = theta[:]
    for j in range(len(theta)):
        rows = [[1] + row for row in xs]
        errors = [sum(t * v for t, v in zip(theta, row)) - y for row, y in zip(rows, ys)]
        new[j] -= lr * sum(e * row[j] for e, row in zip(errors, rows)) / len(ys)
    return new
""",
    "column vectors": """
def train(X, Y, learning_rate=0.01, epochs=100):
    theta = np.zeros((X.shape[1], 1))
    for _ in range(epochs):
        theta -= learning_rate * X.T.dot(X.dot(theta) - Y) / len(Y)
    return theta
""",
    "a cost that only takes columns": """
def cost(X, y, theta):
    e = X @ theta - y
    return (e.T @ e)[0, 0] / (2 * len(y))
""",
    "matrices": """
def gradientDescent(X, y, theta, alpha, iters):
    for _ in range(iters):
        theta = theta - alpha / len(X) * (X * theta.T - y).T * X
    return theta
""",
    "intercept last": """
def gd(features, targets, weights, eta, n_iterations):
    A = np.c_[features, np.ones(len(targets))]
    path = [weights]
    for _ in range(n_iterations):
        path.append(path[-1] + eta * A.T @ (targets - A @ path[-1]) / len(targets))
    return np.array(path)
""",
    "a class": """
class LinearModel:
    def __init__(self, lr=0.01, n_iters=1000):
        self.lr, self.n_iters = lr, n_iters
    def fit(self, X, y):
        self.weights, self.bias = np.random.randn(X.shape[1]), 0.0
        for _ in range(self.n_iters):
            e = X @ self.weights + self.bias - y
            self.weights = self.weights - self.lr * X.T @ e / len(y)
            self.bias -= self.lr * e.mean()
""",
    "stochastic by epochs": """
def sgd(X, y, theta, alpha, epochs):
    for _ in range(epochs):
        for xi, yi in zip(X, y):
            theta = theta - alpha * (xi @ theta - yi) * xi
    return theta
""",
    "shuffled mini-batches": """
def minibatch_gd(X, y, theta, alpha, epochs, batch_size):
    rng = np.random.default_rng()
    for _ in range(epochs):
        order = rng.permutation(len(y))
        for first in range(0, len(y), batch_size):
            rows = order[first:first + batch_size]
            theta = theta - alpha * X[rows].T @ (X[rows] @ theta - y[rows]) / len(rows)
    return theta
""",
    "a summed helper that the loop divides": """
def gradient(X, y, theta):
    return X.T @ (y - X @ theta)
def descend(X, y, theta, alpha, steps):
    for _ in range(steps):
        theta = theta + alpha * gradient(X, y, theta) / len(y)
    return {"theta": theta, "steps": steps}
""",
    "no count, only a tolerance": """
def gradient_descent(x, y, alpha, epsilon):
    t0 = t1 = 0.0
    while True:
        e = t0 + t1 * x - y
        d0, d1 = alpha * e.mean(), alpha * (e * x).mean()
        t0, t1 = t0 - d0, t1 - d1
        if abs(d0) + abs(d1) < epsilon:
            return t0, t1
""",
    "a built-in tolerance and learning rate": """
def gradient_descent(X, y, theta, iterations):
    for _ in range(iterations):
        theta = theta - 0.002 * X.T @ (X @ theta - y) / len(y)
    return theta
""",
    "stops early by itself": """
def gradient_descent(X, y, theta, alpha, iterations):
    for _ in range(iterations):
        step = alpha * X.T @ (X @ theta - y) / len(y)
        theta = theta - step
        if np.abs(step).max() < 0.02:
            break
    return theta
""",
    "one row at a time": """
def sgd_step(theta, x_i, y_i, lr):
    return theta - lr * (x_i @ theta - y_i) * x_i
""",
    "single precision": """
def gradient_descent(X, y, theta, alpha, num_iters):
    X, y, theta = (np.float32(a) for a in (X, y, theta))
    for _ in range(num_iters):
        theta = theta - np.float32(alpha) * (X.T @ (X @ theta - y)) / len(y)
    return theta
""",
    "a fixed number of steps": """
def gradient_descent(X, y, theta, alpha):
    for _ in range(300):
        theta = theta - alpha * X.T @ (X @ theta - y) / len(y)
    return theta
""",
    "m in a global variable": """
y = np.zeros(5)
m = len(y)
def gradient_descent(X, y, theta, alpha, iterations):
    for _ in range(iterations):
        theta = theta - alpha / m * X.T @ (X @ theta - y)
    return theta
""",
    "prints every tenth": """
def gradient_descent(X, y, theta, alpha, steps):
    for i in range(steps):
        theta = theta - alpha * X.T @ (X @ theta - y) / len(y)
        if i % (steps // 10) == 0:
            print(theta)
    return theta
""",
    "a DataFrame with its own column names": """
def step(m, b, points, lr):
    e = m * points["hours"] + b - points.score
    return m - lr * (e * points["hours"]).mean(), b - lr * e.mean()
""",
    "a + bx, with a history of each": """
def descend(x, y, a, b, lr, n):
    first, second = [a], [b]
    for _ in range(n):
        e = first[-1] + second[-1] * x - y
        first.append(first[-1] - lr * e.mean())
        second.append(second[-1] - lr * (e * x).mean())
    return first, second
""",
    "a generator that rounds": """
def gradient_descent(X, y, theta, alpha, steps):
    for _ in range(steps):
        theta = theta - alpha * X.T @ (X @ theta - y) / len(y)
        yield np.round(theta, 4)
""",
    "a class with other attributes": """
class Model:
    def train(self, X, y, lr=0.01, max_iter=100):
        self.intercept_ = 0.0
        self.m, self.n = X.shape
        self.coef_ = np.zeros(self.n)
        for _ in range(max_iter):
            e = X @ self.coef_ + self.intercept_ - y
            self.coef_ -= lr * X.T @ e / self.m
            self.intercept_ -= lr * e.mean()
""",
    "a batch size written in": """
def MBGD(X, y, theta, alpha, epochs):
    for _ in range(epochs):
        for first in range(0, len(y), 2):
            A, b = X[first:first + 2], y[first:first + 2]
            theta = theta - alpha * A.T @ (A @ theta - b) / len(b)
    return theta
""",
    "a tolerance and a start written in": """
def gradient_descent(X, y, alpha):
    theta = np.ones(2)
    while np.abs(g := X.T @ (X @ theta - y) / len(y)).max() > 1e-3:
        theta = theta - alpha * g
    return theta
""",
    "standardises and converts back": """
def gradient_descent(x, y, alpha, iterations):
    z, a, b = (x - x.mean()) / x.std(), 0.0, 0.0
    for _ in range(iterations):
        e = a + b * z - y
        a, b = a - alpha * e.mean(), b - alpha * (e * z).mean()
    return a - b * x.mean() / x.std(), b / x.std()
""",
}


def loop(body, extra=""):
    return f"""
def gradient_descent(X, y, theta, alpha, num_iters{extra}):
    m, theta = len(y), theta.copy()
    for _ in range(num_iters):
        {body}
    return theta
"""


def batches(rows, divisor):
    return loop(
        f"""for first in range(0, {rows}, batch_size):
            A, b = X[first:first + batch_size], y[first:first + batch_size]
            theta = theta - alpha * A.T @ (A @ theta - b) / {divisor}""",
        ", batch_size",
    )


SUM = "X.T @ (X @ theta - y)"
FAULTY = {
    "sequential-update": loop(f"for j in range(2): theta[j] -= alpha * ({SUM})[j] / m"),
    "wrong-sign": loop(f"theta += alpha * {SUM} / m"),
    "missing-mean": loop(f"theta -= alpha * {SUM}"),
    "doubled-gradient": loop(f"theta -= alpha * 2 * {SUM} / m"),
    "integer-theta": loop(f"theta = (theta - alpha * {SUM} / m).astype(int)"),
    "broadcast": loop(
        "theta = theta.reshape(2, -1); theta = theta - alpha * X.T @ (X @ theta - y.ravel()) / m"
    ),
    "penalised-intercept": loop(f"theta -= alpha * ({SUM} + lam * theta) / m", ", lam=0"),
    "penalty-not-divided": loop(f"theta -= alpha * ({SUM} / m + lam * theta * [0, 1])", ", lam=0"),
    "dropped-last-batch": batches("m - m % batch_size", "len(b)"),
    "short-batch-divisor": batches("m", "batch_size"),
}
