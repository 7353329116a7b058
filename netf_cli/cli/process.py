"""The process around a command: its signals, its threads and its exit."""

import atexit
import gc
import logging
import os
import signal
import sys
import threading
import time
import traceback
import warnings
from collections.abc import Callable

from netf_cli import files
from netf_cli.cli.imports import SparingFinder
from netf_cli.cli.terminal import bars

CRASH = 70  # EX_SOFTWARE, since 1 means that a regression check failed.

# Ctrl-C, `kill`, a closed terminal, Ctrl-Break, and how batch systems say that time is up.
_STOPS = ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK", "SIGXCPU", "SIGUSR1", "SIGUSR2")
_POLL_SECONDS = 0.1
_STACK_BYTES = 16 << 20  # Compiling recurses deeper than the default of some systems allows.
_OBJECTS_BETWEEN_COLLECTIONS = 100_000
_SECONDS_WITHOUT_COLLECTING = 2  # Imports make many objects and little garbage.


def as_process(command: Callable[[], int]) -> None:
    """Work in a second thread, since Python handles no signal while the main one is in a kernel."""
    endings: list[int] = []

    def work() -> None:
        try:
            endings.append(command())
        except BaseException:
            bars.hide()
            traceback.print_exc()
            endings.append(CRASH)

    for stop in (getattr(signal, name) for name in _STOPS if hasattr(signal, name)):
        if stop == signal.SIGINT or signal.getsignal(stop) != signal.SIG_IGN:  # as under nohup
            signal.signal(stop, lambda number, _: endings.append(128 + number))
    if not sys.warnoptions:  # Libraries' warnings are for programmers, who have PYTHONWARNINGS.
        warnings.simplefilter("ignore")
        logging.disable()
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")  # Looking for them is slow.
    sys.meta_path.insert(0, SparingFinder())
    gc.set_threshold(0)
    collecting_from = time.monotonic() + _SECONDS_WITHOUT_COLLECTING
    threading.stack_size(_STACK_BYTES)
    worker = threading.Thread(target=work, daemon=True)
    worker.start()
    while not endings:
        if time.monotonic() > collecting_from:
            gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
        bars.draw()
        worker.join(_POLL_SECONDS)
    bars.hide()
    if endings[0]:  # An ordinary exit would wait for the kernels that are still running.
        files.discard_unfinished()
    else:  # It would also take every module apart, which only costs time.
        atexit._run_exitfuncs()
    os._exit(endings[0])
