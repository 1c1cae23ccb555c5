"""Real Chromium. Every page opened here must log no error and ask nothing of the network."""

import os
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path

import nbformat
import pytest

BOOK = Path(__file__).parents[2] / "book" / "_build" / "html"


def missing(reason):
    if os.environ.get("MNIST_COURSE_REQUIRE_BROWSER") == "1":
        pytest.fail(reason, pytrace=False)
    pytest.skip(reason)


# Playwright holds the thread's event loop while it lives, so it must not outlive a module.
@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium")
    if not chromium:
        missing("The browser tests need Chromium, and there is no `chromium` on the PATH.")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def visit(browser):
    """Open a URL. Options go to Playwright's `new_context`; `home` is where requests may go."""
    contexts, faults = [], []

    def open_url(url, *, width=1280, home="file:", **options):
        context = browser.new_context(viewport={"width": width, "height": 900}, **options)
        contexts.append(context)
        page = context.new_page()
        page.set_default_timeout(15_000)
        allowed = (home, "blob:", "data:")
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", lambda line: line.type == "error" and faults.append(line.text))
        page.on("request", lambda sent: sent.url.startswith(allowed) or faults.append(sent.url))
        page.goto(url)
        return page

    yield open_url
    for context in contexts:
        context.close()
    assert not faults


def started(page, options):
    if options.get("java_script_enabled", True):
        page.wait_for_function("!document.querySelector('.course-figure:not([data-figure])')")
    return page


@pytest.fixture
def show(visit, tmp_path):
    """Open widgets' HTML forms on an otherwise empty page."""

    def open_widgets(*widgets, **options):
        path = tmp_path / "page.html"
        head = '<!doctype html><meta charset="utf-8"><title>Test</title>'
        path.write_text(head + "".join(widget.html() for widget in widgets), encoding="utf-8")
        return started(visit(path.as_uri(), **options), options)

    return open_widgets


@pytest.fixture
def built(browser):
    """The folder of the built book."""
    if not (BOOK / "index.html").exists():
        missing("These tests need the built book. Run `make test`, which builds it.")
    return BOOK


@pytest.fixture
def book(built, visit):
    """Open a page of the built book from disk, by name: `book("01-reading-idx")`."""
    return lambda name, **options: started(
        visit((built / f"{name}.html").as_uri(), **options), options
    )


@pytest.fixture
def lab(visit, tmp_path):
    """Open a notebook in a private JupyterLab on this machine, and run all its cells."""
    for plugin, setting in {
        "notebook-extension/tracker": '{"windowingMode": "none"}',  # lay out cells out of sight too
        "apputils-extension/notification": '{"fetchNews": "false"}',
    }.items():
        path = tmp_path / "settings" / "@jupyterlab" / f"{plugin}.jupyterlab-settings"
        path.parent.mkdir(parents=True)
        path.write_text(setting)
    folders = {
        "JUPYTERLAB_SETTINGS_DIR": "settings",
        "JUPYTERLAB_WORKSPACES_DIR": "workspaces",
        "JUPYTER_CONFIG_DIR": "config",
        "JUPYTER_DATA_DIR": "data",
        "JUPYTER_RUNTIME_DIR": "runtime",
    }
    environment = os.environ | {name: str(tmp_path / folder) for name, folder in folders.items()}
    command = [
        *[
            sys.executable,
            "-m",
            "jupyterlab",
            "--no-browser",
            "--allow-root",
            "--expose-app-in-browser",
        ],
        *["--ip=127.0.0.1", "--port=0", f"--ServerApp.root_dir={tmp_path}"],
        *["--LabApp.news_url=None", "--LabApp.extension_manager=readonly"],
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]
    log = tmp_path / "lab.log"
    with log.open("w") as output:
        server = subprocess.Popen(command, env=environment, stdout=output, stderr=output)
    pages = []

    def run_notebook(notebook):
        nbformat.write(notebook, tmp_path / "notebook.ipynb")
        for _ in range(600):
            if found := re.search(r"(http://127.0.0.1:[1-9]\d*/)lab(\?token=\w+)", log.read_text()):
                break
            assert server.poll() is None, log.read_text()
            time.sleep(0.1)
        assert found, log.read_text()
        page = visit(f"{found[1]}lab/tree/notebook.ipynb{found[2]}", home=found[1])
        pages.append(page)
        page.set_default_timeout(120_000)
        page.wait_for_function(
            "window.jupyterapp?.shell.currentWidget?.sessionContext?.kernelDisplayStatus === 'idle'"
        )
        page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells')")
        return page

    yield run_notebook
    for page in pages:
        page.close()  # first, or it would log the lost connection
    server.terminate()
    server.wait()
