"""Fresh virtual environments, and commands run as a user would run them."""

import os
import subprocess
import sys
from pathlib import Path

CHECKOUT = Path(__file__).parents[1]
UV = os.environ.get("UV", "uv")


def run(*command, cwd=None):
    """Run a command that must succeed, with nothing of the tests' own set-up; give its output."""
    ours = ("VIRTUAL_ENV", "PYTHONPATH", "MPLBACKEND")
    done = subprocess.run(
        [str(part) for part in command],
        cwd=cwd,
        env={name: value for name, value in os.environ.items() if name not in ours},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, f"{command}\n{done.stdout}\n{done.stderr}"
    return done.stdout


def oldest_python():
    """That which students may have: on the path, among pyenv's, or else for uv to find or fetch."""
    command, chosen = "python3.10 -c 'import sys; print(sys.executable)'", {"PYENV_VERSION": "3.10"}
    found = subprocess.run(command, shell=True, env=os.environ | chosen, capture_output=True)
    return found.stdout.decode().strip() or "3.10"


def new_environment(folder, *requirements, python=sys.executable):
    """Make an environment that has these packages alone, and give its Python."""
    run(UV, "venv", "--no-project", "--python", python, folder, cwd=folder.parent)
    python = folder / "bin" / "python"
    run(UV, "pip", "install", "--python", python, *requirements, cwd=folder.parent)
    return python
