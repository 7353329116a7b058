import gzip
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from netf_cli.datasets import CATALOGUE, MissingData, fetch, load, locate, open_source
from netf_cli.errors import InputError
from netf_cli.files import user_cache
from netf_cli.io.options import ReadOptions
from netf_cli.simulate import simulate
from tests.datasets.examples import VALUES, brazil, put, ts_files, tsv_files, zipped

OTHER = {"Coffee_TRAIN.tsv": b"1\t0\t0\t1\n", "Coffee_TEST.tsv": b"1\t0\t1\t0\n"}


def test_the_catalogue_has_sources_and_credits():
    assert len(CATALOGUE) == 4 + 128 + 30 + 63
    assert len({entry.record_url for entry in CATALOGUE.values() if entry.record_url}) == 221
    for entry in CATALOGUE.values():
        assert entry.credit and entry.description
        assert entry.simulation or entry.url.startswith("https://")
        assert entry.simulation or entry.record_url or len(entry.sha256) == 64


@pytest.mark.parametrize(("name", "channels"), [("ERing", 4), ("BitcoinSentiment", 2)])
def test_the_other_archives_load_by_name(real_data, name, channels):
    series = load(name)
    assert len(series.channels) == channels
    assert 0 < series.is_test.sum() < len(series)


def test_listing_imports_nothing_heavy():
    code = (
        "import sys, netf_cli.datasets as d; [d.locate(name) for name in d.CATALOGUE];"
        "print({'numpy', 'pandas', 'pooch', 'requests', 'rdata'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


@pytest.mark.parametrize("home", ["", "ucr"])
@pytest.mark.parametrize(
    ("folder", "files"),
    [
        ("Coffee", tsv_files("Coffee")),
        ("Coffee", {f"{k}.gz": gzip.compress(v) for k, v in tsv_files("Coffee").items()}),
        ("Coffee", ts_files("Coffee")),
        ("Coffee", {"Coffee.zip": zipped(ts_files("Coffee"))}),
        ("", {"Coffee.zip": zipped(tsv_files("Coffee"))}),
    ],
)
def test_a_users_own_copy_is_read_though_it_differs(own_data, home, folder, files):
    put(own_data / home / folder, files)
    coffee = load("Coffee")
    assert coffee.values.tolist() == VALUES
    assert coffee.is_test.tolist() == [False, False, True]


def test_the_data_folder_comes_before_the_cache(own_data):
    put(user_cache("datasets", "ucr"), {"Coffee.zip": zipped(OTHER)})
    put(own_data / "ucr" / "Coffee", {"README.md": b"Not the data"})
    assert len(load("Coffee")) == 2
    put(own_data / "ucr" / "Coffee", tsv_files("Coffee"))
    assert len(load("Coffee")) == 3


@pytest.mark.parametrize("data_folder", [True, False])
@pytest.mark.parametrize(
    ("name", "content"), [("Coffee", zipped(OTHER)), ("Brazil", brazil())], ids=["ucr", "r"]
)
def test_offline_the_message_says_which_file_to_put_where(
    own_data, monkeypatch, data_folder, name, content
):
    if not data_folder:
        monkeypatch.delenv("NETF_DATA")
    with pytest.raises(MissingData, match=CATALOGUE[name].url) as caught:
        load(name)
    place = Path(str(caught.value).rpartition(" as ")[2])
    put(place.parent, {place.name: content})
    assert locate(name) == place
    assert len(load(name)) > 0


def test_a_bare_name_is_the_set_and_a_path_the_folder(own_data):
    put(own_data / "Coffee", tsv_files("Coffee"))
    put(Path("Coffee"), OTHER)
    assert len(open_source("Coffee").collection()) == 3
    assert len(open_source("./Coffee").collection()) == 2
    assert len(open_source("Coffee/").collection()) == 2


def test_other_spellings_and_sets_outside_the_catalogue(own_data):
    put(own_data / "ucr" / "GunPoint", tsv_files("GunPoint"))
    put(own_data / "ucr" / "Mine", tsv_files("Mine"))
    for name in ("gunpoint", "Gun_Point", "Mine"):
        assert open_source(name).collection().values.tolist() == VALUES
    put(Path("Mine"), OTHER)
    assert len(open_source("Mine").collection()) == 2


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("GunPiont", "no such file.*did you mean 'GunPoint'"),
        ("zzzzzz", "netf datasets list"),
        ("sales.csv", r"sales\.csv"),
        ("./M3.rda", r"M3\.rda"),
    ],
)
def test_what_is_neither_a_set_nor_a_file(own_data, source, message):
    with pytest.raises(InputError, match=message):
        open_source(source).collection()


def test_fetching_an_unknown_name(own_data):
    with pytest.raises(MissingData, match="did you mean 'Brazil'"):
        fetch("Brasil")


def test_reading_options_reach_catalogue_sets(own_data):
    put(own_data / "Coffee", OTHER | {"Coffee_TEST.tsv": b"1\t2\tNaN\t4\n"})
    with pytest.raises(InputError, match='missing="drop"'):
        load("Coffee")
    assert load("Coffee", ReadOptions(missing="interpolate")).values.tolist()[3:] == [2, 3, 4]
    put(own_data, {"production_Brazil.RData": brazil()})
    windows = load("Brazil", ReadOptions(window=2, step=1, frequency=4))
    assert (windows.values.tolist(), windows.frequency.tolist()) == ([3, 1, 1, 2], [4, 4])


def test_r_data_is_read_by_name_or_path_and_is_a_protected_input(own_data):
    put(own_data, {"production_Brazil.RData": brazil()})
    for source in ("Brazil", str(own_data / "production_Brazil.RData")):
        reading = open_source(source)
        series = reading.collection()
        assert (*series.ids, *series.labels, *series.frequency) == ("001_Goiás", "ovos", 12)
        assert list(reading.paths) == [own_data / "production_Brazil.RData"]


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("production_Brazil.RData", b"", "not R data"),
        ("production_Brazil.RData", b"<html></html>", "not R data"),
        ("production_Brazil.RData", brazil()[:100], "not R data"),
        ("production_Brazil.RData", brazil([1, np.nan, 2]), "001_Goiás.*finite"),
        ("M3.rda", brazil(), "shape of the set M3"),
    ],
    ids=["empty", "html", "cut off", "gap", "another set"],
)
def test_damaged_r_data(own_data, recwarn, file, content, message):
    put(own_data, {file: content})
    with pytest.raises(InputError, match=message):
        open_source(str(own_data / file))
    assert not recwarn


def test_synthetic_is_generated(monkeypatch):
    entry = CATALOGUE["Synthetic"]
    small = replace(entry, simulation=entry.simulation | {"n": 1, "length": 20})
    monkeypatch.setitem(CATALOGUE, "Synthetic", small)
    assert np.array_equal(load("Synthetic").values, simulate("all", 1, 20, 0).values)


@pytest.mark.parametrize(
    ("name", "file"), [("M3", "m3_long.csv.gz"), ("Brazil", "brazil_long.csv")]
)
@pytest.mark.filterwarnings("error")
def test_real_r_data_equals_its_long_table(formats, name, file):
    table = pd.read_csv(formats / file, engine="pyarrow")
    series = load(name)
    fields = {"id": series.ids, "label": series.labels, "frequency": series.frequency}
    for column, values in fields.items():
        assert np.repeat(values, series.lengths).tolist() == table[column].tolist()
    assert np.array_equal(series.values, table["value"])


@pytest.mark.filterwarnings("error")
def test_real_18pairs(real_data):
    pairs = load("18Pairs")
    assert pairs.lengths.tolist() == [1000] * 36
    assert len(set(pairs.ids)) == 36
    assert len(set(pairs.labels)) == 18
    assert np.array_equal(pairs.labels[::2], pairs.labels[1::2])
