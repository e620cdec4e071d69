"""Turns a column of text into categories."""

from collections.abc import Iterable

import numpy as np

from gdviz.data.column import MAX_CATEGORIES, Column
from gdviz.data.notes import Note
from gdviz.data.options import ReadOptions
from gdviz.data.reading.cells import cell_kind
from gdviz.data.reading.stored import Cells, numbered, spread


def read_categories(cells: Cells, skipped: list[int], options: ReadOptions) -> Column:
    """A column of text, which has values only if it has few categories."""

    def key(text: str) -> str:
        return " ".join(text.split()).casefold() if options.allows("spellings") else text.strip()

    def words(texts: Iterable[str]) -> dict[str, str]:
        found: dict[str, str] = {}
        for text in texts:
            if cell_kind(text) != "gap" or text.strip().lower() == "none":
                found.setdefault(key(text), text.strip())
            if len(found) > MAX_CATEGORIES:
                break
        return found

    judged = sorted(set(spread(range(len(cells.lines)))) - set(skipped))
    found = words(map(cells.text, judged)) if cells.texts else {}
    if len(found) <= MAX_CATEGORIES and cells.texts:
        texts, codes = numbered([*cells.texts, ""])
        codes = cells.by_row(codes[:-1], codes[-1])
        if cells.numbers is not None:
            texts, codes = numbered([*map(cells.text, range(len(codes))), ""])
            codes = codes[:-1]
        codes[skipped] = texts.index("")
        counts = np.bincount(codes, minlength=len(texts))
        used = [texts[at] for at in np.argsort(-counts, stable=True) if counts[at]]
        found = words(used)
        if len(found) == 1 and "-" in map(key, used):
            found["-"] = "-"  # Beside one other word, it is the opposite and not a gap.
    labels = tuple(sorted(found.values(), key=lambda word: (word.casefold(), word)))
    if not 2 <= len(labels) <= MAX_CATEGORIES:
        return Column(cells.name, "text", np.broadcast_to(np.nan, len(cells.lines)), labels=labels)
    places = {key(label): place for place, label in enumerate(labels)}
    values = np.array([places.get(key(text), np.nan) for text in texts], float)[codes]
    spellings = {text for text in used if key(text) in found}
    usual = {key(text): text for text in reversed(used)}
    respelled = np.array([text in spellings and usual[key(text)] != text for text in texts])
    notes = []
    if respelled.any():
        text = cells.text((rows := np.flatnonzero(respelled[codes]))[0])
        said = f'spellings that differ in case or spaces are one value: "{text[:60]}" is'
        notes.append(Note(f'{cells.where(rows)}, {said} "{usual[key(text)][:60]}".', "spellings"))
    return Column(cells.name, "text", values, labels=labels, notes=tuple(notes))
