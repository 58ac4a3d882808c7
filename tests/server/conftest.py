import os
import shutil

import pytest
from live_server import Gate, serving
from selenium import webdriver

import lisa_tf


@pytest.fixture(scope="package")
def labeler():
    """It runs one batch at a time, so that a test can tell in which order they run."""
    labeler = lisa_tf.load("bundled-fast", threads=1)
    labeler.annotate = Gate(labeler.annotate)
    return labeler


@pytest.fixture
def gate(labeler):
    return labeler.annotate


@pytest.fixture(scope="package")
def url(labeler, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LISA_HOME", str(tmp_path_factory.mktemp("home")))
        with serving(labeler, hosts=["lisa.example"]) as address:
            patch.undo()
            yield address


@pytest.fixture(scope="package")
def chromium():
    if not (driver := shutil.which("chromedriver")):
        pytest.skip("needs Chromium and chromedriver")
    options = webdriver.ChromeOptions()
    flags = ["headless", "disable-gpu", "disable-background-networking", "window-size=1280,940"]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        flags.append("no-sandbox")  # Chromium does not start as root without it.
    for flag in flags:
        options.add_argument(f"--{flag}")
    options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as chrome:
        yield chrome
