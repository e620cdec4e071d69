"""b and w in place of θ, in what is printed and drawn."""

import json
import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import gdviz
from gdviz.checking.mistakes import MISTAKES
from gdviz.checking.report import retold
from gdviz.cli import main
from gdviz.common.latex import pieces, typeset
from gdviz.common.notation import Notation, said
from gdviz.export.options import ExportOptions
from gdviz.export.writing import as_svg
from gdviz.figures.picture import Picture
from gdviz.scenes.file import shipped_lessons
from gdviz.scenes.opening import Request, open_request
from gdviz.scenes.parts import FIGURES
from gdviz.scenes.scene import Words

LINE, PLANE, LAND = Notation("bw", 2), Notation("bw", 3), Notation("bw", 2, landscape=True)
X = np.random.default_rng(1).normal(size=(30, 4))
Y = X @ [1, 2, 0, -1] + 3 + np.sin(np.arange(30))


@pytest.mark.parametrize(
    ("notation", "ours", "shown"),
    [
        (LINE, "h = θ₀ + θ₁x", "h = b + wx"),
        (PLANE, "θ₀ + θ₁x₁ + θ₁₂x₁₂", "b + w₁x₁ + w₁₂x₁₂"),
        (LAND, "J(θ₀, θ₁) falls as θ moves", "J(w₁, w₂) falls as w moves"),
        (LINE, "no θ has a lower J(θ)", "no (b, w) has a lower J(b, w)"),
        (LINE, "Both θs, and each θ's step", "Both parameters, and each parameter's step"),
        (LINE, "each θⱼ, and one θ₁", "each wⱼ, and one w"),
        (LINE, r"\frac{\partial J}{\partial\theta_1}", r"\frac{\partial J}{\partial w}"),
        (PLANE, r"\theta_0 + \theta_{2}^2 + \theta_j'", "b + w_{2}^2 + w_j'"),
        (Notation(), "θ₀ and θs", "θ₀ and θs"),
    ],
)
def test_sentences_and_formulas_are_rewritten(notation, ours, shown):
    with notation.spoken():
        assert said(ours) == shown
    assert said(ours) == ours


@pytest.mark.parametrize(
    "settings",
    [
        {"data": (X[:, :1], Y)},
        {"data": (X[:, :1], Y), "alpha": 1e-3, "steps": 5, "scale": "standard"},
        {"data": (X[:, [0, 0]], Y)},
        {"data": (X, Y > 3), "model": "logistic", "steps": 300},
        {"surface": "abs(x) + abs(y)", "alpha": 0.3, "start": (1, 1), "steps": 50},
    ],
)
def test_a_printout_has_no_theta_and_the_same_keys(settings):
    usual, result = gdviz.fit(**settings), gdviz.fit(**settings, notation="bw")
    assert "θ" in repr(usual) and "θ" not in repr(result) + result.verdict
    assert list(result.to_dict()) == list(usual.to_dict())
    assert result.to_frame().equals(usual.to_frame())


@pytest.mark.parametrize("flags", ["", "--latex", "--lambda 1", "--optimizer adam --latex"])
@pytest.mark.parametrize("source", ["lesson-4", "--surface x^2+y^2"])
def test_the_working_has_no_theta(capsys, source, flags):
    flags = flags.replace("--lambda 1", "") if "surface" in source else flags
    assert main(f"explain {source} {flags} --notation bw".split()) == 0
    printed = capsys.readouterr().out
    assert not re.search("θ|theta|partialw|∂ ", printed) and re.search("wⱼ|w_j", printed)


def test_the_flag_is_checked_and_repeated(capsys):
    assert main(["fit", "lesson-4", "--notation", "ab"]) == 2
    assert "theta or bw" in capsys.readouterr().err
    main(["fit", "lesson-4", "--notation", "bw", "--json"])
    assert json.loads(capsys.readouterr().out)["command"].endswith("--notation bw")


@pytest.mark.parametrize("plot", FIGURES)
@pytest.mark.parametrize("columns", [1, 4])
def test_no_figure_has_a_theta(plot, columns):
    data = (X[:, :1], Y) if plot == "curve" else (X[:, :columns], Y)
    scene = open_request(Request.of(data, lam=1, intercept=plot != "curve", steps=9)).scene
    run = scene.run.finished()
    picture = Picture(replace(scene, run=run, cursor=run.head), notation="bw")
    assert "θ" not in as_svg(picture, ExportOptions(plot))


def test_what_the_user_wrote_is_left_alone():
    frame = pd.DataFrame({"θ₁": X[:, 0], "θ": X[:, 1], "y": Y})
    asked = {"x": ["θ₁", "θ"], "y": "y", "lam": 1, "scale": "none"}
    assert "  θ₁\n" in repr(gdviz.fit(frame, **asked, notation="bw"))
    scene = open_request(Request.of(frame, **asked)).scene
    for follows, shown in ((False, "Mind θ₀"), (True, "Mind b")):
        worded = replace(scene, words=Words("Mind θ₀", follows_notation=follows))
        drawn = as_svg(Picture(worded, notation="bw"), ExportOptions())
        assert f">{shown}<" in drawn and "w₁ (θ₁)" in drawn and "w₂ (θ)" in drawn


def test_a_report_speaks_of_w_but_quotes_the_program_as_it_is(tmp_path):
    (program := tmp_path / "mine.py").write_text(
        "import numpy as np\nX = np.array([[1, 1.], [1, 2], [1, 4]])\ny = np.array([2, 3, 7.])\n"
        "θ = np.zeros(2)\nfor _ in range(20):\n    θ = θ + 0.01 * X.T @ (X @ θ - y) / 3\n",
        encoding="utf-8",
    )
    printed = repr(gdviz.check(program, notation="bw"))
    ours = [line for line in printed.splitlines() if not re.match(r"[→ ] +\d+  ", line)]
    assert "θ = θ + 0.01" in printed and "θ" not in "".join(ours) and "(b, w) climbs" in printed
    with LINE.spoken():
        for theirs in ("step(X, θ) and dθ, θ_new, θ.py or `θ₀`", "NameError: no name θ here"):
            assert retold(f"θ: {theirs}") == f"(b, w): {theirs}"
        assert not any("θ" in retold(f"{m.explanation} {m.correction}") for m in MISTAKES.values())


@pytest.mark.parametrize("name", shipped_lessons())
def test_a_shipped_lesson_follows_the_notation_and_its_latex_is_drawn(name):
    for scene in open_request(Request.of(name)).lesson.scenes:
        with Notation.of("bw", scene.run.objective).spoken():
            words = scene.words.as_said()
        for text in (words.caption, words.question, words.answer):
            assert not re.search("θ|theta", text)
            assert all(typeset(tex) if tex else "\\" not in typed for typed, tex in pieces(text))
