"""A notebook is run in a real kernel with no display, saved, and opened again."""

import os
import re
import sys

import nbformat
import pytest
from nbclient import NotebookClient
from pytest import approx
from selenium.webdriver import Keys

import gdviz

CELLS = [
    "import gdviz\ngdviz.fit('line', steps=10)",
    "gdviz.fit('line', steps=20, alpha=0.3)",
    "import sys\nprint([name for name in sys.modules if name.startswith(('PySide', 'pyqtgraph'))])",
]


@pytest.fixture(scope="module")
def outputs(tmp_path_factory):
    file = tmp_path_factory.mktemp("notebook") / "saved.ipynb"
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, CELLS)))
    bare = {k: v for k, v in os.environ.items() if not re.search("DISPLAY|^QT_", k)}
    NotebookClient(notebook, timeout=200).execute(
        env=bare | {"PYTHONPATH": os.pathsep.join(sys.path)}
    )
    nbformat.write(notebook, file)
    return [cell.outputs[-1] for cell in nbformat.read(file, 4).cells]


def viewed(outputs, tmp_path, keep=lambda html: html):
    shown = "".join(keep(output.data["text/html"]) for output in outputs[:2])
    (file := tmp_path / "view.html").write_text(
        f"<!doctype html><meta charset=utf-8>{shown}", "utf-8"
    )
    return file


def test_qt_is_not_loaded(outputs):
    assert outputs[-1].text == "[]\n"


def test_two_players_share_a_notebook(outputs, tab, tmp_path):
    tab.visit(viewed(outputs, tmp_path), player=False)
    assert not any(image.is_displayed() for image in tab.all("img"))
    for place, (alpha, steps) in enumerate([(0.1, 10), (0.3, 20)]):
        tab.browser.switch_to.frame(place)
        tab.until(lambda: tab["#count"].text)
        assert tab.step == steps
        tab["#back"].click()
        tab.press(Keys.LEFT)
        earlier = gdviz.fit("line", alpha=alpha, steps=steps - 2)
        assert float(tab.numbers["J"]) == approx(earlier.cost, rel=1e-5)
        tab.until(
            lambda: (
                tab.browser.execute_script("return innerHeight - document.body.offsetHeight")
                in (0, 1, 2)
            )
        )
        tab.browser.switch_to.default_content()


def test_a_viewer_that_strips_frames_and_styles_shows_a_picture(outputs, tab, tmp_path):
    def stripped(html):
        return re.sub(r"<(iframe|style|script)\b.*?</\1>", "", html, flags=re.S)

    tab.visit(viewed(outputs, tmp_path, stripped), player=False)
    assert [image.get_property("naturalWidth") for image in tab.all("img")] == [900, 900]
