"""Open JupyterLab on the start page, set up for this launch only."""

import json
import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from importlib.metadata import entry_points
from importlib.util import find_spec
from pathlib import Path

from course_lib.kit.i18n import _, language_of

START_PAGE = "notebooks/00-start.ipynb"
LOCALES = {"en": "en", "fr": "fr_FR"}
# nbgrader's Validate button goes too: its "Success!" would cover a wrong quiz answer.
NOT_FOR_STUDENTS = ("formgrader", "create-assignment", "course-list", "validate-assignment")


def launch(root: Path, student: bool = True, extra_args: Sequence[str] = ()) -> int:
    """Run JupyterLab in a course or a kit until it is stopped, and return its exit status."""
    if find_spec("jupyterlab") is None:
        message = _("JupyterLab is not installed. Install it with: {command}")
        install = 'python -m pip install jupyterlab "ipykernel<7"'
        print(message.format(command=install), file=sys.stderr)
        return 1
    command = [sys.executable, "-m", "jupyterlab", f"--ServerApp.root_dir={root.resolve()}"]
    if (root / START_PAGE).is_file():
        command.append(f"--LabApp.default_url=/lab/tree/{START_PAGE}")
    with tempfile.TemporaryDirectory(prefix="course-lab-") as folder:
        for name, values in configuration(language_of(root.resolve()), student).items():
            path = Path(folder, name)
            path.parent.mkdir(exist_ok=True)
            path.write_text(json.dumps(values), "utf-8")
        search = os.pathsep.join(filter(None, [folder, os.environ.get("JUPYTER_CONFIG_PATH")]))
        environment = {**os.environ, "JUPYTER_CONFIG_PATH": search}
        return _wait(subprocess.Popen([*command, *extra_args], cwd=root, env=environment))


def configuration(language: str, student: bool) -> dict[str, dict]:
    """The files of a Jupyter configuration folder. They set defaults: a user's own choice wins."""
    settings: dict[str, dict] = {
        "@jupyterlab/apputils-extension:notification": {"fetchNews": "false"}
    }
    packs = {"en", *entry_points(group="jupyterlab.languagepack").names}
    if LOCALES.get(language) in packs:
        settings["@jupyterlab/translation-extension:plugin"] = {"locale": LOCALES[language]}
    files: dict[str, dict] = {"labconfig/default_setting_overrides.json": settings}
    if student and find_spec("nbgrader") is not None:
        panels = {f"@jupyter/nbgrader:{name}": True for name in NOT_FOR_STUDENTS}
        services = {
            f"nbgrader.server_extensions.{name.replace('-', '_')}": False
            for name in NOT_FOR_STUDENTS
            if name != "create-assignment"
        } | {"course_lib.grading.formgrader": False}
        files["labconfig/page_config.json"] = {"disabledExtensions": panels}
        files["jupyter_server_config.d/course.json"] = {
            "ServerApp": {"jpserver_extensions": services}
        }
    return files


def _wait(server: subprocess.Popen) -> int:
    """Leave Ctrl-C to the server, which asks before it stops, and pass on a request to end."""
    interrupt = signal.signal(signal.SIGINT, signal.SIG_IGN)
    terminate = signal.signal(signal.SIGTERM, lambda number, frame: server.terminate())
    try:
        return server.wait()
    finally:
        signal.signal(signal.SIGINT, interrupt)
        signal.signal(signal.SIGTERM, terminate)
