"""Stop a student's function that runs for too long."""

import ctypes
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from time import process_time
from types import FrameType

from course_lib.kit.endless.watch import Watch
from course_lib.kit.inspection import Names

_AGAIN = 0.05  # seconds until code that swallows the interruption gets another
_FIRST_LOOK = 0.01  # seconds until the first look for an endless loop; then the pauses triple
_LONGEST_LOOK = 0.08
_TURNS = 3200  # of a loop, that are followed for each second that a look may take

# signal.signal spends most of its time on failing to make an enum of the handler.
_set_handler = getattr(signal, "_signal", signal).signal


class TooSlow(BaseException):
    """The time is up. Not an Exception, so that `except Exception` does not swallow it."""

    loop = ""  # the first line of the student's loop, if it was proved never to end


def time_limit(seconds: float, names: Names | None = None) -> AbstractContextManager[None]:
    """Raise TooSlow after so much processor time, which a busy machine does not use up.

    Raise it sooner in a loop of the code in `names` that is proved never to end.

    Starting a thread costs more than most cases do, but signals exist neither on Windows nor
    where widgets call back.
    """
    return _BySignal(seconds, names) if _can_signal() else _by_thread(seconds)


@contextmanager
def ringing(seconds: float, ring: Callable[[], None]) -> Iterator[None]:
    """Call `ring` after each so much processor time, where signals exist. It may raise."""
    if not _can_signal():
        yield
        return
    handler = _set_handler(signal.SIGPROF, lambda *_: ring())
    timer = signal.setitimer(signal.ITIMER_PROF, seconds, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, *timer)
        _set_handler(signal.SIGPROF, handler)


def _can_signal() -> bool:
    return hasattr(signal, "setitimer") and threading.current_thread() is threading.main_thread()


class _BySignal:
    """The timer also says when to look for an endless loop. Looking is not charged."""

    watch: Watch | None = None
    loop = ""
    over = False

    def __init__(self, seconds: float, names: Names | None) -> None:
        self.seconds, self.names = seconds, names
        self.pause = seconds if names is None else _FIRST_LOOK

    def __enter__(self) -> None:
        self.end = process_time() + self.seconds
        self.handler = _set_handler(signal.SIGPROF, self._ring)
        self.timer = signal.setitimer(signal.ITIMER_PROF, min(self.pause, self.seconds), _AGAIN)

    def __exit__(self, *_: object) -> None:
        self.over = True
        signal.setitimer(signal.ITIMER_PROF, *self.timer)
        _set_handler(signal.SIGPROF, self.handler)
        if self.watch:
            self.watch.stop()
            if sys.gettrace() is None:  # Python drops a tracer when one raises
                sys.settrace(self.watch.tracer)

    def _ring(self, _: int, frame: FrameType | None) -> None:
        if self.over:
            return
        try:
            if self.watch and self.watch.tracers:
                self._rest()
            elif self.loop or self.names is None or process_time() >= self.end:
                self._stop(self.loop)
            else:
                self._look(frame, self.names)
        except RecursionError:  # the student's recursion has left no room
            if process_time() >= self.end:
                raise TooSlow from None
            signal.setitimer(signal.ITIMER_PROF, _AGAIN, _AGAIN)

    def _look(self, frame: FrameType | None, names: Names) -> None:
        signal.setitimer(signal.ITIMER_PROF, 0)
        self.since, self.span = process_time(), min(self.pause, _LONGEST_LOOK)
        self.watch = Watch(self._stop, self._rest)
        if self.watch.start(frame, names, int(self.span * _TURNS), self.pause >= _LONGEST_LOOK):
            signal.setitimer(signal.ITIMER_PROF, self.span, _AGAIN)
        else:
            self._rest()

    def _rest(self) -> None:
        self._unwatch()
        now = process_time()
        self.end += min(now - self.since, 2 * self.span)
        self.since, self.pause = now, 3 * self.pause
        signal.setitimer(signal.ITIMER_PROF, max(min(self.pause, self.end - now), 1e-3), _AGAIN)

    def _stop(self, loop: str) -> None:
        self._unwatch()
        stop = TooSlow()
        stop.loop = self.loop = loop
        raise stop

    def _unwatch(self) -> None:
        signal.setitimer(signal.ITIMER_PROF, _AGAIN, _AGAIN)
        if self.watch:
            self.watch.stop()


@contextmanager
def _by_thread(seconds: float) -> Iterator[None]:
    caller, end = ctypes.c_ulong(threading.get_ident()), process_time() + seconds
    running = threading.Lock()
    running.acquire()

    def watch() -> None:
        while not running.acquire(timeout=max(end - process_time(), _AGAIN)):
            if process_time() >= end:
                ctypes.pythonapi.PyThreadState_SetAsyncExc(caller, ctypes.py_object(TooSlow))

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield
    finally:
        running.release()
        watcher.join()
