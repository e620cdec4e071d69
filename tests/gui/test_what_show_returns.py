"""What `gdviz.show` makes of the window as it was left."""

import json

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import gdviz
from gdviz.api.shown import result_of
from gdviz.cli import main
from gdviz.scenes.opening import Request
from shells import pasted

ROWS = {"a": [0, 1, 2, 3, 4], "b": [2, 0, 3, 1, 5], "kind": [*"uvuvu"], "y": [1, 3, 4, 8, 9]}


@pytest.fixture
def file(tmp_path):
    pd.DataFrame(ROWS).to_csv(tmp_path / "rows.csv", index=False)
    return tmp_path / "rows.csv"


@pytest.fixture
def left(qtbot):
    def played(app, step=10**9):
        controller = app.controller
        qtbot.waitUntil(lambda: not controller.preparing.busy, timeout=60_000)
        controller.playback.seek(step)
        qtbot.waitUntil(lambda: controller.playback.idle, timeout=60_000)
        return result_of(app.window.documents.as_opened(), "theta")

    return played


@pytest.fixture
def repeated(capsys):
    def theta(result):
        main([*pasted(result.command), "--json"])
        return json.loads(capsys.readouterr().out)["theta"]

    return theta


@pytest.mark.parametrize(
    "name, changes",
    [
        (None, {"alpha": 0.02}),
        ("overfit", {"degree": 1}),
        ("noisy", {"method": "batch"}),
        ("himmelblau", {"optimizer": "adam"}),
    ],
)
def test_the_command_repeats_changed_settings(launch, left, repeated, name, changes):
    app = launch(name)
    app.controller.change(changes | {"steps": 30})
    result = left(app)
    assert result.theta.tolist() == repeated(result) and result.stop != "interrupted"
    assert changes.items() <= vars(result.settings).items()


def test_it_stops_at_the_step_on_show(launch, left):
    app = launch("line", steps=30)
    left(app)
    result = left(app, 7)
    assert (result.steps, result.stop, result.command) == (7, "interrupted", None)
    assert result.theta.tolist() == gdviz.fit("line", steps=7).theta.tolist()
    assert len(result.to_frame()) == 8 and result.diagnosis == "under-way"
    assert "iframe" in left(app, 0)._repr_html_()


def test_no_command_is_given_for_what_flags_cannot_say(launch, left):
    app = launch("line", steps=30)
    left(app, 5)
    app.controller.change({"alpha": 0.01})
    assert left(app).command is None
    app = launch("one-parameter")
    app.controller.change({"intercept": True})
    assert left(app).command is None


@pytest.mark.parametrize("place", [0, 1])
def test_other_columns_of_a_scene_are_not_taken_for_an_example(launch, left, place):
    app = launch("lesson-5")
    if place:
        app.window.documents.go_to(place)
    result = left(app, 3)
    assert result.to_dict()["command"] is None
    app.window.documents.choose_columns((result.y,), result.x[0])
    swapped = left(app)
    assert swapped.command is None and swapped.x == [result.y]


def test_edited_points_come_back(launch, left, file):
    app = launch(file, x="a", y="y")
    edits = app.window.edits
    edits.move(0, 0.5, 2), edits.add(7, 11), edits.remove(1)
    result = left(app)
    x, y = [0.5, 2, 3, 4, 7], [2, 4, 8, 9, 11]
    assert result.data.to_dict("list") == {"a": x, "y": y} and result.command is None
    assert result.optimum == approx(np.polyfit(x, y, 1)[::-1])
    assert "edited" in result.notes[-1]


def test_another_file_and_other_columns(launch, left, repeated, file, qtbot):
    app = launch()
    app.window.documents.open(Request.of(file, x="a", y="y"))
    qtbot.waitUntil(lambda: app.window.documents.data_path == file)
    app.window.documents.choose_columns(("b", "kind"), "a")
    result = left(app)
    assert result.data.to_dict("list") == {name: ROWS[name] for name in ("b", "kind", "a")}
    assert result.theta.tolist() == repeated(result)
