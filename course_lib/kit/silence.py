"""Run code without showing what it prints."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout


class _Sink(io.TextIOBase):
    written = False

    def write(self, text: str) -> int:
        self.written = True
        return len(text)


@contextmanager
def silence() -> Iterator[_Sink]:
    """Nothing printed or warned of inside is shown. The sink says whether there was any output."""
    output = _Sink()
    with redirect_stdout(output), redirect_stderr(_Sink()), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        yield output
