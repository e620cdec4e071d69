"""Checking a user's functions: which to call, how, and what their results add up to."""

import inspect
import io
import re
import traceback
import warnings
from collections.abc import Callable, Collection, Iterator
from contextlib import nullcontext, redirect_stdout
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from gdviz.checking.calling import Caller, Style, numbers, parts_of, styles
from gdviz.checking.matching import Claim, best_reading, explained, finding, with_inferred_alpha
from gdviz.checking.mistakes import CONVENTION, cost_variants
from gdviz.checking.probing import Probe, is_broadcast, probes
from gdviz.checking.report import Finding
from gdviz.checking.signatures import KINDS, Function, describe_function
from gdviz.descent.regression import Regression
from gdviz.descent.run import Run
from gdviz.descent.settings import Settings
from gdviz.descent.suggest import suggest_alpha
from gdviz.errors import InputError
from gdviz.result import describe
from gdviz.text import number, vector

EXPECTED = (
    "compute_cost(X, y, theta), compute_gradient(X, y, theta), update(X, y, theta, alpha) "
    "or gradient_descent(X, y, theta, alpha, num_iters)"
)
_USUAL_STEPS = 100
_MOST_ROWS = 2_000  # Homework loops over rows in Python, and a mistake shows as well on these.
Habits = dict[str, dict[str, Any]]  # By function: the arguments that its own script passed.


class TooSlow(BaseException):
    """Raised in the user's code when its time is up. `except Exception` does not catch it."""


def where_it_failed(error: BaseException) -> str:
    ours = re.compile(r"site-packages|[/\\]gdviz[/\\]|[/\\]lib[/\\]python|^<frozen")
    frames = [f for f in traceback.extract_tb(error.__traceback__) if not ours.search(f.filename)]
    place = f" at line {frames[-1].lineno}, `{frames[-1].line}`" if frames else ""
    if isinstance(error, TooSlow):
        return f"ran out of time{place}: is there an endless loop?"
    return f"raised {type(error).__name__}{place}: {str(error)[:200]}"


def _like_rows(model: Regression, settings: Settings) -> Regression:
    """Data whose rows are all alike, so that their order cannot matter."""
    row = int(np.argmax(np.abs(model.table).min(axis=1)))  # One with no zero to hide a term.
    x, y = np.tile(model.table[row, 1:], (model.rows, 1)), np.full(model.rows, model.table[row, 0])
    data = replace(model.dataset, x=x, y=y, x_names=model.feature_names, lines=model.lines)
    return Regression(data, replace(settings, scale="none", degree=1, validation=0))


@dataclass
class _Examiner:
    model: Regression
    settings: Settings
    given: frozenset[str]
    helpers: dict[str, Callable[..., Any]]
    guard: Callable[[], Any]
    habits: Habits

    def methods(self, function: Function) -> list[str]:
        if function.kind == "gradient":
            return ["batch"]
        if "batch_size" in function.roles:
            return [self.settings.method if "method" in self.given else "minibatch"]
        named = "sgd" if re.search(r"sgd|stoch", function.name, re.IGNORECASE) else "batch"
        stated = [self.settings.method] if self.given & {"method", "batch_size"} else []
        return list(dict.fromkeys([*stated, named, "batch", "sgd"]))

    def trials(self, function: Function, method: str) -> Iterator[Settings]:
        """As the user asked; then from elsewhere and with a penalty, since zeros hide faults."""
        settings = replace(self.settings, method=method)
        if "alpha" not in self.given:
            settings = replace(settings, alpha=suggest_alpha(self.model, settings))
        yield settings
        elsewhere = tuple(np.resize([1.5, -0.7, 0.4], self.model.size))
        if function.takes_theta:
            yield replace(settings, start=elsewhere)
        if "lam" in function.roles:
            yield replace(settings, start=elsewhere, lam=settings.lam or 2.0)

    def callers(self, function: Function, settings: Settings) -> list[tuple[Caller, Any]]:
        """The styles that it runs in, with its result. If there is none, its likeliest error."""
        working, errors = [], []
        for style in styles(function, self.model.size):
            model = _like_rows(self.model, settings) if style.one_row else self.model
            caller = Caller(function, style, model, self.helpers, self.guard)
            try:
                working.append((caller, caller(settings, 1, 1e30)))
            except (Exception, SystemExit) as error:
                errors.append(error)
        if not working:
            # An error of shape may be ours, for passing the wrong one.
            raise min(
                errors, key=lambda error: isinstance(error, ValueError | IndexError | TypeError)
            )
        return working

    def own_style(self, caller: Caller) -> Caller | None:
        """With the shapes and the integer θ that the user's own script passes, if they differ."""
        passed, roles = self.habits.get(caller.function.name, {}), caller.function.roles
        y, theta = (passed.get(roles.get(role, "")) for role in ("y", "theta"))
        style: Style = caller.style
        if isinstance(y, np.ndarray) and y.shape[1:] in ((), (1,)):
            style = replace(style, y_shape="column" if y.ndim == 2 else "flat")
        if isinstance(theta, np.ndarray) and theta.shape[1:] in ((), (1,)):
            shape = "column" if theta.ndim == 2 else "flat"
            style = replace(style, theta_shape=shape, integer_theta=theta.dtype.kind == "i")
        return (
            None
            if style == caller.style or style.container != "arrays"
            else replace(caller, style=style)
        )

    def stepping(self, function: Function) -> tuple[Finding, Probe | None]:
        methods = self.methods(function)
        # Away from zero, where different readings of the result give different numbers.
        *_, telling = (s for s in self.trials(function, methods[0]) if s.lam == self.settings.lam)
        callers = self.callers(function, telling)
        candidates = [p for caller, result in callers for p in probes(caller, result, methods)]
        candidates.sort(key=lambda probe: (probe.extra_steps != 0, methods.index(probe.method)))
        probe = self._identify(candidates, telling)
        if probe is None or not probe.observe(telling, 2).holds:
            crossed = next((c for c, result in callers if is_broadcast(c, result, telling)), None)
            if crossed:
                return _broadcast(function), None
        if probe is None:
            raise InputError(
                f"{function.name} returns no θ of {self.model.size} numbers. Expected is a function like {EXPECTED}."
            )
        result = self._judge(probe)
        if probe.may_shuffle and not (result.ok or result.mistakes):
            result = self._judge(self._on_like_rows(probe))  # Its first draws fell in file order.
        if function.kind == "update" and not (result.ok or result.mistakes):
            # It may be a whole loop, with its number of steps written in.
            looped, _ = self.stepping(replace(function, kind="loop"))
            result = looped if looped.ok or looped.mistakes else result
        return result, probe

    def _on_like_rows(self, probe: Probe) -> Probe:
        return replace(probe, caller=replace(probe.caller, model=_like_rows(self.model, self.settings)))

    def _identify(self, candidates: list[Probe], settings: Settings) -> Probe | None:
        """The reading under which the code is right; failing that, known to be wrong; or nearest."""
        tried: list[tuple[Probe, Claim]] = []
        for unordered in (False, True):
            for probe in candidates:
                if unordered:
                    if not probe.may_shuffle:
                        continue
                    probe = self._on_like_rows(probe)
                try:
                    claim = with_inferred_alpha(probe.observe(settings, 2))
                except (Exception, SystemExit):
                    continue
                if claim.holds and (claim.alpha_known or len(claim.marks) > 1):
                    return probe
                if not probe.extra_steps and not any(
                    _same_claim(claim, other) for _, other in tried
                ):
                    tried.append((probe, claim))
        known = (
            p
            for pairs in (False, True)
            for p, claim in tried[: 8 if pairs else 60]
            if explained(claim, pairs)
        )
        nearest = min(
            tried,
            key=lambda t: (-t[1].matched, np.abs(t[1].thetas[0] - t[1].path[0]).sum()),
            default=(None,),
        )
        return next(known, nearest[0])

    def _judge(self, probe: Probe) -> Finding:
        caller, function = probe.caller, probe.caller.function
        steps = self.settings.steps if self.given & {"steps", "epochs"} else _USUAL_STEPS
        trials = list(self.trials(function, probe.method))
        results = []
        for settings in trials:
            if caller.style.one_row and "rows" not in function.roles:
                settings = replace(settings, lam=0.0)  # One row cannot tell the function m.
            results.append(self._result(probe, settings, steps if not results else min(steps, 12)))
            if not results[-1].ok:
                break
        if results[-1].ok and (own := self.own_style(caller)):
            zeros = replace(trials[0], start="zeros")
            if is_broadcast(own, own(zeros), zeros):
                return _broadcast(function)
            habitual = self._result(
                replace(probe, caller=own), zeros, 1 if function.kind != "loop" else 12
            )
            results += [habitual] if set(habitual.mistakes) - {CONVENTION} else []
        result = results[0] if results[-1].ok else results[-1]
        result.headline = f"{function.name}: {result.headline[0].lower()}{result.headline[1:]}"
        result.notes.insert(
            0,
            f"{function.name}({', '.join(function.roles.values())}) was called with {caller.style}, and {'the gradient' if function.kind == 'gradient' else 'θ'} was read from {probe.reading}.",
        )
        if probe.extra_steps:
            result.notes.append(
                f"It makes one update {'more' if probe.extra_steps > 0 else 'fewer'} than it is asked for."
            )
        if caller.model is not self.model:
            result.settings, result.steps, result.thetas = None, result.steps, []
            if not caller.style.one_row:
                result.notes.append(
                    "It draws its rows at random, so it was run on rows that are all alike, where order cannot matter. That checks the update and the batching, but not the shuffle itself."
                )
        if caller.changed:
            result.changes_arguments = True
            result.notes.append(
                f"Beware: {function.name} changes its argument {', '.join(sorted(caller.changed))} in place, so a second run would start where the first ended. Work on a copy."
            )
        return result

    def _result(self, probe: Probe, settings: Settings, steps: int) -> Finding:
        claim = best_reading([probe.observe(settings, steps)])
        result, chosen = finding(claim), "" if "alpha" in self.given else " (chosen for the check)"
        how = describe(claim.settings) + (
            chosen if claim.alpha_known else " (inferred from your numbers)"
        )
        result.notes.append(
            f"It was compared with: {how}, from {vector(claim.settings.start_theta(claim.model.size))}."
        )
        return result

    def cost(self, function: Function) -> tuple[Finding, Callable[[Settings], float]]:
        trials = list(self.trials(function, "batch"))
        judged = [
            self._judge_cost(caller, trials) for caller, _ in self.callers(function, trials[-1])
        ]
        result, caller = min(judged, key=lambda pair: (not pair[0].ok, not pair[0].mistakes))
        if result.ok and (own := self.own_style(caller)):
            habitual, _ = self._judge_cost(
                replace(own, style=replace(own.style, integer_theta=False)), trials
            )
            result = habitual if habitual.mistakes else result
        result.notes.append(
            f"{function.name}({', '.join(function.roles.values())}) was called with {caller.style}."
        )
        return result, lambda settings: _scalar(caller(settings))

    def _judge_cost(self, caller: Caller, trials: list[Settings]) -> tuple[Finding, Caller]:
        name, model, agreed, wrong = caller.function.name, caller.model, np.True_, None
        for settings in trials:
            theta, lam = (
                settings.start_theta(model.size),
                settings.lam * ("lam" in caller.function.roles),
            )
            variants, value = list(cost_variants(model, theta, lam)), _scalar(caller(settings))
            close = np.isclose(
                [v for *_, v in variants], value, rtol=1e-6, atol=1e-12 * variants[0][2]
            )
            agreed = agreed & close
            if wrong is None and not any(
                ok and not v[0] for ok, v in zip(np.atleast_1d(agreed), variants, strict=True)
            ):
                wrong = (
                    f"θ = {vector(theta)}" + f" with λ = {number(lam)}" * bool(lam),
                    variants[0][2],
                    value,
                )
        mistake, meaning, _ = variants[int(np.argmax(agreed))]
        if wrong is None:
            return Finding(True, f"{name} is right: it returns {meaning}."), caller
        mistakes = [mistake] if mistake and agreed.any() else []
        headline = f"{name} is wrong at {wrong[0]}: {mistakes[0] if mistakes else 'no known pattern fits'}."
        return Finding(False, headline, mistakes, None, [wrong[1]], [wrong[2]]), caller

    def against_differences(self, gradient: Probe, cost: Callable[[Settings], float]) -> str:
        *_, settings = self.trials(gradient.caller.function, "batch")
        theta, name = settings.start_theta(self.model.size), gradient.caller.function.name
        # A central difference is exact on a quadratic, so the step can be large.
        slopes = np.array(
            [
                cost(replace(settings, start=tuple(theta + h)))
                - cost(replace(settings, start=tuple(theta - h)))
                for h in np.eye(len(theta)) / 2
            ]
        )
        theirs = gradient.read(gradient.caller(settings))
        ratio = float(theirs @ slopes / (slopes @ slopes))
        if not np.allclose(theirs, ratio * slopes, rtol=1e-6, atol=1e-7 * np.abs(slopes).max()):
            return f"{name} gives {vector(theirs)}, but finite differences of your own cost give {vector(slopes)}."
        if abs(ratio - 1) < 1e-6:
            return f"{name} agrees with finite differences of your own cost."
        return f"{name} is {number(ratio, 4)} times the finite differences of your own cost."


def _same_claim(first: Claim, second: Claim) -> bool:
    alike = (first.settings, first.by_epoch, first.model.dataset.y[-1]) == (
        second.settings,
        second.by_epoch,
        second.model.dataset.y[-1],
    )
    return alike and np.array_equal(first.thetas, second.thetas)


def _broadcast(function: Function) -> Finding:
    return Finding(
        False, f"{function.name}: step 1 is the first wrong step: broadcast.", ["broadcast"], 1
    )


def _scalar(result: Any) -> float:
    values = map(numbers, [result, *parts_of(result).values()])
    return next(
        (float(value.item()) for value in values if value is not None and value.size == 1), np.nan
    )


def _recognised(things: dict[str, Any], chosen: Collection[str]) -> list[Function]:
    usable = {n: t for n, t in things.items() if hasattr(t, "fit") or not inspect.isclass(t)}
    functions = [describe_function(name, thing, name in chosen) for name, thing in usable.items()]
    return sorted((f for f in functions if f.kind), key=lambda f: KINDS.index(str(f.kind)))


def _examine(examiner: _Examiner, functions: list[Function]) -> Finding:
    results: list[tuple[Function, Finding]] = []
    gradient = cost = None
    for function in functions:
        try:
            if function.unknown:
                raise InputError(
                    f"It is not clear what {function.name} wants for {function.unknown[0]}. Give it a default, or write a function like {EXPECTED}."
                )
            if function.kind == "cost":
                result, cost = examiner.cost(function)
            else:
                result, probe = examiner.stepping(function)
                gradient = probe if function.kind == "gradient" else gradient
        except InputError as error:
            if function is functions[-1] and not results:
                raise
            results += (
                [(function, Finding(True, f"{function.name} was left out. {error}"))]
                if results
                else []
            )
            continue
        except (Exception, SystemExit, TooSlow) as error:
            result = Finding(False, f"{function.name} {where_it_failed(error)}")
            if isinstance(error, TooSlow):
                return result
        results.append((function, result))

    # Under a loop that is right, a helper may keep its own sign, scale or shapes.
    top, main = results[0]
    faults = (
        r
        for f, r in results
        if not r.ok
        and (
            f.kind == top.kind
            or (f.kind == "cost" and r.expected)
            or any(m.startswith("penal") for m in r.mistakes)
        )
    )
    verdict = next(faults, main)
    verdict.notes += [
        r.headline for _, r in results if r is not verdict and (r.ok or not verdict.ok)
    ]
    verdict.changes_arguments = any(r.changes_arguments for _, r in results)
    if gradient and cost and not gradient.caller.style.one_row:
        verdict.notes.append(examiner.against_differences(gradient, cost))
    return verdict


@np.errstate(all="ignore")
def check_functions(
    things: dict[str, Any],
    run: Run,
    given: frozenset[str],
    chosen: Collection[str] = (),
    guard: Callable[[], Any] = nullcontext,
    habits: Habits | None = None,
) -> Finding:
    """`things` are functions and classes by name. With any `chosen`, only those are checked."""
    model, settings = run.objective, run.settings
    assert isinstance(model, Regression)
    known = _recognised(things, chosen)
    functions = [f for f in known if f.name in chosen or not chosen]
    if not functions:
        found = f"Found {', '.join(things)}, but none" if things else "There is no function that"
        raise InputError(f"{found} takes X and y as expected: write one like {EXPECTED}.")
    if model.rows > _MOST_ROWS:
        data, kept = model.dataset, slice(_MOST_ROWS)
        model = Regression(
            replace(data, x=data.x[kept], y=data.y[kept], lines=data.lines[kept]), settings
        )
    if "batch_size" not in given:  # One that leaves a short last batch.
        size = next((s for s in range(max(2, model.rows // 4), model.rows) if model.rows % s), 1)
        settings = replace(settings, batch_size=size)
    helpers = {f"{f.kind}_function": f.call for f in reversed(known)}
    # Their prints and NumPy's complaints about our trial shapes are no part of the answer.
    with warnings.catch_warnings(), redirect_stdout(io.StringIO()):
        warnings.simplefilter("ignore")
        result = _examine(
            _Examiner(model, settings, given, helpers, guard, habits or {}), functions
        )
    if model is not run.objective:
        result.settings, result.thetas = None, []
        result.notes.append(f"Only the first {_MOST_ROWS:,} rows were used.")
    return result
