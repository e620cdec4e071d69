"""A report as a notebook's output. It is static, and takes its colours from the notebook."""

import re
from html import escape
from pathlib import Path

from gdviz.checking.listing import Listing

_REACH = 40  # Lines on each side of the fault.
_FOLDERS = re.compile(r"(?<![^\s'\"(])(?:[A-Za-z]:|~)?[\\/]+(?:[^\s\\/'\"]+[\\/]+)+")
_COLOURS = {"right": "#2e9e5b", "wrong": "#e5484d", "cannot tell": "#d99a1c"}
_MARK = "background-color:rgba(229,72,77,0.25);color:inherit;font-family:inherit;font-weight:bold"
_CODE = "margin:4px 0 10px;padding:6px;overflow-x:auto;white-space:pre;line-height:1.4;"
_CODE += "font-family:monospace;color:inherit;background-color:rgba(128,128,128,0.1)"


def without_folders(words: str) -> str:
    """A notebook is passed on, and an error may quote a path."""
    return _FOLDERS.sub("", words)


def _text(words: str) -> str:
    return escape("".join(c if c.isprintable() or c == "\n" else " " for c in words))


def prose(words: str) -> str:
    lines = _text(without_folders(words)).replace("\n", "<br>")
    return '<p style="margin:0 0 8px">{}</p>'.format(re.sub("`(.+?)`", r"<code>\1</code>", lines))


def _listed(source: Listing, at: int = 0) -> str:
    """The arrow and the mark outlive a viewer that strips styles."""
    rows = [
        f'<mark style="{_MARK}">{_text(row)}</mark>' if row[0] == "→" else _text(row)
        for row in source.numbered(at, _REACH if at else 2 * _REACH)
    ]
    place = Path(source.file).name + f", cell {source.cell}" * bool(source.cell)
    place += f", line {at}" * bool(at)
    if len(rows) < len(source.lines):
        place += f" ({len(rows)} of its {len(source.lines):,} lines)"
    lines = "\n".join(rows)
    return f'<div><b>{_text(place)}</b></div><pre style="{_CODE}">{lines}</pre>'


def listings(
    status: str, sources: list[Listing], faulty: Listing | None, line: int
) -> tuple[str, str]:
    """The code at fault, and all the other code, folded away."""
    code = _listed(faulty, line) if faulty else ""
    if status == "wrong" and not faulty:
        why = "cannot tell which is at fault" if sources else "was not given the code's text"
        code = prose(f"No line is marked: gdviz {why}.")
    rest = "".join(_listed(each) for each in sources if each is not faulty and each.text.strip())
    opened, title = " open" * (status != "right" and not faulty), "The other" if faulty else "The"
    return code, rest and f"<details{opened}><summary>{title} code</summary>{rest}</details>"


def panel(name: str, status: str, parts: list[str]) -> str:
    # MathJax would take the user's dollars for its own.
    return (
        '<div class="gdviz-report tex2jax_ignore mathjax_ignore" style="padding:2px 12px;'
        f'border-left:4px solid {_COLOURS[status]}"><p style="margin:0 0 8px">'
        f"<b>{_text(name)}: {status}</b></p>{''.join(parts)}</div>"
    )
