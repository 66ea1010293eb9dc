"""Check a page, or a part of it, with axe-core."""

import os
import shutil
import subprocess
import tempfile
from functools import cache
from pathlib import Path

import pytest

VERSION = "4.10.3"
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "course-lib"
_RUN = """async within => {
    const {violations} = await axe.run(within ?? document, {resultTypes: ["violations"]});
    return violations.flatMap(({id, nodes}) => nodes.map(
        node => `${id}: ${node.html.slice(0, 200)}\\n${node.failureSummary}`));
}"""


@cache
def _axe():
    """The script, which npm fetches once for the machine."""
    script = CACHE / f"axe-{VERSION}.min.js"
    if not script.is_file():
        give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        if (npm := shutil.which("npm")) is None:
            give_up("no npm on PATH, to fetch axe-core")
        CACHE.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=CACHE) as folder:
            options = ["--prefix", folder, "--no-save", "--no-audit", "--ignore-scripts"]
            command = [npm, "install", *options, f"axe-core@{VERSION}"]
            done = subprocess.run(command, capture_output=True, text=True, timeout=300)
            if done.returncode:
                give_up(f"npm could not fetch axe-core:\n{done.stderr}")
            Path(folder, "node_modules/axe-core/axe.min.js").replace(script)
    return script.read_text("utf-8")


def violations(page, within=None):
    """What axe finds wrong on a Playwright page, one text for each element and rule.

    `within` is a CSS selector, and it is an error if nothing matches it.

        assert violations(page, ".course-quiz") == []
    """
    if not page.evaluate("'axe' in window"):
        page.evaluate(f"() => {{ {_axe()}\n}}")  # Unlike a script tag, whatever the page's policy.
    return page.evaluate(_RUN, within)
