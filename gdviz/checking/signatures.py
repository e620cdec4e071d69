"""What a user's function is for, and what each of its parameters means, going by their names."""

import inspect
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

# Words that say nothing of a parameter's role, as in `initial_theta` or `x_train`.
_FILLER = re.compile(
    r"init|initial|in|current|curr|cur|start|starting|old|now|train|training|vals?|values?|arr|array|mat|matrix|vec|vector|list|guess|batch|rate"
)
_ROLES = {
    "batch_size": r"(mini)?batchsize|batch|bs|bsize|mbsize|size",
    "cost_function": r"(cost|loss|j)(function|func|fun|fn|f)",
    "gradient_function": r"(grad|gradient)(function|func|fun|fn|f)?",
    "x": r"xs?|x(data|b|i|ones|bias|aug|design)|datax|features?|inputs?|design",
    "y": r"ys?|y(data|i|true)|datay|targets?|labels?|outputs?|t",
    "points": r"points|data|dataset|samples|rows",
    "alpha": r"alpha|α|lr|l|learning|learn|eta|η|step(size|length)?|gamma|",
    "lam": r"lam|lamb?da|lmbda?|lambd|lamb|lmd|λ|l2|ridge|penalty|reg(ularization|ularisation)?(param|strength|lambda)?|lambdareg",
    "iterations": r"(num|n|no|max|nb|number)?(of)?(iters?|iterations?|epochs?|steps|loops?|cycles?|its?|itr)(count|num|max)?|times",
    "tol": r"tol|tolerance|eps|epsilon|ε|threshold|precision|(stop|stopping|convergence|min).*",
    "shuffle": r"shuffle",
    "intercept": r"b|c|bias|intercept|(theta|θ|w|b|beta|t)0",
    "slope": r"m|k|a|slopes?|(theta|θ|w|b|beta|t)1",
    "theta": r"thetas?|θ|params?|parameters|betas?|coefs?|coeffs?|coefficients|ws?|weights?",
    "rows": r"n|(n|num)(samples|rows|examples)",
}
_BY_POSITION = ("x", "y", "theta", "alpha", "iterations")
_NOT_DESCENT = re.compile(
    r"plot|draw|show|print|visual|anim|load|read|test|main|normal|closed|check|numeric|predict|scale|split"
)
_COST = re.compile(r"cost|loss|error|mse|objective|^j$|^j_?theta$")
_DESCENT = re.compile(
    r"descent|desc$|(^|_)(b|s|m|mb)?gd($|_)|train|fit|solve|regress|optimi|minimi|update|step|runner"
)
_GRADIENT = re.compile(r"grad|deriv|partial|^d_?j")
KINDS = ("loop", "update", "gradient", "cost")


def _words(name: str) -> list[str]:
    return re.sub(r"([a-z])([A-Z])", r"\1_\2", name).lower().strip("_").split("_")


def role_of(name: str) -> str | None:
    words = _words(name)
    for key in ("".join(words), "".join(word for word in words if not _FILLER.fullmatch(word))):
        role = next((role for role, pattern in _ROLES.items() if re.fullmatch(pattern, key)), None)
        if role and (key or "rate" in words):
            return role
    return None


def _roles(parameters: list[inspect.Parameter]) -> dict[str, str]:
    """Each role's parameter."""
    roles: dict[str, str] = {}
    for parameter in parameters:
        if role := role_of(parameter.name):
            # In (x, y, theta, m, ...) a second claim on "slope" or "rows" is the other of the two.
            roles.setdefault(
                role if role not in roles or role != "slope" else "rows", parameter.name
            )
    if "intercept" in roles and "theta" in roles:  # w and b; then an m is the number of rows.
        roles |= {"rows": roles["slope"]} if "slope" in roles else {}
        roles["slope"] = roles.pop("theta")
    elif "intercept" in roles and "slope" not in roles:  # theta0 alone is the starting θ.
        roles["theta"] = roles.pop("intercept")
    elif "slope" in roles and "intercept" not in roles:
        name = roles.pop("slope")
        roles.setdefault({"m": "rows", "a": "alpha", "k": "iterations"}.get(name, "theta"), name)
    if "points" in roles and "y" in roles:
        roles.setdefault("x", roles.pop("points"))
    if (
        "rows" in roles
        and "alpha" in roles
        and "iterations" not in roles
        and roles["rows"].lower() == "n"
    ):
        roles["iterations"] = roles.pop("rows")
    covered = {
        *roles,
        *(("x", "y") if "points" in roles else ()),
        *(("theta",) if "slope" in roles else ()),
    }
    unknown = [p.name for p in parameters if p.name not in roles.values() and p.default is p.empty]
    return roles | dict(zip([r for r in _BY_POSITION if r not in covered], unknown, strict=False))


@dataclass(frozen=True, eq=False)
class Function:
    name: str
    call: Callable[..., Any]  # With keyword arguments.
    roles: dict[str, str]
    kind: str | None
    unknown: tuple[str, ...]  # Required parameters that have no role.
    random: bool

    @property
    def takes_theta(self) -> bool:
        return "theta" in self.roles or "slope" in self.roles


def _parameters(function: Callable[..., Any]) -> list[inspect.Parameter]:
    named = inspect.signature(function).parameters.values()
    return [
        p for p in named if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD) and p.name != "self"
    ]


def _mentions_chance(function: Any, depth: int = 2) -> bool:
    names = getattr(getattr(function, "__code__", None), "co_names", ())
    helpers = (getattr(function, "__globals__", {}).get(name) for name in names if depth)
    own = any(re.search(r"shuffle|permutation|rand|choice|sample|integers", name) for name in names)
    return own or any(_mentions_chance(h, depth - 1) for h in helpers if inspect.isfunction(h))


def _kind(name: str, roles: dict[str, str], chosen: bool) -> str | None:
    name, takes_theta = "_".join(_words(name)), "theta" in roles or "slope" in roles
    if not ("points" in roles or {"x", "y"} <= roles.keys()) or (
        _NOT_DESCENT.search(name) and not chosen
    ):
        return None
    if roles.keys() & {"iterations", "tol"} or not takes_theta:
        descends = roles.keys() & {"alpha", "iterations"} or re.search(r"descent|gd($|_)", name)
        return "loop" if descends or chosen else None
    if "alpha" in roles or _DESCENT.search(name):
        return "update"
    if _GRADIENT.search(name):
        return "gradient"
    return "cost" if _COST.search(name) or chosen else None


def describe_function(name: str, thing: Any, chosen: bool) -> Function:
    """A class with a `fit` method counts as one function, whose result is the fitted object."""
    call, parameters, body = thing, _parameters(thing), thing
    if inspect.isclass(thing):
        body, own = thing.fit, {parameter.name for parameter in parameters}
        parameters = _parameters(body) + parameters

        def call(**arguments: Any) -> Any:
            model = thing(**{key: value for key, value in arguments.items() if key in own})
            wanted = {parameter.name for parameter in _parameters(body)}
            result = model.fit(**{key: value for key, value in arguments.items() if key in wanted})
            return model if result is None else result

    roles = _roles(parameters)
    unknown = tuple(
        p.name for p in parameters if p.default is p.empty and p.name not in roles.values()
    )
    return Function(name, call, roles, _kind(name, roles, chosen), unknown, _mentions_chance(body))
