import numpy as np

from netf_cli import Collection
from netf_cli.cluster.result import Clustering
from netf_cli.commands.running import plain_features
from netf_cli.report.clusters import write_cluster_report
from netf_cli.report.flows import flows

CHOSEN = np.repeat([0, 1, 2], [50, 40, 10])
OTHERS = {4: np.repeat([1, 2, 0, 3], [30, 20, 40, 10]), 2: np.repeat([0, 1], 50)}


def test_every_series_flows_through_every_column():
    found = flows(CHOSEN, OTHERS)
    sizes = [[block.size for block in column.blocks] for column in found.columns]
    assert sizes == [[50, 50], [50, 40, 10], [30, 20, 40, 10]]
    assert [ribbon.size for ribbon in found.ribbons] == [50, 40, 10, 30, 20, 40, 10]
    assert [ribbon.source for ribbon in found.ribbons] == [0, 1, 2, 0, 0, 1, 2]
    for column in found.columns:
        edges = [edge for one in column.blocks for edge in (one.top, one.top + one.height)]
        assert edges == sorted(edges) and 0 <= edges[0] < edges[-1] <= found.height


def test_the_report_says_what_splits_and_joins(tmp_path):
    points = np.random.default_rng(0).normal(size=(100, 12))
    series, scores = Collection.from_series(points), {k: -abs(k - 3.0) for k in range(1, 51)}
    found = Clustering(CHOSEN, 3, {}, points, scores, runners_up=OTHERS)
    write_cluster_report(tmp_path / "page.html", series, found, *plain_features(series), {})
    page = (tmp_path / "page.html").read_text()
    assert "At k = 2, clusters 1 and 2 join." in page
    assert "At k = 4, cluster 0 splits into 30 + 20." in page
    assert "the best 16 of the 50" in page
