"""Functions of the running session, named and numbered as their author sees them."""

import inspect
import linecache
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from types import CodeType
from typing import Any

from gdviz.checking.calling.functions import functions_among
from gdviz.checking.calling.verdict import check_functions
from gdviz.checking.report import Finding, Listing
from gdviz.data.dataset import Dataset


def _cell(shell: Any, filename: str) -> tuple[str, int, list[str]] | None:
    """Its prompt, how many blank lines IPython cut from its top, and its lines as typed."""
    lines, history = linecache.getlines(filename), shell.history_manager
    text = "".join(lines).rstrip()
    for count, parsed in reversed(list(enumerate(history.input_hist_parsed))):
        if text and parsed.rstrip() == text:
            typed, run = history.input_hist_raw[count].rstrip().split("\n"), text.split("\n")
            cut = _blanks(typed) - _blanks(run)
            if len(typed) == cut + len(run):
                pairs = zip(typed[cut:], run, strict=True)
                run = [old if "get_ipython()" in new else new for old, new in pairs]
            return f"In [{count}]", cut, [f"{line}\n" for line in [""] * cut + run]
    return None


def _blanks(lines: list[str]) -> int:
    return next(index for index, line in enumerate(lines) if line.strip())


def _moved(code: CodeType, name: str, down: int) -> CodeType:
    inner = tuple(_moved(c, name, down) if isinstance(c, CodeType) else c for c in code.co_consts)
    return code.replace(
        co_filename=name, co_firstlineno=code.co_firstlineno + down, co_consts=inner
    )


@contextmanager
def _by_their_prompts(bodies: list[Any]) -> Iterator[None]:
    """A kernel files a cell under a temporary path. For now, it is filed under `In [3]`."""
    shell = "IPython" in sys.modules and sys.modules["IPython"].get_ipython()
    with ExitStack() as undo:
        for body in dict.fromkeys(filter(inspect.isfunction, bodies)):
            if shell and (cell := _cell(shell, body.__code__.co_filename)):
                name, cut, lines = cell
                linecache.cache[name] = 0, None, lines, name
                undo.callback(setattr, body, "__code__", body.__code__)
                body.__code__ = _moved(body.__code__, name, cut)
        yield


def check_live(
    things: Sequence[Any], dataset: Dataset, asked: Mapping[str, Any]
) -> tuple[str, Finding]:
    """What to call them, and what was found."""
    named: dict[str, Any] = {}
    for place, thing in enumerate(dict.fromkeys(things), 1):
        name = getattr(thing, "__name__", "function")
        named[name + f" {place}" * (name in named)] = thing  # Every lambda has the same name.
    reached = (body for each in functions_among(named) for body in each.reaches)
    bodies = [getattr(body, "__func__", body) for body in reached]
    with _by_their_prompts(bodies):
        finding = check_functions(named, dataset, asked, list(named))
        files = [body.__code__.co_filename for body in bodies if inspect.isfunction(body)]
    texts = {file: "".join(linecache.getlines(file)) for file in [*files, finding.file or ""]}
    finding.sources = finding.sources or [Listing(f, None, t) for f, t in texts.items() if t]
    return ", ".join(named), finding
