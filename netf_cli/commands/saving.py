"""`--save`: a command keeps the model that it fitted."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from netf_cli.commands.config import Config
from netf_cli.commands.outputs import check_file
from netf_cli.errors import InputError
from netf_cli.files import whole_file

_OTHER_RESULTS = (".csv", ".json", ".html")


def check_save(config: Config, read: Iterable[Path]) -> None:
    if not (path := config.save):
        return
    check_file(path, config, read, "--save")
    if path.suffix.lower() in _OTHER_RESULTS:
        raise InputError(
            f"--save {path}: a model is no {path.suffix} file; name it, say, model.netf"
        )
    if config.out and config.out.resolve().is_relative_to(path.resolve()):
        raise InputError(
            f"--save {path}: that is the folder for the results, and a model is a file"
        )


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
