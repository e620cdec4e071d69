import os
import tempfile

import pytest

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")


def pytest_configure(config):
    """Nothing that a test runs or starts may find the user's own folders."""
    home, patch = tempfile.TemporaryDirectory(), pytest.MonkeyPatch()
    config.add_cleanup(home.cleanup)
    config.add_cleanup(patch.undo)
    # The compiled solver outlives the run, or every run would begin by compiling it.
    patch.setenv("NUMBA_CACHE_DIR", str(config.rootpath / "tests" / "__pycache__"))
    for kind in ("CONFIG", "DATA", "STATE", "CACHE"):
        patch.setenv(f"XDG_{kind}_HOME", f"{home.name}/{kind.lower()}")
    for name in ("HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA"):
        patch.setenv(name, home.name)
