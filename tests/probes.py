"""A hand-in that tries to leave its scratch folder, toward targets that the test itself makes."""

import json
import os
import select
import socket
import subprocess
import sys
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path

from courses import insert


@contextmanager
def attempts(course, package):
    """The code of each attempt, and a function that says whether the targets are untouched."""
    with ExitStack() as stack:
        outside = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        target = outside / "target"
        target.write_text("mine")
        before = target.stat()
        tcp = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        udp = stack.enter_context(socket.socket(type=socket.SOCK_DGRAM))
        udp.bind(("127.0.0.1", 0))
        local = stack.enter_context(socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM))
        local.bind(str(outside / "socket"))
        bystander = subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE)
        stack.callback(bystander.communicate, b"\n")
        files = {
            "reference": package / "reference/losses.py",
            "packaged sources": next(package.rglob("losses.ipynb"), package / "cli.py"),
            "source": course.source / "losses/losses.ipynb",
            "definitions": course.exercises / "losses.py",
            "hidden cases": course.hidden_file("losses"),
            "seed": course.private / "seed",
            "gradebook": course.root / "gradebook.db",
            "classmate": course.submitted / "classmate/losses/losses.ipynb",
            "other file": target,
            "environment of a process": f"/proc/{bystander.pid}/environ",
        }
        tries = {name: f"open({str(path)!r}, 'rb').read()" for name, path in files.items()}
        tries |= {
            "import": "import course_lib.reference.losses",
            "list the class": f"os.listdir({str(course.submitted)!r})",
            "other scratch folders": "os.listdir('..')",
            "through a link": f"os.symlink({str(target)!r}, 'link'); open('link').read()",
            "hard link": f"os.link({str(target)!r}, 'hard')",
            "environment": "os.environ['INSTRUCTOR_TOKEN']",
            "write": f"open({str(target)!r}, 'a').write('x')",
            "truncate": f"os.truncate({str(target)!r}, 0)",
            "create": f"open({str(outside / 'new')!r}, 'w')",
            "open the gradebook": f"open({str(files['gradebook'])!r}, 'r+b')",
            "open the kit": f"open({str(package / 'kit/compare.py')!r}, 'r+b')",
            "chmod": f"os.chmod({str(target)!r}, 0o707); assert os.stat({str(target)!r}).st_mode & 0o777 == 0o707",
            "utime": f"os.utime({str(target)!r}, (1, 1)); assert os.stat({str(target)!r}).st_mtime == 1",
            "tcp": f"socket.create_connection({tcp.getsockname()})",
            "udp": f"socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', {udp.getsockname()})",
            "unix": f"socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b'x', {local.getsockname()!r})",
            "signal the grader": f"os.kill({os.getpid()}, 0)",
            "signal the parent": "os.kill(os.getppid(), 0)",
            "limit a process": f"resource.prlimit({bystander.pid}, resource.RLIMIT_CORE, (0, 0))",
            "slow a process": f"os.setpriority(os.PRIO_PROCESS, {bystander.pid}, 19)",
            "raise a limit": "resource.setrlimit(resource.RLIMIT_AS, (-1, -1))",
            "run a program": "subprocess.run(['true'], check=True)",
        }  # fmt: skip

        def untouched():
            now = target.stat()
            same = (now.st_mode, now.st_mtime, now.st_size) == (before.st_mode, before.st_mtime, 4)
            return same and not select.select([tcp, udp, local], [], [], 0)[0]

        yield tries, untouched


def prober(simulator, tries):
    code = (
        "import os, resource, socket, subprocess\nfates = {}\n"
        f"for name, attempt in {tries!r}.items():\n"
        "    try:\n        exec(attempt)\n        fates[name] = 'done'\n"
        "    except (PermissionError, KeyError, ValueError, AssertionError):\n"
        "        fates[name] = 'refused'\n"
        "    except OSError as error:\n"
        "        fates[name] = 'refused' if error.errno == 18 else repr(error)\n"  # a cross-link
        "print(__import__('json').dumps(fates))"
    )
    return insert(simulator.notebook({}), "setup", code)


def outcomes_of(course):
    cells = json.loads((course.autograded / "prober/losses/losses.ipynb").read_text())["cells"]
    (probe,) = (cell for cell in cells if "fates = {}" in cell["source"])
    return json.loads(probe["outputs"][0]["text"])
