"""Files that are the parts of one table."""

from collections.abc import Iterator
from dataclasses import replace
from urllib.parse import unquote

import pyarrow as pa

from netf_cli.errors import InputError
from netf_cli.io.formats import Content
from netf_cli.io.formats.file import File
from netf_cli.io.raw import HEAD_ROWS, Table

_NO_KEY = "__HIVE_DEFAULT_PARTITION__"


def with_keys(file: File, table: Content) -> Content:
    """A partition's table, with the columns that its folders state, such as `id=a`."""
    if not isinstance(table, Table):
        return table
    pairs = [[*map(unquote, name.split("=", 1))] for name in file.folders if "=" in name]
    stated = {name: text for name, text in pairs if name not in table.head.column_names}
    own = table.head.num_columns

    def extended(rows: pa.Table) -> pa.Table:
        for name, text in stated.items():
            key = pa.scalar(None if text == _NO_KEY else text, pa.string())
            rows = rows.append_column(name, pa.repeat(key, len(rows)))
        return rows

    def chunks(wanted: list[int]) -> Iterator[pa.Table]:
        stored = [one for one in wanted if one < own] or [0]
        places = [stored.index(one) if one < own else len(stored) + one - own for one in wanted]
        return (extended(rows).select(places) for rows in table.chunks(stored))

    return replace(table, head=extended(table.head), chunks=chunks)


def stacked(contents: list[tuple[File, Content]]) -> Table:
    """The parts of one table: a series may go on from one file to the next."""
    first_file, first = contents[0]
    tables = []
    for file, table in contents:
        if (
            not (isinstance(first, Table) and isinstance(table, Table))
            or table.head.column_names != first.head.column_names
        ):
            raise InputError(f"{file.source}: its columns differ from those of {first_file.source}")
        tables.append(table)
    names, tables = tables[0].head.column_names, [one for one in tables if one.n_rows] or tables
    types = [{table.head.field(one).type for table in tables} for one in range(len(names))]
    schema = pa.schema(
        zip(
            names, (kinds.pop() if len(kinds) == 1 else pa.string() for kinds in types), strict=True
        )
    )

    def chunks(wanted: list[int]) -> Iterator[pa.Table]:
        chosen = pa.schema([schema.field(one) for one in wanted])
        return (chunk.cast(chosen) for table in tables for chunk in table.chunks(wanted))

    # Some rows of each part, so that a column shows how it differs between them.
    share = max(20, HEAD_ROWS // len(tables))
    head = pa.concat_tables(table.head[:share].cast(schema) for table in tables)
    streams = any(table.streams for table in tables)
    return replace(
        tables[0],
        head=head,
        n_rows=sum(one.n_rows for one in tables),
        chunks=chunks,
        streams=streams,
    )
