import json
import shlex
import signal
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import gdviz
from gdviz.cli import main
from gdviz.descent.running.run import Run
from shells import pasted


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "tiny.csv").write_text("hours,R&D score\n1,3\n2,4\n?,5\n3,8\n")
    (tmp_path / "empty.csv").write_text("")
    (tmp_path / "one.csv").write_text("a,b\n1,2\n")
    (tmp_path / "words.csv").write_text("a,b\nx,y\nz,w\n")
    (tmp_path / "binary.csv").write_bytes(bytes(range(256)) * 4)


@pytest.fixture
def answer(capsys):
    def run(command, status=0):
        assert main([*shlex.split(command), "--json"]) == status
        return json.loads(capsys.readouterr().out, parse_constant=pytest.fail)

    return run


def test_fit_reports_the_contracts_keys(answer):
    result = answer("fit tiny.csv --alpha 0.1 --start -1,2 --steps 1")
    assert result["theta"] == pytest.approx([-0.8, 2 + 13 / 30])
    assert result["optimum"] == pytest.approx([0, 2.5], abs=1e-12)
    facts = [result[key] for key in ("steps", "stop", "scale", "x", "y", "rows", "dropped")]
    assert facts == [1, "max-steps", "none", ["hours"], "R&D score", 3, 1]
    assert result["optimum_cost"] == pytest.approx(0.25)
    assert result["alpha_limit"] == pytest.approx(0.36059, rel=1e-4)


def test_divergence_exits_with_1_and_strict_json(answer):
    assert answer("fit tiny.csv --alpha 1e6", status=1)["stop"] == "diverged"


@pytest.mark.parametrize(
    "settings",
    [
        "tiny.csv",
        "tiny.csv --method sgd --start random",
        "noisy --batch-size 7 --optimizer adam --epochs 9",
        "overfit --steps 50",
        "line --schedule step --tol 1e-3",
        "--surface -x+x^2+y^2",
    ],
)
def test_the_printed_command_repeats_the_run(answer, settings):
    first = answer(f"fit {settings}")
    again = answer(shlex.join(pasted(first["command"])))
    assert (again["theta"], again["steps"]) == (first["theta"], first["steps"])


def test_the_printed_command_overrules_an_examples_switch(answer):
    first = gdviz.fit("one-parameter", intercept=True)
    assert answer(first.command.removeprefix("gdviz "))["theta"][0] == first.theta[0] != 0


@pytest.mark.parametrize(
    "command, says",
    [
        ("fit missing.csv", "missing.csv"),
        ("fit empty.csv", "empty"),
        ("fit binary.csv", "binary.csv"),
        ("fit words.csv", "no numeric column"),
        ("fit one.csv", "one usable row"),
        ("fit tiny.csv --x minutes", "no column"),
        ("fit tiny.csv --alpha 0", "α must be"),
        ("fit tiny.csv --alpha -1e-3", "α must be"),
        ("fit tiny.csv --lambda nan", "λ must be"),
        ("fit tiny.csv --start 1,2,3", "needs 2 numbers"),
        ("fit tiny.csv --steps 1.5", "whole number"),
        ("fit tiny.csv --method newton", "batch, sgd, minibatch"),
        ("fit tiny.csv --validation 0.9", "fewer than two"),
        ("fit tiny.csv --speed 3", "unrecognized"),
        ("fit tiny.csv --trace tiny.csv", "being read"),
        ("fit tiny.csv --trace nowhere/t.csv", "Cannot write"),
        ("fit tiny.csv --surface saddle", "not both"),
        ("fit", "Name a file"),
        ("explain tiny.csv --steps 3 --step 9", "ends at step 3"),
        ("export tiny.csv --out a.bmp", ".png"),
        ("missing.csv", "missing.csv"),
    ],
)
def test_bad_input_gets_one_line_and_status_2(capsys, command, says):
    assert main(command.split()) == 2
    out, err = capsys.readouterr()
    assert out == "" and err.count("\n") == 1 and says in err


def test_explain_works_out_the_update_that_leads_to_a_step(answer, capsys):
    update = answer("explain tiny.csv --alpha 0.1 --start 0,1 --step 1")
    assert update["before"] == [0, 1] and update["gradient"] == pytest.approx([-3, -7])
    assert update["after"] == pytest.approx([0.3, 1.7])
    assert [(row["line"], row["residual"]) for row in update["rows"]] == [(2, -2), (3, -2), (5, -5)]
    assert main(["explain", "tiny.csv", "--alpha", "0.1", "--start", "0,1", "--step", "1"]) == 0
    assert "1.7 = 1 − (−0.7)" in " ".join(capsys.readouterr().out.split())


@pytest.mark.parametrize("stride, rows", [(1, 120_002), (50_000, 4)])
def test_the_trace_has_every_step_or_a_stride(answer, stride, rows):
    result = answer(f"fit tiny.csv --method sgd --steps 120001 --trace t.csv --stride {stride}")
    trace = pd.read_csv("t.csv", converters=dict.fromkeys(["theta0", "theta1"], float))
    assert list(trace.step) == [*range(0, 120_001, stride), 120_001] and len(trace) == rows
    assert list(trace.iloc[-1][["theta0", "theta1"]]) == result["theta"]


def test_ctrl_c_reports_how_far_it_got(answer, monkeypatch):
    advanced = Run.advanced

    def interrupted(run, until):
        if run.head.step:
            signal.raise_signal(signal.SIGINT)
        return advanced(run, until)

    monkeypatch.setattr(Run, "advanced", interrupted)
    result = answer("fit tiny.csv --steps 1e11 --tol 0", status=130)
    assert result["stop"] == "interrupted" and result["steps"] > 0


def test_fit_never_imports_qt():
    check = "import sys, gdviz.cli; gdviz.cli.main(['fit', 'tiny.csv'])"
    check += "; assert 'PySide6' not in sys.modules"
    done = subprocess.run(
        [sys.executable, "-c", check], capture_output=True, encoding="utf-8", check=True
    )
    assert "R&D score = " in done.stdout and "1 more dropped" in done.stdout


def test_a_path_a_frame_and_arrays_give_one_run():
    x, y = np.array([1.0, 2, 3]), np.array([3.0, 4, 8])
    sources = ["tiny.csv", pd.DataFrame({"a": x, "b": y}), (x, y), (x[:, None], list(y))]
    results = [gdviz.fit(source, alpha=0.1, lam=1, steps=20) for source in sources]
    assert all(np.array_equal(result.theta, results[0].theta) for result in results)
    frame = results[0].to_frame()
    assert list(frame.step) == list(range(21)) and frame.cost.iloc[-1] == results[0].cost


def test_a_misspelt_setting_is_refused():
    with pytest.raises(gdviz.InputError, match="Did you mean alpha"):
        gdviz.fit("tiny.csv", alpah=0.1)
