"""`netf regress`."""

from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from netf_cli.collection import Collection
from netf_cli.commands.config import Config
from netf_cli.commands.learning import KEYS, Task, feature_model, trial
from netf_cli.commands.outputs import Result, destination, result_folder
from netf_cli.commands.running import using, view_line
from netf_cli.commands.saving import saving, wrote
from netf_cli.features.columns import settings_of
from netf_cli.holdout.labels import numeric_labels
from netf_cli.holdout.scores import regression_scores
from netf_cli.io.writing import write_table
from netf_cli.regress.feature_regressor import FeatureRegressor

_RESULT = Result("regress", ("predictions.csv", "scores.csv", "report.html"))


def run(config: Config) -> Iterator[str]:
    sets = config.given("set")
    tuning = settings_of(config.set) if sets else ()
    config = yield from using(config, (*KEYS, *sets), "netf regress", tuning)

    def learn(known: Collection) -> FeatureRegressor:
        return feature_model(FeatureRegressor, config).fit(known, known.labels)

    found = yield from trial(config, Task(_RESULT, False, _checked, learn))
    judged, units = found.judged
    scores = regression_scores(judged, units) if len(judged) else {}
    out, held_out = destination(config, "regress"), f"Feature regressor {found.held_out}"
    with saving(found.model, config), result_folder(out, config, _RESULT) as folder:
        write_table(found.answers, folder / "predictions.csv")
        if scores:
            write_table(pd.DataFrame([scores]), folder / "scores.csv")
        if config.report:
            from netf_cli.report.regression import write_regression_report
            from netf_cli.report.trials import Verdict

            verdict = Verdict(found.answers, scores, held_out, found.view_weights)
            write_regression_report(folder / "report.html", found.asked, verdict, config.settings())
    yield held_out
    if found.view_weights:
        yield view_line(found.view_weights)
    yield from found.unfamiliar_line()
    if scores:
        yield (
            "RMSE {rmse:.4g}, 95% interval {rmse_low:.4g} to {rmse_high:.4g}; always guessing the"
            " mean gives {guess_rmse:.4g}\nMAE {mae:.4g}; R² {r2:.3f}; the 90% intervals hold"
            " {coverage:.0%} of the labels"
        ).format(**scores)
    yield wrote(out, config)


def _checked(series: Collection) -> Collection:
    return replace(series, labels=numeric_labels(series))
