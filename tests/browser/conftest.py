"""Every test in this folder is slow and needs Chromium."""

import os
from pathlib import Path

import pytest
from lab import find_chromium


def pytest_itemcollected(item):
    if Path(__file__).parent in item.path.parents:
        item.add_marker(pytest.mark.slow)


@pytest.fixture(scope="session", autouse=True)
def chromium():
    if find_chromium() is None:
        give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        give_up("no chromium on PATH")
