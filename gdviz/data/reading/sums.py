"""Tests rows against the sums and means of the runs of rows beside them."""

import math

import numpy as np

from gdviz.common.types import Floats, Ints
from gdviz.data.reading.stored import spread

SMALL = 3000  # Rows that can all be tested in a moment.
_NEAR = 40
# How likely a match may be by chance: with a word such as Total, a missing label, other such
# rows or a place at the edge under a name of its own, or nothing at all.
WORD, HINT, SETTING, NOTHING = 0.05, 0.005, 0.003, 0.0003


def _resolution(values: Floats) -> float:
    """The largest step that all the values are multiples of."""
    values = np.abs(values[np.abs(values) < 1e15])
    for decimals in range(7):
        scaled = values * 10**decimals
        if (np.abs(scaled - scaled.round()) <= 1e-12 * scaled).all() and (scaled < 1e15).all():
            return float(np.gcd.reduce(scaled.round().astype(int), initial=0) or 1) / 10**decimals
    return 1e-9 * float(values.max())


class Sums:
    """`found` are the summary rows so far, which no run includes."""

    def __init__(self, columns: list[Floats], skipped: list[int]) -> None:
        self.columns, self.skipped, self.count = columns, skipped, len(columns[0])
        self.found: set[int] = set()
        some = [spread(column[1:-2] if self.count > 8 else column) for column in columns]
        self.steps = np.array([*map(_resolution, some)])
        self.rounding = 10 ** np.floor(np.log10(np.minimum(self.steps, 1)) + 1e-9) / 2
        self.sample = np.column_stack(some)
        known = [np.sort(part[~np.isnan(part)]) for part in some]
        self.spreads = np.array(
            [p[-1 - len(p) // 5] - p[len(p) // 5] if len(p) else 0 for p in known]
        )

    def peaks(self, count: int) -> list[int]:
        """Those of the first rows that are the sum of a short run, in two columns or more."""
        sizes, peaks = np.arange(2, _NEAR)[:, None], []
        for start in range(0, count, SMALL):
            first, hits = max(start - _NEAR, 0), np.zeros((), int)
            for column, rounding in zip(self.columns, self.rounding, strict=True):
                part = np.nan_to_num(column[first : min(start + SMALL + _NEAR, count)])
                padded = np.pad(part, _NEAR + 1).cumsum()
                at = np.arange(len(part)) + _NEAR + 1
                runs = np.vstack(
                    [padded[at - 1] - padded[at - 1 - sizes], padded[at + sizes] - padded[at]]
                )
                hits = hits + (
                    (np.abs(runs - part) < 4 * rounding) & (np.abs(part) > 20 * rounding)
                )
            peaks += (first + np.flatnonzero(hits.max(0) >= max(2, len(self.columns) / 2))).tolist()
        return peaks

    def outweighs(self, row: int) -> bool:
        others = [row, *self.found, *self.skipped]
        parts = [(column[row], np.delete(column, others)) for column in self.columns]
        over = [value >= 0.98 * np.nansum(rest) > 0 for value, rest in parts if value == value]
        return 2 * int(sum(over)) >= len(over) > 0

    def confirm(self, suspects: dict[int, float], keep: bool = True) -> set[int]:
        """Adds those whose match is less likely by chance than their limit."""
        found, rows = set(self.found), sorted(suspects.keys() - self.found - {*self.skipped})
        # Rows far from any suspect are added up once, so a long table costs no more than a short.
        near = np.add.outer(np.array(rows, int), np.arange(-_NEAR, _NEAR + 2)).ravel()
        out = np.array([*found, *self.skipped], int)
        cuts = np.unique(np.concatenate([[0], near, out, out + 1]).clip(0, self.count - 1))
        sums, sizes = np.zeros((2, len(cuts), len(self.columns)))
        for place, column in enumerate(self.columns):
            sums[:, place], sizes[:, place] = (
                np.add.reduceat(column, cuts),
                np.diff(cuts, append=self.count),
            )
            for at in np.flatnonzero(np.isnan(sums[:, place])).tolist():
                part = column[cuts[at] : cuts[at] + int(sizes[at, place])]
                known = part == part
                sums[at, place], sizes[at, place] = part.sum(where=known), np.count_nonzero(known)
        used = ~np.isin(cuts, out) & sizes.any(1)
        for _ in range(3):  # A total of totals may come before them or after.
            before = len(found)
            for row in rows:
                at = int(cuts.searchsorted(row))
                if used[at] and self._chance(at, sums, sizes, used, suspects[row]) < suspects[row]:
                    used[at] = False
                    found.add(row)
            if len(found) == before:
                break
            rows.reverse()
        new = found - self.found
        self.found = found if keep else self.found
        return new

    def _chance(
        self, at: int, sums: Floats, sizes: Floats, used: np.ndarray, limit: float
    ) -> float:
        """How likely it is that a row of data would match some run as well as this one does."""
        reach = len(used) if min(at, len(used) - at) < 3 or len(used) < SMALL else 10 * _NEAR
        above = at - 1 - np.flatnonzero(used[max(at - reach, 0) : at][::-1])
        below = at + 1 + np.flatnonzero(used[at + 1 : at + reach])
        sides: list[Ints] = [side for side in (above, below) if len(side)]
        if not sides:
            return 1
        value, at_edge = np.where(sizes[at], sums[at], np.nan), len(sides) == 1
        total, size = (
            np.vstack([part[side].cumsum(0) for side in sides]) for part in (sums, sizes)
        )
        # A run is natural if it ends with the table or at another summary.
        natural = np.concatenate([np.abs(np.diff(side, append=-9)) > 1 for side in sides])
        if not at_edge:
            total, size = (np.vstack([p, p[len(above) - 1] + p[-1]]) for p in (total, size))
            natural = np.append(natural, True)
        error, magnitude = np.abs(total - value), np.abs(value)
        own = np.array([_resolution(value[[place]]) for place in range(len(value))])
        own = np.fmin(own, np.fmax(magnitude / 100 * (limit == WORD), 1))
        own = 10 ** np.floor(np.log10(own) + 1e-9) / 2
        rounding = np.maximum(self.rounding, own * (limit == WORD))
        is_sum = error <= rounding + self.rounding * 1.5 * np.sqrt(size) + 1e-11 * magnitude
        # A group of one row may have its total too.
        is_sum &= (size > 1) | (limit == WORD and (natural & (~(error > 0)).all(1))[:, None])
        if limit != WORD:
            for side in sides:
                # In 1, 2, 3, 5, 8 each is a sum, and with zeros about so is a repeated row.
                run = sums[side[:3]]
                rising = (np.diff(run, axis=0) <= 0).all(0) & (run[0] >= 0.4 * value)
                other = sums[below[0] if side is above else above[0]] if not at_edge else np.inf
                is_sum &= ~(rising & (run[0] <= value) & (other >= value))
                is_sum &= ~((np.abs(run).max(0) >= magnitude) & (np.abs(run) == magnitude).any(0))
        chance = np.where(is_sum, (2 * error + self.steps) / magnitude, 1)
        chance /= np.where(is_sum & natural[:, None] & (size > 4), size, 1)
        error = np.abs(total / size - value)
        is_mean = (error <= np.maximum(own, self.rounding) * 1.001) & (size > 1) & natural[:, None]
        is_mean &= at_edge or limit >= HINT
        window = np.maximum(2 * error, np.where(own < self.rounding, 2 * own, self.steps))
        # A row of means has nothing else in it.
        is_mean &= (is_mean | is_sum | (size == 0) | np.isnan(value)).all(1)[:, None]
        chance = np.fmin(np.fmin(chance, np.where(is_mean, window / self.spreads, 1)), 1)
        # A value that many rows have is no surprise.
        alike = (np.abs(self.sample - value) < self.rounding).sum(0)
        chance = np.maximum(chance, (alike - 1) / len(self.sample))
        # Columns in proportion are one piece of evidence.
        matched = (chance < 1).sum(1)
        # A total may count a value that its run is missing.
        excused = (size < size.max(1, keepdims=True)) & (total < value) & (chance == 1)
        filled = np.count_nonzero(np.nan_to_num(value)) - (excused & (limit == WORD)).sum(1)
        chance.sort(1)
        chance[:, 1:][np.isclose(chance[:, 1:], chance[:, :-1], atol=0) & (limit != WORD)] = 1
        ways = np.array([*map(math.comb, np.maximum(filled, matched).tolist(), matched.tolist())])
        tries = np.where(natural, 1, len(natural)) * np.where(matched < filled, 10.0 * ways, 1)
        if limit < HINT and not at_edge:
            tries *= self.count
        enough = (matched > 1) | (natural & (at_edge or limit >= HINT))
        enough &= matched * (3 if limit == WORD else 2) >= filled
        return float(np.where(enough, chance.prod(1) * tries, 1).min())
