import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.fixture(autouse=True, scope="session")
def no_shared_cache():
    """No test uses the user's cache, or another test's. One that needs a cache asks for `cache_folder`."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PROOFCHECK_NO_CACHE", "1")
        yield


@pytest.fixture
def cache_folder(monkeypatch, tmp_path_factory):
    folder = tmp_path_factory.mktemp("cache")
    monkeypatch.delenv("PROOFCHECK_NO_CACHE")
    monkeypatch.setenv("PROOFCHECK_CACHE_DIR", str(folder))
    return folder


@pytest.fixture
def shell_environment(monkeypatch, tmp_path):
    """An empty working folder, an 80-column pipe, and the installed commands on the path."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.setenv("PYTHONUTF8", "1")
    for name in ("NO_COLOR", "FORCE_COLOR", "PYTEST_ADDOPTS"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def run(shell_environment):
    """Run the real command. No input may end in a traceback."""

    def run(*arguments, command="proofcheck", **options):
        done = subprocess.run([command, *map(str, arguments)], capture_output=True, encoding="utf-8", **options)
        assert "Traceback" not in done.stderr
        return done

    return run


@pytest.fixture
def write(shell_environment):
    def write(name, text):
        path = Path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return path

    return write


BROWSERS = {"chromium": ("chromium", "chromium-browser", "google-chrome"), "firefox": ("firefox-esr", "firefox")}


@pytest.fixture(scope="module", params=BROWSERS)
def browser(request):
    """The installed browser. CI must have both."""
    program = next(filter(None, map(shutil.which, BROWSERS[request.param])), None)
    if not program:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"no {request.param} was found on the path")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        channel = "moz-firefox" if request.param == "firefox" else None
        launched = getattr(playwright, request.param).launch(executable_path=program, channel=channel)
        yield launched
        launched.close()


@pytest.fixture
def tab(browser):
    page = browser.new_page()
    page.set_default_timeout(20_000)
    yield page
    page.context.close()


@pytest.fixture
def cut_off():
    """At a phone's width: how far the page scrolls sideways, and each box that hides text with no shadow."""

    def measure(page):
        page.set_viewport_size({"width": 390, "height": 800})
        return page.evaluate(
            """() => {
              document.querySelectorAll("details").forEach((each) => (each.open = true));
              const clips = (box) =>
                getComputedStyle(box).overflowX !== "visible" && box.scrollWidth > box.clientWidth + 1;
              const unsigned = [...document.querySelectorAll("main :not(math, math *)")]
                .filter((box) => clips(box) && getComputedStyle(box).backgroundImage === "none");
              const root = document.documentElement;
              return [root.scrollWidth - root.clientWidth, unsigned.map((box) => box.textContent)];
            }"""
        )

    return measure
