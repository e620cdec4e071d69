"""Remake every picture in docs/images, from the real window.

With no screen: xvfb-run -s "-screen 0 1920x1080x24" python scripts/screenshots.py
"""

import shutil
import tempfile
import time
from pathlib import Path

from benchmarks.desk import settle, window_on
from gdviz.cli import main
from gdviz.gui.code.examples import copy_of
from gdviz.scenes.opening import Request

IMAGES = Path(__file__).parent.parent / "docs" / "images"


def race(window):
    window.controller.race("methods")
    window.controller.set_view(speed=1000)
    settle(window)
    window.controller.playback.seek(8)


def check(window):
    program = copy_of("misses", Path(window.memory.fileName()).parent)
    window.checker.offer(Request(program), allowed=True)
    settle(window)
    settle(window)


def dark(window):
    window.appearance.choose("dark")


def present(window):
    window.appearance.choose("projector")
    window.documents.go_to(1)
    window.controller.playback.seek(60)
    window.presenter.follow_layout = lambda: None  # Stay at this size, and not the screen's.
    window.show_panels(False)


def page():
    from selenium import webdriver

    options = webdriver.ChromeOptions()
    for flag in ("--headless", "--no-sandbox", "--window-size=1280,1000"):
        options.add_argument(flag)
    service = webdriver.ChromeService(shutil.which("chromedriver"))
    with tempfile.TemporaryDirectory() as folder, webdriver.Chrome(options, service) as browser:
        file = Path(folder, "run.html")
        main(["export", "line", "--alphas", "0.02,0.7", "--step", "6", "--out", str(file)])
        browser.get(file.as_uri())
        time.sleep(1)
        browser.find_element("css selector", "summary").click()
        browser.find_element("css selector", "body").screenshot(str(IMAGES / "page.png"))


# A name, what to open, the step, the settings, the view, and anything else to do.
SHOTS = [
    ("bowl", "line", 9, {}, {"overlays": ("lines",), "surface_3d": True}, None),
    ("explore", "line", 14, {}, {}, None),
    ("race", "noisy", 0, {}, {}, race),
    ("sweep", "zigzag", 12, {}, {"extra": "sweep", "overlays": ("field", "hessian")}, dark),
    ("ridge", "overfit", 20_000, {}, {"extra": "ridge"}, None),
    ("debug", "line", 3, {"batch_size": 4, "lam": 5}, {"layout": "debug", "phase": 3}, None),
    ("check", "line", 0, {}, {}, check),
    ("surface", "two-valleys", 40, {}, {"surface_3d": True}, None),
    ("basins", "himmelblau", 20, {}, {"overlays": ("basins",)}, None),
    ("present", "lesson-10", 0, {}, {"layout": "present"}, present),
]

if __name__ == "__main__":
    IMAGES.mkdir(exist_ok=True)
    for name, data, step, settings, view, prepare in SHOTS:
        with window_on(data, step, (1280, 720), **settings) as window:
            if prepare:
                prepare(window)
            window.controller.set_view(**view)
            for _ in range(3):  # Long enough for a rough backdrop to be redrawn properly.
                settle(window)
                time.sleep(0.2)
            window.grab().save(str(IMAGES / f"{name}.png"), quality=0)
    film = ["zigzag", "--steps", "45", "--size", "840x470", "--out", str(IMAGES / "zigzag.gif")]
    main(["export", *film])
    page()
