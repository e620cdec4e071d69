"""What the findings on each of a user's functions add up to."""

import ast
import builtins
import io
import random
import warnings
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, redirect_stdout, suppress
from dataclasses import replace
from itertools import product
from symtable import symtable
from typing import Any

import numpy as np

from gdviz.checking import baseline
from gdviz.checking.calling.bench import Bench
from gdviz.checking.calling.costs import against_differences
from gdviz.checking.calling.examining import EXPECTED, Examined, examine, failure
from gdviz.checking.calling.functions import FAILURES, REQUIRED, Function, functions_among
from gdviz.checking.calling.watched import combined, recompiled, watch
from gdviz.checking.report import Finding, Listing, quoted
from gdviz.checking.watching.errors import CannotTell
from gdviz.checking.watching.sources import Source
from gdviz.common.errors import InputError
from gdviz.data.dataset import Dataset
from gdviz.descent.objectives.regression import Regression

_KINDS = ("loop", "end", "update", "gradient")
_SIGMOIDS = {"exp", "expit", "sigmoid", "e", "logaddexp"}


@contextmanager
def _quiet_and_repeatable() -> Iterator[None]:
    """A random start must be the same in every call. A notebook gets its own streams back."""
    states, unseeded = (random.getstate(), np.random.get_state()), np.random.default_rng
    setattr(np.random, "default_rng", lambda seed=None: unseeded(seed or 0))  # noqa: B010
    try:
        with (
            warnings.catch_warnings(action="ignore"),
            redirect_stdout(io.StringIO()),
            np.errstate(all="ignore"),
        ):
            yield
    finally:
        setattr(np.random, "default_rng", unseeded)  # noqa: B010
        random.setstate(states[0])
        np.random.set_state(states[1])


def _bench(functions: list[Function], dataset: Dataset, asked: Mapping[str, Any]) -> Bench:
    """Code with a sigmoid in it, given a y of two values, is logistic regression."""
    curved = any(function.uses & _SIGMOIDS for function in functions)
    model = "logistic" if curved and len(np.unique(dataset.y)) == 2 else "linear"
    run = baseline(dataset, {"model": model} | dict(asked))
    assert isinstance(run.objective, Regression)
    return Bench(run.objective, run.settings, frozenset(asked))


def _serves(helper: Examined, other: Examined) -> bool:
    handed = other.probe.call.fixed.values() if other.probe else ()
    return helper is not other and helper.function.body in [*other.function.reaches, *handed]


def _descents(examined: list[Examined]) -> list[Examined]:
    """Whole loops first. A helper may keep its own sign and scale, and a driver its own result."""
    stepping = [each for each in examined if each.probe and each.finding]
    loops = [each for each in stepping if each.probe and each.probe.kind == "loop"]
    stepping = [e for e in stepping if e.certain or not any(_serves(loop, e) for loop in loops)]
    stepping = [e for e in stepping if e in loops or not any(_serves(e, o) for o in stepping)]
    rank = {each: _KINDS.index(each.probe.kind) for each in stepping if each.probe}
    # Beside a descent, something of θ's shape that is not plainly a gradient may be anything.
    kept = [e for e in stepping if e.certain or rank[e] == min(rank.values()) or rank[e] < 3]
    return sorted(kept, key=rank.__getitem__)


def _placed(
    verdict: Finding, examined: list[Examined], bench: Bench, sources: Sequence[Source]
) -> Finding:
    """Only the call that the verdict is about is watched."""
    for each in examined:
        if each.probe and each.settings and each.finding is verdict:
            single = each.probe.call.style.container == "single rows"
            probe, settings = (
                each.probe if single else replace(each.probe, model=bench.model),
                each.settings,
            )
        elif each.cost and each.cost.finding is verdict:
            probe = each.cost.probe
            settings = probe.settings_for(bench.trials(probe)[-1])
        else:
            continue
        watched = watch(probe, settings, [each.function for each in examined], sources)
        return combined(verdict, each.certain or probe.kind == "cost", watched)
    return verdict


def _verdict(examined: list[Examined], bench: Bench, sources: Sequence[Source]) -> Finding:
    descents = _descents(examined)
    steps = [each.finding for each in descents if each.finding]
    costs = [each.cost for each in examined if each.cost]
    # A lone number may be called a wrong cost. Beside other work, it may be some other measure.
    costs = [
        c for c in costs if c.is_bowl or c.finding.ok or c.finding.mistakes or len(examined) == 1
    ]
    sums = [cost for cost in costs if cost.finding.mistakes == ["missing-mean"]]
    if sums and (steps or any(cost.finding.ok for cost in costs)):
        for cost in sums:
            cost.finding.headline = (
                f"{cost.probe.call.function.name} returns a sum, and not a mean."
            )
            cost.finding.ok, cost.finding.mistakes = True, []
        if len(sums) == len(costs):
            steps = [
                _as_a_sum(each, bench) if each.mistakes == ["missing-mean"] else each
                for each in steps
            ]
    findings = steps + [cost.finding for cost in costs]
    findings = [
        _placed(f, examined, bench, sources) if f is findings[0] or not f.ok else f
        for f in findings
    ]
    judged = [e.function for e in descents] + [cost.probe.call.function for cost in costs]
    reached = [body for function in judged for body in function.reaches]
    unseen = [
        each
        for each in examined
        if each.function.body not in reached and not each.finding and not each.cost
        if each.function.loops or len(each.function.inputs) > 3 or each.error
    ]
    failures = [failure(each.function.name, each.error) for each in unseen if each.error]
    failures.sort(key=lambda each: bool(each.why))
    updates = any(each.probe and each.probe.kind != "gradient" for each in descents)
    faults = [each for each in findings if not each.ok]
    if not faults and not updates and (unseen or not findings):
        if failures and (not findings or not failures[0].why):
            return failures[0]
        names = ", ".join(each.function.name for each in unseen or examined)
        raise InputError(
            f"No descent was seen in {names or 'this code'}: write a function like {EXPECTED}, "
            "or check a CSV of θ by step."
        )
    verdict = min(faults, key=lambda each: bool(each.why), default=findings[0])
    verdict.notes += [other.headline for other in findings if other is not verdict]
    left_out = [each for each in unseen if len(each.function.inputs) > 2]
    verdict.notes += [
        f"Left out: {each.function.name}, which could not be called." for each in left_out
    ]
    verdict.complete = all(each.complete for each in findings) and not left_out
    gradients = [e.probe for e in examined if e.probe and e.probe.kind == "gradient" and e.certain]
    if gradients and costs and gradients[0].model is bench.model:
        with suppress(*FAILURES):
            verdict.notes.append(against_differences(bench, gradients[0], costs[0].probe.call))
    probes = [e.probe for e in examined if e.probe] + [cost.probe for cost in costs]
    for probe in probes:
        with suppress(*FAILURES):
            if changed := probe.call.changes(
                probe.model, bench.trials(probe)[-1], probe.least_count, 1e30
            ):
                verdict.changes_arguments = True
                verdict.notes.append(
                    f"Beware: {probe.call.function.name} changes its argument "
                    f"{quoted(', '.join(changed))} in place, so a second run would start where the "
                    "first ended. Work on a copy."
                )
    return verdict


def _as_a_sum(finding: Finding, bench: Bench) -> Finding:
    """A summed gradient is right for a summed cost."""
    name = finding.headline.partition(":")[0]
    headline = f"{name}: its steps are right for a cost that is a sum, and match our run at m·α."
    settings = finding.settings and finding.settings | {
        "alpha": finding.settings["alpha"] * bench.model.rows
    }
    cleared: dict[str, Any] = dict.fromkeys(
        ("first_wrong_step", "expected", "actual", "line", "cell", "file")
    )
    return replace(finding, ok=True, headline=headline, mistakes=[], settings=settings, **cleared)


def _leave_globals_to_fill(functions: list[Function], sources: Sequence[Source]) -> None:
    """What the top level failed to set, perhaps for want of its data, is one more argument."""
    for source in sources:
        with suppress(CannotTell, SyntaxError):
            symbols = symtable(ast.unparse(source.tree()), "", "exec").get_symbols()
            names = {s.get_name() for s in symbols if s.is_assigned()} - vars(builtins).keys()
            for function, name in product(functions, names):
                function.namespace.setdefault(name, REQUIRED)


def check_functions(
    things: dict[str, Any],
    dataset: Dataset,
    asked: Mapping[str, Any],
    chosen: Collection[str] = (),
    sources: Sequence[Source] = (),
) -> Finding:
    """`things` are functions and classes by name. With any `chosen`, only those are checked."""
    _leave_globals_to_fill(functions_among(things), sources)
    # A program's functions were compiled to be watched, and trial calls are not.
    bodies = [body for each in functions_among(things) for body in each.reaches if sources]
    with recompiled(bodies, sources), _quiet_and_repeatable():
        finding = _check(things, dataset, asked, chosen, sources)
    for source in sources:
        if source.filename == finding.file:
            finding.file, finding.cell = source.file, source.cell or finding.cell
    finding.sources = finding.sources or [Listing(s.file, s.cell, s.text) for s in sources]
    return finding


def _check(
    things: dict[str, Any],
    dataset: Dataset,
    asked: Mapping[str, Any],
    chosen: Collection[str],
    sources: Sequence[Source],
) -> Finding:
    everything = functions_among(things)
    functions = [f for f in everything if not chosen or {f.name, *f.name.split(".")} & {*chosen}]
    if not functions and chosen:
        raise InputError(
            f"There is no {', '.join(chosen)}: it defines {', '.join(things) or 'nothing'}."
        )
    # What does no arithmetic and has no loop is not called: it may do anything with a number.
    functions = [f for f in functions if chosen or f.loops or "BINARY_OP" in f.operations]
    bench = _bench(everything, dataset, asked)
    helpers = [each.body for each in everything if not each.owner]
    examined = [examine(f, [h for h in helpers if h is not f.body], bench) for f in functions]
    return _verdict(examined, bench, sources)
