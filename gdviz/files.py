"""Where the shipped files are, and how a file is written without risking the old one."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from gdviz.errors import InputError

_package = Path(__file__).parent
# Inside the package in a wheel; beside it in a checkout.
RESOURCES = (
    _package / "resources" if (_package / "resources").is_dir() else _package.parent / "resources"
)


@contextmanager
def replacing(path: str | Path) -> Iterator[Path]:
    """Yield a path to write to, which takes the place of `path` only if all goes well."""
    target = Path(path).resolve()
    try:
        if target.exists() and not target.is_file():
            raise InputError(f"Cannot write {path}: it is not an ordinary file.")
        with tempfile.TemporaryDirectory(prefix=".gdviz-", dir=target.parent) as folder:
            draft = Path(folder, target.name)
            yield draft
            with draft.open("rb+") as file:
                os.fsync(file.fileno())
            draft.replace(target)
    except OSError as error:
        raise InputError(
            f"Cannot write {path}: {(error.strerror or str(error)).lower()}."
        ) from error


def is_same_file(output: str | Path, source: Path | None) -> bool:
    return bool(source and Path(output).exists() and source.exists() and source.samefile(output))


def refuse_to_overwrite(output: str | Path, source: Path | None) -> None:
    if is_same_file(output, source):
        raise InputError(f"{output} is the file that is being read: choose another name.")
