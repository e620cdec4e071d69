"""The slow steps that commands share, with their progress on a terminal."""

import sys
import threading
import time
from typing import Any

from gdviz.common.text import number
from gdviz.descent.running.run import Run
from gdviz.scenes.opening import Opened, Request, open_request


class ProgressLine:
    """One line on a terminal, rewritten in place, once a task has taken a while."""

    def __init__(self) -> None:
        self._due = time.monotonic() + 0.5
        # Compiling reports no progress, and is the only thing that is silent for so long.
        self._silence = threading.Timer(1.5, self._write, ["Preparing the solver, once only…"])

    def __enter__(self) -> "ProgressLine":
        self._silence.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._silence.cancel()
        self._silence.join()
        self._write("")

    def _write(self, text: str) -> None:
        if sys.stderr.isatty():
            print(f"\r{text:<70}\r", end="", file=sys.stderr, flush=True)

    def show(self, text: str) -> None:
        self._silence.cancel()
        if time.monotonic() >= self._due:
            self._due = time.monotonic() + 0.1
            self._write(text)

    def __call__(self, fraction: float) -> None:
        self.show(f"{fraction:.0%}")


def sourced_request(named: dict[str, Any]) -> Request:
    request = Request.of(**named)
    request.require_source()
    return request


def open_with_progress(request: Request) -> Opened:
    with ProgressLine() as line:
        return open_request(request, line)


def carried_on(run: Run, until: int | None = None) -> tuple[Run, bool]:
    """The run as far as it got, and whether Ctrl-C stopped it."""
    with ProgressLine() as line:
        try:
            for run in run.chunks(until):  # noqa: B020
                head, budget = run.head, run.settings.steps
                line.show(f"step {head.step:,} of {budget:,}   J = {number(head.cost)}")
        except KeyboardInterrupt:
            return run, True
    return run, False
