from pypdf import PdfReader
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QDialogButtonBox, QProgressBar

WORKSHEET = "A worksheet: one update by hand"


def export(app, answers, path, what, kind=None):
    answers.saved, dialog = path, app.window.exporter.dialog
    app.press("Ctrl+E")
    app.choose(dialog.plot, what)
    if kind:
        app.choose(dialog.format, kind)
    dialog.seed.setValue(7)
    app.click(dialog.findChild(QDialogButtonBox).buttons()[0])


def test_the_window_prints_a_handout(launch, answers, tmp_path):
    app = launch("lesson-4")
    app.until(lambda: len(app.window.documents.lesson.scenes) > 1)
    kind = "PDF handout, answers last"
    export(app, answers, tmp_path / "a.pdf", "The whole lesson", kind)
    app.until(lambda: "Saved a.pdf" in app.status)
    pages = [" ".join(page.extract_text().split()) for page in PdfReader(tmp_path / "a.pdf").pages]
    assert "Three rides" in pages[0] and "classic bug" in pages[-1]


def test_the_window_prints_a_worksheet(app, answers, tmp_path):
    export(app, answers, tmp_path / "a.pdf", WORKSHEET)
    app.until(lambda: "Saved a.pdf" in app.status)
    _, last = PdfReader(tmp_path / "a.pdf").pages
    assert "seed 7" in " ".join(last.extract_text().split())


def test_cancel_leaves_the_old_file_as_it_was(app, answers, tmp_path):
    (folder := tmp_path / "out").mkdir()
    (path := folder / "a.pdf").write_text("old")
    exporter = app.window.exporter
    exporter.progress.findChild(QProgressBar).valueChanged.connect(
        lambda value: value > 20 and QTimer.singleShot(0, exporter.progress.canceled.emit)
    )
    export(app, answers, path, WORKSHEET)
    assert not exporter.idle
    app.until(lambda: exporter.idle)
    assert list(folder.iterdir()) == [path] and path.read_text() == "old"
