"""Matching the channels of new series to those of earlier ones."""

from dataclasses import replace

from netf_cli.collection import Collection
from netf_cli.errors import InputError, shortened
from netf_cli.io.raw import channel_names


def with_channels(series: Collection, expected: tuple[str, ...]) -> Collection:
    """The series with the expected channels: by name, or by position if one side has none."""
    given = series.channels
    if given == expected:
        return series
    if set(given) == set(expected):
        rows = [given.index(name) for name in expected]
        return replace(series, data=series.data[rows], channels=expected)
    by_position = len(given) == 1 or channel_names(len(given)) in (given, expected)
    if len(given) != len(expected) or not by_position:
        raise InputError(
            f"the series have the channels ({', '.join(map(shortened, given))}),"
            f" but ({', '.join(map(shortened, expected))}) are expected"
        )
    return replace(series, channels=expected)
