import subprocess
import sys
import time

import pytest

from gdviz.descent.compiled import cache
from gdviz.descent.warming import warming

EVERY_KIND = """
import gdviz
from numba.core import event
from gdviz.data.examples import EXAMPLES
from gdviz.descent.objectives.landscape import LANDSCAPES
from gdviz.descent.running.update import Update
from gdviz.explaining import studies

asked = [{}, {"method": "sgd", "tol": 1e-3}, {"batch_size": 4}, {"penalty": "lasso", "lam": 1}]
asked += [{"optimizer": "adam", "penalty": "ridge"}, {"validation": 0.3}]
cases = [(name, each) for name in EXAMPLES for each in asked] + [(name, {}) for name in LANDSCAPES]
with event.install_recorder("numba:compile") as compiled:
    for name, settings in cases:
        run = gdviz.fit(name, steps=3, **settings).run
        Update(run, run.head).rows
        studies.sweep(run, 2)
        if not (run.objective.regression and run.objective.regression.classes):
            run.stepper(0).descend_from_each(run.start.theta[None].copy(), 2)
print(len(compiled.buffer))
"""


@pytest.fixture
def children(monkeypatch):
    started, start = [], subprocess.Popen

    def noting(*words, **options):
        started.append(start(*words, **options))
        return started[-1]

    monkeypatch.setattr(subprocess, "Popen", noting)
    return started


@pytest.fixture
def empty(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "FOLDER", tmp_path / cache.FOLDER.relative_to(cache.HOME))
    monkeypatch.setattr(cache, "HOME", tmp_path)


@pytest.mark.timeout(600)
def test_once_warm_nothing_is_compiled_and_no_child_is_started(children, monkeypatch):
    (cache.FOLDER / "complete").unlink(missing_ok=True)
    monkeypatch.setattr("os.setpriority", lambda *_: None, raising=False)  # Tests fill the cores.
    with warming():
        while children and children[0].poll() is None:
            time.sleep(0.05)
    children.clear()
    with warming():
        assert not children
    assert subprocess.check_output([sys.executable, "-c", EVERY_KIND]).split() == [b"0"]


def test_the_child_ends_with_the_window(empty, children):
    with warming():
        assert children[0].poll() is None
    assert children[0].poll() is not None and not (cache.FOLDER / "complete").exists()


def test_the_child_ends_when_nothing_listens_as_after_a_crash():
    command = [sys.executable, "-m", "gdviz.descent.warming"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as child:
        child.stdout.close()
    assert child.returncode


def test_no_child_is_started_with_nowhere_to_keep_its_work(empty, children):
    (cache.HOME / "gdviz").write_text("A file, where the folder should be.")
    with warming():
        assert not children
