"""`netf sample`, a batch at a time."""

from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from netf_cli.collection import Collection
from netf_cli.commands.config import READING, SAMPLE_SIZES, Config
from netf_cli.commands.inputs import opened, understood
from netf_cli.commands.outputs import check_file, destination
from netf_cli.commands.running import using
from netf_cli.files import whole_file
from netf_cli.io.writing import check_format, write_batches
from netf_cli.sampling.batch import MAX_EXACT_LENGTH, Sample, check_request, sample_collection

_KEYS = ("input", *READING, *SAMPLE_SIZES, "band", "plot")
_METHODS = {
    "exact": "exact (the true optimum)",
    "band": "the best within the paper's band",
    "near-optimal": f"near-optimal (as they have over {MAX_EXACT_LENGTH:,} points)",
}


def run(config: Config) -> Iterator[str]:
    config = yield from using(config, _KEYS, "netf sample")
    size: dict[str, Any] = {
        key: getattr(config, key) if config.given(key) else None for key in SAMPLE_SIZES
    }
    check_request(**size, band=config.band)
    out = destination(config, "sample.csv")
    check_format(out)
    if config.plot:
        from netf_cli.report.page import check_picture
        from netf_cli.report.samples import plot_samples

        check_file(config.plot, config)
        check_picture(config.plot)
    reading = opened(config)
    check_file(out, config, reading.paths)
    tally = _Tally()

    def tables(stack: ExitStack) -> Iterator[pd.DataFrame]:
        for batch in [reading.collection()] if config.plot else reading.batches():
            samples = sample_collection(batch, **size, band=config.band, n_jobs=config.jobs)
            tally.add(batch, samples)
            if config.plot:
                plot_samples(stack.enter_context(whole_file(config.plot)), batch, samples)
            yield _kept_points(batch, samples)

    with ExitStack() as stack:  # The picture appears only once the table has.
        write_batches(tables(stack), out)
    yield from understood(reading)
    yield from tally.lines()
    yield f"Wrote {out} and {config.plot}" if config.plot else f"Wrote {out}"


def _kept_points(series: Collection, samples: list[Sample]) -> pd.DataFrame:
    counts = [len(sample.indices) for sample in samples]
    kept = np.concatenate([sample.indices for sample in samples])
    kept += np.repeat(series.offsets[:-1], counts)
    return replace(series, channels=("value",)).to_frame().take(kept)


class _Tally:
    """What there is to say about the samples, without keeping them."""

    def __init__(self) -> None:
        self.methods: Counter[str] = Counter()
        self.points = self.kept = 0
        self.summed_errors = 0.0
        self.worst = (-1.0, "")

    def add(self, series: Collection, samples: list[Sample]) -> None:
        errors = np.array([sample.error for sample in samples])
        self.methods.update(sample.method for sample in samples)
        self.points += int(series.offsets[-1])
        self.kept += sum(len(sample.indices) for sample in samples)
        self.summed_errors += errors.sum()
        if errors.max() > self.worst[0]:
            self.worst = (errors.max(), str(series.ids[errors.argmax()]))

    def lines(self) -> Iterator[str]:
        yield f"Kept {self.kept:,} of {self.points:,} points ({self.kept / self.points:.1%})"
        for method, count in self.methods.items():
            yield f"Method for {count:,} series: {_METHODS[method]}"
        worst, name = self.worst
        count = self.methods.total()
        spread = f" on average, and at most {worst:.6g} (series {name!r})" if count > 1 else ""
        yield f"Root mean square error: {self.summed_errors / count:.6g}{spread}"
