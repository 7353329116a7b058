import json

import pandas as pd
import pytest

from netf_cli.errors import InputError
from tests.io.naive import by_id

EXPECTED = {"007": [4, 1.5, 5], "São": [9, 2, 6]}
MONTHS = pd.date_range("2020-01-01", periods=3, freq="MS")
WIDE = pd.DataFrame(EXPECTED, MONTHS.rename("date"))
LONG = WIDE.reset_index().melt("date", var_name="id")
DAYS = MONTHS.strftime("%Y-%m-%d").tolist()
RECORDS = LONG.assign(date=DAYS * 2).to_dict("records")
POINTS = {
    name: [{"date": day, "value": value} for day, value in zip(DAYS, values, strict=True)]
    for name, values in EXPECTED.items()
}


@pytest.mark.filterwarnings("ignore:.*epoch")
@pytest.mark.parametrize("dates", ["iso", "epoch"])
@pytest.mark.parametrize("orient", ["records", "columns", "index", "split", "table"])
@pytest.mark.parametrize("frame", [WIDE, LONG], ids=["wide", "long"])
def test_what_pandas_writes(read, frame, orient, dates):
    if orient == "records" and frame is WIDE:
        frame = frame.reset_index()
    text = frame.to_json(orient=orient, date_format="iso" if orient == "table" else dates)
    series = read(text, "a.json")
    assert (by_id(series), series.frequency.tolist()) == (EXPECTED, [12, 12])


@pytest.mark.parametrize("name", ["a.jsonl", "a.ndjson", "a.json", "piped"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\n\n"])
def test_json_lines(read, name, end):
    text = "".join(json.dumps(record, ensure_ascii=False) + end for record in RECORDS)
    assert by_id(read(text.encode("utf-8-sig"), name)) == EXPECTED


@pytest.mark.parametrize(
    "document",
    [
        [dict(reversed(record.items())) if n % 2 else record for n, record in enumerate(RECORDS)],
        [
            record | {"value": str(record["value"])} if n else record
            for n, record in enumerate(RECORDS)
        ],
        [
            {"meta": {"id": one["id"]}, "date": one["date"], "value": one["value"]}
            for one in RECORDS
        ],
        {"count": 6, "results": RECORDS},
        POINTS,
        [{"id": name, "points": points} for name, points in POINTS.items()],
        [{"item_id": name, "target": values} for name, values in EXPECTED.items()],
        {"date": DAYS, **EXPECTED},
    ],
)
def test_shapes_that_programs_write(read, document):
    assert by_id(read(json.dumps(document, indent=1), "a.json")) == EXPECTED


def test_bare_numbers(read):
    assert read("[4, 1, 5]", "a.json").values.tolist() == [4, 1, 5]
    rows = read("[4, 1, 5]\n[9, 2]\n", "a.jsonl", layout="rows")
    assert by_id(rows) == {"0": [4, 1, 5], "1": [9, 2]}


@pytest.mark.parametrize("gap", [', "y": null', ', "y": NaN', ', "y": "NA"', ""])
def test_gaps(read, gap):
    text = f'[{{"t": 1, "y": 4}}, {{"t": 2{gap}}}, {{"t": 3, "y": 6}}]'
    assert read(text, "a.json", missing="interpolate").values.tolist() == [4, 5, 6]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"t": 1, "y": 4}\n{"t": 2, "y"', "no valid JSON.* line 2"),
        ('[{"t": 1, "y": 4}, {"t": 2, "y": true}]', "'true' .*is not a number"),
        ('[{"y": 4}, 5]', "neither a list of records"),
        ("[]", "no rows"),
        ("[" * 100_000, "nested too deeply"),
        (json.dumps([{str(n): 1} for n in range(3000)]), "nearly all empty"),
    ],
    ids=range(6),
)
def test_refusals(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text, "a.json")
