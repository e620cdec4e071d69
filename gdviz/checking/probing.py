"""Running a user's gradient, update or loop, and reading what it does as a claim about θ."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from time import monotonic
from typing import Any

import numpy as np

from gdviz.checking.calling import Caller, numbers, parts_of
from gdviz.checking.matching import Claim, arithmetic_slack, right_path
from gdviz.checking.mistakes import Faults, faulty_path, suspects
from gdviz.descent.settings import MAX_MAGNITUDE, Settings
from gdviz.kinds import Floats

_PATIENCE = 1.5  # Seconds spent on ever longer runs of one probe.
_ONE_BY_ONE = 24
_SEARCHED_STEPS = 200_000
_SEARCHED_FAULTY_STEPS = 2_000


def _claim(
    caller: Caller, settings: Settings, marks: list[int], thetas: list[Floats], by_epoch: bool
) -> Claim:
    array, steps = np.array(thetas), np.array(marks)
    single = bool((array.astype(np.float32) == array).all() and (array * 4096 % 1).any())
    slack = arithmetic_slack(
        np.vstack([settings.start_theta(array.shape[1]), array]), np.r_[0, steps], single
    )
    takes_alpha = "alpha" in caller.function.roles or caller.function.kind == "gradient"
    return Claim(caller.model, settings, steps, array, slack[1:], by_epoch, takes_alpha)


@dataclass(frozen=True, eq=False)
class Probe:
    """One way of calling a function and of reading its result."""

    caller: Caller
    reading: str
    method: str = "batch"
    by_epoch: bool = False
    extra_steps: int = 0  # A loop may make one update more or fewer than it is asked for.

    @property
    def may_shuffle(self) -> bool:
        return self.caller.function.random and self.method != "batch"

    def read(self, result: Any) -> Floats:
        return self.caller.readings(result).get(
            self.reading, np.full(self.caller.model.size, np.nan)
        )

    def _with_own_start(self, settings: Settings) -> Settings:
        if self.caller.function.takes_theta:
            return settings
        if "alpha" in self.caller.function.roles:  # A step this small leaves the start as it is.
            start = self.read(self.caller(replace(settings, alpha=1e-200), 2, 1e30))
        else:
            start = self.read(self.caller(settings, 0))
        start = np.where(np.abs(start) < 1e-100, 0, start)
        usable = (np.abs(start) < MAX_MAGNITUDE).all()
        return replace(settings, start=tuple(map(float, start)) if usable else "zeros")

    def observe(self, settings: Settings, steps: int) -> Claim:
        settings = self._with_own_start(replace(settings, method=self.method))
        function = self.caller.function
        marks = (
            max(1, -(-steps // settings.steps_per_epoch(self.caller.model.rows)))
            if self.by_epoch
            else steps
        )
        marks = max(marks, 2)
        if "iterations" in function.roles:
            return self._by_count(settings, marks)
        if function.kind == "loop":
            return self._by_search(settings)
        thetas, deadline = [settings.start_theta(self.caller.model.size)], monotonic() + _PATIENCE
        while (
            len(thetas) <= marks
            and (np.abs(thetas[-1]) < MAX_MAGNITUDE).all()
            and (len(thetas) < 3 or monotonic() < deadline)
        ):
            value = self.read(self.caller(replace(settings, start=tuple(thetas[-1]))))
            thetas.append(
                thetas[-1] - settings.alpha * value if function.kind == "gradient" else value
            )
        return _claim(self.caller, settings, list(range(1, len(thetas))), thetas[1:], self.by_epoch)

    def _by_count(self, settings: Settings, last: int) -> Claim:
        """Ask for 1, 2, 3… updates, then ever more, and close in on the first that is wrong."""
        seen: dict[int, Floats] = {}

        def look(mark: int) -> Claim:
            seen[mark] = self.read(self.caller(settings, mark - self.extra_steps))
            marks = sorted(seen)
            return _claim(self.caller, settings, marks, [seen[m] for m in marks], self.by_epoch)

        claim, deadline = look(1), monotonic() + _PATIENCE
        while (mark := int(claim.marks[-1])) < last and (mark < 2 or monotonic() < deadline):
            longer = look(min(mark + 1 if mark < _ONE_BY_ONE else int(1.5 * mark), last))
            if self._stopped_itself(longer):
                break
            claim = longer
        while claim.alpha_known and 0 < claim.matched < len(claim.marks):
            good, bad = claim.marks[claim.matched - 1 : claim.matched + 1]
            if bad - good == 1:
                break
            claim = look(int(good + bad) // 2)
        return claim

    def _stopped_itself(self, claim: Claim) -> bool:
        """Whether the last observation is an earlier step of the right run, where a test ended it."""
        if claim.matched != len(claim.marks) - 1 or not claim.alpha_known or claim.marks[-1] < 3:
            return False
        path = right_path(claim.model, claim.settings, np.arange(*claim.steps()[-2:]))
        return bool((np.abs(path - claim.thetas[-1]) <= claim.slack[-1]).all(axis=1).any())

    def _by_search(self, settings: Settings) -> Claim:
        """A loop that decides for itself when to stop must end somewhere on the path."""
        model, roles = self.caller.model, self.caller.function.roles
        if "tol" not in roles and "alpha" in roles:  # Slowly, so that it ends short of the minimum.
            settings = replace(settings, alpha=settings.alpha / 100)
        ends = [
            self.read(self.caller(settings, tol=tol))
            for tol in ((1e30, 1, 1e-2, 1e-4) if "tol" in roles else (0,))
        ]

        def placed(path: Floats, faults: Faults) -> Claim:
            found = {
                int(np.nanargmin(np.r_[np.abs(path - end).max(axis=1), 1e300])) % len(path): end
                for end in ends
            }
            marks = sorted(found.keys() - {0}) or [1]
            return replace(
                _claim(
                    self.caller, settings, marks, [found.get(m, ends[-1]) for m in marks], False
                ),
                faults=faults,
            )

        right = placed(right_path(model, settings, np.arange(_SEARCHED_STEPS // model.size)), {})
        singles = (
            f for f in suspects(settings, model.rows, True) if len(f) == 1 and not right.holds
        )
        faulty = (
            placed(faulty_path(model, settings, f, _SEARCHED_FAULTY_STEPS), f) for f in singles
        )
        return replace(next((claim for claim in faulty if claim.holds), right), faults={})


def probes(caller: Caller, result: Any, methods: list[str]) -> Iterator[Probe]:
    function = caller.function
    for method in methods:
        for reading in caller.readings(result):
            counted = "iterations" in function.roles
            for by_epoch in (
                (False,)
                if method == "batch"
                else (True, False)
                if counted
                else (function.kind == "update",)
            ):
                for extra in (0, -1, 1) if counted else (0,):
                    yield Probe(caller, reading, method, by_epoch, extra)


def is_broadcast(caller: Caller, result: Any, settings: Settings) -> bool:
    """Whether a result holds a θ or gradient for each row, as m × m residuals would give."""
    model = caller.model
    if model.rows > 3_000:
        return False
    for theta in (settings.start_theta(model.size), np.zeros(model.size), np.ones(model.size)):
        x, y, predictions = model.batch(theta, slice(None))
        errors = predictions[:, None] - y
        gradients = [x.T @ each / model.rows for each in (errors, errors.T)]
        wanted = [*gradients, *(theta[:, None] - settings.alpha * g for g in gradients)]
        for value in map(numbers, [result, *parts_of(result).values()]):
            if (
                value is not None
                and value.shape == x.T.shape
                and any(np.allclose(value, w, rtol=1e-7, atol=0) for w in wanted)
            ):
                return True
    return False
