"""The pages of `netf cluster` and `netf classify`."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from scipy.spatial.distance import pdist
from sklearn.metrics import roc_auc_score, silhouette_score

import netf_cli as netf
from netf_cli.cluster.paper import cluster_features
from netf_cli.cluster.result import Clustering
from netf_cli.collection import Collection
from netf_cli.report import sketches
from netf_cli.report.classes import write_class_report
from netf_cli.report.clusters import write_cluster_report
from netf_cli.report.series_map import series_map
from netf_cli.report.timeline import timelines
from netf_cli.report.traits import traits_by_group
from netf_cli.report.trials import Verdict

pytestmark = pytest.mark.filterwarnings("error")

MEANINGS = {"level": "the usual level", "noise": "a random number"}
LEVELS = [10, 11, 12, 13, 19, 0, 1, 5]
MARKUP = '"><script>$x^$ & {{ São'


def levels(values=LEVELS, **fields):
    fields.setdefault("ids", np.array([f"s{value}" for value in values]))
    collection = Collection.from_series([[v, v + 1, v] for v in values], **fields)
    return collection, pd.DataFrame({"level": values})


def parsed(path):
    text = path.read_text(encoding="utf-8")
    assert not re.search(r"\b(nan|inf|None)\b|https?:|<script", text)
    return BeautifulSoup(text, "html.parser")


def words(element):
    return " ".join(element.get_text(" ").split())


@pytest.fixture
def cluster_page(tmp_path):
    def page(collection, features, clustering=None, k=None, **changes):
        clustering = clustering or cluster_features(features, k, collection.labels, 3, 1)
        clustering = replace(clustering, **changes)
        path = tmp_path / "report.html"
        write_cluster_report(path, collection, clustering, features, MEANINGS, {"seed": 0})
        return parsed(path)

    return page


@pytest.fixture
def class_page(tmp_path):
    def page(collection, features, predicted, confidence=1.0):
        path = tmp_path / "report.html"
        answers = pd.DataFrame({"predicted": predicted, "unfamiliar": False, "p_any": confidence})
        write_class_report(path, collection, Verdict(answers, {}, "", {}), features, MEANINGS, {})
        return parsed(path)

    return page


def test_each_cluster_has_its_typical_member_traits_and_members(cluster_page):
    page = cluster_page(*levels(), k=2)
    high, low = map(words, page.select(".card"))
    assert "Typical member: s13" in high
    assert "Nearly always higher: the usual level level 12 here, 1 elsewhere" in high
    assert "Typical member: s1 " in low
    assert "Nearly always lower: the usual level" in low
    assert low.endswith("All members s1, s0, s5")
    assert len(page.select(".map circle")) == len(LEVELS)


def test_the_choice_of_k_marks_the_winner(cluster_page):
    page = cluster_page(*levels(), k=2, k_scores={1: np.nan, 2: 0.6, 3: -0.25})
    assert [words(column) for column in page.select(".columns g")] == ["1", "0.6 2", "-0.25 3"]
    assert words(page.select_one(".chosen")) == "0.6 2"


def test_views_confidence_and_notes_are_shown(cluster_page):
    confidence = np.array([1, 1, 1, 1, 1, 1, 1, 0.4])
    weights = {"netf": 1.0, "shape": 3.0}
    page = cluster_page(*levels(), k=2, confidence=confidence, view_weights=weights, notes=["Hm."])
    assert "shape 75% netf 25%" in words(page)
    assert "s5 cluster 1 , 40% sure" in words(page)
    assert words(page.select_one(".note")) == "Hm."


def test_dates_of_the_typical_member_are_named(cluster_page):
    months = np.array(["2019-01-31", "2019-02-28", "2019-03-31"], dtype="M8[us]")
    page = cluster_page(*levels(stamps=np.tile(months, len(LEVELS))), k=1)
    assert "3 points at times 2019-01-31 to 2019-03-31" in words(page)


def test_confusion_table_and_mistakes(class_page):
    labels = np.array([10, 10, 10, 10, 10, 9, 9, None], dtype=object)
    predicted = [10, 10, 10, 9, 9, 9, 9, 10]
    page = class_page(*levels(labels=labels), predicted, confidence=np.linspace(0.3, 1, 8))
    assert [words(row) for row in page.select(".cross > tr")] == ["9 2 · 100%", "10 2 3 60%"]
    mistakes = page.find("h2", string="Mistakes").find_next(class_="thumbnails")
    assert [words(name) for name in mistakes.select(".clip")] == ["s19", "s13"]
    assert len(page.select("circle.wrong")) == 2


def test_unlabelled_series_have_no_error(class_page):
    page = class_page(*levels(), list("aaaaabbb"))
    assert not {"Confusion table", "Mistakes"} & {words(title) for title in page.select("h2")}


def test_many_classes_list_their_commonest_mistakes(class_page):
    page = class_page(*levels(range(120), labels=np.arange(120)), [1, *range(1, 120)])
    assert "Share of the label 0 1 1 100% Mistakes" in words(page)
    assert "the 100 largest of 119" in words(page)


def test_users_text_stays_text(cluster_page, class_page):
    names = np.array([f"{MARKUP}{value}" for value in LEVELS])
    collection, features = levels(ids=names, labels=names, source=MARKUP)
    features = features.rename(columns={"level": MARKUP})
    for page in (cluster_page(collection, features), class_page(collection, features, names[::-1])):
        assert words(page.h1).endswith(MARKUP)
        assert names[0] in words(page.select_one(".cross"))


@pytest.mark.parametrize("k", [None, 1, 6])
def test_awkward_series_are_drawn_inside_their_boxes(cluster_page, k):
    noise = np.random.default_rng(0).uniform(-1, 1, size=(2, 50_000))
    short = noise[:, :30]
    series = [noise, short[:, :2], 0 * short, short * 1e-300, short * 1.7e308, short + 1e9]
    collection = Collection.from_series(series, channels=("x", "y"))
    features = pd.DataFrame({"level": [-1e308, 1e308, 1.5e308, 0, 5e307, -4e307], "noise": np.nan})
    page = cluster_page(collection, features, k=k)
    for path in page.select(".sketch path"):
        corners = np.array(re.findall(r"-?\d+", path["d"]), dtype=int).reshape(-1, 2).cumsum(axis=0)
        assert len(corners) < 510
        assert ((corners >= 0) & (corners <= [1000, 200])).all()


@pytest.mark.parametrize("count", [1, 2, 5])
def test_equal_series_make_one_cluster(cluster_page, class_page, count):
    collection, features = levels([3] * count)
    for page in (cluster_page(collection, features), class_page(collection, features, [0] * count)):
        assert "There are no other series to compare with" in words(page)


def test_a_page_of_many_series_stays_small(cluster_page, tmp_path):
    random = np.random.default_rng(0)
    count, length, k = 100_000, 20, 60
    offsets = np.arange(count + 1) * length
    collection = Collection(random.normal(size=(1, count * length)), offsets, np.arange(count))
    clusters = np.arange(count) % k
    features = pd.DataFrame({"level": clusters, "noise": random.normal(size=count)})
    clustering = Clustering(clusters, k, {}, random.normal(size=(count, 3)))
    assert len(cluster_page(collection, features, clustering).select(".card")) == k
    assert (tmp_path / "report.html").stat().st_size < 1_000_000


def test_traits_are_ranked_by_area_under_the_curve_without_repeats():
    random = np.random.default_rng(0)
    groups = np.arange(300) % 3
    strong, weak, noise = random.normal(size=(3, 300)) + np.outer([-3, 1, 0], groups == 0)
    features = pd.DataFrame({"noise": noise, "weak": weak.round(), "strong": strong})
    features["echo"] = np.exp(strong)
    features.loc[:9, "weak"] = np.nan
    [[first, second]] = traits_by_group(features, {}, groups, np.array([0]))
    assert [(one.name, one.higher) for one in (first, second)] == [
        ("strong", False),
        ("weak", True),
    ]
    assert first.strength == pytest.approx(roc_auc_score(groups != 0, strong))
    assert second.strength == pytest.approx(roc_auc_score(groups[10:] == 0, weak.round()[10:]))


@pytest.mark.parametrize("dimensions", [5, 200])
def test_the_map_of_a_plane_is_true(dimensions):
    random = np.random.default_rng(0)
    axes = np.linalg.qr(random.normal(size=(dimensions, 2))).Q.T
    points = np.array([[x, y] for x in range(33) for y in range(23)]) @ axes
    layout = series_map(points)
    assert layout.distortion < 1e-5
    np.testing.assert_allclose(pdist(layout.places), 20 * pdist(points), atol=3)


def test_the_map_keeps_apart_clusters_that_lie_in_many_directions():
    clusters = np.repeat(np.arange(8), np.arange(8) * 10 + 40)
    points = np.random.default_rng(0).normal(np.eye(8)[clusters], 0.03)
    assert silhouette_score(series_map(points).places, clusters) > 0.7


def test_one_outlier_among_many_stands_apart_on_the_map():
    points = np.random.default_rng(0).normal(size=(5_000, 3)) * [1, 1, 1e-3]
    points[17, 2] = 200
    places = series_map(points).places
    assert np.linalg.norm(places - np.median(places, axis=0), axis=1).argmax() == 17


def corners(path):
    return np.array(re.findall(r"-?\d+", path), dtype=int).reshape(-1, 2).cumsum(axis=0)


def test_a_series_that_starts_late_is_drawn_late():
    prices = pd.DataFrame(
        np.arange(363.0).reshape(121, 3), pd.date_range("2024-01-01", periods=121), [*"abc"]
    )
    prices.iloc[:60, 2] = np.nan
    for index in (prices.index, prices.index.tz_localize("Asia/Tokyo")):
        series = netf.read(prices.set_axis(index))
        (chart,) = sketches.charts(series, 2, [0])
        assert [corners(path)[0, 0] for path in (chart.main, *chart.others)] == [500, 0]
        assert corners(sketches.thumbnail(series, 2).path)[0, 0] == 500
        assert chart.ticks[2] == (50.0, "Mar 2024")


def test_takes_of_different_days_are_drawn_from_one_start():
    takes = [
        pd.Series([1.0, 2, 3], pd.date_range(f"2024-01-0{day} 10:00", periods=3, freq="h"))
        for day in (1, 2, 3)
    ]
    (chart,) = sketches.charts(netf.read(takes), 1, [0, 2])
    assert chart.others == [chart.main] * 2
    assert [text for _, text in chart.ticks] == ["10:00", "10:30", "11:00", "11:30", "12:00"]


def test_daily_windows_have_a_timeline_and_a_calendar(class_page):
    hours = pd.date_range("2024-01-01", periods=240, freq="h")
    load = pd.Series(np.arange(240.0) % 24, hours, name=MARKUP).drop(hours[50])
    with pytest.warns(UserWarning, match="left out"):
        days = netf.read(load, window="1D")
    kinds = np.where(pd.DatetimeIndex(days.windows.start).day_of_week < 5, "work", "rest")
    page = class_page(days, pd.DataFrame({"level": np.arange(9)}), kinds)
    bands = [path["d"] for path in page.select(".band")]
    assert bands == ["M0 0h200M300 0h200M700 0h300", "M500 0h200"]
    assert page.select_one(".recording")["d"].count("M") == 2
    rest = page.select(".calendar g")[0].select("path")
    assert [(words(day), day["d"][:5]) for day in rest] == [
        ("2024-01-06", "M0 50"),
        ("2024-01-07", "M0 60"),
    ]
    assert f"{MARKUP!r}: the window at 2024-01-03" in words(page.select_one(".left-out"))


def test_overlapping_windows_give_their_recording_back():
    values = np.random.default_rng(0).normal(size=100)
    whole, windows = netf.read(values), netf.read(values, window=20, step=5)
    shuffled = windows.take(np.random.default_rng(0).permutation(len(windows)))
    paths = {
        timelines(one, np.zeros(len(one), int), ["all"]).shown[0].path for one in (whole, shuffled)
    }
    assert len(paths) == 1


def test_stretches_are_marked_however_short():
    series = Collection.from_series([np.zeros(10), np.arange(100_000)])
    found = timelines(series, [0], ["match"], ([1], [50_000], [50_003]))
    assert [(one.name, one.bands) for one in found.shown] == [("1", {0: "M500 0h2"}), ("0", {})]
