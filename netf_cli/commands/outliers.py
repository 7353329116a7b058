"""`netf outliers`."""

from collections.abc import Generator, Iterator
from pathlib import Path

from netf_cli.collection import Collection
from netf_cli.commands.config import READING, Config
from netf_cli.commands.inputs import opened, opened_alike, understood
from netf_cli.commands.outputs import Result, check_folder, destination, result_folder
from netf_cli.commands.printing import shown
from netf_cli.commands.running import computing, using
from netf_cli.commands.saving import check_save, saving, wrote
from netf_cli.io.channels import with_channels
from netf_cli.io.reading import Reading
from netf_cli.io.writing import write_table
from netf_cli.outliers.detector import OutlierDetector
from netf_cli.outliers.ranking import Ranking, ranked

_RESULT = Result("outliers", ("outliers.csv", "windows.csv", "report.html"))
_KEYS = ("input", *READING, "normal", "save", "report")


def run(config: Config) -> Iterator[str]:
    config = yield from using(config, _KEYS, "netf outliers")
    out = destination(config, "outliers")
    series = normal = yield from _read(opened(config, config.normal), config, out)
    if config.normal:
        reading = opened_alike(config.input or "", normal.read_with, config)
        series = with_channels((yield from _read(reading, config, out)), normal.channels)

    with computing(config):
        model = OutlierDetector(bool(config.normal), config.seed, config.jobs).fit(normal)
        scores = -model.score_samples(series) if config.normal else model.outlier_scores_
    ranking = ranked(series, scores, -model.offset_)
    table = ranking.table()
    with saving(model, config), result_folder(out, config, _RESULT) as folder:
        write_table(table, folder / "outliers.csv")
        if series.windows:
            each = series.id_table().assign(score=scores, odd=scores > ranking.limit)
            write_table(each, folder / "windows.csv")
        if config.report:
            from netf_cli.report.outliers import write_outlier_report

            ordinary = ranked(normal, model.outlier_scores_, ranking.limit)
            write_outlier_report(folder / "report.html", ranking, ordinary, config.settings())
    yield _verdict(ranking, config.normal)
    yield shown(table.drop(columns=["id"] * bool(series.windows)))
    yield wrote(out, config)


def _read(reading: Reading, config: Config, out: Path) -> Generator[str, None, Collection]:
    check_folder(out, config, reading.paths, _RESULT)
    check_save(config, reading.paths)
    series = reading.collection()
    yield from understood(reading)
    return series


def _verdict(ranking: Ranking, normal: str | None) -> str:
    series, count = ranking.series, ranking.n_odd
    found = f"{count:,} of {len(series):,} series"
    if series.windows:
        found = f"{count:,} stretch{'es' * (count != 1)} of the {len(series):,} windows"
    beside = f"beside {normal}" if normal else "among the others"
    return f"Odd {beside}, with a score above {ranking.limit:.2f}: {found}"
