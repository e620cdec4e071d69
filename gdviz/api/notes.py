"""What was chosen, reinterpreted or dropped on the way to a fit, and how to overrule it."""

from gdviz.data.notes import RULES, Note
from gdviz.scenes.opening import Opened

_DROPPED_SHOWN = 5


def _with_flag(note: Note) -> str:
    return note.text + (
        f" (--literal {note.rule}: {RULES[note.rule].lower()}.)" if note.rule else ""
    )


def notes(opened: Opened) -> list[str]:
    request, table, model = opened.request, opened.table, opened.scene.regression
    if not (table and model):
        return []
    data, told = model.dataset, []
    x, y = data.terms, data.y_name
    if reason := table.choice_reason(x if request.all_x else request.x, request.y):
        told.append(f"{reason} (--x and --y choose others.)")
    if request.all_x and (reason := table.all_x_reason(y)):
        told.append(f"{reason} (--x names each column to fit.)")
    told += map(_with_flag, table.notes_on(x, y))
    if data.dropped:
        dropped = table.dropped_rows(x, y, _DROPPED_SHOWN)
        told += [f"Line {line} is dropped: {why}." for line, why in dropped]
        if more := data.dropped - len(dropped):
            told.append(f"So {'is' if more == 1 else 'are'} {more:,} more, which the window lists.")
    told += [f"{term} is measured from {labels[0]}." for term, labels in data.categories.items()]
    if y in data.logs and not model.classes:
        told.append(f"h, R² and RMSE are those of {y}: exp(h) is in the units of {data.logs[y]}.")
    return told
