"""Stop a student's function that runs for too long."""

import ctypes
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

from course_lib.kit.inspection import Names

_AGAIN = 0.05  # seconds until code that swallows the interruption gets another


class TooSlow(BaseException):
    """The time is up. Not an Exception, so that `except Exception` does not swallow it."""

    loop = ""  # the first line of the student's loop, if it was proved never to end


def time_limit(seconds: float, names: Names | None = None) -> AbstractContextManager[None]:
    """Raise TooSlow after so much processor time, which a busy machine does not use up.

    Starting a thread costs more than most cases do, but signals exist neither on Windows nor
    where widgets call back.
    """
    if hasattr(signal, "setitimer") and threading.current_thread() is threading.main_thread():
        return _by_signal(seconds)
    return _by_thread(seconds)


@contextmanager
def _by_signal(seconds: float) -> Iterator[None]:
    def interrupt(*_: object) -> None:
        raise TooSlow

    handler = signal.signal(signal.SIGPROF, interrupt)
    timer = signal.setitimer(signal.ITIMER_PROF, seconds, _AGAIN)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, *timer)
        signal.signal(signal.SIGPROF, handler)


@contextmanager
def _by_thread(seconds: float) -> Iterator[None]:
    caller, end = ctypes.c_ulong(threading.get_ident()), time.process_time() + seconds
    running = threading.Lock()
    running.acquire()

    def watch() -> None:
        while not running.acquire(timeout=max(end - time.process_time(), _AGAIN)):
            if time.process_time() >= end:
                ctypes.pythonapi.PyThreadState_SetAsyncExc(caller, ctypes.py_object(TooSlow))

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield
    finally:
        running.release()
        watcher.join()
