"""Running a user's script in a child process with a time limit. This is not a sandbox."""

import json
import os
import pickle
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import gdviz
from gdviz.checking.report import Finding
from gdviz.data.read import read_text
from gdviz.dataset import Dataset
from gdviz.errors import InputError
from gdviz.kinds import Progress

TIME_LIMIT = 30  # Seconds, for code that survives the gentler limit on each call.
_NOT_A_SANDBOX = (
    "Your code ran in a separate process with your own permissions: this is not a sandbox."
)


def check_script(
    path: Path, dataset: Dataset, asked: Mapping[str, Any], function: str | None, progress: Progress
) -> Finding:
    job = path.resolve(), read_text(path), dataset, dict(asked), function
    search = [
        str(Path(gdviz.__file__).parent.parent),
        *filter(None, [os.environ.get("PYTHONPATH")]),
    ]
    # No plot window opens, and no cache folder appears beside their file.
    environment = os.environ | {
        "MPLBACKEND": "Agg",
        "PYTHONDONTWRITEBYTECODE": "1",
        "PYTHONPATH": os.pathsep.join(search),
    }
    with tempfile.TemporaryDirectory(prefix="gdviz-") as folder:
        Path(folder, "job").write_bytes(pickle.dumps(job))
        command, quiet = (
            [sys.executable, "-P", "-m", "gdviz.checking.script", folder],
            subprocess.DEVNULL,
        )
        started = time.monotonic()
        with subprocess.Popen(
            command, stdin=quiet, stdout=quiet, stderr=quiet, env=environment
        ) as child:
            try:
                while child.poll() is None and (elapsed := time.monotonic() - started) < TIME_LIMIT:
                    progress(elapsed / TIME_LIMIT)
                    with suppress(subprocess.TimeoutExpired):
                        child.wait(0.05)
                status = child.poll()
            finally:
                child.kill()
        try:
            answer = json.loads(Path(folder, "answer").read_bytes())
        except (OSError, ValueError):
            late = f"did not finish in {TIME_LIMIT} seconds: is there an endless loop?"
            return Finding(
                False,
                f"{path.name} {late if status is None else f'ended Python, with status {status}.'}",
            )
    if "refusal" in answer:
        raise InputError(answer["refusal"])
    finding = Finding(**answer)
    finding.notes.append(_NOT_A_SANDBOX)
    return finding
