"""The one marking page, which holds its own code and style, and may fetch nothing else."""

import base64
import hashlib
import json
from importlib.resources import files

from markupsafe import Markup

from course_lib.marking.payloads import Payload
from course_lib.reports.render import render

_CODE = ("rules.js", "stores.js", "rubric_editor.js", "session.js", "screen.js", "keys.js")


def page(title: str, pack: Payload | None = None) -> str:
    """With a `pack`, it works from that and from nothing else."""
    folder = files(__package__) / "static"
    code = "\n".join((folder / name).read_text("utf-8") for name in _CODE)
    signature = base64.b64encode(hashlib.sha256(code.encode()).digest()).decode()
    servers = "'none'" if pack else "'self'"
    policy = (
        f"default-src 'none'; script-src 'sha256-{signature}'; style-src 'unsafe-inline'; "
        f"img-src data:; base-uri 'none'; form-action 'none'; connect-src {servers}"
    )
    return render(
        "marking.html",
        title=title,
        policy=policy,
        code=Markup(code),
        style=Markup((folder / "marking.css").read_text("utf-8")),
        pack=Markup(json.dumps(pack).replace("<", "\\u003c")),
    )
