"""LaTeX in a scene's words."""

import subprocess
import sys
from dataclasses import replace
from xml.etree import ElementTree

import pytest

from drawing import THEME, run_of
from gdviz.common.latex import EM, plain, typeset
from gdviz.export.options import ExportOptions
from gdviz.export.writing import as_svg
from gdviz.figures.caption import caption_height, draw_caption
from gdviz.figures.marks import Outline, Text
from gdviz.figures.picture import Picture
from gdviz.figures.recorder import Recorder
from gdviz.scenes.scene import Scene, Words

RULE = r"\theta_1 - \alpha \frac{\partial J}{\partial \theta_1}"


def scene_of(caption, dollars=True):
    return replace(Scene.of(run_of()), words=Words(caption, dollar_maths=dollars))


def drawn(caption, dollars=True, width=4000):
    draw_caption(out := Recorder(), scene_of(caption, dollars), width, THEME, 1)
    return out.marks


@pytest.mark.parametrize("typed", [f"${RULE}$", f"$${RULE}$$", rf"\({RULE}\)"])
def test_a_formula_stands_between_its_words(typed):
    before, formula, after = drawn(f"Take {typed} next")
    assert (before.text, formula.formula.source, after.text) == ("Take ", RULE, " next")
    assert before.x < formula.x < after.x - formula.formula.width * formula.size / EM
    assert plain(f"Take {typed}", dollars=True) == "Take θ₁−α∂J/∂θ₁"


@pytest.mark.parametrize(
    "text",
    [
        "costs $5 or $6", "$5-$6", "from $5/$6 to 7$", "5$ or 6$", "price ($) by cost ($)",
        "US$5 and A$", "$10,000s or k$", "in $/m² or $/ft²", "$$ or $$$", "$k or $M",
        r"$\frac{1}$", r"$\unknown$", "$x^$", r"$\text{中}$", r"$\def\a{\a\a}\a$", r"\(x",
        r"$\href{there}{x}$", r"$\left(\rule{1em}{99999999em}\right)$", r"$\text{<b>}$",
        "$" + "{" * 100 + "x" + "}" * 100 + "$", "$" + r"\phantom" * 30 + " x$",
        "$" + r"\left(" * 20 + "x" + r"\right)" * 20 + "$",
    ],
)  # fmt: skip
def test_prices_and_bad_latex_stay_as_typed(text):
    assert [mark.text for mark in drawn(text)] == [text]


def test_dollars_are_text_unless_the_scene_says_so():
    assert [mark.text for mark in drawn("$x$", dollars=False)] == ["$x$"]


def test_formulas_wrap_whole_in_order_and_are_given_room():
    sources = [rf"\dfrac{{x_{n}}}{{m}} + \alpha" for n in range(6)]
    caption = " and then ".join(f"${source}$" for source in sources)
    formulas = [mark for mark in drawn(caption, width=400) if isinstance(mark, Outline)]
    assert [mark.formula.source for mark in formulas] == sources
    assert len({mark.y for mark in formulas}) > 1
    height = caption_height(Recorder.measure, scene_of(caption), 400, 1)
    for formula, x, y, _, size, _ in formulas:
        assert x + formula.width * size / EM < 400
        assert formula.above * size / EM < y < height - formula.below * size / EM


def test_a_flood_of_formulas_is_cut_off():
    marks = drawn(" ".join(f"$x_{{{n}}}$" for n in range(5000)))
    assert sum(isinstance(mark, Outline) for mark in marks) <= 40 and isinstance(marks[-1], Text)


def test_svg_holds_the_outline_and_its_source():
    tree = ElementTree.fromstring(as_svg(Picture(scene_of("So $a<b$")), ExportOptions()))
    (path,) = (each for each in tree.iter() if each.get("d") == typeset("a<b").path)
    assert path[0].text == "a<b" and typeset("a<b").mathml.startswith("<math")


def test_plain_words_do_not_load_the_typesetter():
    code = (
        "import sys; from gdviz.common.latex import plain; plain('$5 or $6 for θ₁', True);"
        "import gdviz.figures.caption; assert 'ziamath' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
