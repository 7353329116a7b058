"""Each column gets its role from its content and its name, in a file and in a frame alike."""

import io
import json

import numpy as np
import pandas as pd
import pytest

from netf_cli.errors import InputError
from netf_cli.io.options import ReadOptions
from netf_cli.io.python import as_collection
from netf_cli.io.reading import open_input
from tests.io.naive import by_id

pytestmark = pytest.mark.filterwarnings("error")

N = 48
HOURS = pd.date_range("2023-03-14", periods=N, freq="h")
MONTHS = pd.date_range("2019-01", periods=N, freq="MS")
A, B = np.random.default_rng(0).normal(size=(2, N)).round(3)
COUNT = np.arange(N) + 1
EPOCH = HOURS.as_unit("s").asi8
MESI = ("gennaio", "feb", "marzo", "apr", "maggio", "giu", "lug", "ago", "set", "ott", "nov", "dic")
DAYS, CLOCK = HOURS.strftime("%d.%m.%Y"), HOURS.strftime("%H:%M")


@pytest.fixture(params=["csv", "xlsx", "parquet", "frame"])
def table(request, read):
    """Read columns that were saved in one of the formats."""

    def saved_and_read(columns, **options):
        frame, saved = pd.DataFrame(columns), io.BytesIO()
        if request.param == "frame":
            return as_collection(frame, ReadOptions(**options))
        if request.param == "xlsx":
            frame.to_excel(saved, index=False, engine="xlsxwriter")
        else:
            getattr(frame, f"to_{request.param}")(saved, index=False)
        return read(saved.getvalue(), f"a.{request.param}", **options)

    return saved_and_read


TIMES = {
    "date and clock": ({"Date": DAYS, "Start Time": CLOCK}, 24),
    "in Polish": ({"Godzina": CLOCK, "Dzień": DAYS}, 24),
    "start and end": ({"Tag": DAYS, "von": CLOCK, "bis": np.roll(CLOCK, -1)}, 24),
    "stretches": ({"Fecha": DAYS, "Tramo": CLOCK + "-" + np.roll(CLOCK, -1)}, 24),
    "hours that end": ({"Dia": DAYS, "HE": HOURS.hour + 1}, 24),
    "24:00": ({"date": DAYS, "time": [f"{hour + 1}:00" for hour in HOURS.hour]}, 24),
    "hhmm": ({"date": DAYS, "time": HOURS.hour * 100}, 24),
    "French clock": ({"Jour": DAYS, "Heure": HOURS.strftime("%Hh%M")}, 24),
    "dotted clock": ({"Päivä": DAYS, "Klo": HOURS.hour + 0.15}, 24),
    "half hours": ({"date": DAYS[0], "Settlement Period": COUNT}, 48),
    "compact": ({"MESS_DATUM": HOURS.strftime("%Y%m%d%H").astype(int)}, 24),
    "compact and hour": ({"dag": HOURS.strftime("%Y%m%d").astype(int), "HH": HOURS.hour + 1}, 24),
    "serial days": ({"time": 45000 + COUNT / 24}, 24),
    "day of the year": ({"YEAR": 2020, "DOY": COUNT}, 7),
    "coded months": ({"Year": MONTHS.year, "Period": MONTHS.strftime("M%m")}, 12),
    "Italian months": ({"Mese": [f"{MESI[one.month - 1]} {one.year}" for one in MONTHS]}, 12),
    "Chinese dates": ({"日期": MONTHS.strftime("%Y年%m月%d日")}, 12),
    "year and month": ({"Jahr": MONTHS.year, "Monat": MONTHS.month}, 12),
    "unknown words": ({"vuosi": MONTHS.year, "kuukausi": MONTHS.month}, 12),
    "decimal year": (
        {"year": MONTHS.year, "month": MONTHS.month, "dec": 2019.04 + np.arange(N) / 12},
        12,
    ),
    "counter": ({"#": COUNT, "when": HOURS}, 24),
    "id as counter": ({"id": COUNT + 500, "when": HOURS}, 24),
    "record": ({"TIMESTAMP": HOURS, "RECORD": COUNT}, 24),
    "second clocks": ({"date": HOURS, "Elapsed (s)": COUNT * 3600, "u": EPOCH}, 24),
    "day of a recording": ({"date": "2023-03-14", "t": COUNT}, None),
    "uneven clock": ({"millis": COUNT * 10 + COUNT % 3}, None),
}


@pytest.mark.parametrize("case", TIMES)
def test_times_and_counters_are_no_values(table, case):
    columns, frequency = TIMES[case]
    is_matrix = case in (
        "uneven clock",
        "unknown words",
        "compact",
        "compact and hour",
    )  # as a frame, one series a row
    series = table({**columns, "a": A, "b": B}, layout="columns" if is_matrix else None)
    assert by_id(series) == {"a": A.tolist(), "b": B.tolist()}
    assert (series.times is None) == (case != "uneven clock")
    assert (None if series.frequency is None else series.frequency[0]) == frequency


@pytest.mark.parametrize(
    "column",
    [
        {"pulses": COUNT},
        {"idle": 0 * COUNT},
        {"n": COUNT**2},
        {"T": A + 20},
        {"day": COUNT * 7},
        {"frequency": A + 50},
    ],
    ids=lambda column: next(iter(column)),
)
def test_counts_and_idle_meters_are_values(table, column):
    assert table({"date": HOURS, **column, "b": B}).ids.tolist() == [*column, "b"]


def panel(**columns):
    """Two series of half the rows each."""
    return {"t": np.tile(COUNT[: N // 2], 2), "a": A} | {
        name: np.repeat(values, N // 2) if len(values) == 2 else values
        for name, values in columns.items()
    }


def test_attributes_differ_between_ids_and_dead_channels_do_not(table):
    idle_in_one = np.where(COUNT > N // 2, B, 0)
    series = table(panel(id=["p", "q"], age=[31, 45], dead=[0, 0], idle=idle_in_one))
    assert series.channels == ("a", "dead", "idle")
    only = {"id": list("ppqq"), "t": [1, 2, 1, 2], "kWh": [3, 3, 0, 0]}
    assert by_id(table(only)) == {"p": [3, 3], "q": [0, 0]}


@pytest.mark.parametrize(
    ("columns", "ids"),
    [
        ({"room": ["attic", "cellar"], "table": [0, 1], "unit": ["K", "K"]}, ["attic", "cellar"]),
        ({"subject": [7, 9]}, ["7", "9"]),
        ({"Filiale": [12, 3]}, ["12", "3"]),
        ({"id": ["Sa\u0303o", "b"]}, ["São", "b"]),
    ],
)
def test_ids_are_what_tells_the_rows_of_one_time_apart(table, columns, ids):
    assert by_id(table(panel(**columns))) == dict(zip(ids, A.reshape(2, -1).tolist(), strict=True))


def test_ids_from_several_columns(table):
    shops = {"shop": np.repeat(list("ppqq"), 2), "item": np.repeat(["x", "y", "x", ""], 2)}
    columns = shops | {"t": [1, 2] * 4, "y": range(8)}
    expected = {"p/x": [0, 1], "p/y": [2, 3], "q/x": [4, 5], "q": [6, 7]}
    assert by_id(table(columns)) == expected
    series = table(columns, id_column=("shop", "item"), group_column="shop")
    assert (by_id(series), series.group.tolist()) == (expected, list("ppqq"))


def test_an_id_spelled_in_two_ways_is_one(table):
    columns = {"id": ["São", "Sa\u0303o", "São "], "label": ["é", "e\u0301", "é"], "y": [1, 2, 4]}
    series = table(columns)
    assert (by_id(series), series.labels.tolist()) == ({"São": [1, 2, 4]}, ["é"])


def test_the_group_has_one_value_a_series(table):
    columns = panel(id=["p", "q"], who=["ann", "ann"])
    assert table(columns, group_column="who").group.tolist() == ["ann", "ann"]
    assert table(columns, group_column="id").group.tolist() == ["p", "q"]
    rows = {"who": ["ann", "bo"], "t1": [1, 2], "t2": [3, 4], "t3": [0, 0]}
    assert table(rows, group_column="who", layout="rows").group.tolist() == ["ann", "bo"]


@pytest.mark.parametrize("name", ["label", "target", "y"])
def test_a_numeric_label_keeps_its_numbers(table, name):
    series = table(panel(id=["p", "q"], **{name: [1.5, -20.25]}))
    assert (series.channels, series.labels.tolist()) == (("value",), [1.5, -20.25])


def test_coordinates_are_no_target(table):
    assert table(panel(id=["p", "q"], x=[1.5, 2], y=[3.5, 4])).labels is None


def test_channels_of_one_recording_with_labels_along_it(table):
    labels = np.repeat(["sit", "walk", "sit"], N // 3)
    columns = {"t": COUNT, "subject": 4, "ax": A, "ay": B, "az": 0, "label": labels}
    series = table(columns, layout="channels", window=N // 3)
    assert (series.channels, series.labels.tolist()) == (("ax", "ay", "az"), ["sit", "walk", "sit"])
    assert series.data[1].tolist() == B.tolist()


def test_a_day_in_each_row(table):
    days = {"date": ["2023-03-14", "2023-03-15"], "00:00": [1, 2], "08:00": [3, 4], "16:00": [5, 6]}
    assert by_id(table(days)) == {"2023-03-14": [1, 3, 5], "2023-03-15": [2, 4, 6]}
    assert table({"id": "m", **days}).ids.tolist() == ["m/2023-03-14", "m/2023-03-15"]


def test_pinned_columns_keep_their_roles(tmp_path):
    first = panel(id=["p", "q"], who=["ann", "bo"], kind_of=["x", "y"], b=B, age=[31, 45])
    first["t"] = pd.DatetimeIndex(np.tile(MONTHS[:24], 2)).shift(20, "D").strftime("%d/%m/%Y")
    pd.DataFrame(first).to_csv(tmp_path / "a.csv", index=False)
    reading = open_input(
        tmp_path / "a.csv", ReadOptions(label_column="kind_of", group_column="who")
    )
    assert reading.collection().channels == ("a", "b")
    pinned = ReadOptions(**json.loads(json.dumps(reading.pinned_options())))

    # Here `b` looks like an attribute, `age` like a channel, and the days like months.
    later = "age,b,a,t,id\n1,0,1,01/02/2024,r\n2,0,2,02/02/2024,r\n"
    later += "3,5,3,01/02/2024,s\n4,5,4,02/02/2024,s\n"
    (tmp_path / "b.csv").write_text(later)
    series = open_input(tmp_path / "b.csv", pinned).collection()
    assert (series.channels, series.data.tolist()) == (("a", "b"), [[1, 2, 3, 4], [0, 0, 5, 5]])
    assert (series.labels, series.group, series.frequency.tolist()) == (None, None, [7, 7])
    with pytest.raises(InputError, match="unknown column 'kind_of'"):
        open_input(tmp_path / "b.csv", ReadOptions(label_column="kind_of")).collection()


@pytest.mark.parametrize(
    ("first", "later"),
    [
        ("date,a,b\n2019-01-01,1,2\n2019-01-02,3,4\n", "date,c\n2020-01-01,5\n2020-01-02,6\n"),
        ("name,label,2001,2002\na,x,1,2\nb,y,3,4\n", "name,2003,2004\nc,5,6\n"),
    ],
)
def test_wide_tables_pin_no_names_of_series_or_points(tmp_path, read, first, later):
    (tmp_path / "a.csv").write_text(first)
    reading = open_input(tmp_path / "a.csv")
    reading.collection()
    assert by_id(read(later, **reading.pinned_options())) == {"c": [5, 6]}


@pytest.mark.parametrize("sampled", [10, 26])
def test_ids_are_found_past_the_sampled_rows(table, monkeypatch, sampled):
    for module in ("raw", "formats.parquet"):
        monkeypatch.setattr(f"netf_cli.io.{module}.HEAD_ROWS", sampled)
    assert table(panel(who=["ann", "bo"], unit=["m", "m"])).ids.tolist() == ["ann", "bo"]


def test_whole_labels_are_numbers_only_where_they_are_too_many_for_classes(read):
    def labels(count):
        return read("label,t1,t2\n" + "".join(f"{n},1,2\n" for n in range(count))).labels.tolist()

    assert (labels(3), labels(200)) == (["0", "1", "2"], list(range(200)))
