"""What each of a function's parameters means, going by its name."""

import inspect
import re
from operator import length_hint

from gdviz.checking.bodies import Body

Roles = dict[str, str]  # Each role's parameter.

# Words that say nothing of a parameter's role, as in `initial_theta` or `x_train`.
_FILLER = re.compile(
    r"init|initial|in|current|curr|cur|start|starting|old|now|train|training|vals?|values?"
    r"|arr|array|mat|matrix|vec|vector|list|guess|batch|rate"
)
_ROLES = {
    "batch_size": r"(mini)?batchsize|batch|bs|bsize|mbsize|size",
    "cost_function": r"(cost|loss|j)(function|func|fun|fn|f)",
    "gradient_function": r"(grad|gradient)(function|func|fun|fn|f)?",
    "x": r"xs?|x(data|b|i|ones|bias|aug|design)|datax|features?|inputs?|design",
    "y": r"ys?|y(data|i|true)|datay|targets?|labels?|outputs?|t",
    "points": r"points|data|dataset|samples|rows|df|dataframe",
    "alpha": r"alpha|α|lr|l|learning|learn|eta|η|step(size|length)?|gamma|",
    "lam": r"lam|lamb?da|lmbda?|lambd|lamb|lmd|λ|ridge|(l2)?(penalty)?|lambdareg"
    r"|reg(ularization|ularisation)?(param|strength|lambda)?",
    "iterations": r"(num|n|no|max|nb|number)?(of)?"
    r"(iters?|iterations?|epochs?|steps|loops?|cycles?|its?|itr)(count|num|max)?|times",
    "tol": r"tol|tolerance|eps|epsilon|ε|threshold|precision|(stop|stopping|convergence|min).*",
    "shuffle": r"shuffle",
    "intercept": r"b|c|bias|intercept|(theta|θ|w|b|beta|t)0",
    "slope": r"m|k|a|slopes?|(theta|θ|w|b|beta|t)1",
    "theta": r"thetas?|θ|params?|parameters|betas?|coefs?|coeffs?|coefficients|ws?|weights?",
    "rows": r"n|(n|num)(samples|rows|examples)",
}
_BY_POSITION = ("x", "y", "theta", "alpha", "iterations")
_WITHOUT_AN_INTERCEPT = {"m": "rows", "a": "alpha", "k": "iterations"}
_OFTEN_GLOBAL = ("x", "y", "alpha", "lam", "iterations", "batch_size")


def words(name: str) -> list[str]:
    return re.sub(r"([a-z])([A-Z])", r"\1_\2", name).lower().strip("_").split("_")


def role_of(name: str) -> str | None:
    parts = words(name)
    for key in ("".join(parts), "".join(word for word in parts if not _FILLER.fullmatch(word))):
        role = next((role for role, pattern in _ROLES.items() if re.fullmatch(pattern, key)), None)
        if role and (key or "rate" in parts):
            return role
    return None


def _settle_clashes(roles: Roles) -> None:
    if "intercept" in roles and "theta" in roles:  # w and b; then an m is the number of rows.
        if "slope" in roles:
            roles["rows"] = roles["slope"]
        roles["slope"] = roles.pop("theta")
    elif "intercept" in roles and "slope" not in roles:  # theta0 alone is the starting θ.
        roles["theta"] = roles.pop("intercept")
    elif "slope" in roles and "intercept" not in roles:
        name = roles.pop("slope")
        roles.setdefault(_WITHOUT_AN_INTERCEPT.get(name, "theta"), name)
    if "points" in roles and "y" in roles:
        roles.setdefault("x", roles.pop("points"))
    if roles.get("rows", "").lower() == "n" and "alpha" in roles and "iterations" not in roles:
        roles["iterations"] = roles.pop("rows")


def _covered(roles: Roles) -> set[str]:
    implied = {"x": "points", "y": "points", "theta": "slope"}
    return {*roles, *(role for role, by in implied.items() if by in roles)}


def parameter_roles(parameters: list[inspect.Parameter]) -> Roles:
    """By name; a required parameter with an unknown name takes the next of the usual roles."""
    roles: Roles = {}
    for parameter in parameters:
        if role := role_of(parameter.name):
            second_slope = role == "slope" and role in roles  # As in (x, y, k, b, m).
            roles.setdefault("rows" if second_slope else role, parameter.name)
    _settle_clashes(roles)
    unknown = [p.name for p in parameters if p.name not in roles.values() and p.default is p.empty]
    vacant = [role for role in _BY_POSITION if role not in _covered(roles)]
    return roles | dict(zip(vacant, unknown, strict=False))


def _is_data(name: str, value: object) -> bool:
    return role_of(name) in ("x", "y", "points") and not callable(value)


def _counts_rows(name: str, body: Body) -> bool:
    """An m does. An n does if it is the length of the script's data, or if that was not found."""
    if name.lower() == "m":
        return True
    if role_of(name) != "rows" or "m" in body.globals_read:
        return False
    lengths = {length_hint(value) for key, value in body.namespace.items() if _is_data(key, value)}
    value = body.namespace.get(name)
    return value is None or (isinstance(value, int | float) and value in lengths)


def global_roles(body: Body, roles: Roles) -> Roles:
    """Scripts often leave m, α or the data in global variables."""
    found: Roles = {}
    for name in body.globals_read:
        if callable(body.namespace.get(name)):
            continue
        if _counts_rows(name, body):
            found.setdefault("rows", name)
        elif (role := role_of(name)) in _OFTEN_GLOBAL:
            found.setdefault(role, name)
    return {role: name for role, name in found.items() if role not in _covered(roles)}
