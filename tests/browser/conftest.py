"""Real Chromium. Every page opened here must log no error and ask nothing of the network."""

import os
import shutil
from pathlib import Path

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
