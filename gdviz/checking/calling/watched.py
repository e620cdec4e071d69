"""Having one call watched line by line, to find where it goes wrong."""

import ast
import linecache
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from types import CodeType
from typing import Any

import numpy as np

from gdviz.checking.calling.calls import THETA_ROLES
from gdviz.checking.calling.functions import FAILURES, Function
from gdviz.checking.calling.probing import Probe
from gdviz.checking.judging import judge
from gdviz.checking.report import Finding
from gdviz.checking.watching.errors import CannotTell
from gdviz.checking.watching.sources import Source
from gdviz.descent.settings import Settings

_STEPS = 30
_AWAIT = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT  # As in a cell.
# What has no loop of its own is given one. Each part of θ is handed over on a line to itself.
_DRIVER = """
for _ in range({steps}):
    {parts} = {values}
    result = call({parts})
    theta = {update}
"""
_UPDATES = {
    "update": "flatten(result)",
    "gradient": "theta - alpha * flatten(result)",
    "cost": "theta - alpha * (X.T @ (predict(X @ theta) - y)) / len(y)",
}
_PLACE = ("file", "cell", "line", "quantity", "given", "right")


def _codes(code: CodeType) -> Iterator[CodeType]:
    for each in code.co_consts:
        if isinstance(each, CodeType):
            yield from (each, *_codes(each))


def _source_of(filename: str, sources: Sequence[Source]) -> Source:
    known = (source for source in sources if source.filename == filename)
    return next(known, None) or Source(filename, None, "".join(linecache.getlines(filename)))


@contextmanager
def recompiled(
    bodies: list[Any],
    sources: Sequence[Source],
    instrument: Callable[[ast.Module, Source], ast.Module] = lambda tree, source: tree,
    names: dict[str, Any] | None = None,
) -> Iterator[bool]:
    """Live functions run new code, made from their sources. Says whether each had a source."""
    bodies = [getattr(body, "__func__", body) for body in bodies]
    old = {body: body.__code__ for body in bodies if hasattr(body, "__code__")}
    made: list[CodeType] = []
    for filename in dict.fromkeys(code.co_filename for code in old.values()):
        with suppress(CannotTell, SyntaxError):
            source = _source_of(filename, sources)
            # One by one, as the compiler drops whatever follows an endless loop.
            for statement in instrument(source.tree(), source).body:
                module = compile(ast.Module([statement], []), filename, "exec", _AWAIT)
                made += _codes(module)
    # Lambdas that share a line cannot be told apart.
    lambdas = Counter(_identity(code) for code in made if code.co_name == "<lambda>")
    new = {_identity(code): code for code in made if lambdas[_identity(code)] < 2}
    try:
        for body, code in old.items():
            body.__code__ = new.get(_identity(code), code)
            body.__globals__.update(names or {})
        yield bool(old) and all(_identity(code) in new for code in old.values())
    finally:
        for body, code in old.items():
            body.__code__ = code
            for name in names or ():
                body.__globals__.pop(name, None)


def _identity(code: CodeType) -> tuple:
    return code.co_filename, code.co_firstlineno, code.co_name, code.co_freevars


def _drive(probe: Probe, settings: Settings, instrument: Any, names: dict[str, Any]) -> None:
    call, model = probe.call, probe.model
    arguments = call.arguments(model, settings, _STEPS, 1e-4 * (probe.kind == "end"))
    if probe.kind not in _UPDATES:
        call.function.call(arguments, None)
        return
    moving = [name for role, name in call.roles.items() if role in THETA_ROLES]
    parts = "".join(f"part{i}, " for i in range(len(moving)))
    values = "".join(f"reshape(theta, {name!r}), " for name in moving)
    text = _DRIVER.format(steps=_STEPS, parts=parts, values=values, update=_UPDATES[probe.kind])
    x, y, _ = model.batch(model.start(settings), slice(None))
    driver = {
        "theta": model.start(settings),
        "alpha": settings.alpha,
        "X": x,
        "y": y,
        "predict": model.loss.prediction,
        "reshape": lambda at, name: call.arguments(model, replace(settings, start=tuple(at)))[name],
        "call": lambda *new: call.function.call(
            arguments | dict(zip(moving, new, strict=True)), None
        ),
        "flatten": lambda result: np.array(call.readings(result, model)[probe.reading]),
    }
    source = Source("", None, text)
    exec(compile(instrument(source.tree(), source), "<driver>", "exec"), driver | names)


def watch(
    probe: Probe, settings: Settings, functions: list[Function], sources: Sequence[Source]
) -> Finding | None:
    """None if it has no source, or nothing to add."""
    own = probe.call.function.reaches
    bodies = list(dict.fromkeys([*own, *(body for each in functions for body in each.reaches)]))
    with recompiled(own[:1], sources) as has_source:
        if not has_source:
            return None

    def run(instrument: Any, names: dict[str, Any]) -> None:
        with recompiled(bodies, sources, instrument, names), suppress(*FAILURES):
            _drive(probe, settings, instrument, names)

    found = judge(run, called=True)
    # A right descent on a part of what it was given is no excuse.
    has_intercept = (found.settings or {}).get("intercept", True)
    whole = len(found.x[0]) == probe.model.size - 1 if found.x else False
    whole &= has_intercept == probe.model.intercept or not probe.call.roles.keys() & {
        "intercept",
        "theta",
    }
    return None if found.ok and not whole else found


def combined(called: Finding, certain: bool, watched: Finding | None) -> Finding:
    """What came back settles the verdict where it can. Watching gives the line, and the rest."""
    if watched is None:
        return called
    shown: dict[str, Any] = {"sources": watched.sources}
    cost_only = called.ok and watched.status == "wrong" and watched.first_wrong_step is None
    if not watched.why and (cost_only or (not certain and watched.status != called.status)):
        return replace(watched, notes=[*watched.notes, *called.notes[-2:-1]])
    if watched.status == called.status and not called.tested_on:
        shown["passes"] = watched.passes
    if watched.status == called.status == "wrong" and watched.line:
        shown |= {key: getattr(watched, key) for key in _PLACE}
    return replace(called, **shown)
