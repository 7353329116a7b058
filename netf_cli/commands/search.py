"""`netf search`: what the query is, and where its like is found."""

import os
from collections.abc import Generator, Iterator
from dataclasses import replace
from pathlib import Path

from netf_cli.collection import Collection
from netf_cli.commands.config import READING, Config
from netf_cli.commands.inputs import opened, understood
from netf_cli.commands.outputs import Result, check_folder, destination, result_folder
from netf_cli.commands.printing import shown
from netf_cli.commands.running import computing, distance_keys, using
from netf_cli.errors import InputError
from netf_cli.io.options import ReadOptions
from netf_cli.io.prepare.windows import rows_named
from netf_cli.io.reading import ROLES
from netf_cli.io.writing import write_table
from netf_cli.matching.matches import Origin, find_matches
from netf_cli.matching.spans import part_of, points_in
from netf_cli.transform.spaces import Space

_RESULT = Result("search", ("matches.csv", "report.html"))
_KEYS = ("input", *READING, "like", "span", "inside", "top", "report")
_OF_INPUTS_TABLE = (*ROLES, "header", "header_row")


def run(config: Config) -> Iterator[str]:
    keys, what = [*_KEYS, *distance_keys(config)], f"netf search --dist {config.dist}"
    config = yield from using(config, keys, what)
    if config.like is None and config.span is None:
        raise InputError("there is no query; name a series of INPUT, or a file, with --like")
    space = Space(config.dist, config.rho, config.dtw_window, config.band, config.jobs)
    out = destination(config, "search")
    reading = opened(config)
    check_folder(out, config, reading.paths, _RESULT)
    series = reading.collection()
    yield from understood(reading)

    queries, origin = yield from _queries(series, config, out)
    inside = config.inside or config.span is not None
    with computing(config):
        matches = find_matches(queries, series, space, config.top, inside, origin)
    table = matches.table()
    if not len(table):
        raise series.error("there is nothing to search but the query itself")
    with result_folder(out, config, _RESULT) as folder:
        write_table(table, folder / "matches.csv")
        if config.report:
            from netf_cli.report.matches import write_match_report

            write_match_report(folder / "report.html", matches, inside, origin, config.settings())
    kind = "stretches" if inside else "windows" if series.windows else "series"
    each = f" for each of {len(queries):,} queries" * (len(queries) > 1)
    yield f"The nearest {kind} by {config.dist}{each}"
    yield shown(table.drop(columns=["query"] * (len(queries) == 1)))
    if not inside and series.lengths.min() >= 2 * queries.lengths.max():
        yield "The query is much shorter than the series; --inside finds it within them"
    yield f"Wrote {out}"


def _queries(
    series: Collection, config: Config, out: Path
) -> Generator[str, None, tuple[Collection, Origin | None]]:
    """An id goes before a file of the same name."""
    if config.like is None and len(series) > 1:
        raise series.error(f"there are {len(series):,} series; name that of --span with --like")
    rows = [0] if config.like is None else rows_named(series, config.like)
    if len(rows):
        row = int(rows[0])
        one = series.take(slice(row, row + 1))
        points = _points(one, config)
        return part_of(one, points), Origin(row, points)
    path = os.path.expanduser(config.like or "")
    if path != "-" and not os.path.exists(path):
        raise series.error(
            f"{config.like!r} is neither a file nor the id of a series; the first id is"
            f" {str(series.ids[0])!r}"
        )
    queries = yield from _read_queries(path, config, out)
    parts = [part_of(one, _points(one, config)) for one in queries.runs(1)]
    return Collection.concatenate(parts), None


def _points(one: Collection, config: Config) -> range:
    if config.span is None:
        return range(one.lengths[0])
    return points_in(config.span, one, config.date_order)


def _read_queries(path: str, config: Config, out: Path) -> Generator[str, None, Collection]:
    """Prepared as INPUT is, but not cut. The file need not have INPUT's columns."""
    reading = opened(config, path)
    check_folder(out, config, reading.paths, _RESULT)
    reading.options = replace(reading.options, window=None, step=None)
    try:
        queries = reading.collection()
    except InputError:
        plain = {key: getattr(ReadOptions(), key) for key in _OF_INPUTS_TABLE}
        reading.options = replace(reading.options, **plain)
        queries = reading.collection()
    yield from understood(reading)
    return queries
