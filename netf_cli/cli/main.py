"""The `netf` command: its subcommands, its exit statuses, and Ctrl-C."""

import gc
import logging
import os
import signal
import sys
import threading
import traceback
import warnings
from collections.abc import Sequence
from typing import Annotated

import typer

from netf_cli import __version__, files, progress
from netf_cli.cli.datasets import datasets
from netf_cli.cli.jobs import JOBS
from netf_cli.cli.options import Command
from netf_cli.cli.reproduce import reproduce
from netf_cli.cli.terminal import bars, complain, say
from netf_cli.errors import InputError, as_flag, spelled

BAD_INPUT = 2
CRASH = 70  # EX_SOFTWARE, since 1 means that a regression check failed.
_POLL_SECONDS = 0.1
_STACK_BYTES = 16 << 20  # Compiling recurses deeper than the default of some systems allows.
_OBJECTS_BETWEEN_COLLECTIONS = 100_000  # At the default, a tenth of start-up goes to collecting.

# Plain help, because loading rich's takes longer than all the rest.
app = typer.Typer(
    add_completion=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
for command in (*JOBS, reproduce):
    app.command(cls=Command)(command)
app.add_typer(datasets, name="datasets")


@app.callback(invoke_without_command=True)
def netf(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Show the version and exit.")] = False,
) -> None:
    """Network features, adaptive sampling, clustering and classification for time series."""
    if version:
        say(f"netf {__version__}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        say(context.get_help())


def run(arguments: Sequence[str]) -> int:
    """Run a command line and return its exit status."""
    try:
        with progress.listening(bars.note), spelled(as_flag):
            return typer.main.get_command(app).main(arguments, "netf", standalone_mode=False) or 0
    except typer.TyperException as problem:
        complain(problem.format_message())
    except InputError as problem:
        complain(str(problem))
    except OSError as problem:
        complain(f"{problem.filename}: {problem.strerror}" if problem.filename else str(problem))
    except MemoryError as problem:
        complain(f"out of memory; try fewer --jobs, or fewer or shorter series. {problem}".strip())
    return BAD_INPUT


def main() -> None:
    """Work in a second thread, since Python handles no signal while the main one is in a kernel."""
    endings: list[int] = []

    def work() -> None:
        try:
            endings.append(run(sys.argv[1:]))
        except BaseException:
            bars.hide()
            traceback.print_exc()
            endings.append(CRASH)

    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, lambda number, _: endings.append(128 + number))
    if not sys.warnoptions:  # Libraries' warnings are for programmers, who have PYTHONWARNINGS.
        warnings.simplefilter("ignore")
        logging.disable()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    threading.stack_size(_STACK_BYTES)
    worker = threading.Thread(target=work, daemon=True)
    worker.start()
    while not endings:
        bars.draw()
        worker.join(_POLL_SECONDS)
    bars.hide()
    if endings[0]:  # An ordinary exit would wait for the kernels that are still running.
        files.discard_unfinished()
        os._exit(endings[0])
    gc.freeze()  # Spares the exit a walk over every object.
