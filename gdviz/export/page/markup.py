"""A scene's words, numbers and working as HTML, in which a user's text stays text."""

import re
from functools import cache
from html import escape

from gdviz.common.latex import EM, mathml, pieces, plain, typeset
from gdviz.explaining import working as worked
from gdviz.explaining.equation import equation
from gdviz.explaining.readout import first_thetas, progress_and_cost
from gdviz.scenes.scene import Scene

_MOST_ROWS, _MOST_THETAS = 3, 4
_MATHS = 1.15 / EM  # Its letters are smaller than the text's, at one size.
_NO_CHARACTER = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff]")


def text(words: str) -> str:
    return escape(_NO_CHARACTER.sub(" ", words))


def _formula(typed: str, source: str) -> str:
    """As outlines, since MathML made from a user's LaTeX could hold any markup."""
    if not (source and (formula := typeset(source))):
        return text(typed).replace("\n", "<br>")
    height, said = formula.above + formula.below, text(plain(typed, dollars=True))
    style = f"height:{height * _MATHS:.3f}em;vertical-align:{-formula.below * _MATHS:.3f}em"
    return (
        f'<svg role="img" aria-label="{said}" style="{style};max-width:100%;overflow:visible" '
        f'viewBox="0 {-formula.above:g} {formula.width:g} {height:g}">'
        f'<path fill="currentColor" d="{formula.path}"/></svg>'
    )


def prose(words: str, dollars: bool) -> str:
    return "".join(_formula(*piece) for piece in pieces(words, dollars))


def numbers(scene: Scene) -> str:
    objective, model = scene.run.objective, scene.regression
    parts = progress_and_cost(objective, scene.cursor) + first_thetas(objective, scene.cursor)
    if model and model.scaled and model.size <= _MOST_THETAS:
        parts.append(equation(model, scene.cursor.theta, 5, True))
    return "".join(f"<span>{text(part)}</span>" for part in parts)


@cache
def _head(terms: tuple[str, ...]) -> str:
    # Without a maths font, a browser shrinks a raised prime to a speck.
    marked = (mathml(term.replace("'", r"\text{′}")) for term in terms)
    symbols = (
        worked.plain_term(term) if worked.is_sign(term) or not symbol else symbol
        for term, symbol in zip(terms, marked, strict=True)
    )
    return f"<thead><tr><td><th>{'<th>'.join(symbols)}</thead>"


def _section(section: worked.Section) -> str:
    tables = "".join(
        f"<table>{_head(equation.terms)}"
        + "".join(f"<tr><th>{label}<td>{'<td>'.join(cells)}" for label, cells in equation.rows)
        + "</table>"
        for equation in section.equations
    )
    return f"<section><h3>{section.title} <span>{text(section.note)}</span></h3>{tables}</section>"


def working(scene: Scene) -> str:
    """Of the update that led here. The one to come would give a question away."""
    if not scene.cursor.step:
        return "<p>Press Step to work out the first update.</p>"
    sections = worked.working(scene.update, _MOST_ROWS, _MOST_THETAS)
    return f"<p>{worked.heading(scene.update)}</p>" + "".join(map(_section, sections))
