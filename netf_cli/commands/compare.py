"""`netf compare`."""

from collections.abc import Generator, Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from netf_cli.collection import Collection
from netf_cli.commands.config import READING, Config
from netf_cli.commands.feature_file import TABLE_KEYS, HoldsFeatures
from netf_cli.commands.inputs import opened, understood
from netf_cli.commands.outputs import Result, check_folder, destination, result_folder
from netf_cli.commands.running import computing, using
from netf_cli.compare.differences import FINDING, differences
from netf_cli.features import SETS
from netf_cli.features.columns import meanings, set_names, settings_of
from netf_cli.features.extract import feature_table
from netf_cli.holdout.folds import units_of
from netf_cli.holdout.labels import are_measurements, numeric_labels
from netf_cli.io.writing import write_table
from netf_cli.report.tallies import in_reading_order, label_texts

_OWN = ("input", "classes", "report")
_RESULT = Result("compare", ("differences.csv", "report.html"))
_PRINTED = 5


def run(config: Config) -> Iterator[str]:
    out, reading = destination(config, "compare"), opened(config, needs_groups=True)
    check_folder(out, config, reading.paths, _RESULT)
    if config.classes is not None and not config.window_label:
        rule: Any = "commonest" if config.classes else "mean"
        reading.options = replace(reading.options, window_label=rule)
    try:
        series = reading.collection()
    except HoldsFeatures as found:
        config = yield from using(
            config, (*_OWN, *TABLE_KEYS, "group_column"), "a table of features"
        )
        features, words, series = found.table
        labelled = _labelled(series)
        series, features, has_series = series.take(labelled), features[labelled], False
    else:
        sets = set_names(config.set if config.given("set") else _readable(series))
        config = replace(config, set=sets)
        config = yield from using(
            config, (*_OWN, *READING, "set"), "netf compare", settings_of(sets)
        )
        yield from understood(reading)
        series, has_series = series.take(_labelled(series)), True
        features, words = (yield from _features(series, config)), meanings(sets, series.channels)

    classes = None
    target: Any
    if are_measurements(series) if config.classes is None else not config.classes:
        target = numeric_labels(series)
    else:
        classes = in_reading_order(texts := label_texts(series))
        target = pd.Index(classes).get_indexer(texts)
    units = units_of(series, target if classes else None)
    result = differences(features, target, units, classes)
    too_few = (
        f"not even a perfect feature could be told from chance by {result.test}; that takes about"
        f" a dozen{', with a label that goes up and down' * units.is_time}"
    )
    if result.table.empty:
        raise series.error("no feature varies between the series" if result.can_tell else too_few)
    table = result.table.assign(meaning=result.table.feature.map(words))
    with result_folder(out, config, _RESULT) as folder:
        write_table(table, folder / "differences.csv")
        if config.report:
            from netf_cli.report.differences import write_differences_report

            shown = result._replace(table=table)
            drawn = (series, features) if has_series else None
            path, name = folder / "report.html", series.source
            write_differences_report(path, name, shown, classes, drawn, config.settings())
    findings = table[table.q < FINDING]
    verb = "differ between the labels" if classes else "go with the label"
    count = f"{len(findings):,} of {len(table):,} features {verb} at q < {FINDING} ({result.test})"
    yield count if result.can_tell else f"Too few to tell: {too_few}"
    for row in findings[findings.same_as.isna()].head(_PRINTED).itertuples():
        where = f"for {row.label!r}" if classes else "as the label rises"
        way = "higher" if row.effect > 0 else "lower"
        size = f"effect {row.effect:+.2f}, q {row.q:.2g}"
        yield f"  {row.feature}: {way} {where} ({size}): {row.meaning}"
    yield f"Wrote {out}"


def _labelled(series: Collection) -> np.ndarray:
    if series.labels is None or pd.Series(series.labels).nunique() < 2:
        raise series.error("two labels or more are needed; name their column with --label-column")
    return pd.notna(series.labels)


def _readable(series: Collection) -> list[str]:
    several = len(series.channels) > 1
    names = [name for name, one in SETS.items() if one.readable and (several or not one.together)]
    return ["plain", *names]  # Of features that tie, the first is shown.


def _features(series: Collection, config: Config) -> Generator[str, None, pd.DataFrame]:
    """A series that one set refuses, as too long or too smooth, still counts in the others."""
    refused: list[str] = []
    with computing(config):
        table = feature_table(
            series, config.set, config.feature_settings, config.jobs, None, refused
        )
    if refused:
        yield f"Some features are missing for {len(refused):,} series, the first: {refused[0]}"
    return table
