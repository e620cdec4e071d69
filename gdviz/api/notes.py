"""What was chosen, reinterpreted or dropped on the way to a fit, and how to overrule it."""

from gdviz.common.text import count
from gdviz.data.dataset import Dataset
from gdviz.data.notes import RULES, Note, named_lines
from gdviz.data.table import Table
from gdviz.scenes.opening import Opened, Request

_REASONS_SHOWN = 5


def _with_flag(note: Note) -> str:
    return note.text + (
        f" (--literal {note.rule}: {RULES[note.rule].lower()}.)" if note.rule else ""
    )


def _dropped(rows: list[tuple[int, str]], total: int) -> list[str]:
    by_reason: dict[str, list[int]] = {}
    for line, why in rows:
        by_reason.setdefault(why, []).append(line)
    shown = list(by_reason.items())[:_REASONS_SHOWN]
    told = [f"Dropped {named_lines(lines)}: {why}." for why, lines in shown]
    rest = total - sum(len(lines) for _, lines in shown)
    return told + [f"Dropped {count(rest, 'other row')} too."] * bool(rest)


def _on_reading(request: Request, table: Table, data: Dataset) -> list[str]:
    x, y, told = data.terms, data.y_name, []
    if reason := table.choice_reason(request.x, request.y, of_x=not request.all_x):
        told.append(f"{reason} (--x and --y choose others.)")
    if request.all_x and (reason := table.all_x_reason(y)):
        told.append(f"{reason} (--x names each column to fit.)")
    told += map(_with_flag, table.notes_on(x, y))
    return told + (_dropped(table.dropped_rows(x, y), data.dropped) if data.dropped else [])


def notes(opened: Opened) -> list[str]:
    if not (model := opened.scene.regression):
        return []
    data, y = model.dataset, model.dataset.y_name
    told = _on_reading(opened.request, opened.table, data) if opened.table else []
    if firsts := [f"{term} = {labels[0]}" for term, labels in data.categories.items()]:
        told.append(f"Categories are measured from {', '.join(firsts)}.")
    if y in data.logs and not model.classes:
        told.append(f"h, R² and RMSE are those of {y}: exp(h) is in the units of {data.logs[y]}.")
    return told
