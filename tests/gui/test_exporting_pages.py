from PySide6.QtWidgets import QDialogButtonBox


def export(app, answers, path, what, alphas=""):
    answers.saved, dialog = path, app.window.exporter.dialog
    app.press("Ctrl+E")
    app.choose(dialog.plot, what)
    if what != "The whole lesson":
        app.choose(dialog.format, "Web page that plays the run")
        dialog.alphas.setText(alphas)
    app.click(dialog.findChild(QDialogButtonBox).buttons()[0])


def test_the_window_exports_a_page_with_other_values_of_alpha(app, answers, tmp_path):
    export(app, answers, tmp_path / "a.html", "The whole view", "0.01, 0.5")
    app.until(lambda: "Saved a.html" in app.status)
    assert "A changes α" in (tmp_path / "a.html").read_text(encoding="utf-8")


def test_a_bad_alpha_is_refused(app, answers, tmp_path):
    export(app, answers, tmp_path / "a.html", "The whole view", "fast")
    assert "fast" in app.status and not (tmp_path / "a.html").exists()


def test_the_window_exports_a_whole_lesson(launch, answers, tmp_path):
    app = launch("lesson-4")
    app.until(lambda: app.window.documents.lesson.scenes)
    export(app, answers, tmp_path / "a.html", "The whole lesson")
    app.until(lambda: "Saved a.html" in app.status)
    page = (tmp_path / "a.html").read_text(encoding="utf-8")
    assert page.count("<option>") == len(app.window.documents.lesson.scenes)
