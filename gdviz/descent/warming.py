"""Compiles every kind of run into the cache, in a process that takes only spare time."""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from gdviz.data.dataset import Dataset
from gdviz.data.examples import EXAMPLES
from gdviz.descent.running.update import Update
from gdviz.descent.suggest import resolve


@contextmanager
def warming() -> Iterator[None]:
    from gdviz.descent.compiled import cache

    child, search = None, [str(Path(__file__).parents[2]), *filter(None, sys.path)]
    with suppress(OSError):  # With nowhere to keep its work, it would be no help.
        if not (cache.FOLDER / "complete").exists():
            cache.make_folder()
            (cache.FOLDER / "begun").touch()
            child = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                env=os.environ
                | {"PYTHONPATH": os.pathsep.join(search), "NUMBA_CACHE_DIR": str(cache.HOME)},
                creationflags=getattr(subprocess, "IDLE_PRIORITY_CLASS", 0)
                | getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
            if sys.platform != "win32":
                os.setpriority(os.PRIO_PROCESS, child.pid, 19)
    try:
        yield
    finally:
        if child:
            child.kill()
            child.communicate()


def _compile_all() -> None:
    from gdviz.descent.compiled.cache import FOLDER

    line, classes = EXAMPLES["line"].dataset(), EXAMPLES["curved-boundary"].dataset()
    sgd, logistic = {"method": "sgd"}, {"model": "logistic"}
    kinds: list[tuple[Dataset | str, dict[str, str]]] = [
        (line, sgd),
        (line, {}),
        (classes, logistic),
        ("himmelblau", {}),
        (classes, logistic | sgd),
    ]
    for basins in (False, True):
        for source, settings in kinds:
            if basins and source is classes:  # It has none.
                continue
            print(flush=True)  # Once the window has gone, however it went, this ends the process.
            run = resolve(source, settings)
            if basins:
                run.stepper(0).descend_from_each(run.start.theta[None].copy(), 1)
            else:
                update = Update(run, run.head)
                _ = update.after, update.rows
    (FOLDER / "complete").touch()


if __name__ == "__main__":
    _compile_all()
