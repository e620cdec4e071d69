"""Compiled code, kept in the user's cache folder.

numba's own cache writes beside the source, misses edits to a callee in another file, and can mix
up two functions that two processes save at once. Here each has a file of its own.
"""

import hashlib
import os
import pickle
import shutil
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

import numba
from numba.core import caching, compiler, registry, serialize
from numba.misc.appdirs import user_cache_dir

VERSIONS_KEPT = 6


def _digest(*parts: object) -> str:
    return hashlib.sha1(repr(parts).encode()).hexdigest()[:16]


_descent = Path(__file__).parent.parent
_shared = ("losses", "optimizers", "penalties", "schedules")  # Compiled from where they stand.
_sources = [*_descent.glob("compiled/*.py"), *(_descent / f"{name}.py" for name in _shared)]
_processor = registry.cpu_target.target_context.codegen().magic_tuple()
_version = _digest(
    sys.version, numba.__version__, _processor, *map(Path.read_bytes, sorted(_sources))
)
HOME = Path(numba.config.CACHE_DIR or user_cache_dir()).absolute()
FOLDER = HOME / "gdviz" / "solver" / _version


def make_folder() -> None:
    if not FOLDER.exists():
        FOLDER.mkdir(parents=True, exist_ok=True)
        for old in sorted(FOLDER.parent.iterdir(), key=os.path.getmtime)[:-VERSIONS_KEPT]:
            shutil.rmtree(old, ignore_errors=True)


class Cache(caching.NullCache):
    def __init__(self, name: str) -> None:
        self._name = name

    def _file(self, signature: Any) -> Path:
        return FOLDER / f"{self._name}-{_digest(*map(str, signature))}"

    def load_overload(self, signature: Any, context: Any) -> Any:
        context.refresh()
        try:
            saved = pickle.loads(self._file(signature).read_bytes())
        except Exception:  # Missing or damaged, it is compiled again.
            return None
        return compiler.CompileResult._rebuild(context, *saved)

    def save_overload(self, signature: Any, result: Any) -> None:
        file = self._file(signature)
        with suppress(OSError):
            make_folder()
            partial = file.with_suffix(f".{os.getpid()}")
            partial.write_bytes(serialize.dumps(result._reduce()))
            partial.replace(file)
