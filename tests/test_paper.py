import re
import shlex

import numpy as np
import pytest
from pypdf import PdfReader

import reference
from gdviz.cli import main
from gdviz.common.latex import plain
from gdviz.descent.suggest import resolve
from gdviz.export.paper.blocks import Plots, Working
from gdviz.export.paper.exercise import synthetic
from gdviz.export.paper.worksheet import worksheet
from gdviz.scenes.opening import Request, open_request

pytestmark = pytest.mark.usefixtures("qapp")


@pytest.fixture
def export(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(command):
        assert main(["export", *shlex.split(command), "--out", "a.pdf"]) == 0
        return [squeezed(page.extract_text()) for page in PdfReader("a.pdf").pages]

    return run


def squeezed(text):
    return "".join(text.replace("ﬁ", "fi").replace("ﬂ", "fl").replace("ﬀ", "ff").split())


def test_a_handout_asks_everything_before_it_answers_anything(export):
    pages = export("lesson-5")
    first = next(index for index, page in enumerate(pages) if page.startswith("Answers"))
    asked, answered = "".join(pages[:first]), "".join(pages[first:])
    for place, scene in enumerate(open_request(Request("lesson-5")).lesson.scenes, 1):
        words = scene.words
        assert squeezed(plain(words.caption)) in asked and squeezed(words.question) in asked
        assert squeezed(words.answer) in answered and squeezed(words.answer) not in asked
        assert f"Theworkingofscene{place}." in answered
    assert "minimum" not in asked and "minimum" in answered
    for number, page in enumerate(PdfReader("a.pdf").pages, 1):
        assert f"Page{number}of{len(pages)}" in pages[number - 1] and not page.images
        assert (page.mediabox.width, page.mediabox.height) == (595, 842)


@pytest.mark.parametrize("flags", ["--scene 2", "--plot fit", "--step 1", "--size 800x600"])
def test_a_picture_of_a_lesson_is_still_one_page(export, flags):
    (page,) = export(f"lesson-4 {flags}")
    assert "Page1" not in page


def test_a_worksheet_keeps_its_answers_apart_and_follows_its_seed(export):
    sheet, answers = pages = export("--worksheet --seed 4")
    assert "synthetic" in sheet and "downby" not in sheet
    assert answers.startswith("Answers") and "downby" in answers
    assert not any(page.images for page in PdfReader("a.pdf").pages)
    assert export("--worksheet --seed 4") == pages
    assert export("--worksheet --seed 5")[0].split("seed")[0] != sheet.split("seed")[0]


def test_a_worksheet_says_what_it_did_to_the_data_and_keeps_its_names(export, tmp_path):
    rows = "".join(f"{1013 + 317 * n},{171_234 + 40_321 * n}\n" for n in range(9))
    (tmp_path / "h.csv").write_text(f"area,<b>θ₀</b>\n{rows}", encoding="utf-8")
    sheet = export("h.csv --worksheet --notation bw")[0]
    assert re.search(r"h\.csv\(lines(\d+,){3}\d+\),rounded", sheet)
    assert "standardisedarea" in sheet and "<b>θ₀</b>/100000" in sheet and "new(b,w)" in sheet


@pytest.mark.parametrize(
    ("command", "why"),
    [
        ("overfit --out a.pdf", "too many to do by hand"),
        ("rosenbrock --out a.pdf", "a landscape has none"),
        ("--out a.png", ".pdf"),
        ("--x area --out a.pdf", "Name a file"),
    ],
)
def test_what_cannot_be_a_worksheet_is_refused(export, tmp_path, capsys, command, why):
    assert main(["export", "--worksheet", *command.split()]) == 2
    assert why in capsys.readouterr().err and not list(tmp_path.glob("*a.p*"))


def printed(equation):
    cells = [[c.strip("()").replace("−", "-") for c in row] for _, row in equation.rows]
    return np.array([[float(c) for c in row if re.search(r"\d", c)] for row in cells])


@pytest.mark.parametrize("columns", [0, 1, 2])
@pytest.mark.parametrize(
    "asked",
    [
        {},
        {"lam": 2, "alpha": 0.03},
        {"lam": 1, "penalty": "lasso"},
        {"model": "logistic", "lam": 1},
        {"method": "sgd", "optimizer": "nesterov"},
        {"batch_size": 8, "optimizer": "adam", "start": "random"},
    ],
    ids=str,
)
@pytest.mark.parametrize("seed", range(3))
def test_the_answers_follow_from_the_printed_numbers(columns, asked, seed):
    logistic = "model" in asked
    if columns:
        data = (reference.two_classes if logistic else reference.synthetic)(30, columns)
    run = resolve(data, asked) if columns else synthetic(asked | {"seed": seed})
    sheet, answers = worksheet(run, asked, seed, "theta").parts
    given = next(block.beside for block in sheet[0] if isinstance(block, Plots))
    table, (start,) = (printed(section.equations[0]) for section in given)
    x, y = np.array(reference.with_ones(table[:, :-1])), table[:, -1]
    theta, alpha, lam = start[: x.shape[1]], start[x.shape[1]], asked.get("lam", 0)
    assert alpha == asked.get("alpha", alpha) and (table == table.round(2)).all()

    def predict(theta):
        return 1 / (1 + np.exp(-x @ theta)) if logistic else x @ theta

    def cost(theta):
        h = predict(theta)
        fit = -np.log(np.where(y, h, 1 - h)) if logistic else (h - y) ** 2 / 2
        sizes = abs(theta) if "penalty" in asked else theta**2 / 2
        return fit.mean() + lam * sizes[1:].sum() / 4

    size = {"nesterov": 1, "adam": 2}.get(asked.get("optimizer"), 4)
    errors, pull = (predict(theta) - y)[:size], lam / 4 * (np.arange(len(theta)) > 0)
    g = errors @ x[:size] / size + pull * theta * ("penalty" not in asked)
    new = theta - alpha * {1: 1.9 * g, 2: g / (abs(g) + 1e-8), 4: g}[size]
    if "penalty" in asked:
        new = np.sign(new) * np.maximum(abs(new) - alpha * pull, 0)
    wanted = [predict(theta)[:size], errors, g, new, predict(new)]
    wanted += [] if logistic else [predict(new) - y]
    sections = [section for (block,) in answers[1:] for section in block.sections]
    for section, values in zip(sections, [*wanted, [cost(theta), cost(new)]], strict=True):
        assert printed(section.equations[-1])[:, 0] == pytest.approx(values, rel=1e-5, abs=1e-7)
    for (block,) in sheet[1:]:
        assert isinstance(block, Working)
        assert not any(printed(e).size for section in block.sections for e in section.equations)


def test_a_logistic_worksheet_fits_on_one_side(export):
    assert len(export("logistic --worksheet")) == 2
