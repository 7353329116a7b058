"""All that netf prints: lines of plain text, and progress bars where there is a terminal."""

import errno
import os
import re
import sys
import threading
import time
from collections.abc import Iterable
from contextlib import suppress
from typing import TYPE_CHECKING, TextIO

if TYPE_CHECKING:
    from rich.progress import Progress, TaskID

# Control characters but the line feed, and the marks that reorder text.
_UNSAFE = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_QUIET_SECONDS = 0.5
# After `| head` (Windows says EINVAL) or a closed terminal, the files are still wanted.
_NO_READER = (errno.EPIPE, errno.EINVAL, errno.EIO)


def say(text: str) -> None:
    """Print text as it is: no markup is read, and escape codes are shown, not obeyed."""
    _print(text, sys.stdout)


def say_all(lines: Iterable[str]) -> None:
    for line in lines:
        say(line)


def complain(text: str) -> None:
    """Print an error, on one line."""
    _print(f"netf: {' '.join(text.splitlines())}", sys.stderr)


def _print(text: str, stream: TextIO | None) -> None:
    if stream is None:  # The command was started with it closed.
        return
    bars.hide()
    plain = _UNSAFE.sub(lambda match: ascii(match[0])[1:-1], text)
    encoding = stream.encoding or "utf-8"
    try:
        print(plain.encode(encoding, "backslashreplace").decode(encoding), file=stream, flush=True)
    except OSError as problem:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        if problem.errno not in _NO_READER and stream is sys.stdout:
            raise OSError(problem.errno, problem.strerror, "standard output") from None


class _Bars:
    """Workers only note how far they are; the main thread draws, once a run has lasted a moment."""

    def __init__(self) -> None:
        self._stages: dict[str, tuple[int, int | None]] = {}
        self._rows: dict[str, TaskID] = {}
        self._display: Progress | None = None
        self._quiet_since = time.monotonic()
        self._lock = threading.Lock()

    def note(self, stage: str, done: int, total: int | None) -> None:
        if done == total:
            self._stages.pop(stage, None)
        else:
            self._stages[stage] = (done, total)

    def draw(self) -> None:
        with self._lock, suppress(OSError):
            is_quiet = time.monotonic() - self._quiet_since < _QUIET_SECONDS
            if is_quiet or not (sys.stderr and sys.stderr.isatty()):
                return
            display = self._display = self._display or _started_display()
            stages = self._stages.copy() or {"Working": (0, None)}
            for stage in self._rows.keys() - stages.keys():
                display.remove_task(self._rows.pop(stage))
            for stage, (done, total) in stages.items():
                if stage not in self._rows:
                    self._rows[stage] = display.add_task(stage, total=total, count="")
                count = f"{done / total:.0%}" if total else f"{done:,}" if done else ""
                display.update(self._rows[stage], completed=done, total=total, count=count)
            display.refresh()

    def hide(self) -> None:
        """Erase the bars and give the cursor back."""
        with self._lock:
            if self._display:
                with suppress(OSError):
                    self._display.stop()
            self._display = None
            self._rows.clear()
            self._stages.clear()
            self._quiet_since = time.monotonic()


def _started_display() -> "Progress":
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    display = Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TextColumn("{task.fields[count]}"),
        TimeElapsedColumn(),
        console=Console(stderr=True),
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
    )
    display.start()
    return display


bars = _Bars()
