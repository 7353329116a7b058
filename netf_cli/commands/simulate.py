"""`netf simulate`."""

from collections.abc import Iterator

import pandas as pd

from netf_cli.commands.config import Config
from netf_cli.commands.outputs import DEFAULT_FOLDER, check_file
from netf_cli.commands.running import using
from netf_cli.io.writing import check_format, write_batches
from netf_cli.simulate import simulated_batches

_KEYS = ("dgp", "n", "T", "parameters")


def run(config: Config) -> Iterator[str]:
    config = yield from using(config, _KEYS, "netf simulate")
    out = config.out or DEFAULT_FOLDER / "simulated.parquet"
    check_file(out, config)
    check_format(out)
    series = points = 0

    def tables() -> Iterator[pd.DataFrame]:
        nonlocal series, points
        for batch in simulated_batches(
            config.dgp, config.n, config.T, config.seed, config.parameters, config.jobs
        ):
            series, points = series + len(batch), points + batch.offsets[-1]
            yield batch.to_frame()

    write_batches(tables(), out)
    yield f"Wrote {out}: {series:,} series, {points:,} points, seed {config.seed}"
