"""The numbers of one step, as the window and a page show them."""

from gdviz.common.text import number, theta_name
from gdviz.descent.objectives.objective import Objective
from gdviz.descent.running.history import State

_MOST_THETAS = 4


def progress_and_cost(objective: Objective, state: State) -> list[str]:
    model, parts = objective.regression, [f"J = {number(state.cost, 6, steady=True)}"]
    if model and state.rows_seen(model.rows) != state.step * model.rows:
        parts.insert(0, f"epoch {state.rows_seen(model.rows) / model.rows:,.2f}")
    return parts


def first_thetas(objective: Objective, state: State) -> list[str]:
    scaled = "scaled " if objective.regression and objective.regression.scaled else ""
    shown = objective.free[:_MOST_THETAS]
    parts = [f"{scaled}{theta_name(j)} = {number(state.theta[j], 6, True)}" for j in shown]
    parts[-1] += "   …" * (len(objective.free) > _MOST_THETAS)
    return parts
