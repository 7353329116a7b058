"""`netf predict`, a batch at a time."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import pandas as pd

from netf_cli.collection import Collection
from netf_cli.commands.config import READING, Config
from netf_cli.commands.inputs import opened_alike, understood
from netf_cli.commands.learning import unfamiliar_line
from netf_cli.commands.outputs import check_file, destination
from netf_cli.commands.running import computing, using
from netf_cli.errors import option
from netf_cli.io.writing import check_format, write_batches
from netf_cli.models.file import named_model

_CELLS_AT_ONCE = 2**22
_VALUES_SHOWN = 8


def run(config: Config) -> Iterator[str]:
    config = yield from using(config, ("model", "input", *READING), "netf predict")
    assert config.model and config.input
    out = destination(config, "predictions.csv")
    check_format(out)
    name, model = named_model(config.model, only_to_predict=True)
    model.n_jobs = config.jobs
    given = {key: getattr(config, key) for key in config.given(*READING)}
    reading = opened_alike(config.input, model.reading_options() | given, config)
    check_file(out, config, [config.model, *reading.paths])
    counts: Counter[str] = Counter()

    def tables() -> Iterator[pd.DataFrame]:
        for batch in reading.batches():
            for table in _tables(model, replace(batch, read_with=reading.pinned_options())):
                counts.update(series=len(table), unfamiliar=sum(table.get("unfamiliar", [])))
                yield table

    if inherited := _as_options(model.reading_options(), given):
        yield f"Reading as the model's series were: {inherited}"
    with computing(config):
        write_batches(tables(), out)
    yield from understood(reading)
    if counts["unfamiliar"]:
        yield unfamiliar_line(counts["unfamiliar"], counts["series"])
    yield f"Wrote {out}: {counts['series']:,} series through {name}"


def _as_options(settings: dict[str, Any], replaced: dict[str, Any]) -> str:
    return " ".join(
        option(key, one)
        for key, value in settings.items()
        if key in READING and key not in replaced and value is not None
        for one in (value if isinstance(value, list | tuple) else [value])[:_VALUES_SHOWN]
    )


def _tables(model: Any, batch: Collection) -> Iterator[pd.DataFrame]:
    if hasattr(model, "predictions"):
        yield model.predictions(batch)
        return
    width = len(model.set_output(transform="pandas").get_feature_names_out())
    for run in batch.runs(max(1, _CELLS_AT_ONCE // width)):
        yield run.id_table().join(model.transform(run).reset_index(drop=True))
