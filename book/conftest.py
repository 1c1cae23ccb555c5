"""Settings for `pytest --nbval book/`."""

import os

from mnist_course.report import STRICT

import pytest

os.environ[STRICT] = "1"

# Trained numbers differ between CPUs, so they are shown in these forms and held to a band by
# `expect`. Printed text and plain results are compared exactly.
NOT_COMPARED = (
    "stderr",
    "text/html",
    "text/markdown",
    "application/vnd.jupyter.widget-view+json",
)


def pytest_collectstart(collector: pytest.Collector) -> None:
    if hasattr(collector, "skip_compare"):
        collector.skip_compare += NOT_COMPARED
