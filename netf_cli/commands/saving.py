"""`--save`: a command keeps the model that it fitted."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from netf_cli.commands.config import Config
from netf_cli.commands.outputs import check_file
from netf_cli.files import whole_file


def check_save(config: Config, read: Iterable[Path]) -> None:
    if config.save:
        check_file(config.save, config, read)


@contextmanager
def saving(model: Any, config: Config) -> Iterator[None]:
    """Under `--save`, the model appears if the block, which writes the other results, succeeds."""
    if not config.save:
        yield
        return

    from netf_cli.models.file import save

    with whole_file(config.save) as staged:
        save(model, staged)
        yield


def wrote(out: Path, config: Config) -> str:
    return f"Wrote {out}" + f" and the model {config.save}" * bool(config.save)
