"""How a command comes to take, as options, the settings that `Config` and the tables declare.

An option that is not given is left out, which leaves the config's value or else the default.
"""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, Literal, get_args, get_origin

import click

from netf_cli.cli.terminal import say
from netf_cli.commands.config import TABLES, Config, tuning_settings
from netf_cli.errors import as_flag
from netf_cli.settings import Setting

_METAVARS = {int: "N", float: "X"}


def reworded(key: str, help: str, **details: Any) -> Setting:
    """A setting of `Config` as one command describes it."""
    return replace(Config.declarations()[key], help=help, **details)


OUT_FOLDER = reworded("out", "Folder for the results; else one in netf-out/.", metavar="DIR")


def _say_help(context: click.Context, _: Any, is_asked: bool) -> None:
    if is_asked:
        say(context.get_help())
        context.exit()


class _SaysHelp(click.Command):
    """Prints help as all else is printed, so that a closed pipe is no failure."""

    def get_help_option(self, ctx: click.Context) -> click.Option | None:
        if option := super().get_help_option(ctx):
            option.callback = _say_help
        return option


class Group(_SaysHelp, click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        """In the order of their adding, not of the alphabet."""
        return list(self.commands)


class Command(_SaysHelp):
    """Takes `settings` as options. Those of the tables come only if needed, as they load slowly."""

    def __init__(self, name: str, settings: Iterable[str | Setting] = (), **details: Any) -> None:
        super().__init__(name, **details)
        known = Config.declarations()
        self.settings = [known[one] if isinstance(one, str) else one for one in settings]
        self._own_params = self.params

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        settings = self.settings
        flags = {as_flag(one.key, value) for one in settings for value in (True, False)}
        if {word.split("=")[0] for word in args if word[:2] in ("--", "-h")} - flags:
            settings = [one for chooser in settings for one in (chooser, *_chosen_by(chooser))]
        self.params = [*self._own_params, *map(_option, settings)]
        return super().parse_args(ctx, args)


def _chosen_by(setting: Setting) -> Iterable[Setting]:
    return tuning_settings(setting.key).values() if setting.key in TABLES else ()


def _option(setting: Setting) -> click.Option:
    """Its value stays text, for `Setting.checked`, and is None if it is not given."""
    key, flag, help, default = setting.key, as_flag(setting.key), setting.help, setting.default
    if bool in setting.kinds:
        return click.Option([key, f"{flag}/{as_flag(key, False)}"], default=None, help=help)
    if default not in (None, ()) and "; else" not in help:
        help += f"  [default: {','.join(default) if isinstance(default, tuple) else default}]"
    return click.Option(
        [key, flag, *setting.aliases],
        multiple=tuple in setting.kinds,
        callback=lambda _context, _option, value: None if value == () else value,
        metavar=_metavar(setting),
        help=help,
    )


def _metavar(setting: Setting) -> str:
    literals = [
        one for one in (setting.kind, *get_args(setting.kind)) if get_origin(one) is Literal
    ]
    choices = "|".join(choice for literal in literals for choice in get_args(literal))
    return setting.metavar or choices or _METAVARS.get(setting.kinds[0], "NAME")
