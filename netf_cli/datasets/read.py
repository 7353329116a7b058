"""`netf.read`: the commands' reader, for Python."""

import os
from dataclasses import fields
from typing import Any

from netf_cli.collection import Collection
from netf_cli.datasets.sources import open_source
from netf_cli.errors import unknown_name
from netf_cli.io.options import ReadOptions
from netf_cli.io.python import raw_series
from netf_cli.io.reading import Reading, reading_of, warn_of_left_out


def read(source: Any, **options: Any) -> Collection:
    """Read and prepare series, as the commands do.

    Parameters
    ----------
    source : path, data set name, array, list or dict of series, or pandas, Polars or Arrow table
    **options
        The commands' reading options as keywords: `missing`, `window`, `id_column` and the like.

    Returns
    -------
    Collection, which every estimator and function of netf takes. `to_frame()` gives a long table.
    If series or windows are left out, a warning says so, and `left_out` lists them with reasons.

    Examples
    --------
    >>> read([3, 1, 4, 1, 5], window=2).id_table()
        id  series  start  end
    0  0@0       0      0    1
    1  0@2       0      2    3
    """
    for key in options.keys() - {one.name for one in fields(ReadOptions)}:
        raise unknown_name("option", key, ReadOptions.declarations())
    chosen = ReadOptions(**options)
    if isinstance(source, str | os.PathLike):
        series = open_source(os.path.expanduser(source), chosen).collection()
    elif isinstance(source, Collection):
        series = reading_of(source, chosen).collection()
    else:
        reading = Reading.of_raw(lambda _: raw_series(source, chosen), chosen)
        reading.is_input = True
        series = reading.collection()
    warn_of_left_out(series)
    return series
