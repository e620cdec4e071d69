import os
import subprocess
import sys

import pytest

from gdviz.descent.compiled import cache

PROGRAM = """
import numba, numpy
from gdviz.descent.compiled.cache import FOLDER
from gdviz.descent.compiled.shuffle import NEVER, read_order
order = numpy.zeros(3, numpy.int64)
read_order(order, 9, NEVER, 0, 0, 4)
assert list(order) == [4, 5, 6] and not numba.config.CACHE_DIR
print("loaded" if read_order.stats.cache_hits else "compiled", FOLDER)
"""


def outcome():
    done = subprocess.run([sys.executable, "-c", PROGRAM], capture_output=True, text=True)
    assert not done.stderr
    return done.stdout.strip().split(" ", 1)


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.delenv("NUMBA_CACHE_DIR")
    for name in ("HOME", "XDG_CACHE_HOME"):
        monkeypatch.setenv(name, str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.mark.skipif(os.name == "nt", reason="Windows does not take this folder from a variable")
class TestInTheUsersFolder:
    def test_code_is_compiled_once_and_again_if_damaged(self, home):
        how, folder = outcome()
        assert how == "compiled" and folder.startswith(str(home))
        (file,) = home.rglob("read_order*")
        file.write_bytes(file.read_bytes()[:100])
        assert [outcome()[0], outcome()[0]] == ["compiled", "loaded"]

    def test_a_folder_that_cannot_be_written_costs_only_time(self, home):
        home.write_text("A file, where the folder should be.")
        assert outcome()[0] == "compiled"


def test_numbas_own_variable_is_respected():
    assert cache.FOLDER.is_relative_to(os.environ["NUMBA_CACHE_DIR"])


def test_only_the_newest_versions_are_kept(tmp_path, monkeypatch):
    for age in range(1, 10):
        (tmp_path / str(age)).mkdir()
        (tmp_path / str(age) / "code").touch()
        os.utime(tmp_path / str(age), (10**9 - 10 * age,) * 2)
    monkeypatch.setattr(cache, "FOLDER", tmp_path / "0")
    cache.make_folder()
    assert sorted(int(path.name) for path in tmp_path.iterdir()) == [*range(cache.VERSIONS_KEPT)]
