"""Serve the marking page to this machine's own browser, and to nothing else."""

import asyncio
import json
import secrets
import signal
import socket
import threading
import webbrowser
from contextlib import suppress
from html import escape

import msgspec
from tornado.httpserver import HTTPServer
from tornado.netutil import bind_sockets
from tornado.web import Application, RequestHandler

from course_lib.files import write_whole
from course_lib.folder import Course, CourseError, Damaged, read_stored
from course_lib.gradebook.opening import open_gradebook
from course_lib.grading.calendar import follow_marks
from course_lib.marking.marker import Asked, Conflict, MarkChange, Marker, RubricChange
from course_lib.marking.page import page
from course_lib.wording import count

FORMAT = 1
LOOPBACK = "127.0.0.1"
_LARGEST_REQUEST, _LAST_PORT = 2**21, 65535
_CALLS = {
    **dict.fromkeys(("overview", "question", "answer", "notebook", "names"), Asked),
    "mark": MarkChange,
    "rubric": RubricChange,
}


class _Handler(RequestHandler):
    def initialize(self, marker: Marker, token: str, port: int) -> None:
        self.marker, self.token = marker, token
        self.hosts = (f"{LOOPBACK}:{port}", f"localhost:{port}")

    def set_default_headers(self) -> None:
        self.set_header("Cache-Control", "no-store")
        self.set_header("Content-Security-Policy", "frame-ancestors 'none'")
        self.set_header("Cross-Origin-Resource-Policy", "same-origin")
        self.set_header("Referrer-Policy", "same-origin")
        self.set_header("X-Content-Type-Options", "nosniff")

    def prepare(self) -> None:
        """Another host's name is how a site would reach this server as if it were its own."""
        headers, host = self.request.headers, self.request.host
        sent = headers.get("Authorization", "").removeprefix("token ")
        sent = self.get_query_argument("token", "") if self.request.method == "GET" else sent
        is_ours = host in self.hosts and headers.get("Origin") in (None, f"http://{host}")
        if not (is_ours and secrets.compare_digest(sent.encode(), self.token.encode())):
            self._refuse(403, "Open the address that course mark printed, with its token.")

    def _refuse(self, status: int, why: str) -> None:
        self.set_status(status)
        self.set_header("Content-Type", "text/plain; charset=utf-8")
        self.finish(why)

    def get(self, call: str) -> None:
        if call:
            self._refuse(404, "There is no such page.")
        else:
            self.write(page(f"Marking {self.marker.name}"))

    async def post(self, call: str) -> None:
        """In a thread, since another command may be keeping the gradebook busy."""
        if call not in _CALLS:
            return self._refuse(404, "There is no such page.")
        try:
            asked: object = msgspec.json.decode(self.request.body, type=_CALLS[call])
            reply = await asyncio.to_thread(getattr(self.marker, call), asked)
        except msgspec.DecodeError as error:
            return self._refuse(400, str(error))
        except Conflict as conflict:
            return self._refuse(409, str(conflict))
        except (CourseError, OSError) as error:
            return self._refuse(503, str(error))
        self.set_header("Content-Type", "application/json")
        self.write(json.dumps(reply))


def serve(course: Course, name: str, port: int | None = None, opens: bool = True) -> None:
    """Until Ctrl-C. It holds no lock, so other commands may run meanwhile."""
    marker = Marker(course, name)
    if held := len(marker.board.held_up):
        print(f"{count(held, 'hand-in')} cannot be settled by marking. See: course status {name}")
    with suppress(KeyboardInterrupt):
        asyncio.run(_listen(marker, port, opens))
    print("Every mark is saved. Bringing the feedback up to date...", flush=True)
    with course.lock(), open_gradebook(course) as book:
        follow_marks(book, name)


async def _listen(marker: Marker, port: int | None, opens: bool) -> None:
    sockets, token = _address(marker.course, marker.name, port)
    port = sockets[0].getsockname()[1]
    routes = [(r"/(.*)", _Handler, {"marker": marker, "token": token, "port": port})]
    application = Application(routes, log_function=lambda handler: None)
    HTTPServer(application, max_body_size=_LARGEST_REQUEST).add_sockets(sockets)
    stopped = asyncio.Event()
    with suppress(NotImplementedError):  # Windows
        asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, stopped.set)
    url = f"http://{LOOPBACK}:{port}/?token={token}"
    print(f"Mark {marker.name} at {url}\nPress Ctrl-C here when you have finished.", flush=True)
    if opens:
        # Through a file, as other users of this machine can read a command line.
        write_whole(door := marker.course.private / f"marking-{marker.name}.html", _redirect(url))
        threading.Thread(target=webbrowser.open, args=[door.as_uri()], daemon=True).start()
    await stopped.wait()


def _redirect(url: str) -> str:
    link = escape(url)
    return f'<meta http-equiv="refresh" content="0;url={link}"><a href="{link}">Open the page</a>'


def _address(course: Course, name: str, port: int | None) -> tuple[list[socket.socket], str]:
    """The last one, if it is free: a page that outlived its server can then send what it kept."""
    path, last = course.private / f"marking-{name}.json", {}
    with suppress(Damaged):
        last = read_stored(path, FORMAT, "")
    if port and port > _LAST_PORT:
        raise CourseError(f"A port is a number up to {_LAST_PORT}.")
    try:
        sockets = bind_sockets(port or last.get("port", 0), LOOPBACK)
    except OSError as error:
        if port:
            raise CourseError(f"Port {port} cannot be used ({error}). Name another.") from error
        return bind_sockets(0, LOOPBACK), secrets.token_hex(24)
    token = last.get("token") or secrets.token_hex(24)
    course.private.mkdir(mode=0o700, exist_ok=True)
    stored = {"format": FORMAT, "port": sockets[0].getsockname()[1], "token": token}
    write_whole(path, json.dumps(stored))
    return sockets, token
