import shutil

import pytest
from selenium import webdriver
from selenium.webdriver.support.wait import WebDriverWait

from gdviz.cli import main


@pytest.fixture(scope="session")
def chromium():
    program, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not (program and driver):
        pytest.skip("needs chromium and chromedriver")
    options = webdriver.ChromeOptions()
    options.binary_location = program
    for flag in ("--headless", "--no-sandbox", "--disable-dev-shm-usage"):
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as browser:
        yield browser


class Tab:
    def __init__(self, browser):
        self.browser = browser

    def visit(self, path, width=1280, scripts=True, player=True):
        screen = {"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": width < 500}
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
        self.browser.execute_cdp_cmd("Emulation.setScriptExecutionDisabled", {"value": not scripts})
        self.browser.get(path.as_uri())
        if scripts and player:
            self.until(lambda: self["#count"].text)

    def until(self, condition):
        WebDriverWait(self.browser, 60, 0.02).until(lambda _: condition())

    def all(self, selector):
        return self.browser.find_elements("css selector", selector)

    def __getitem__(self, selector):
        return self.browser.find_element("css selector", selector)

    def press(self, *keys):
        webdriver.ActionChains(self.browser).send_keys(*keys).perform()

    @property
    def step(self):
        return int(self["#count"].text.split()[1].replace(",", ""))

    @property
    def numbers(self):
        pairs = (span.text.partition(" = ") for span in self.all("#numbers span"))
        return {name: value.replace("−", "-") for name, _, value in pairs}


@pytest.fixture
def tab(chromium):
    """A test fails if its page logs an error, as it does for anything that it tries to fetch."""
    yield Tab(chromium)
    assert chromium.get_log("browser") == []


@pytest.fixture
def export(tmp_path):
    def exported(*words):
        assert main(["export", *map(str, words), "--out", str(tmp_path / "page.html")]) == 0
        return tmp_path / "page.html"

    return exported
