import os
import stat

import pytest

from gdviz.cli import main
from gdviz.common.errors import InputError
from gdviz.common.files import replacing
from gdviz.descent.running.run import Run

posix = pytest.mark.skipif(os.name == "nt", reason="Windows has no modes.")


@pytest.fixture
def old(tmp_path):
    path = tmp_path / "old.png"
    path.write_text("precious")
    return path


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def save(path):
    with replacing(path) as draft:
        draft.write_text("new")
        return mode(draft)


@posix
@pytest.mark.parametrize("kept", [0o600, 0o640, 0o666, 0o755])
def test_permissions_are_kept_and_the_draft_is_no_more_readable(old, kept):
    old.chmod(kept)
    os.utime(old, (0, 0))
    assert not save(old) & ~kept
    assert (mode(old), old.read_text()) == (kept, "new") and old.stat().st_mtime > 0
    assert list(old.parent.iterdir()) == [old]


@posix
@pytest.mark.parametrize("umask", [0o022, 0o077, 0o002])
def test_a_new_file_gets_the_umasks_mode(tmp_path, umask):
    before = os.umask(umask)
    try:
        save(tmp_path / "new")
    finally:
        os.umask(before)
    assert mode(tmp_path / "new") == 0o666 & ~umask


@pytest.mark.skipif(os.name == "nt" or os.geteuid() != 0, reason="Only root can give files away.")
def test_the_owner_and_group_are_kept_or_else_the_group_gains_nothing(old, monkeypatch):
    os.chown(old, 1234, 5678)
    old.chmod(0o664)
    save(old)
    assert (old.stat().st_uid, old.stat().st_gid, mode(old)) == (1234, 5678, 0o664)
    monkeypatch.setattr(os, "chown", lambda *_: None)
    save(old)
    assert mode(old) == 0o644


@posix
def test_a_link_is_written_through(old):
    link = old.with_name("link.csv")
    link.symlink_to(old)
    save(link)
    assert link.is_symlink() and old.read_text() == "new"


def test_a_read_only_file_is_refused_even_if_it_becomes_so_meanwhile(old):
    with pytest.raises(InputError, match="read-only"), replacing(old):
        old.chmod(0o444)
    with pytest.raises(InputError, match="read-only"):
        save(old)
    assert old.read_text() == "precious" and list(old.parent.iterdir()) == [old]


@pytest.mark.parametrize("command", ["fit zigzag --trace", "export zigzag --out"])
@pytest.mark.parametrize("name", ["old.png", "nowhere/new.png", "."])
def test_a_bad_output_is_refused_before_the_run(old, command, name, monkeypatch, capsys):
    old.chmod(0o444)
    monkeypatch.setattr(Run, "chunks", lambda *_: pytest.fail("It ran."))
    assert main([*command.split(), str(old.parent / name)]) == 2
    assert "Cannot write" in capsys.readouterr().err


def test_a_folder_that_refuses_files_is_asked_once(old, monkeypatch):
    """Windows calls such a folder writable, so that `tempfile` tries name after name."""
    tries = []

    def refuse(path, *_, **__):
        tries.append(path)
        assert len(tries) == 1
        raise PermissionError(13, "Permission denied")

    with monkeypatch.context() as patch, pytest.raises(InputError, match="permission denied"):
        patch.setattr(os, "open", refuse)
        patch.setattr(os, "mkdir", refuse)
        save(old)
    assert old.read_text() == "precious"


def test_a_draft_is_made_beside_the_file_and_so_takes_that_folders_permissions(old):
    with replacing(old) as draft:
        assert draft.parent.samefile(old.parent)


@pytest.mark.skipif(os.name != "nt", reason="Elsewhere an open file can be replaced.")
def test_a_file_that_another_program_holds_is_kept(old):
    with old.open(), pytest.raises(InputError, match="Cannot write"):
        save(old)
    assert old.read_text() == "precious" and list(old.parent.iterdir()) == [old]
