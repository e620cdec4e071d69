"""A notebook is run in a real kernel with no display, saved, and opened again."""

import os
import re
import sys
from html import unescape

import nbformat
import pytest
from nbclient import NotebookClient
from pytest import approx
from selenium.webdriver import Keys

import gdviz

# Said by zmq on Windows, where it then does without.
pytestmark = pytest.mark.filterwarnings("ignore:Proactor event loop:RuntimeWarning")

CELLS = [
    "import gdviz\ngdviz.fit('line', steps=10)",
    "gdviz.fit('line', steps=20, alpha=0.3)",
    "import sys\nprint([name for name in sys.modules if name.startswith(('PySide', 'pyqtgraph'))])",
]


FITS = """const gap = innerHeight - document.body.offsetHeight;
return gap >= 0 && gap <= 2 && innerWidth === document.documentElement.clientWidth"""
RIGHT = "def gradient(X, y, theta):\n    return X.T @ (X @ theta - y) / len(y)"
WRONG = """def gradient(X, y, theta):
    r = X @ theta + y  # Here. </pre><img src=x> $a$
    return X.T @ r / len(y)"""
COST = "def cost(X, y, theta):\n    return np.mean((X @ theta - y) ** 2) / 2"
HELPER = "def miss(X, y, theta):\n    h = X @ theta\n    return h + y  # Here."
CALLER = "def slope(X, y, theta):\n    r = miss(X, y, theta)\n    return X.T @ r / len(y)"
CLASS = """class Model:
    def __init__(self, alpha=0.1, steps=20):
        self.alpha, self.steps = alpha, steps

    def fit(self, X, y):
        self.w, self.b = np.zeros(X.shape[1]), 0.0
        for _ in range(self.steps):
            e = X @ self.w + self.b - y
            self.w = self.w - self.alpha * X.T @ e / len(y)
            self.b = self.b + self.alpha * e.mean()  # Here."""
PROGRAM = """import numpy as np
x = np.arange(9) / 4
y, w, b = 2 * x + np.sin(x) + 1, 0.0, 0.0
for _ in range(50):
    e = w * x + b - y
    w = w - 0.1 * np.mean(e * x)
    b = b + 0.1 * np.mean(e)  # Here.
    print(w, b)"""
LAMBDA = "lambda X, y, theta: X.T @ (X @ theta + y) / len(y)"
# The cells to run, and what to check. The line at fault says so.
FAULTS = {
    "one": ([WRONG], "gradient"),
    "several": ([WRONG, COST], "[cost, gradient]"),
    "helper": ([HELPER, CALLER], "slope"),
    "class": ([CLASS], "Model"),
    "lambda": ([f"n = 1\nf = {LAMBDA}  # Here."], "f"),
    "lambdas": (
        [f"f = {LAMBDA}  # Here.\nj = lambda X, y, theta: np.mean((X @ theta - y) ** 2) / 2"],
        "[f, j]",
    ),
    "edited": ([RIGHT, "# Again.\n" + WRONG], "gradient"),
    "outdated": (["# Old.\n#\n" + WRONG + "\nold = gradient", RIGHT], "old"),
    "blanks and magics": (["\n\n%env A=1\n" + WRONG], "gradient"),
    "await": (["import asyncio\nawait asyncio.sleep(0)\n" + WRONG], "gradient"),
    "typo": (["\n" + RIGHT.replace("len(y)", "rows  # Here.")], "gradient"),
}
OTHERS = {
    "right": ([RIGHT], "gradient"),
    "no source": ([f"exec({WRONG!r})"], "gradient"),
    "trace": ([], "np.array([[0, 0], [1, 2], [5, -3], [2, 2.5]])"),
    "program": ([], "folder / 'program.py'"),
    "notebook": ([], "folder / 'program.ipynb'"),
    "one line": ([], f"[{LAMBDA}, lambda X, y, theta: np.mean((X @ theta - y) ** 2) / 2]"),
    "failing": ([], "folder / 'failing.py'"),
}


def executed(cells, folder):
    file = folder / "saved.ipynb"
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
    bare = {k: v for k, v in os.environ.items() if not re.search("DISPLAY|^QT_", k)}
    NotebookClient(notebook, timeout=200).execute(
        env=bare | {"PYTHONPATH": os.pathsep.join(sys.path)}
    )
    nbformat.write(notebook, file)
    return nbformat.read(file, 4).cells


@pytest.fixture(scope="module")
def outputs(tmp_path_factory):
    return [cell.outputs[-1] for cell in executed(CELLS, tmp_path_factory.mktemp("notebook"))]


@pytest.fixture(scope="module")
def checks(tmp_path_factory):
    """By name, the cells that were run, of which the last is the check."""
    folder = tmp_path_factory.mktemp("private")
    (folder / "program.py").write_text(PROGRAM)
    (folder / "failing.py").write_text("raise ValueError(__file__)")
    parts = map(nbformat.v4.new_code_cell, PROGRAM.replace("\nfor", "|for").split("|"))
    nbformat.write(nbformat.v4.new_notebook(cells=list(parts)), folder / "program.ipynb")
    cells = [f"import gdviz, pathlib, numpy as np\nfolder = pathlib.Path({str(folder)!r})"]
    spans = {}
    for name, (code, work) in (FAULTS | OTHERS).items():
        spans[name] = slice(len(cells), len(cells) + len(code) + 1)
        cells += [*code, f"gdviz.check({work}, 'line')"]
    (folder / "rows.csv").write_text("x,y\n1,2\n2,3\n3,5")
    spans["fit"] = slice(-2, -1)
    done = executed([*cells, "gdviz.fit(folder / 'rows.csv', steps=2)", CELLS[-1]], folder)
    assert done[-1].outputs[0].text == "[]\n"
    return {name: done[span] for name, span in spans.items()}


def report(cells):
    (output,) = cells[-1].outputs  # Nothing that the user's code prints.
    return output.data["text/html"]


def marked(html):
    found = re.findall(r"<b>([^<]*)</b></div><pre[^>]*>[^<]*<mark[^>]*>→ *(\d+)  (.*)</mark>", html)
    return [(place, int(line), unescape(text)) for place, line, text in found]


@pytest.mark.parametrize("name", FAULTS)
def test_the_right_line_of_the_right_cell_is_marked(checks, name):
    assert marked(report(checks[name])) == [
        (f"In [{cell.execution_count}], line {line}", line, text)
        for cell in checks[name]
        for line, text in enumerate(cell.source.split("\n"), 1)
        if "# Here." in text
    ]


def test_programs_and_notebooks_are_checked_from_a_kernel(checks):
    text = PROGRAM.split("\n")[6]
    assert marked(report(checks["program"])) == [("program.py, line 7", 7, text)]
    assert marked(report(checks["notebook"])) == [("program.ipynb, cell 2, line 4", 4, text)]


def test_a_report_says_when_it_has_no_line(checks):
    for name in ("no source", "one line", "trace"):
        assert "No line is marked" in report(checks[name]) and not marked(report(checks[name]))
    right = report(checks["right"])
    assert "gradient: right" in right and "X.T @" in right and "mark" not in right


def test_no_output_holds_a_path(checks):
    assert "ValueError: failing.py" in report(checks["failing"])
    for cells in checks.values():
        assert not re.search(r"private\d|ipykernel_", str(cells[-1].outputs))


def test_code_stays_text_and_is_marked_without_styles(checks, tab, tmp_path):
    bare = re.sub(r' style=".*?"', "", report(checks["one"]))
    (file := tmp_path / "view.html").write_text(f"<meta charset=utf-8>{bare}", "utf-8")
    tab.visit(file, player=False)
    assert tab["mark"].text.endswith(WRONG.split("\n")[1]) and not tab.all("img")


def viewed(outputs, tmp_path, keep=lambda html: html):
    shown = "".join(keep(output.data["text/html"]) for output in outputs[:2])
    (file := tmp_path / "view.html").write_text(
        f"<!doctype html><meta charset=utf-8>{shown}", "utf-8"
    )
    return file


def test_qt_is_not_loaded(outputs):
    assert outputs[-1].text == "[]\n"


def test_two_players_share_a_notebook(outputs, tab, tmp_path):
    tab.visit(viewed(outputs, tmp_path), player=False)
    assert not any(image.is_displayed() for image in tab.all("img"))
    for place, (alpha, steps) in enumerate([(0.1, 10), (0.3, 20)]):
        tab.browser.switch_to.frame(place)
        tab.until(lambda: tab["#count"].text)
        assert tab.step == steps
        tab["#back"].click()
        tab.press(Keys.LEFT)
        earlier = gdviz.fit("line", alpha=alpha, steps=steps - 2)
        assert float(tab.numbers["J"]) == approx(earlier.cost, rel=1e-5)
        tab.until(lambda: tab.browser.execute_script(FITS))
        tab["summary"].click()
        tab.until(lambda: tab.browser.execute_script(FITS))
        tab.browser.switch_to.default_content()


def test_a_viewer_that_runs_no_scripts_shows_a_picture(outputs, tab, tmp_path):
    tab.visit(viewed(outputs, tmp_path), scripts=False)
    assert [each.is_displayed() for each in tab.all("iframe, img")] == [False, True] * 2


def test_a_viewer_that_strips_frames_and_styles_shows_a_picture(outputs, tab, tmp_path):
    def stripped(html):
        return re.sub(r"<(iframe|style|script)\b.*?</\1>", "", html, flags=re.S)

    tab.visit(viewed(outputs, tmp_path, stripped), player=False)
    assert [image.get_property("naturalWidth") for image in tab.all("img")] == [900, 900]
