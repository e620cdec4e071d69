import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import gdviz
from gdviz.descent.objectives.landscape import Landscape
from gdviz.descent.running.breakpoints import Breakpoints
from gdviz.descent.suggest import resolve
from gdviz.scenes.file import read_lesson, write_lesson
from gdviz.scenes.scene import FLAT_OUT, ComparedRun, Lesson, Scene, View, Words
from reference import synthetic

VERSION_1 = Path(__file__).with_name("version-1.gdviz")


def lesson():
    data = replace(synthetic(), y_name="面积 <b>", dropped=2).with_point_added(0.1, 7)
    run = resolve(
        data, {"method": "sgd", "alpha": 0.01, "steps": 200_000, "validation": 0.25}
    ).advanced(40)
    run = run.changed(40, replace(run.settings, lam=2.0, optimizer="adam"), np.array([1.0, -1]))
    run = run.advanced(150_001)
    compared = (
        ComparedRun("", resolve(data, {"scale": "standard"}).finished()),
        ComparedRun("before", resolve(synthetic(seed=1), {"alpha": 1e60}).finished(), "faded", 0),
        ComparedRun(
            "yours", run.through(np.array([0.0, 3]), np.array([[0, 0], [1.0, 2]])), "checked", 3
        ),
    )
    view = View(
        "debug",
        "sweep",
        speed=FLAT_OUT,
        phase=2,
        overlays=("fan",),
        pair=(0, 1),
        zoom={"fit": ((0, 1), (2, 3))},
        camera=(-35, 38, 1),
    )
    first = Scene(
        run,
        run.at(123_457),
        compared,
        view,
        Breakpoints(step=7, cost_below=0.5),
        Words("a", "b", "c"),
    )
    second = resolve(Landscape("sqrt(x) + y^2"), {"start": (1, 1)}).finished()
    return Lesson(
        (first, Scene.of(second, View(pair=(0, 1), camera=(-35, 38, 1)))),
        "Title",
    )


def assert_same(saved, opened, same=np.array_equal):
    assert saved.title == opened.title
    for a, b in zip(saved.scenes, opened.scenes, strict=True):
        assert (a.view, a.breakpoints, a.words) == (b.view, b.breakpoints, b.words)
        assert same(a.cursor.values, b.cursor.values)
        for x, y in zip((a, *a.compared), (b, *b.compared), strict=True):
            assert same(x.run.history.thetas, y.run.history.thetas)
            assert (x.run.settings, x.run.stop) == (y.run.settings, y.run.stop)
        assert [(r.label, r.kind, r.colour) for r in a.compared] == [
            (r.label, r.kind, r.colour) for r in b.compared
        ]
    before, after = (each.scenes[0].regression.dataset for each in (saved, opened))
    assert all(np.array_equal(value, vars(after)[name]) for name, value in vars(before).items())


def test_a_saved_lesson_opens_exactly_as_it_was(tmp_path):
    write_lesson(lesson(), tmp_path / "a.gdviz")
    assert_same(lesson(), read_lesson(tmp_path / "a.gdviz"))


def test_a_version_1_file_still_opens():
    opened = read_lesson(VERSION_1)
    assert_same(lesson(), opened, lambda a, b: np.allclose(a, b, rtol=1e-7))
    assert opened.scenes[0].cursor.theta == pytest.approx([3.49781669, 0.99741184])


def test_fit_carries_a_scene_on_to_its_end():
    assert gdviz.fit(VERSION_1).steps == 200_000


@pytest.mark.parametrize(
    "edit, says",
    [
        (lambda text: text.replace('"version": 1', '"version": 3'), "newer gdviz"),
        (lambda text: text[: len(text) // 2], "damaged"),
        (lambda text: text.replace('origin": null', 'origin": 1e308'), "date is out of range"),
        (lambda text: "[1, 2]", "not a gdviz scene"),
        (lambda text: "[" * 100_000, "damaged"),
    ],
)
def test_a_damaged_or_newer_file_is_explained(tmp_path, edit, says):
    (tmp_path / "a.gdviz").write_text(edit(VERSION_1.read_text()))
    with pytest.raises(gdviz.InputError, match=says):
        read_lesson(tmp_path / "a.gdviz")


def places(node):
    for key in node if isinstance(node, dict) else range(len(node)):
        yield node, key
        if isinstance(node[key], dict | list):
            yield from places(node[key])


def test_any_one_wrong_value_gives_a_scene_or_a_message(tmp_path):
    random, refused = np.random.RandomState(0), 0
    wrong = [None, -1, 0, 3, 1e308, float("nan"), "", "x", [], [1], {}, True]
    for _ in range(250):
        content = json.loads(VERSION_1.read_text().replace("150001", "1501"))
        everywhere = list(places(content))
        node, key = everywhere[random.randint(len(everywhere))]
        node[key] = wrong[random.randint(len(wrong))]
        (tmp_path / "a.gdviz").write_text(json.dumps(content))
        try:
            write_lesson(read_lesson(tmp_path / "a.gdviz"), tmp_path / "b.gdviz")
        except gdviz.InputError:
            refused += 1
    assert 100 < refused < 250


def test_a_failed_save_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch):
    def full_disk(_):
        raise OSError(28, "No space left on device")

    (tmp_path / "a.gdviz").write_text("old")
    monkeypatch.setattr("os.fsync", full_disk)
    with pytest.raises(gdviz.InputError, match="no space left"):
        write_lesson(lesson(), tmp_path / "a.gdviz")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("a.gdviz", "old")]
