import json
import re
import zlib
from base64 import b64decode

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from selenium.webdriver import Keys

import gdviz
from drawing import ALPHA, DATA, START, THEME, cost, gradient, optimum, path
from gdviz.cli import main
from gdviz.export.page import player
from gdviz.scenes.file import read_lesson, shipped_lessons

SETTINGS = "--alpha", ALPHA, "--start", "{},{}".format(*START), "--scale", "none", "--tol", 0


@pytest.fixture
def table(tmp_path):
    file = tmp_path / "private folder" / "data.csv"
    file.parent.mkdir()
    pd.DataFrame({"x": DATA.x[:, 0], "patient": "Ada Secret", "y": DATA.y}).to_csv(
        file, index=False
    )
    return file, "--x", "x", "--y", "y", *SETTINGS


def unpacked(page):
    packs = re.search(r'id="frames"[^>]*>([^<]*)', page)[1].split()
    return [json.loads(zlib.decompress(b64decode(pack))) for pack in packs]


def test_each_step_has_the_numbers_of_the_run_and_its_working(tab, export, table):
    tab.visit(export(*table, "--steps", 12))
    assert tab.step == 12 and tab["#verdict"].text
    tab["summary"].click()
    tab.press(Keys.HOME)
    thetas = path(12)
    for step in range(1, 6):
        tab.press(Keys.RIGHT) if step % 2 else tab["#step"].click()
        shown = [float(tab.numbers[name]) for name in ("J", "θ₀", "θ₁")]
        assert tab.step == step and shown == approx([cost(thetas[step]), *thetas[step]], rel=1e-5)
        (section,) = (s for s in tab.all("#working section") if s.text.startswith("Gradient"))
        cells = section.find_elements("css selector", "tbody td:nth-child(2)")
        slopes = [float(cell.text.replace("−", "-")) for cell in cells]
        assert slopes == approx(gradient(thetas[step - 1]), rel=1e-5)
    tab["#back"].click()
    assert tab.step == 4 and not tab["#verdict"].text


def test_the_dot_is_drawn_where_theta_is(tab, export, table):
    tab.visit(export(*table, "--steps", 9, "--plot", "contour"))
    tab.press(Keys.HOME, *[Keys.RIGHT] * 4)

    def middle(selector):
        mark = tab.all(f"#plots > svg > g:last-child > svg {selector}")[-1]
        points = mark.get_dom_attribute("points") or ",".join(
            map(mark.get_dom_attribute, ("cx", "cy"))
        )
        return np.array([point.split(",") for point in points.split()], float).mean(axis=0)

    start, now = (middle(f'circle[{paint}="{THEME.accent}"]') for paint in ("stroke", "fill"))
    star = middle(f'polygon[fill="{THEME.ink}"]')
    assert (now - start) / (star - start) == approx(
        (path(4)[-1] - START) / (optimum() - START), abs=0.03
    )
    assert (
        "Contour plot of θ₁ (slope) against θ₀ (intercept), at step 4"
        in tab["#plots svg"].accessible_name
    )


def test_it_plays_pauses_and_follows_the_slider(tab, export, table):
    tab.visit(export(*table, "--steps", 5000))
    tab.press(" ")
    tab.until(lambda: 0 < tab.step < 5000)
    tab.press(" ")
    assert tab["#play"].text == "Play"
    tab["#slider"].click()
    assert float(tab.numbers["J"]) == approx(cost(path(tab.step)[-1]), rel=1e-5) and tab.step > 50
    assert "119 of the run's 5,000 steps" in tab["footer"].text
    tab.press(Keys.END, Keys.LEFT, " ")
    tab.until(lambda: tab.step == 5000 and tab["#play"].text == "Play")


def test_tab_reaches_the_buttons_and_space_presses_them(tab, export, table):
    tab.visit(export(*table, "--steps", 5))
    tab.press(Keys.TAB, Keys.TAB, " ", Keys.ENTER)
    assert tab.browser.switch_to.active_element.text == "Back" and tab.step == 3


def test_another_alpha_opens_at_the_same_step(tab, export, table):
    tab.visit(export(*table, "--steps", 20, "--alphas", "0.01,0.3"))
    tab.press(Keys.HOME, *[Keys.RIGHT] * 3)
    for button, alpha in zip(tab.all("#choices button"), (ALPHA, 0.01, 0.3), strict=True):
        button.click()
        assert button.text == f"α = {alpha}" and tab.step == 3
        assert float(tab.numbers["J"]) == approx(cost(path(3, alpha)[-1]), rel=1e-5)


def test_a_lesson_has_every_scene_and_hides_each_answer_until_asked(tab, export):
    scenes = read_lesson(shipped_lessons()["lesson-5"].path).scenes
    tab.visit(export("lesson-5"))
    assert len(tab.all("#scenes option")) == len(scenes)
    for place, scene in enumerate(scenes):
        opening = re.match(r"[^\\]{0,15}", scene.words.answer)[0]
        assert tab["#scenes"].get_property("selectedIndex") == place and tab.step == 0
        tab.press(Keys.END)
        stars = len(tab.all("#plots polygon[stroke]"))
        assert opening not in tab["body"].text and not tab["#verdict"].text
        tab.press("h") if place % 2 else tab["#reveal"].click()
        assert opening in tab["#answer"].text
        if not place:
            assert len(tab.all("#plots polygon[stroke]")) > stars
        tab.press(Keys.PAGE_DOWN)


@pytest.mark.parametrize("source", ["line", "lesson-4"])
def test_on_a_phone_nothing_is_wider_than_the_screen(tab, export, source):
    tab.visit(export(source), width=360)
    tab.browser.execute_script("document.querySelector('#details').open = true")
    tab["#step"].click()
    assert tab.browser.execute_script("return document.documentElement.scrollWidth") == 360
    assert all(plot.rect["width"] > 320 for plot in tab.all("#plots > svg"))


def test_with_no_script_there_is_a_still(tab, export, table):
    tab.visit(export(*table, "--steps", 7), scripts=False)
    assert len([plot for plot in tab.all("#still .plots > svg") if plot.is_displayed()]) == 3
    assert f"J = {cost(path(7)[-1]):.6g}" in tab["#still"].text
    assert not tab["#play"].is_displayed()


@pytest.mark.parametrize("scripts", [True, False])
def test_names_and_captions_stay_text(tab, export, tmp_path, scripts):
    odd = "</script><b id=odd>\"'$title&amp;"
    scene = {
        "caption": odd,
        "question": rf"\(\text{{{odd}}}\) and \(\frac{{1}}{{m}}\)",
        "answer": odd,
        "run": {"source": 0, "settings": {"steps": 2}},
    }
    source = {"name": odd, "x_names": [odd], "y_name": "y", "x": [[1], [2], [4]], "y": [1, 3, 4]}
    source["lines"] = [1, 2, 3]
    lesson = {"format": "gdviz", "version": 2, "title": odd, "sources": [source]}
    (file := tmp_path / "odd.gdviz").write_text(json.dumps(lesson | {"scenes": [scene] * 2}))
    tab.visit(export(file), scripts=scripts)
    shown = "#player" if scripts else "#still"
    assert not tab.all("#odd") and tab["h1"].text == tab[f"{shown} h2"].text == odd
    assert tab.all(f"{shown} .question svg")[-1].accessible_name == "1/m"
    assert odd in tab[f"{shown} .plots svg"].accessible_name


def test_it_holds_no_other_column_and_no_path(export, table):
    page = export(*table, "--steps", 3).read_text(encoding="utf-8")
    everything = page + str(unpacked(page))
    assert "data.csv" in everything
    assert not re.search("patient|Ada Secret|private folder", everything)


def test_heavy_frames_are_thinned_to_fit(monkeypatch):
    monkeypatch.setattr(player, "_MOST_BYTES", 150_000)
    x = np.random.default_rng(0).normal(size=(2000, 3))
    page = gdviz.fit((x, x @ (1, 2, 3)), steps=100, alpha=0.02).to_html()
    (reel,) = unpacked(page)[0]["reels"]
    steps = [frame["step"] for frame in reel["frames"]]
    assert len(re.search(r'id="frames"[^>]*>([^<]*)', page)[1]) <= 150_000
    assert (steps[0], steps[-1]) == (0, 100) and f"has {len(steps) - 1} of" in reel["thinned"]


def test_one_scene_can_be_picked_for_any_format(export, tmp_path, capsys):
    second = read_lesson(shipped_lessons()["lesson-5"].path).scenes[1]
    (scene,) = unpacked(export("lesson-5", "--scene", 2).read_text(encoding="utf-8"))
    assert scene["reels"][0]["label"] == f"α = {second.run.settings.alpha:g}"
    out = str(tmp_path / "a.svg")
    assert main(["export", "lesson-5", "--scene", "2", "--out", out]) == 0
    assert second.words.caption[:12] in (tmp_path / "a.svg").read_text(encoding="utf-8")
    for words in (
        ["lesson-5", "--scene", "99"],
        ["line", "--scene", "2"],
        ["line", "--alphas", "1"],
    ):
        assert main(["export", *words, "--out", out]) == 2
    assert "has only" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("platform", "keys"), [("Win32", "Home and End"), ("MacIntel", "fn ← and fn →")]
)
def test_the_keys_are_named_as_the_reader_has_them(tab, export, platform, keys):
    override = "Emulation.setUserAgentOverride"
    tab.browser.execute_cdp_cmd(override, {"userAgent": "any", "platform": platform})
    tab.visit(export("line", "--steps", 2))
    tab.browser.execute_cdp_cmd(override, {"userAgent": ""})
    assert f"{keys} jump" in tab["#keys"].get_attribute("textContent")
