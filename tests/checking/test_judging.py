"""What is said of a whole program: its line and values, its own run, and the exit status."""

import itertools
import json
import time

import numpy as np
import pytest

import gdviz
from gdviz.checking.watching import recording
from gdviz.cli import main
from programs import EDITED, RIGHT, judged, looped

COST = "\ncost = np.sum((X @ theta - y) ** 2) / (2 * 14)"
SUMMED = "theta -= small * X.T @ (X @ theta - y)"
RIDGE = "theta -= alpha * (GRADIENT + lam / 14 * theta)"


def edited(style, old, new):
    assert old in RIGHT[style]
    return RIGHT[style].replace(old, new, 1)


def faulty_line(text, finding):
    assert finding.status == "wrong", finding.why
    return text.split("\n")[finding.line - 1].strip()


@pytest.fixture
def script(tmp_path):
    def write(text):
        (tmp_path / "homework.py").write_text(text)
        return str(tmp_path / "homework.py")

    return write


def test_the_value_given_and_the_right_one_are_shown_at_the_line(script):
    text, names = edited("top level", "mean(e * x)", "mean(e)"), {}
    exec(text, names)
    report = gdviz.check(script(text))
    assert (report.quantity, report.first_wrong_step) == ("∂J/∂θ₁", 1)
    assert report.given == pytest.approx([-names["y"].mean()])
    assert report.right == pytest.approx([-(names["x"] * names["y"]).mean()])
    assert "→  10      dw = np.mean(e)" in repr(report) and "e = h - y" in repr(report)
    labels = {value.name: value.label for value in report.passes[1]}
    assert (labels["h"], labels["e"], labels["db"]) == ("prediction", "residual", "∂J/∂θ₀")


@pytest.mark.parametrize(
    "text, line, mistakes",
    [
        (
            edited("functions", "/ 2)\n    return", "/ 2)\n        return"),
            "return theta, costs",
            [],
        ),
        (edited("mini-batches", "y[rows]) /", "y[at : at + 4]) /"), "theta -=", ["unpaired-rows"]),
        (edited("generated batches", "/ len(t)", "/ 5"), "theta =", ["short-batch-divisor"]),
        (edited("row loop", "range(m)", "range(1, m)"), "for i", ["skipped-rows"]),
        (edited("top level", "w * x + b", "w * x"), "h =", []),
        (
            looped(
                "theta -= alpha * GRADIENT\nu = u + alpha * X.T @ (X @ u - y) / 14", "u = [0] * 3"
            ),
            "u =",
            ["wrong-sign"],
        ),
        (looped(SUMMED + COST, "small = 0.003"), "theta -=", ["missing-mean"]),
        (
            looped(RIDGE + COST + " + lam * np.sum(theta[1:] ** 2) / 28", "lam = 3.0"),
            "theta -=",
            ["penalised-intercept"],
        ),
        (looped("theta -= alpha * GRADIENT" + COST.replace("(2 * 14)", "2 * 14")), "cost =", []),
    ],
)
def test_faults_of_structure_and_of_cost(text, line, mistakes):
    finding = judged(text)
    assert faulty_line(text, finding).startswith(line) and finding.mistakes == mistakes


@pytest.mark.parametrize(
    "text",
    [
        looped(SUMMED, "small = 0.003"),
        looped(SUMMED + COST.replace("(2 * 14)", "2"), "small = 0.003"),
        looped(RIDGE + COST + " + lam * np.sum(theta**2) / 28", "lam = 3.0"),
    ],
)
def test_a_convention_that_its_own_cost_agrees_with_passes(text):
    assert judged(text).status == "right"


STEP = "theta -= alpha * GRADIENT"
ENDINGS = [
    looped(STEP, steps=1000),
    looped(STEP + "\nif abs(theta[0]) > 99: break" + COST, steps=300),
    looped("v = 0.5 * v + GRADIENT\ntheta -= alpha * v", "v = 0"),
]


@pytest.mark.parametrize("loop", ENDINGS)
@pytest.mark.parametrize(
    "last",
    [
        "def J(t): return 1 / 2 * 14 * np.sum(X @ t - y) ** 2\nprint(J(theta))",
        "print(f'{1 / 2 * 14 * np.sum((X @ theta - y) ** 2)}')",
        "J = np.mean((X @ theta - y[:, None]) ** 2, axis=0)",
    ],
)
def test_a_wrong_cost_after_the_loop_is_caught(loop, last):
    assert faulty_line(loop + last, judged(loop + last)) == last.split("\n")[0]


def test_a_cost_that_broadcasts_to_a_vector_is_caught():
    text = looped(STEP + "\nJ = np.sum((y[:, None] - X @ theta) ** 2, axis=0) / 14")
    finding = judged(text)
    assert faulty_line(text, finding).startswith("J =") and finding.mistakes == ["broadcast"]


@pytest.mark.parametrize("loop", ENDINGS)
def test_other_measures_of_fit_are_not_accused(loop):
    scores = """e = X @ theta - y
r2 = 1 - np.sum(e**2) / np.sum((y - y.mean()) ** 2)
print(np.abs(e).mean(), np.sqrt(np.mean(e**2)), np.mean(e) ** 2, np.sqrt(np.mean(e**2) / 14))
held_out = np.mean((X[:5] @ theta - y[:5] - 0.1) ** 2)
"""
    assert judged(loop + scores).status == "right"


def test_a_cost_that_is_not_recognised_is_not_called_right():
    notes = " ".join(judged(looped(STEP + COST + " - 7")).notes)
    assert "no cost" in notes and "right too" not in notes
    assert "The cost on line 9 is right" in " ".join(judged(looped(STEP + COST)).notes)


CENTRED = """import numpy as np
x, y = {}([-2, -1, 0, 1, 2]), [1.2, 2.9, 5.3, 6.8, 9.1]
w, b, alpha = 0.0, 0.0, 0.1
for k in range(50):
    new = b - alpha * sum(w * u + b - v for u, v in zip(x, y)) / 5
    {}
    w = w - alpha * sum((w * u + {} - v) * u for u, v in zip(x, y)) / 5
"""


@pytest.mark.parametrize("kind", ["list", "np.array"])
def test_a_sequential_update_that_centred_data_hides_is_caught(kind):
    finding = judged(CENTRED.format(kind, "b = new", "b"))
    assert finding.mistakes == ["sequential-update"] and "off centre" in finding.tested_on
    assert judged(CENTRED.format(kind, "old, b = b, new", "old")).status == "right"


@pytest.mark.parametrize("lam", ["lam = 0", "lam = 0.0"])
def test_a_fault_that_a_zero_hides_is_caught(lam):
    cost = COST + " + lam * np.sum(theta[1:] ** 2) / 28"
    finding = judged(looped(RIDGE + cost, lam))
    assert finding.mistakes == ["penalised-intercept"] and "lam = 0.37" in finding.tested_on
    finding = judged(looped(RIDGE + cost.replace("[1:]", ""), lam))
    assert finding.ok and "right with lam = 0.37" in finding.notes[-1]


def test_no_ending_is_forecast_for_an_alpha_that_decays(script):
    report = gdviz.check(script(looped(STEP + "\nalpha *= 0.8", "alpha = 1.0", steps=500)))
    assert report.ok and report.stop is None and "α changes" in report.outcome
    report = gdviz.check(script(looped(STEP, steps=500)))
    assert report.stop and "α to stay as it is" in report.outcome


def test_a_list_that_is_cleared_carries_nothing():
    body = "h.clear()\nfor row in X:\n    h.append(row @ theta)\ntheta -= alpha * (h - y) @ X / 14"
    assert judged(looped(body, "h = []")).status == "right"


def test_a_column_of_x_may_equal_y():
    assert judged(looped(STEP, "y = X[:, 2].copy()")).status == "right"


def test_a_fault_is_found_past_an_argument_that_is_worked_out_in_the_call():
    before = "y = np.sign(y - 1)\ndef squash(z): return 1 / (1 + np.exp(z))"
    text = looped("z = X @ theta\nh = squash(-z)\ntheta -= alpha * (h - LABELS) @ X / 14", before)
    assert judged(text.replace("LABELS", "y")).status == "wrong"
    assert judged(text.replace("LABELS", "(y + 1) / 2")).status == "right"


def test_a_long_ragged_list_is_converted_once(monkeypatch):
    lengths, convert = [], recording.numbers
    monkeypatch.setattr(
        recording, "numbers", lambda t: lengths.append(isinstance(t, list) and len(t)) or convert(t)
    )
    judged("rows = [[[1.0, 2.0], 3.0]] * 500\nfor k in range(50):\n    row = rows[k]")
    assert lengths.count(500) == 1


def test_a_right_helper_is_not_blamed_for_the_theta_that_it_is_given():
    text = looped(
        "theta[0] -= alpha * np.mean(h(X) - y)\nfor j in range(3):\n"
        "    theta[j] -= alpha * np.mean((h(X) - y) * X[:, j])",
        "theta += 0.5\ndef h(row): return row @ theta",
    )
    assert faulty_line(text, judged(text)).startswith("theta[j]")


@pytest.mark.parametrize("kind", ["float32", "float64"])
def test_whole_numbers_that_equal_a_wrong_cost_by_chance_are_not_accused(kind):
    text = f"""import numpy as np
x, w = np.array([1, 2, 3, 4], "{kind}"), 0.0
y = np.array([2, 4, 6, 8], "{kind}")
for k in range(100):
    h = w * x
    w -= 0.125 * np.mean((h - y) * x)
for n in range(2000):
    h = w * x
"""
    assert judged(text).status == "right"


def test_a_wrong_descent_is_not_excused_by_a_right_one():
    text = EDITED["momentum"] + edited("top level", "h - y", "h + y")
    assert faulty_line(text, judged(text)) == "e = h + y"


def test_a_right_program_hears_of_its_alpha_in_its_own_terms(script, capsys):
    text, names = edited("class", "0.06", "0.9"), {}
    exec(text, names)
    design = np.c_[np.ones(14), names["X"]]
    limit = 1 / np.linalg.eigvalsh(design.T @ design / 14)[-1]  # Its gradient is twice ours.
    assert main(["check", script(text), "--json"]) == 0
    answer = json.loads(capsys.readouterr().out)
    assert (answer["stop"], answer["diagnosis"], answer["line"]) == ("diverged", "too-fast", None)
    assert "0.9, set on line 18" in answer["outcome"] and f"{limit:.4g}" in answer["outcome"]
    assert answer["report"].count("sandbox") == 1


def test_cannot_tell_has_status_2_and_says_what_would_help(script, capsys):
    assert main(["check", script("import numpy\nnumpy.loadtxt('gone.txt')"), "--json"]) == 2
    answer = json.loads(capsys.readouterr().out)
    assert "gone.txt" in answer["why"] and "FILE" in answer["help"]


@pytest.mark.parametrize("optimizer", ["SGD", "Adam"])
@pytest.mark.parametrize("zeroed", [True, False])
def test_torch(optimizer, zeroed):
    pytest.importorskip("torch")
    finding = judged(f"""import torch
torch.manual_seed(0)
X, y, model = torch.rand(20, 2), torch.rand(20, 1), torch.nn.Linear(2, 1)
optimizer = torch.optim.{optimizer}(model.parameters(), lr=0.05)
for epoch in range(10**6):
    {"optimizer.zero_grad()" * zeroed}
    torch.nn.functional.mse_loss(model(X), y).backward()
    optimizer.step()
""")
    assert finding.ok == zeroed


def test_a_skipped_row_is_compared_with_descent_on_all_the_rows(tmp_path):
    path = tmp_path / "homework.py"
    path.write_text(
        "x, y, w, b = [1, 2, 3.5, 4, 6], [2, 5, 6, 9, 11], 0, 0\n"
        "for _ in range(50):\n"
        "    dw = db = 0\n"
        "    for i in range(1, 5):\n"
        "        dw += (w * x[i] + b - y[i]) * x[i]\n"
        "        db += w * x[i] + b - y[i]\n"
        "    w, b = w - 0.01 * dw / 5, b - 0.01 * db / 5\n"
    )
    report = gdviz.check(path)
    assert (report.mistake, report.line) == ("skipped-rows", 4)
    assert report.ours.settings.method == "batch"
    assert report.ours.at(1).theta == pytest.approx([0.066, 0.27])


@pytest.mark.parametrize("step", ["w = w - alpha * dw", "pass"], ids=["right", "needs experiments"])
def test_a_computer_that_sleeps_changes_no_finding(monkeypatch, step):
    text = "for _ in range(3000):\n    pass\n" + edited("top level", "w = w - alpha * dw", step)
    text += "w = w - alpha * dw" * (step == "pass")
    awake, hours = judged(text), itertools.count(0, 3600)
    for clock in ("perf_counter", "monotonic", "time"):
        monkeypatch.setattr(time, clock, lambda: next(hours))
    slept = judged(text)
    assert (slept.status, slept.line, slept.why) == (awake.status, awake.line, awake.why)


def test_a_computer_that_sleeps_cuts_no_loop_short(monkeypatch):
    hours = itertools.count(0, 3600)
    for clock in ("perf_counter", "monotonic", "time"):
        monkeypatch.setattr(time, clock, lambda: next(hours))
    assert "cut short" not in judged("n = 0\nwhile n < 3000:\n    n += 1").why
