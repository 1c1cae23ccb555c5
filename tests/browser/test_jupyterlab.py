"""Figures as a learner meets them: live, in a real JupyterLab."""

from pathlib import Path

import nbformat
from playwright.sync_api import expect

CHAPTER = Path(__file__).parents[2] / "book" / "01-reading-idx.ipynb"
BENCH = """
import numpy as np
from mnist_course import History, Score, figures

def run(width, activation, scale, rate, dropout):
    return History(np.ones(9), [9], {"validation": [Score(1, 1000 - width, 1000)]}, [], 9, 1)

figures.training_bench(run)
"""


def test_chapter_one_runs_and_its_figure_is_live(lab):
    page = lab(nbformat.read(CHAPTER, 4))
    figure = page.locator('[data-figure="bytes"]')
    figure.get_by_role("radio").nth(2).check()
    expect(figure.get_by_role("status")).to_contain_text("Image 2,")
    assert page.locator('[data-mime-type="application/vnd.jupyter.error"]').count() == 0
    assert "Traceback" not in page.locator(".jp-Notebook").inner_text()

    # JupyterLab uses the arrow keys to move between cells. Here they must move the mark.
    pixels = figure.get_by_role("application", name="Unsigned pixels")
    pixels.click(position={"x": 2, "y": 2})
    page.keyboard.press("ArrowDown")
    page.keyboard.press("ArrowDown")
    expect(figure.get_by_role("status")).to_contain_text("row 2, column 0")

    expect(figure).to_have_css("color-scheme", "light")
    page.evaluate("jupyterapp.commands.execute('apputils:change-theme', {theme:'JupyterLab Dark'})")
    expect(figure).to_have_css("color-scheme", "dark", timeout=30_000)


def test_the_bench_trains_with_the_chosen_settings(lab):
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(BENCH)])
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    page = lab(notebook)
    train = page.get_by_role("button", name="Train", exact=True)
    train.click()
    page.get_by_text("Run 1: 12.8% on validation.").wait_for()
    before = page.locator("img.widget-image").get_attribute("src")
    page.locator(".noUi-handle").first.press("ArrowRight")
    page.locator(".widget-readout", has_text="256").wait_for()
    train.click()
    page.get_by_text("Run 2: 25.6% on validation.").wait_for()
    assert page.locator("img.widget-image").get_attribute("src") != before
