"""Finds the rows that sum up other rows, by their numbers and by what they are called."""

import math
import re
from collections import defaultdict

import numpy as np

from gdviz.common.types import Floats, Ints
from gdviz.data.column import Column
from gdviz.data.reading.stored import Cells, spread

_WORDS = (
    r"(?:sub|grand)?[- ]?tota(?:l|ls|le|les|al|lt|ux|is)|sum|(?:zwischen|gesamt)?summe|suma|summa"
    r"|somme|soma|(?:ins)?gesamt|zusammen|razem|ogółem|celkem|összesen|yhteensä|i alt"
    r"|toplam|jumlah|итого|всего|усього|σύνολο|المجموع|average|avg|mean|median"
    r"|mittelwert|durchschnitt|moyenne|promedio|média|gemiddelde|среднее"
)
_CJK = r"[合总總小][计計]|平均值?|[합소총]계|평균"
_HAS_WORD = re.compile(rf"^\W*(?:{_WORDS})\b|\b(?:{_WORDS})\W*$|{_CJK}", re.IGNORECASE)
_HINTS = re.compile(rf"{_HAS_WORD.pattern}|^\s*(?:$|all\b|overall\b)", re.IGNORECASE)
_IS_WORD = re.compile(rf"\W*(?:grand )?(?:{_WORDS}|{_CJK}|all|overall)\W*", re.IGNORECASE)
_MAY_BE_A_NAME = re.compile(r"\W*(total|all|soma|suma)\W*", re.IGNORECASE)
_STATISTIC = re.compile(
    r"\W*(min(imum)?|max(imum)?|s\.?d|st(an)?d(ard)?\W*(dev\w*)?|variance|count)\W*", re.IGNORECASE
)
_SMALL, _HEAD, _NEAR, _VOTERS, _MOST_COLUMNS = 3000, 120, 40, 20, 24
# How likely a match may be by chance: with a word such as Total, a missing label, other such
# rows or a place at the edge under a name of its own, or nothing at all.
_WORD, _HINT, _SETTING, _NOTHING = 0.05, 0.005, 0.003, 0.0003


def find_totals(
    cells: list[Cells], columns: dict[int, Column], skipped: list[int]
) -> tuple[dict[int, str], dict[int, str]]:
    """The summary rows with their labels, and the rows that are only called so."""
    count = len(cells[0].lines)
    numbers = [column.values for column in columns.values() if column.kind == "number"]
    if not numbers or count < 3:
        return {}, {}
    sums = _Sums(numbers[:_MOST_COLUMNS], skipped)
    labels, suspects = dict[int, str](), dict[int, float]()
    text_places = [place for place in range(len(cells)) if place not in columns]
    for place in sorted({0, *text_places[:3]}):
        column = cells[place]
        for label, rows in _labelled(column, columns.get(place)).items():
            worded = len(label) < 50 and bool(_HAS_WORD.search(label))
            level = _WORD if worded else _HINT
            # Summaries are the fewer, and seldom follow each other.
            if len(rows) > count / 2 or np.count_nonzero(np.diff(rows) == 1) > 2 + len(rows) / 8:
                continue
            if len(rows) > 3:  # A category called Average or a column of gaps, unless most add up.
                voters = rows[:_VOTERS]
                share = len(sums.confirm(dict.fromkeys(voters, level), keep=False)) / len(voters)
                if share < 0.5:
                    continue
                if worded or (len(rows) > _VOTERS and share == 1):
                    sums.found.update(rows)
            elif worded and place in columns and _IS_WORD.fullmatch(label):
                sums.found.update(rows)
            for row in rows:
                if level > suspects.get(row, 0):
                    suspects[row], labels[row] = level, label
    footer = _footer(cells[0], sums)
    sums.found.update(row for row, label in footer.items() if not _MAY_BE_A_NAME.fullmatch(label))
    peaks = sums.peaks(count if count <= _SMALL else _HEAD)
    recur = len(peaks) > 1 and len(sums.confirm(dict.fromkeys(peaks, _SETTING), keep=False)) > 1
    limits = dict.fromkeys(peaks, _SETTING if recur else _NOTHING)
    named = 0 in text_places and len(set(cells[0].sample)) > len(cells[0].sample) / 2
    limits |= dict.fromkeys([0, count - 2, count - 1], _SETTING if recur or named else _NOTHING)
    found = sums.confirm(limits | suspects)
    if count > _SMALL and len(found & set(range(1, _HEAD)) - set(suspects)) > 1:
        sums.confirm(dict.fromkeys([*sums.peaks(count), count - 1], _NOTHING))
    called = {row: text for row, text in labels.items() if _IS_WORD.fullmatch(text)}
    # The table may list only some of what it totals.
    for row in {0, *footer} & called.keys():
        # Nor would a firm lack what is said of all the others.
        bare = any(not cells[at].text(row) and cells[at].sample.count("") < 2 for at in text_places)
        if bare or sums.outweighs(row):
            sums.found.add(row)
    totals = {row: labels.get(row) or footer.get(row, "") for row in sorted(sums.found)}
    return totals, {row: called[row] for row in sorted(called.keys() - totals.keys())}


def _labelled(cells: Cells, column: Column | None) -> dict[str, list[int]]:
    """The rows whose cell has a word such as Total, or lacks the label that others have."""
    texts = cells.texts
    if column:
        gaps = np.flatnonzero(np.isnan(column.values))
        # In a long table, words at the start show whether to look at them all.
        if len(gaps) > _HEAD and not any(_HAS_WORD.search(cells.text(row)) for row in gaps[:9]):
            gaps = gaps[gaps >= len(cells.lines) - 9]
        rows = gaps.tolist()
    else:
        places = list(range(len(texts))) if len(texts) <= _SMALL else []
        if not places:
            head = set(texts[:_HEAD])
            if any(text and _HINTS.search(text) for text in head):
                head = set(filter(_HINTS.search, set(texts)))
                places = [at for at, text in enumerate(texts) if text in head]
            places += range(len(texts) - _HEAD, len(texts))
        marked = np.zeros(len(texts), bool)
        marked[[at for at in places if _HINTS.search(texts[at])]] = True
        rows = np.flatnonzero(cells.by_row(marked, False)).tolist() if marked.any() else []
    labelled = defaultdict(list)
    for row in rows:
        labelled[cells.text(row).strip()].append(row)
    return labelled


def _footer(cells: Cells, sums: "_Sums") -> dict[int, str]:
    """The rows at the end that are called nothing but Mean, Total or, beside those, Max."""
    footer, count = {}, len(cells.lines)
    for row in range(count - 1, max(count - 12, 1), -1):
        label = cells.text(row).strip()
        if _IS_WORD.fullmatch(label) or _STATISTIC.fullmatch(label):
            footer[row] = label
        elif not all(np.isnan(column[row]) for column in sums.columns):
            break
    above = {cells.text(row).strip() for row in range(count)[-_HEAD:] if row not in footer}
    footer = {row: label for row, label in footer.items() if label not in above}
    return (
        footer
        if len(set(footer.values())) > 1 or any(map(_IS_WORD.fullmatch, footer.values()))
        else {}
    )


def _resolution(values: Floats) -> float:
    """The largest step that all the values are multiples of."""
    values = np.abs(values[np.abs(values) < 1e15])
    for decimals in range(7):
        scaled = values * 10**decimals
        if (np.abs(scaled - scaled.round()) <= 1e-12 * scaled).all() and (scaled < 1e15).all():
            return float(np.gcd.reduce(scaled.round().astype(int), initial=0) or 1) / 10**decimals
    return 1e-9 * float(values.max())


class _Sums:
    """Tests rows against the sums and means of the runs of rows beside them."""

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

    @np.errstate(all="ignore")
    def peaks(self, count: int) -> list[int]:
        """Those of the first rows that are the sum of a short run, in two columns or more."""
        sizes, peaks = np.arange(2, _NEAR)[:, None], []
        for start in range(0, count, _SMALL):
            first, hits = max(start - _NEAR, 0), np.zeros((), int)
            for column, rounding in zip(self.columns, self.rounding, strict=True):
                part = np.nan_to_num(column[first : min(start + _SMALL + _NEAR, count)])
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

    @np.errstate(all="ignore")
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
        reach = len(used) if min(at, len(used) - at) < 3 else _SMALL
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
        own = np.fmin(own, np.fmax(magnitude / 100 * (limit == _WORD), 1))
        own = 10 ** np.floor(np.log10(own) + 1e-9) / 2
        rounding = np.maximum(self.rounding, own * (limit == _WORD))
        is_sum = error <= rounding + self.rounding * 1.5 * np.sqrt(size) + 1e-11 * magnitude
        # A group of one row may have its total too.
        is_sum &= (size > 1) | (limit == _WORD and (natural & (~(error > 0)).all(1))[:, None])
        if limit != _WORD:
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
        is_mean &= at_edge or limit >= _HINT
        window = np.maximum(2 * error, np.where(own < self.rounding, 2 * own, self.steps))
        # A row of means has nothing else in it.
        is_mean &= (is_mean | is_sum | (size == 0) | np.isnan(value)).all(1)[:, None]
        chance = np.fmin(np.fmin(chance, np.where(is_mean, window / self.spreads, 1)), 1)
        # A value that many rows have is no surprise.
        alike = (np.abs(self.sample - value) < self.rounding).sum(0)
        chance = np.maximum(chance, (alike - 1) / len(self.sample))
        # Columns in proportion are one piece of evidence.
        filled, matched = np.count_nonzero(np.nan_to_num(value)), (chance < 1).sum(1)
        chance.sort(1)
        chance[:, 1:][np.isclose(chance[:, 1:], chance[:, :-1], atol=0) & (limit != _WORD)] = 1
        ways = np.array([math.comb(max(int(filled), n), n) for n in range(len(value) + 1)])[matched]
        tries = np.where(natural, 1, len(natural)) * np.where(matched < filled, 10.0 * ways, 1)
        if limit < _HINT and not at_edge:
            tries *= self.count
        enough = (matched > 1) | (natural & (at_edge or limit >= _HINT))
        enough &= matched * (3 if limit == _WORD else 2) >= filled
        return float(np.where(enough, chance.prod(1) * tries, 1).min())
