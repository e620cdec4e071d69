"""An update written out as formulas with the real numbers beneath, for screen, text and LaTeX."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from math import sqrt

import numpy as np

from gdviz.common.notation import said, speaking
from gdviz.common.text import count, number, subscript, superscript
from gdviz.common.types import Floats
from gdviz.descent.objectives.regression import Regression
from gdviz.descent.optimizers import OPTIMIZERS
from gdviz.descent.running.update import GRADIENT, MOVE, PHASES, PICK, PREDICT, RESIDUALS, Update

DIGITS, _MOST_DIGITS = 6, 10
_FOLLOWED = (r"\theta_j", r"\theta_j'", "J", r"\text{fit}")
_SHRINK = r"(1-\frac{\alpha\lambda}{m})"
_SIGNS = {"=": "=", "+": "+", "-": "−", r"\cdot": "×", "/": "/", "(": "(", ")": ")"}
_LETTERS = {
    r"\theta": "θ", r"\alpha": "α", r"\beta": "β", r"\lambda": "λ", r"\Sigma": "Σ", r"\sigma": "σ",
    r"\partial ": "∂", r"\partial": "∂", r"\,": "", "'": "′", "-": "−",
}  # fmt: skip
Values = dict[str, float]


@dataclass(frozen=True)
class Equation:
    """Terms in LaTeX, and under them labelled rows that have a cell for each term."""

    terms: tuple[str, ...]
    rows: tuple[tuple[str, tuple[str, ...]], ...]


@dataclass(frozen=True)
class Section:
    phase: int
    title: str
    note: str = ""
    equations: tuple[Equation, ...] = ()


def is_sign(term: str) -> bool:
    return term in _SIGNS


def _digits_to_show(before: Floats | float, after: Floats | float) -> int:
    """More than usual where a change would otherwise be lost in rounding."""
    share = np.nanmax(np.abs(after - before) / np.maximum(np.abs(before), 1e-300), initial=1e-300)
    return int(np.clip(3 - np.floor(np.log10(share)), DIGITS, _MOST_DIGITS))


def _equation(formula: str, rows: Iterable[tuple[str, Values]], digits: int = DIGITS) -> Equation:
    """`digits` is for the terms that are followed from before the update to after it."""
    terms = tuple(formula.split())

    def cells(values: Values) -> Iterator[str]:
        for before, term in zip(("=", *terms), terms, strict=False):
            text = _SIGNS.get(term) or number(values[term], digits if term in _FOLLOWED else DIGITS)
            yield f"({text})" if not is_sign(term) and text[0] == "−" and before != "=" else text

    cells_by_row = tuple((label, tuple(cells(values))) for label, values in rows)
    return Equation(tuple(map(said, terms)), cells_by_row)


def _row_sections(update: Update, model: Regression, most: int) -> Iterator[Section]:
    theta, rows = update.before.theta, update.first_rows(most)
    labels = [f"line {line}" if line else "added" for line in model.lines[rows]]
    rest = f"and {count(update.size - len(rows), 'more row')}" if update.size > len(rows) else ""
    if update.rows is None:
        picked = f"all {count(update.size, 'row')}"
    else:
        picked = f"{update.size:,} of {model.rows:,} rows: {', '.join(labels)}" + ", …" * bool(rest)
    yield Section(PICK, PHASES[PICK], picked)

    link = f"{model.loss.link}(z_i)"
    values = [
        {"h(x_i)": h, "y_i": y, "e_i": h - y, "z_i": theta @ x, link: h}
        | {r"\Sigma_j\,\theta_jx_{ij}": theta[1:] @ x[1:]}
        | {"x_i": x[1], "x_{i1}": x[1], "x_{i2}": x[-1]}
        | {r"\theta_0": theta[0], r"\theta_1": theta[1], r"\theta_2": theta[-1]}
        for x, y, h in zip(*model.batch(theta, rows), strict=True)
    ]
    slopes = {2: r"\theta_1 \cdot x_i", 3: r"\theta_1 \cdot x_{i1} + \theta_2 \cdot x_{i2}"}
    line = r"\theta_0 + " * model.intercept + slopes.get(model.size, r"\Sigma_j\,\theta_jx_{ij}")
    formulas = [f"z_i = {line}", f"h(x_i) = {link}"] if model.loss.link else [f"h(x_i) = {line}"]
    labelled = list(zip(labels, values, strict=True))
    notes = filter(None, [model.loss.link_meaning, "x is standardised" * model.scaled])
    equations = tuple(_equation(formula, labelled) for formula in formulas)
    yield Section(PREDICT, PHASES[PREDICT], "; ".join(notes), equations)
    residuals = _equation("e_i = h(x_i) - y_i", labelled)
    yield Section(RESIDUALS, PHASES[RESIDUALS], rest, (residuals,))


def _coordinate_values(update: Update, j: int) -> Values:
    alpha, beta, beta2 = update.alpha, update.settings.beta, update.settings.beta2
    g, d, u = update.gradient[j], update.data_gradient[j], update.direction[j]
    (v, s), (new_v, new_s) = update.before.memory[:, j], update.after.memory[:, j]
    shrink, t = update.shrink if j else 0.0, update.number
    stepped, pull = update.before.theta[j] - alpha * g, alpha * update.corner * (j > 0)
    return {
        "t_j": stepped, "p_j": np.clip(stepped, -pull, pull),
        r"\theta_j": update.before.theta[j], r"\theta_j'": update.after.theta[j],
        "g_j": g, "d_j": d, "u_j": u, "g_j^2": g * g, r"\frac{\partial{J}}{\partial\theta_j}": g,
        r"\Sigma_i\,e_ix_{ij}": d * update.size, "|B|": update.size,
        r"\frac{\lambda}{m}": shrink, _SHRINK: 1 - alpha * shrink,
        r"\alpha": alpha, r"\alpha\,g_j": alpha * g,
        r"\beta": beta, r"(1-\beta)": 1 - beta, r"\beta_2": beta2, r"(1-\beta_2)": 1 - beta2,
        "v_j": v, "v_j'": new_v, "s_j": s, "s_j'": new_s, r"\sqrt{s_j'}": sqrt(new_s),
        r"\frac{v_j'}{1-\beta^t}": new_v / (1 - beta**t),
        r"\sqrt{\frac{s_j'}{1-\beta_2^t}}": sqrt(new_s / (1 - beta2**t)),
        "10^{-8}": 1e-8, "10^{-10}": 1e-10,
    }  # fmt: skip


def _row_label(j: int) -> str:
    """Where b stands in for w₀, the row says so."""
    notation = speaking.notation
    named = notation.name != "theta" and not notation.landscape and j == 0
    return f"j = {j + (notation.name != 'theta' and notation.landscape)}" + " (b)" * named


def _theta_sections(update: Update, most: int) -> Iterator[Section]:
    free, settings, model = update.objective.free, update.settings, update.objective.regression
    size, rows = len(free), [(_row_label(j), _coordinate_values(update, j)) for j in free[:most]]
    notes = [f"and {count(size - most, 'more θ')}"] if size > most else []

    if not model:
        formulas, hints = [r"g_j = \frac{\partial{J}}{\partial\theta_j}"], []
    elif update.shrink:
        formulas = [
            r"d_j = \Sigma_i\,e_ix_{ij} / |B|",
            r"g_j = d_j + \frac{\lambda}{m} \cdot \theta_j",
        ]
        hints = ["xᵢ₀ = 1; θ₀ is not penalised"]
    else:
        formulas, hints = [r"g_j = \Sigma_i\,e_ix_{ij} / |B|"], ["xᵢ₀ = 1"]
    hints = hints if 0 in free else []
    equations = tuple(_equation(formula, rows) for formula in formulas)
    yield Section(GRADIENT, PHASES[GRADIENT], said("; ".join(hints + notes)), equations)

    optimizer, hints = OPTIMIZERS[settings.optimizer], ["every θ at once"]
    if settings.optimizer == "plain":
        ridge = rf"\theta_j \cdot {_SHRINK} - \alpha \cdot d_j"
        new_theta = ridge if update.shrink else r"\theta_j - \alpha\,g_j"
        formulas = [r"\alpha\,g_j = \alpha \cdot g_j", rf"\theta_j' = {new_theta}"]
        if update.corner:
            formulas[1:] = [r"t_j = \theta_j - \alpha\,g_j", r"\theta_j' = t_j - p_j"]
            pull = number(update.alpha * update.corner, DIGITS)
            hints = [f"p takes each slope αλ/m = {pull} toward 0, and stops there"]
    else:
        parts = {"v_j'": optimizer.new_v, "s_j'": optimizer.new_s, "u_j": optimizer.direction}
        formulas = [f"{name} = {formula}" for name, formula in parts.items() if formula]
        formulas.append(r"\theta_j' = \theta_j - \alpha \cdot u_j")
        hints = [f"{optimizer.label}, t = {update.number:,}"]
    if settings.schedule != "constant":
        hints.append(f"α on its {settings.schedule} schedule")
    digits = _digits_to_show(update.before.theta, update.after.theta)
    equations = tuple(_equation(formula, rows, digits) for formula in formulas)
    yield Section(MOVE, PHASES[MOVE], said("; ".join(hints)), equations)


def _cost_section(update: Update) -> Section:
    model, rows = update.objective.regression, []
    change = update.after.cost - update.before.cost
    note = f"{'up' if change > 0 else 'down'} by {number(abs(change), DIGITS)}"
    if not model:
        note = f"{number(update.before.cost)} → {number(update.after.cost)}, {note}"
        return Section(MOVE, "Cost", note)
    for label, state in (("before", update.before), ("after", update.after)):
        penalty = float(model.cost_function(update.settings.lam).penalty(state.theta))
        # Where the loss takes a pass over the rows, J has already made it.
        fit = (
            state.cost - penalty if model.loss.curvature else float(model.squares.cost(state.theta))
        )
        rows.append((label, {"J": state.cost, r"\text{fit}": fit, r"\text{penalty}": penalty}))
    digits = _digits_to_show(update.before.cost, update.after.cost)
    split = _equation(r"J = \text{fit} + \text{penalty}", rows, digits)
    return Section(MOVE, "Cost", note, (split,))


@np.errstate(all="ignore")
def working(update: Update, most_rows: int = 10, most_thetas: int = 1_000) -> list[Section]:
    model = update.objective.regression
    rows = _row_sections(update, model, most_rows) if model else ()
    return [*rows, *_theta_sections(update, most_thetas), _cost_section(update)]


def heading(update: Update) -> str:
    return f"Step {update.before.step:,} → {update.step:,}"


def plain_term(term: str) -> str:
    """A LaTeX term in Unicode."""
    if is_sign(term):
        return _SIGNS[term]
    text = re.sub(r"\^(?:\{(-\d+)\}|(\w))", lambda m: superscript(m[1] or m[2]), term)
    text = re.sub(r"_(?:\{(\w+)\}|(\w))", lambda m: subscript(m[1] or m[2]), text)
    text = re.sub(r"(\\partial|\\text)\{(\w+)\}", r"\1\2", text).replace(r"\text", "")
    text = re.sub(r"\\frac\{([^{}]*)\}\{(1-[^{}]*)\}", r"\1/(\2)", text)
    text = re.sub(r"\\frac\{(.*?)\}\{(.*?)\}", r"\1/\2", text)
    text = re.sub(r"\\sqrt\{(.*)\}", r"√(\1)", text)
    for latex, letter in _LETTERS.items():
        text = text.replace(latex, letter)
    return text


def as_text(update: Update) -> str:
    lines = [heading(update)]
    for section in working(update):
        lines += ["", section.title + (f": {section.note}" if section.note else "")]
        for equation in section.equations:
            table = [("", *map(plain_term, equation.terms))]
            table += [(label, *cells) for label, cells in equation.rows]
            widths = [max(map(len, column)) for column in zip(*table, strict=True)]
            for label, *cells in table:
                padded = (cell.center(width) for cell, width in zip(cells, widths[1:], strict=True))
                lines.append(f"  {label.ljust(widths[0])}  {' '.join(padded)}".rstrip())
    return "\n".join(lines)


def _latex_cell(cell: str) -> str:
    cell = cell.replace("−", "-").replace("×", r"\cdot").replace("∞", r"\infty")
    return re.sub(r"e(-?\d+)", r"\\times10^{\1}", cell)


def _latex_prose(text: str) -> str:
    """So that it compiles without Unicode support."""
    maths = {"σ(z) = 1/(1 + e⁻ᶻ)": r"\sigma(z) = 1/(1 + e^{-z})", "λ": r"\lambda"}
    maths |= {"xᵢ₀": "x_{i0}", "θ₀": r"\theta_0", "θ": r"\theta", "α": r"\alpha", "→": r"\to"}
    for letters, latex in (maths | {"−": "-", "∞": r"\infty"}).items():
        text = text.replace(letters, f"${latex}$")
    return text


def as_latex(update: Update) -> str:
    lines = [rf"\textbf{{{_latex_prose(heading(update))}}}"]
    for section in working(update):
        lines += ["", rf"\textit{{{section.title}.}} {_latex_prose(section.note)}".rstrip()]
        for equation in section.equations:
            rows = [" & ".join(("", *equation.terms))]
            rows += [
                " & ".join((rf"\mbox{{{label}}}", *map(_latex_cell, cells)))
                for label, cells in equation.rows
            ]
            lines.append(rf"\[\begin{{array}}{{l{'c' * len(equation.terms)}}}")
            lines += [" \\\\\n".join(rows).replace(r"\text{", r"\mbox{"), r"\end{array}\]"]
    return "\n".join(lines)
