"""What each of the papers' figures is drawn from."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import pandas as pd

from netf_cli.experiments.figures import netf_figures
from netf_cli.experiments.figures.rho_figures import against_rho
from netf_cli.experiments.papers import tables
from netf_cli.experiments.papers.claims import rho_column
from netf_cli.experiments.papers.data_set import DataSet
from netf_cli.experiments.papers.fuad_tables import TASKS
from netf_cli.experiments.papers.spec import Experiment, Figure
from netf_cli.features.matrix import protocol_points
from netf_cli.report.page import png

if TYPE_CHECKING:
    import matplotlib.figure


class Picture(NamedTuple):
    name: str
    caption: str
    png: bytes

    def write(self, folder: Path) -> None:
        folder.mkdir(exist_ok=True)
        (folder / f"{self.name}.png").write_bytes(self.png)


def netf_pictures(data: DataSet) -> Iterator[Picture]:
    for figure in data.experiment.figures:
        yield Picture(figure.name, f"{figure.caption} ({data.name})", png(_drawn(figure, data)))


def _drawn(figure: Figure, data: DataSet) -> "matplotlib.figure.Figure":
    features = {name: data.experiment.features[name] for name in figure.features}
    features = features or data.experiment.features
    together = [name for sets in features.values() for name in sets]
    classes = pd.Categorical(data.labels, data.ordered_classes)
    match figure.kind:
        case "examples":
            return netf_figures.examples(data.series, classes)
        case "biplot":
            return netf_figures.biplot(protocol_points(data.features(together))[0], classes)
        case "contributions":
            return netf_figures.contributions(protocol_points(data.features(together))[0])
        case "attribution":
            found = {name: data.clustering(sets) for name, sets in features.items()}
            return netf_figures.attribution(found, classes)
        case "representatives":
            return netf_figures.representatives(data.series, data.clustering(together))
        case "k_choice":
            return netf_figures.k_choice(
                {name: data.choices_of_k(sets) for name, sets in features.items()},
                {name: data.clustering(sets).k_scores for name, sets in features.items()},
            )


def rho_pictures(
    experiment: Experiment,
    table: pd.DataFrame,
    published: pd.DataFrame | None,
    seconds: pd.DataFrame,
) -> Iterator[Picture]:
    """The table's measure against ρ, and the time that each cell took."""

    def curves(frame: pd.DataFrame) -> pd.DataFrame:
        columns = {rho_column(rho): rho for rho in sorted(experiment.rhos)}
        return tables.present(frame).reindex(columns=[*columns]).rename(columns=columns)

    if tables.present(table).empty:
        return
    task = TASKS[experiment.kind]
    comparable = published is not None and experiment.agrees_within is not None
    drawn = against_rho(curves(table), task.label, curves(published) if comparable else None)
    yield Picture(f"{experiment.name}_{task.names[0]}", f"{task.label} against ρ", png(drawn))
    drawn = against_rho(curves(seconds), "Seconds", logarithmic=True)
    caption = "Time against ρ on this machine, sampling included and compilation not"
    yield Picture(f"{experiment.name}_time", caption, png(drawn))
