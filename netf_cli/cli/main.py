"""The `netf` command: its subcommands and its exit statuses."""

import sys
from collections.abc import Sequence

import click

from netf_cli import __version__, progress
from netf_cli.cli.datasets import datasets
from netf_cli.cli.jobs import JOBS
from netf_cli.cli.options import Group
from netf_cli.cli.process import as_process
from netf_cli.cli.reproduce import reproduce
from netf_cli.cli.terminal import bars, complain, say
from netf_cli.errors import InputError, as_flag, spelled

BAD_INPUT = 2


@click.group(
    cls=Group,
    commands=[*JOBS, reproduce, datasets],
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.option("--version", is_flag=True, help="Show the version and exit.")
@click.pass_context
def netf(context: click.Context, version: bool) -> None:
    """Network features, adaptive sampling, clustering and classification for time series."""
    if version:
        say(f"netf {__version__}")
        context.exit()
    if context.invoked_subcommand is None:
        say(context.get_help())


def run(arguments: Sequence[str]) -> int:
    """Run a command line and return its exit status."""
    try:
        with progress.listening(bars.note), spelled(as_flag):
            return netf.main(arguments, "netf", standalone_mode=False) or 0
    except SystemExit as ending:  # How Click ends its answer to a shell's completion.
        return int(ending.code or 0)
    except click.ClickException as problem:
        complain(problem.format_message())
    except InputError as problem:
        complain(str(problem))
    except OSError as problem:
        complain(f"{problem.filename}: {problem.strerror}" if problem.filename else str(problem))
    except MemoryError as problem:
        complain(f"out of memory; try fewer --jobs, or fewer or shorter series. {problem}".strip())
    return BAD_INPUT


def main() -> None:
    as_process(lambda: run(sys.argv[1:]))
