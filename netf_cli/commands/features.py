"""`netf features`, a batch at a time."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice

import pandas as pd

from netf_cli.collection import Collection
from netf_cli.commands.config import READING, Config
from netf_cli.commands.inputs import opened, understood
from netf_cli.commands.outputs import check_file, destination
from netf_cli.commands.running import computing, using
from netf_cli.features.columns import set_names, settings_of
from netf_cli.features.extract import feature_batches
from netf_cli.io.reading import Reading
from netf_cli.io.writing import check_format, write_batches


def run(config: Config) -> Iterator[str]:
    sets = set_names(config.set)
    what = f"netf features --set {','.join(sets)}"
    config = yield from using(config, ("input", *READING, "set"), what, settings_of(sets))
    out = destination(config, "features.csv")
    check_format(out)
    reading = opened(config, needs_groups=True)
    check_file(out, config, reading.paths)
    refused: list[str] = []
    counts: Counter[str] = Counter()

    def tables() -> Iterator[pd.DataFrame]:
        settings, skipped = config.feature_settings, refused if config.skip_bad else None
        for table in feature_batches(_batches(reading), sets, settings, config.jobs, skipped):
            values = table.iloc[:, table.columns.get_loc("label") + 1 :]
            counts["features"] = values.shape[1]
            counts.update(series=len(values), undefined=int(values.isna().sum(axis=None)))
            yield table

    with computing(config):
        write_batches(tables(), out)
    yield from understood(reading, refused)
    if counts["undefined"]:
        yield f"Values left empty, as undefined for their series: {counts['undefined']:,}"
    yield f"Wrote {out}: {counts['features']:,} features of {counts['series']:,} series"


def _batches(reading: Reading) -> Iterable[Collection]:
    """A list where one batch is all there is, which lets the progress bar know its end."""
    batches = reading.batches()
    first = list(islice(batches, 2))
    return first if len(first) < 2 else chain(first, batches)
