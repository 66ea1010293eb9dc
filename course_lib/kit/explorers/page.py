"""The script that follows each explorer and quiz on the page.

It names the controls, has verdicts announced, and stands in for a widget whose kernel is gone. It
is saved with the notebook, so it works in any JupyterLab. Where a notebook is not trusted, neither
it nor the widget runs, and the widget's own output shows the still form.
"""

import json
import re
from functools import cache
from pathlib import Path

from course_lib.kit.i18n import language


@cache
def _script() -> str:
    """Without comments or indentation, as every output holds a copy."""
    source = Path(__file__).with_suffix(".js").read_text("utf-8")
    return re.sub(r"(?m)^\s*(?://.*\n\s*)*", "", source)


def companion(still: str) -> dict[str, str]:
    """The output to display just after a widget. `still` is the HTML that may take its place."""
    settings = json.dumps({"still": still, "comma": language() == "fr"}).replace("</", r"<\/")
    return {"application/javascript": f"(settings => {{\n{_script()}}})({settings});"}
