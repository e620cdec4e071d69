"""Decides, while a program runs, which loops are descents and when enough has been seen."""

import ast
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from gdviz.checking.judging.passes import passes_of, spread_at
from gdviz.checking.judging.recognising import Descent, descents
from gdviz.checking.judging.rules import Held, Rule, held_numbers, right_rules
from gdviz.checking.watching.errors import Stop, StopRun
from gdviz.checking.watching.recording import Loop, Recorder
from gdviz.checking.watching.recording_tree import WATCHER, Site, Sites
from gdviz.checking.watching.sources import Source

Instrument = Callable[[ast.Module, Source], ast.Module]
Run = Callable[[Instrument, dict[str, Any]], object]

PASSES = 101
_READS, _EPOCH_READS, _MOST_READS = 20_000, 80_000, 1_200_000
_REPEATS = 3  # Of one loop, as in a sweep of α, that are judged.
# Seconds for a descent to end by itself, and for any other loop. They are the processor's, which
# stand still while the computer sleeps.
_COAST, _PATIENCE = 0.1, 2.5


@dataclass
class Sighting:
    """A descent, and the right algorithm that explains it, if one does."""

    descent: Descent
    held: list[Held]
    rule: Rule | None
    others: list[Descent] = field(default_factory=list)  # Other readings, nearly as likely.
    beside: "Sighting | None" = None  # Another model that the same loop trains.

    @property
    def loop(self) -> Loop:
        return self.descent.path.passes[0].loop


def _slack(descent: Descent) -> float:
    """For a rounded e, or a tiny number that is added to guard a division."""
    reads = descent.path.flow.reads
    held = {site: read.value for site, read in reads.items() if isinstance(read.value, float)}
    sums = [site for site in reads if isinstance(getattr(site.node, "op", None), ast.Add)]
    added = [held[s] for site in sums for s in site.inner if s in held and not s.inner]
    tiny = [100 * value for value in added if 0 < value <= 1e-6 and descent.model != "linear"]
    return max([0, *tiny, *(2 * abs(v - np.e) for v in held.values() if abs(v - np.e) < 0.01)])


def _explained(readings: list[Descent]) -> Sighting | None:
    for each in readings:
        if each.evidence[1] < readings[0].evidence[1] - 2 or len(each.batches) < 2:
            break
        flow, held = each.path.flow, held_numbers(each)
        # Whatever else it carries into θ has to be the optimizer's.
        carries = any(slot in slot.parents for slot in flow.state)
        rules = right_rules(each, held, _slack(each))
        if rule := next((r for r in rules if "optimizer" in r.settings or not carries), None):
            # And whatever else starts down the gradient is a θ that the prediction leaves out.
            own = {slot.key for slot in flow.feeding}
            for more in readings:
                if {slot.key for slot in more.path.slots} > own and more.starts_downhill:
                    return Sighting(more, held_numbers(more), None)
            return Sighting(each, held, rule)
    return None


def sighting(loops: list[Loop], recorder: "Overseer", done: Any = ()) -> Sighting | None:
    passes = passes_of(loops, recorder.events)
    readings = descents(passes, recorder.readings, done) if len(passes) > 2 else []
    while readings and len(readings[0].batches) < 2:
        readings.pop(0)
    if seen := _explained(readings):
        done = {*done, *(slot.key for slot in seen.descent.path.flow.feeding)}
        beside = sighting(loops, recorder, done) if seen.rule else None
        seen.beside = beside if beside and _is_descent(beside) else None
        return seen
    return (
        Sighting(readings[0], held_numbers(readings[0]), None, readings[1:]) if readings else None
    )


def _is_descent(seen: Sighting) -> bool:
    return bool(seen.rule) or seen.descent.evidence[1] >= 2.2


def _strength(seen: Sighting) -> tuple[bool, float]:
    return bool(seen.rule), seen.descent.evidence[1]


class Overseer(Recorder):
    readings = 1200  # The most that are tried for one loop.
    until = np.inf  # When the whole run is given up.

    def __init__(self, sites: Sites, passes: int = PASSES, coast: float = _COAST) -> None:
        super().__init__(sites)
        self.passes, self.coast = passes, coast
        self.sightings: list[Sighting] = []
        self.doubts: list[Sighting] = []  # Loops that feed back, with no sign of being descent.
        self.ran: dict[Site, Loop] = {}
        self.gave_up: Site | None = None
        self.spread: Site | None = None  # Where a broadcast begins that makes a matrix of θ.
        self._ending: list[Loop] = []
        self._deadline, self._budget = 0.0, _READS
        self._looked: Counter[Site] = Counter()
        self._judged: Counter[Site] = Counter()

    def watch(self, run: Run, edit: Any = None, putting: Site | None = None) -> object:
        def instrument(tree: ast.Module, source: Source) -> ast.Module:
            return self.sites.instrument(edit(tree, source) if edit else tree, source, putting)

        try:
            return run(instrument, {WATCHER: self})
        except Stop:
            return None

    def goes_on(self, loop: Loop) -> bool:
        if time.process_time() > self.until:
            raise StopRun
        if self._judged[loop.site] >= _REPEATS and loop.count > 2:
            self._judged[loop.site] += 1
            if self._judged[loop.site] > 50:
                self._end(self.active[:], 0)  # Whatever keeps starting it would never stop.
            return False
        if self.on and self.reads > self._budget:
            outermost = len(self.active[0].starts) > 3
            self._budget *= 2
            self._look(self._recorded(), outermost or self.reads > _MOST_READS)
        elif self.on and len(loop.starts) == self.passes:
            if loop is self.active[0]:
                self._look(self._recorded(), True)
            elif not self._looked[loop.site]:
                self._look([loop.site], False)
        if loop in self._ending and time.process_time() >= self._deadline:
            self.gave_up = self.gave_up if self.sightings else loop.site
            return False
        return True

    def ended(self, loop: Loop) -> None:
        self.ran.setdefault(loop.site, loop)
        if self.on and not self.active:
            self._look(self._recorded(), True)
        elif self.on and len(loop.starts) > 2 and self._looked[loop.site] < 3:
            runs = sum(each.site is loop.site for each in self.loops[:200])
            if runs in (1, 3):
                self._look([loop.site], False)
        self._ending = [each for each in self._ending if each is not loop]
        self.on = not self._ending

    def _recorded(self) -> list[Site]:
        return list(dict.fromkeys(loop.site for loop in self.loops))

    def _look(self, sites: list[Site], last: bool) -> None:
        self._looked.update(sites)
        sites = [site for site in sites if self._judged[site] < _REPEATS]
        found: list[Sighting] = []
        for site in sites[::-1]:  # From the inside out.
            with np.errstate(all="ignore"):
                seen = sighting([each for each in self.loops if each.site is site][:3000], self)
            found[:0] = [seen] if seen else []
            if seen and seen.rule:
                break
        best = max(found, key=_strength, default=None)
        if best and _is_descent(best):
            if last or self._is_enough(best):
                self.accept(best)
            elif best.rule:  # It only wants more epochs.
                self._budget = max(self._budget, _EPOCH_READS)
        elif last:
            self.doubts += [best] if best else []
            firsts = (passes_of([loop], self.events)[0] for loop in self.loops[:5])
            self.spread = self.spread or next(filter(None, map(spread_at, firsts)), None)
            self._end(self.active[:1], _PATIENCE)

    def _is_enough(self, seen: Sighting) -> bool:
        descent = seen.descent
        if not seen.rule and not descent.evidence[0]:
            return False
        if descent.stochastic:
            epochs = {each.loop for each in descent.path.passes if each.loop.end is not None}
            return (len(descent.batches) > 4 and self.reads > _EPOCH_READS) or (
                bool(seen.rule) and len(epochs) > 2 and len(descent.batches) > 30
            )
        return len(descent.batches) > (2 if seen.rule else max(5, len(descent.features)))

    def accept(self, seen: Sighting) -> None:
        each: Sighting | None = seen
        while each:
            self.sightings.append(each)
            each = each.beside
        self._judged[seen.loop.site] += 1
        loops = [loop for loop in self.active if loop.site is seen.loop.site]
        if seen.descent.stochastic and seen.loop.parent in self.active:
            loops = self.active[self.active.index(seen.loop.parent) :]
        nodes = [node for loop in loops for node in ast.walk(loop.site.node)]
        open_ended = any(isinstance(node, ast.While | ast.Break | ast.Return) for node in nodes)
        self._end(loops, self.coast * (open_ended or any(e.length is None for e in loops)))

    def _end(self, loops: list[Loop], seconds: float) -> None:
        """Forget what was recorded, and give these loops so long to end by themselves."""
        self.pause()
        self._looked.clear()
        self._ending, self._budget, self.on = loops, _READS, not loops
        self._deadline = time.process_time() + seconds
