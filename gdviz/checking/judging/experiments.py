"""Runs a program again with one thing changed, to prove that the fault lies there."""

import ast
import time
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from gdviz.checking.judging.overseeing import Overseer, Run, Sighting
from gdviz.checking.judging.quantities import COST, THETA, Quantity
from gdviz.checking.judging.rows import rows_of
from gdviz.checking.judging.suspects import Search
from gdviz.checking.watching.errors import StopRun
from gdviz.checking.watching.recording import Loop
from gdviz.checking.watching.recording_tree import Site, Sites, place
from gdviz.checking.watching.recording_values import refilled
from gdviz.checking.watching.sources import Source
from gdviz.common.types import Floats

_SECONDS = 6  # Of the processor's time, for all the experiments of one check.
_MOVABLE = ast.Assign | ast.AugAssign | ast.Return | ast.Break | ast.For


def _names(statements: list[Any], use: type) -> set[str]:
    nodes: list[Any] = [node for each in statements for node in ast.walk(each)]
    used = [node for node in nodes if isinstance(getattr(node, "ctx", None), use)]
    return {ast.unparse(node).partition("[")[0] for node in used}


@dataclass
class Move:
    """Some statements taken across the start or the end of a loop."""

    loop: Site
    inward: bool
    at_end: bool
    count: int
    skip: int = 0  # Statements that lie between them and the loop.
    moved: Any = None

    @property
    def advice(self) -> str:
        where = "inside" if self.inward else "after" if self.at_end else "before"
        what = (
            f"It and the next {'line' if self.count == 2 else 'lines'} belong"
            if self.count > 1
            else "It belongs"
        )
        return (
            f"{what} {where} the loop of line {self.loop.line} (tried: the steps are then right)."
        )

    def __call__(self, tree: ast.Module, source: Source) -> ast.Module:
        wanted = place(self.loop.node, self.loop.source)
        blocks = (getattr(n, part, None) for n in ast.walk(tree) for part in ("body", "orelse"))
        for block in [each for each in blocks if isinstance(each, list)]:
            for at, loop in enumerate(block):
                if place(loop, source) == wanted:
                    self._make(block, at, loop.body)
                    return tree
        return tree

    def _could_help(self, taken: list[Any], body: list[Any]) -> bool:
        """Each run of the program takes time, and most moves can be ruled out by reading it."""
        rest = [each for each in body if each not in taken]
        counter = _names([getattr(self.loop.node, "target", ast.Pass())], ast.Store)
        changing = _names(rest, ast.Store) | counter
        reads, writes = _names(taken, ast.Load), _names(taken, ast.Store)
        if self.inward:
            # What an outer loop works out afresh for an inner one may be meant to lag.
            follows = reads & changing and (self.at_end or not self.loop.nested)
            return bool(follows or (not self.at_end and writes & changing))
        return not reads & (counter if self.at_end else changing - writes)

    def _make(self, block: list[Any], at: int, body: list[Any]) -> None:
        origin, first = body, len(body) - self.count if self.at_end else 0
        if self.inward:
            origin, first = block, at + 1 if self.at_end else at - self.skip - self.count
        taken = origin[first : first + self.count] if first >= 0 else []
        fine = all(isinstance(each, _MOVABLE) for each in taken) and len(taken) == self.count
        if fine and (self.inward or len(body) > self.count) and self._could_help(taken, body):
            self.moved = taken
            del origin[first : first + self.count]
            to = (len(body) if self.at_end else 0) if self.inward else at + self.at_end
            (body if self.inward else block)[to:to] = taken


def moves_round(loop: Site) -> Iterator[Move]:
    for count in (1, 2, 3):
        yield from (
            Move(loop, inward, end, count) for inward in (False, True) for end in (True, False)
        )
    yield from (Move(loop, True, False, count, skip) for skip in (1, 2, 3) for count in (1, 2))


class _Retrial(Overseer):
    """Stops at the first descent that is within a loop or round it."""

    readings = 120

    def __init__(self, sites: Sites, loop: Site) -> None:
        super().__init__(sites, 8, 0)
        self.about = loop
        self.found: Sighting | None = None

    def ended(self, loop: Loop) -> None:
        super().ended(loop)
        if not self.active and self.about in self.ran and not self.sightings:
            raise StopRun

    def goes_on(self, loop: Loop) -> bool:
        return (self.on or bool(self.sightings) or self.about not in self.ran) and super().goes_on(
            loop
        )

    def accept(self, seen: Sighting) -> None:
        made = {event.site for event in seen.descent.path.passes[1].events}
        if self.about in {*made, seen.loop.site, seen.loop.parent and seen.loop.parent.site}:
            self.found = seen
            raise StopRun
        super().accept(seen)


class _Again(Overseer):
    """Stops at the first descent of one loop."""

    def __init__(self, sites: Sites, loop: Site) -> None:
        super().__init__(sites, 8, 0)
        self.about = loop

    def accept(self, seen: Sighting) -> None:
        super().accept(seen)
        if seen.loop.site is self.about:
            self.sightings = [seen]
            raise StopRun


class _Putting(Overseer):
    """Puts numbers in at one place in one pass, and stops when that pass has had its effect."""

    def __init__(self, sites: Sites, search: Search, numbers: list[float]) -> None:
        super().__init__(sites, coast=0)
        self.path, self.step, self.numbers = search.descent.path, search.step, numbers
        self.passes_begun = self.since = 0
        self.theta: Floats | None = None

    def goes_on(self, loop: Loop) -> bool:
        first = self.path.passes[0].loop
        if loop.site is first.site and loop.number >= first.number:
            self.passes_begun += 1
            if self.passes_begun == self.step + 3:
                self.ended(loop)
            self.since = len(self.events)
        return bool(self.passes_begun) or super().goes_on(loop)

    def ended(self, loop: Loop) -> None:
        if not self.passes_begun:
            super().ended(loop)
        elif self.passes_begun > self.step + 1 and loop.site is self.path.passes[0].loop.site:
            reads = [read for event in self.events[self.since :] for read in event.reads]
            found = [[r for r in reads if r.site is s.key[0]][s.key[1] :] for s in self.path.slots]
            if all(found):
                self.theta = np.concatenate([np.ravel(each[0].value) for each in found])
            raise StopRun

    def put(self, things: Any) -> Any:
        return refilled(things, self.numbers) if self.passes_begun == self.step + 1 else things

    def gave(self, number: int, thing: Any) -> Any:
        return super().gave(number, self.put(thing) if self.sites[number] is self.site else thing)

    site: Site | None = None


class Laboratory:
    def __init__(self, run: Run, sites: Sites) -> None:
        self.run, self.sites, self.deadline = run, sites, time.process_time() + _SECONDS
        self._in_vain: set[tuple] = set()

    def _try(self, watcher: Overseer, edit: Any = None, putting: Site | None = None) -> None:
        if time.process_time() < self.deadline:
            watcher.until = self.deadline + _SECONDS / 2
            try:
                watcher.watch(self.run, edit, putting)
            except Exception:  # The change has broken the program.
                return

    def mended_by(self, move: Move) -> Sighting | None:
        """The right descent that the program makes once some statements are moved."""
        move(move.loop.source.tree(), move.loop.source)
        key = move.loop, move.inward, move.at_end, move.count, move.skip
        if not move.moved or key in self._in_vain:
            return None
        self._try(trial := _Retrial(self.sites, move.loop), move)
        seen = trial.found
        if not seen or not seen.rule or seen.rule.alpha is None:
            self._in_vain.add(key)
            return None
        rows = rows_of(seen.descent, trial.events)
        return None if rows.left_out or rows.unpaired else seen

    def again(self, loop: Site) -> Overseer | None:
        self._try(trial := _Again(self.sites, loop))
        return trial if [seen.loop.site for seen in trial.sightings] == [loop] else None

    def _step_with(self, search: Search, site: Site, numbers: Floats) -> Any:
        trial = _Putting(self.sites, search, numbers.tolist())
        trial.site = site
        self._try(trial, putting=site)
        return trial.theta

    def right_value(self, search: Search, site: Site, new: Floats) -> tuple[Quantity, float] | None:
        """The multiple of a quantity that, put in at a place, makes the step lead to `new`."""
        given, at = given_at(search, site), search.known.steps.index(search.step)
        fitting = [
            (each, value)
            for each in search.known.all
            if each.stage not in (THETA, COST)
            if (value := np.ravel(each.values[at])).size == given.size
        ]
        # Nothing but a value that moves with θ can prove anything about θ.
        fitting.sort(key=lambda pair: pair[0].about is not None and not search.wrong[pair[0].about])
        close = (
            1e3 * search.descent.path.tolerance * np.abs(new - search.descent.thetas[search.step])
        )
        tried: list[Floats] = []
        for quantity, value in fitting:
            if len(tried) > 7 or any(np.array_equal(value, each) for each in tried):
                continue
            tried.append(value)
            if (once := self._step_with(search, site, value)) is None:
                return None
            if (np.abs(once - new) <= close).all():
                return quantity, 1.0
            twice = self._step_with(search, site, 2 * value)
            if twice is not None and (change := twice - once).any() and quantity.stage > COST - 2:
                factor = 1 + (new - once) @ change / (change @ change)
                reached = (np.abs(once + (factor - 1) * change - new) <= close).all()
                if reached and search.known.is_usual(factor):
                    return quantity, float(factor)
        return None


def given_at(search: Search, site: Site) -> Floats:
    """All that a statement gave in the first wrong pass."""
    events = [e for e in search.descent.path.passes[search.step].events if e.site is site]
    values = [np.ravel(value) for event in events for value in event.values if value is not None]
    return np.concatenate([[], *values])
