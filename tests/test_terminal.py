import json
import os
import random
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from gdviz.cli import main
from gdviz.common.terminal import shell_line, shell_words, unescaped, windows_word
from programs import RIGHT
from shells import pasted

PLAIN = [
    "log(price)",
    "R&D score",
    "rate %",
    "(%)",
    "($)",
    "in $",
    "it's",
    "-1,2",
    "-0.5",
    "价格",
    "a|b<c>^d;@#!",
]
AWKWARD = [
    'size 5"',
    "%PATH%",
    "%PATH:a=b%",
    "$HOME `n",
    "$(1)",
    "“a”",
    "a b\\",
    'a\\"&b',
    "{U+0022}",
]
chance = random.Random(0)
MIXED = ["".join(chance.choices([*'""%%\\\\&|^ $\'(:=é`“{)', "PATH"], k=6)) for _ in range(150)]
WORDS = pytest.mark.parametrize("words", [PLAIN, AWKWARD, MIXED], ids=["plain", "awkward", "mixed"])


def windows_line(words):
    return " ".join(map(windows_word, words))


@WORDS
def test_the_systems_shell_gives_back_every_word(words):
    assert shell_words(pasted(shell_line(words))) == words


@WORDS
def test_powershell_gives_back_every_word(words):
    if not (powershell := shutil.which("pwsh")):
        pytest.skip("needs PowerShell")
    assert [*map(unescaped, pasted(windows_line(words), powershell))] == words


def test_an_ordinary_command_looks_ordinary_on_windows():
    words = ["gdviz", "fit", r"C:\data\a.csv", "--x", "log(price)", "--y", "R&D %", "--tol", "1e-9"]
    assert windows_line(words) == r'gdviz fit C:\data\a.csv --x "log(price)" --y "R&D %" --tol 1e-9'


def test_the_pasted_command_repeats_a_prediction(tmp_path, capsys):
    xs = ['size 5" & up', "%PATH% (价格)"]
    data, new, out = (tmp_path / f"{name} (é) & %OS% $x's.csv" for name in ("data", "new", "out"))
    table = pd.DataFrame({xs[0]: [1, 2, 4, 5], xs[1]: [3, 1, 4, 1], "price": [2, 3, 9, 8]})
    table.to_csv(data, index=False)
    table[xs].to_csv(new, index=False)
    words = ["fit", data, "--x", xs[0], "--x", xs[1], "--y", "log(price)", "--predict", new]
    assert main([*map(str, words), "--out", str(out), "--json"]) == 0
    first, predictions = json.loads(capsys.readouterr().out), out.read_bytes()
    out.unlink()
    assert main([*pasted(first["command"]), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["theta"] == first["theta"]
    assert out.read_bytes() == predictions


@pytest.fixture
def in_cp1252(tmp_path):
    """Runs Python with its output redirected, as a Western Windows does it."""
    (tmp_path / "a.csv").write_text("面积,coût\n1,-3\n2,-4\n3,-8\n", encoding="utf-8")
    (tmp_path / "作业.py").write_text(RIGHT["top level"].replace("mean(e * x)", "mean(e)"))
    settings = os.environ | {
        "PYTHONIOENCODING": "cp1252",
        "PYTHONPATH": str(Path(__file__).parents[1]),
    }

    def run(*words):
        done = subprocess.run(
            [sys.executable, *words], cwd=tmp_path, env=settings, capture_output=True
        )
        assert b"Traceback" not in done.stderr
        return done.stdout + done.stderr

    return run


@pytest.mark.parametrize(
    "command, says",
    [
        ("fit a.csv", "− 2.5"),
        ("explain a.csv", "θ₁"),
        ("check 作业.py", "作业.py"),
        ("fit a.csv --x 无", "面积"),
        ("fit --help", "θ₀"),
    ],
)
def test_commands_write_utf8_whatever_the_code_page(in_cp1252, command, says):
    assert says in in_cp1252("-m", "gdviz", *command.split()).decode()


def test_print_spells_out_what_the_code_page_lacks(in_cp1252):
    code = "import gdviz; print(gdviz.fit('a.csv'), gdviz.check('作业.py'))"
    text = in_cp1252("-c", code).decode("cp1252")
    assert all(part in text for part in ("alpha = ", "coût", r"\u9762\u79ef", "dJ/dtheta1"))
