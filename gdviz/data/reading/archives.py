"""Takes a table out of a .gz or .zip file."""

import gzip
import io
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath
from typing import IO

from gdviz.common.errors import InputError
from gdviz.common.types import Progress
from gdviz.data.column import listed, quoted
from gdviz.data.doubt import Doubt
from gdviz.data.options import check_size

GZIP, ZIP = b"\x1f\x8b", b"PK\x03\x04"
_WORKBOOK_PARTS = {"[Content_Types].xml", "xl/workbook.xml", "content.xml"}
_TABLES = {".csv", ".tsv", ".tab", ".txt", ".dat", ".data", ".arff", ".xlsx", ".xls", ".ods"}
_ABOUT = ("readme", "licen", "metadata_")
_DAMAGE = (OSError, EOFError, ValueError, RuntimeError, zlib.error, zipfile.BadZipFile)


def unpacked_size(file: Path | IO[bytes]) -> int:
    """What a file says that it holds, which may be a thousand times its size."""
    if isinstance(file, Path):
        with suppress(OSError), file.open("rb") as opened:
            return unpacked_size(opened)
        return 0  # Whoever reads it says why it cannot be opened.
    head, size = file.read(len(ZIP)), file.seek(0, io.SEEK_END)
    with suppress(*_DAMAGE):
        if head == ZIP:
            with zipfile.ZipFile(file) as archive:
                return sum(part.file_size for part in archive.infolist())
        if head.startswith(GZIP):
            file.seek(-4, io.SEEK_END)
            stated = int.from_bytes(file.read(), "little")
            return stated if stated < 1032 * size else size  # Deflate can do no better.
    return size


def gunzip(name: str, raw: bytes, progress: Progress) -> bytes:
    check_size(f"{name}, unpacked,", unpacked_size(io.BytesIO(raw)))
    with _as_input_error(name), gzip.GzipFile(fileobj=io.BytesIO(raw)) as file:
        return _drain(name, file, progress)


def tables_in(name: str, raw: bytes) -> tuple[str, ...]:
    """The files of a zip that may be tables. A workbook is a zip with none."""
    if not raw.startswith(ZIP):
        return ()
    with _as_input_error(name), zipfile.ZipFile(io.BytesIO(raw)) as archive:
        names = archive.namelist()
    check_size(f"{name}, unpacked,", unpacked_size(io.BytesIO(raw)))
    if _WORKBOOK_PARTS.intersection(names):
        return ()
    files = [n for n in names if not n.endswith("/") and not PurePosixPath(n).name.startswith(".")]
    tables = [n for n in files if PurePosixPath(n).suffix.lower() in _TABLES]
    data = [n for n in tables if not PurePosixPath(n).name.lower().startswith(_ABOUT)]
    if not files:
        raise InputError(f"{name} is empty.")
    return tuple(data or tables or files)


def unzip(name: str, raw: bytes, member: str, progress: Progress) -> bytes:
    with _as_input_error(name), zipfile.ZipFile(io.BytesIO(raw)).open(member) as file:
        return _drain(name, file, progress)


def which_table(name: str, members: Sequence[str]) -> Doubt:
    choices = {member: f"file {place}" for place, member in enumerate(members[:8], 1)}
    return Doubt(f"Which of the {len(members):,} files in {name} is the table?", "sheet", choices)


def find_sheet(name: str, sheets: Sequence[str], wanted: str) -> str:
    """A sheet or a file by its name, ignoring case; failing that, by its position from 1."""
    key = str(wanted).strip().casefold()
    known = {str(place): sheet for place, sheet in enumerate(sheets, 1)}
    for spelling in (lambda s: PurePosixPath(s).stem, lambda s: PurePosixPath(s).name, str.strip):
        known |= {spelling(sheet).casefold(): sheet for sheet in reversed(sheets)}
    if key not in known:
        raise InputError(f"{name} has no sheet {quoted(key)}: choose from {listed(sheets)}.")
    return known[key]


def _drain(name: str, file: IO[bytes] | gzip.GzipFile, progress: Progress) -> bytes:
    """Counts as it goes, since the stated size may be false."""
    unpacked = io.BytesIO()
    while unpacked.write(file.read(2**20)):
        check_size(f"{name}, unpacked,", unpacked.tell())
        progress(0)
    return unpacked.getvalue()


@contextmanager
def _as_input_error(name: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except _DAMAGE:
        raise InputError(f"{name} is damaged or locked, and cannot be unpacked.") from None
