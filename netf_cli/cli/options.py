"""How a command comes to take, as options, the settings that `Config` and the tables declare.

An option that is not given is left out, which leaves the config's value or else the default.
"""

from collections.abc import Callable, Iterable
from dataclasses import replace
from importlib import import_module
from inspect import Parameter, Signature, signature
from typing import Annotated, Any, Literal, TypeVar, get_args, get_origin

import typer
from typer.core import TyperCommand, TyperGroup

from netf_cli.cli.terminal import say, say_all
from netf_cli.commands.config import COMPUTING, TABLES, Config, tuning_settings
from netf_cli.errors import as_flag
from netf_cli.settings import Setting

Function = TypeVar("Function", bound=Callable[..., None])

_METAVARS = {int: "N", float: "X"}
_INPUT = typer.Argument(
    metavar="INPUT",
    help="A file, a folder, - for standard input, a data set's name, or a YAML config.",
    show_default=False,
)
Input = Annotated[str, _INPUT]
OptionalInput = Annotated[str | None, _INPUT]
ConfigFile = Annotated[
    str | None, typer.Argument(metavar="CONFIG", help="A YAML config, which can set parameters.")
]


def reworded(key: str, help: str, **details: Any) -> Setting:
    """A setting of `Config` as one command describes it."""
    return replace(Config.declarations()[key], help=help, **details)


OUT_FOLDER = reworded("out", "Folder for the results; else one in netf-out/.", metavar="DIR")


def takes(*settings: str | Setting) -> Callable[[Function], Function]:
    """Name the settings that a command receives as `**options`."""

    def declare(command: Any) -> Any:
        *own, _ = signature(command).parameters.values()
        command.__signature__ = signature(command).replace(parameters=own)
        known = Config.declarations()
        command.settings = [known[one] if isinstance(one, str) else one for one in settings]
        return command

    return declare


def job(
    name: str, help: str, settings: list[str | Setting], argument: Any = Input
) -> Callable[..., None]:
    """The command that prints the lines of `run(config)` in `commands/NAME.py`."""

    def command(source: argument = ... if argument is Input else None, **options: Any) -> None:
        run_job(name, source, options, argument is ConfigFile)

    command.__name__, command.__doc__ = name, help
    return takes(*settings, *COMPUTING)(command)


def run_job(name: str, source: str | None, options: dict[str, Any], is_file: bool = False) -> None:
    """`is_file` says that `source` is a config, whatever its name."""
    from netf_cli.commands.config_file import is_config, load_config

    if source is not None and (is_file or is_config(source)):
        config = load_config(source, **options)
    else:
        config = load_config(None, input=source, **options)
    say_all(import_module(f"netf_cli.commands.{name}").run(config))


def _say_help(context: typer.Context, _: Any, is_asked: bool) -> None:
    if is_asked:
        say(context.get_help())
        raise typer.Exit


class _SaysHelp:
    """Prints help as all else is printed, so that a closed pipe is no failure."""

    def get_help_option(self, ctx: Any) -> Any:
        option = super().get_help_option(ctx)  # type: ignore[misc]
        option.callback = _say_help
        return option


class Group(_SaysHelp, TyperGroup):
    pass


class Command(_SaysHelp, TyperCommand):
    """Gets its options when it runs. The tables' own come only if needed, as they load slowly."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        settings: list[Setting] = getattr(self.callback, "settings", [])
        flags = {as_flag(one.key, value) for one in settings for value in (True, False)}
        if {word.split("=")[0] for word in args if word[:2] in ("--", "-h")} - flags:
            settings = [one for chooser in settings for one in (chooser, *_chosen_by(chooser))]
        self.params = [*self.params, *_options(settings)]
        return super().parse_args(ctx, args)


def _chosen_by(setting: Setting) -> Iterable[Setting]:
    return tuning_settings(setting.key).values() if setting.key in TABLES else ()


def _options(settings: list[Setting]) -> list[Any]:
    """Typer makes options only from a function's parameters. They stay text, for `checked`."""
    function: Any = lambda: None  # noqa: E731
    function.__signature__ = Signature(list(map(_parameter, settings)))
    app = typer.Typer(add_completion=False, rich_markup_mode=None)
    app.command()(function)
    return typer.main.get_command(app).params


def _parameter(setting: Setting) -> Parameter:
    flag, kinds, help, default = as_flag(setting.key), setting.kinds, setting.help, setting.default
    if bool in kinds:
        kind: Any = bool
        info = typer.Option(f"{flag}/{as_flag(setting.key, False)}", help=help, show_default=False)
    else:
        if default not in (None, ()) and "; else" not in help:
            help += f"  [default: {','.join(default) if isinstance(default, tuple) else default}]"
        kind, metavar = list[str] if tuple in kinds else str, _metavar(setting)
        info = typer.Option(flag, *setting.aliases, help=help, metavar=metavar, show_default=False)
    annotation = Annotated[kind | None, info]
    return Parameter(setting.key, Parameter.KEYWORD_ONLY, default=None, annotation=annotation)


def _metavar(setting: Setting) -> str:
    literals = [
        one for one in (setting.kind, *get_args(setting.kind)) if get_origin(one) is Literal
    ]
    choices = "|".join(choice for literal in literals for choice in get_args(literal))
    return setting.metavar or choices or _METAVARS.get(setting.kinds[0], "NAME")
