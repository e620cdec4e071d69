"""What a user's function is for, and one way of calling it whatever its form."""

import inspect
import re
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any

from gdviz.checking.bodies import Body
from gdviz.checking.roles import Roles, global_roles, parameter_roles, words

EXPECTED = (
    "compute_cost(X, y, theta), compute_gradient(X, y, theta), update(X, y, theta, alpha) "
    "or gradient_descent(X, y, theta, alpha, num_iters)"
)
_KINDS = ("loop", "update", "gradient", "cost")
_FITTING_METHODS = ("fit", "train", "gradient_descent", "gradientDescent")
_NOT_DESCENT = re.compile(
    r"plot|draw|show|print|visual|anim|load|read|test|main|normal_?eq|normali[sz]e$|closed|check"
    r"|numeric|predict|scale$|split$|abs|mae|r2|score|(^|_)(sum|sse|rss|total)($|_)"
)
_COST = re.compile(r"cost|loss|error|mse|objective|^j$|^j_?theta$")
_DESCENT = re.compile(
    r"descent|desc$|(^|_)(b|s|m|mb)?gd($|_)|train|fit|solve|regress|optimi|minimi|update|step|runner"
)
_GRADIENT = re.compile(r"grad|deriv|partial|^d_?j")


@dataclass(frozen=True, eq=False)
class Function:
    name: str
    original: Any
    roles: Roles
    kind: str
    unknown: tuple[str, ...]  # Required parameters that have no role.
    body: Body
    shared: Collection[str]  # The names in `roles` that are global variables.

    def __str__(self) -> str:
        passed = ", ".join(name for name in self.roles.values() if name not in self.shared)
        also = f", with the global {', '.join(self.shared)} set," if self.shared else ""
        return f"{self.name}({passed}){also}"

    @property
    def takes_theta(self) -> bool:
        return "theta" in self.roles or "slope" in self.roles

    @property
    def is_random(self) -> bool:
        return self.body.mentions(
            r"shuffle|permutation|\b(randint|randrange|choices?|integers)\b"
        ) or ("sample" in self.body.attributes + self.body.globals_read)

    @property
    def named_method(self) -> str:
        if "batch_size" in self.roles or re.search(r"mini_?b|mb?gd", self.name, re.IGNORECASE):
            return "minibatch"
        return "sgd" if re.search(r"sgd|stoch", self.name, re.IGNORECASE) else "batch"

    def call(self, arguments: dict[str, Any]) -> Any:
        """Global variables are put back afterwards, as they may be a notebook's."""
        namespace = self.body.namespace
        saved = {name: namespace[name] for name in self.shared if name in namespace}
        namespace.update({name: arguments[name] for name in self.shared})
        try:
            if not inspect.isclass(self.original):
                return _call(self.original, arguments)
            model = _call(self.original, arguments)
            result = _call(_fitting_method(model), arguments)
            return (
                vars(model) if result is None or result is model else vars(model) | {"fit": result}
            )
        finally:
            for name in self.shared:
                del namespace[name]
            namespace.update(saved)


def _parameters(function: Callable[..., Any]) -> list[inspect.Parameter]:
    named = inspect.signature(function).parameters.values()
    return [
        p for p in named if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD) and p.name != "self"
    ]


def _call(function: Callable[..., Any], arguments: dict[str, Any]) -> Any:
    names = (parameter.name for parameter in _parameters(function))
    return function(**{name: arguments[name] for name in names if name in arguments})


def _fitting_method(thing: Any) -> Any:
    return next((getattr(thing, name) for name in _FITTING_METHODS if hasattr(thing, name)), None)


def _kind(name: str, roles: Roles, chosen: bool) -> str | None:
    name, takes_theta = "_".join(words(name)), "theta" in roles or "slope" in roles
    takes_data = "points" in roles or {"x", "y"} <= roles.keys()
    if not takes_data or (_NOT_DESCENT.search(name) and not chosen):
        return None
    if roles.keys() & {"iterations", "tol"} or not takes_theta:
        descends = roles.keys() & {"alpha", "iterations"} or re.search(r"descent|gd($|_)", name)
        return "loop" if descends or chosen else None
    if "alpha" in roles or _DESCENT.search(name):
        return "update"
    if _GRADIENT.search(name):
        return "gradient"
    return "cost" if _COST.search(name) or chosen else None


def _described(name: str, thing: Any, chosen: bool) -> Function | None:
    """A class that can fit counts as one function, whose result is the object's attributes."""
    if inspect.isclass(thing) and not _fitting_method(thing):
        return None
    fitting = _parameters(_fitting_method(thing)) if inspect.isclass(thing) else []
    parameters, body = fitting + _parameters(thing), Body.of(thing)
    roles = parameter_roles(parameters)
    shared = global_roles(body, roles)
    unknown = [p.name for p in parameters if p.default is p.empty and p.name not in roles.values()]
    kind = _kind(name, roles | shared, chosen)
    if not kind:
        return None
    return Function(name, thing, roles | shared, kind, tuple(unknown), body, [*shared.values()])


def recognised(things: dict[str, Any], chosen: Collection[str]) -> list[Function]:
    """Whole loops first. One that only drives another loop, to compare rates say, is left out."""
    functions = [f for name in things if (f := _described(name, things[name], name in chosen))]
    loops = {f.name for f in functions if f.kind == "loop"}
    kept = (
        f for f in functions if f.name in chosen or not (loops - {f.name}) & {*f.body.globals_read}
    )
    return sorted(kept, key=lambda function: _KINDS.index(function.kind))
