"""The page that `netf cluster` writes."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from netf_cli.cluster.result import Clustering
from netf_cli.collection import Collection
from netf_cli.report.flows import flows
from netf_cli.report.groups import Grouping
from netf_cli.report.page import write_page
from netf_cli.report.tallies import cross_table, label_texts


def write_cluster_report(
    path: Path,
    collection: Collection,
    clustering: Clustering,
    features: pd.DataFrame,
    meanings: Mapping[str, str],
    settings: Mapping[str, Any],
) -> None:
    """Write one self-contained HTML file.

    `features`, (series, features), describe the clusters and need not be what made them.
    """
    clusters = clustering.clusters
    names = [str(cluster) for cluster in range(clusters.max() + 1)]
    grouping = Grouping(collection, clusters, names, clustering.points, clustering.confidence)
    write_page(
        "clusters.html",
        path,
        title=f"Clusters of {Path(collection.source).name or 'the series'}",
        clustering=clustering,
        table=cross_table(label_texts(collection), clusters, names),
        flows=flows(clusters, clustering.runners_up),
        view_weights=clustering.view_weights,
        settings=settings,
        **grouping.context(features, meanings),
    )
