"""Finds the rows that sum up other rows, by their numbers and by what they are called."""

import re
from collections import defaultdict

import numpy as np

from gdviz.data.column import Column
from gdviz.data.reading.stored import Cells
from gdviz.data.reading.sums import HINT, NOTHING, SETTING, SMALL, WORD, Sums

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
_NO_NAME = re.compile("sub|grand|summe|[计計]", re.IGNORECASE)
_STATISTIC = re.compile(
    r"\W*(min(imum)?|max(imum)?|s\.?d|st(an)?d(ard)?\W*(dev\w*)?|variance|count)\W*", re.IGNORECASE
)
_HEAD, _VOTERS, _MOST_COLUMNS = 120, 20, 24


@np.errstate(all="ignore")
def find_totals(
    cells: list[Cells], columns: dict[int, Column], skipped: list[int]
) -> tuple[dict[int, str], dict[int, str]]:
    """The summary rows with their labels, and the rows that are only called so."""
    count = len(cells[0].lines)
    numbers = [column.values for column in columns.values() if column.kind == "number"]
    if not numbers or count < 3:
        return {}, {}
    sums = Sums(numbers[:_MOST_COLUMNS], skipped)
    labels, suspects = dict[int, str](), dict[int, float]()
    text_places = [place for place in range(len(cells)) if place not in columns]
    for place in sorted({0, *text_places[:3]}):
        column = cells[place]
        for (worded, _), rows in _labelled(column, columns.get(place)).items():
            level = WORD if worded else HINT
            # Summaries are the fewer, and seldom follow each other.
            if len(rows) > count / 2 or np.count_nonzero(np.diff(rows) == 1) > 2 + len(rows) / 8:
                continue
            if len(rows) > 3:  # A category called Average or a column of gaps, unless most add up.
                voters = rows[:_VOTERS]
                share = len(sums.confirm(dict.fromkeys(voters, level), keep=False)) / len(voters)
                if share < 0.5:
                    continue
                if len(rows) > _VOTERS and (worded or share == 1):
                    sums.found.update(rows)
            for row in rows:
                label = column.text(row).strip()
                # Among years, Total is no firm.
                if _IS_WORD.fullmatch(label) and (place in columns or _NO_NAME.search(label)):
                    sums.found.add(row)
                if level > suspects.get(row, 0):
                    suspects[row], labels[row] = level, label
    footer = _footer(cells[0], sums)
    sums.found.update(row for row, label in footer.items() if not _MAY_BE_A_NAME.fullmatch(label))
    peaks = sums.peaks(count if count <= SMALL else _HEAD)
    recur = len(peaks) > 1 and len(sums.confirm(dict.fromkeys(peaks, SETTING), keep=False)) > 1
    limits = dict.fromkeys(peaks, SETTING if recur else NOTHING)
    named = 0 in text_places and len(set(cells[0].sample)) > len(cells[0].sample) / 2
    limits |= dict.fromkeys([0, count - 2, count - 1], SETTING if recur or named else NOTHING)
    found = sums.confirm(limits | suspects)
    if count > SMALL and len(found & set(range(1, _HEAD)) - set(suspects)) > 1:
        sums.confirm(dict.fromkeys([*sums.peaks(count), count - 1], HINT))
    called = {row: text for row, text in labels.items() if _IS_WORD.fullmatch(text)}
    # The table may list only some of what it totals.
    for row in {0, *footer} & called.keys():
        # Nor would a firm lack what is said of all the others.
        bare = any(not cells[at].text(row) and cells[at].sample.count("") < 2 for at in text_places)
        if bare or sums.outweighs(row):
            sums.found.add(row)
    totals = {row: labels.get(row) or footer.get(row, "") for row in sorted(sums.found)}
    return totals, {row: called[row] for row in sorted(called.keys() - totals.keys())}


def _labelled(cells: Cells, column: Column | None) -> dict[tuple[bool, str], list[int]]:
    """The rows whose cell has a word such as Total, or lacks the label that others have.

    They are grouped by whether they have such a word, and by that word or else the whole cell.
    """
    texts = cells.texts
    if column:
        gaps = np.flatnonzero(np.isnan(column.values))
        # In a long table, words at the start show whether to look at them all.
        if len(gaps) > _HEAD and not any(_HAS_WORD.search(cells.text(row)) for row in gaps[:9]):
            gaps = gaps[gaps >= len(cells.lines) - 9]
        rows = gaps.tolist()
    else:
        places = list(range(len(texts))) if len(texts) <= SMALL else []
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
        word = len(label := cells.text(row).strip()) < 50 and _HAS_WORD.search(label)
        labelled[bool(word), word[0] if word else label].append(row)
    return labelled


def _footer(cells: Cells, sums: Sums) -> dict[int, str]:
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
    labels = set(footer.values())
    return footer if len(labels) > 1 or any(map(_IS_WORD.fullmatch, labels)) else {}
