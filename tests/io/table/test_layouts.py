"""What a table is understood to hold, and when it takes an option to say."""

from io import BytesIO

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from pyarrow.parquet import write_table

from netf_cli.errors import InputError, as_flag, spelled
from netf_cli.io.reading import open_input
from tests.io.naive import by_id

AB = {"a": [1, 2, 4], "b": [5, 7, 6]}
NUMBERED = {"0": [1, 2, 4], "1": [5, 7, 6]}
LONG = "a,1,1\na,2,2\na,3,4\nb,1,5\nb,2,7\nb,3,6\n"
COLUMNS = "2019-01-13,1,5\n2019-01-14,2,7\n2019-01-15,4,6\n"
RAMP = "".join(f"{1990 + row},{row % 3}.5\n" for row in range(12))


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("id,t,value\n" + LONG, {}, AB),
        ("Unique_ID,DS,Y\n" + LONG, {}, AB),
        ("ID,Time,Value\n" + LONG, {}, AB),
        ("store,week,sales\n" + LONG, {}, AB),
        ("who,when,x\n" + LONG, {"id_column": "WHO", "time_column": "when"}, AB),
        (LONG, {"id_column": "1", "time_column": "2"}, AB),
        ("id,value\na,1\na,2\na,4\nb,5\nb,7\nb,6\n", {}, AB),
        ("date,a,b\n" + COLUMNS, {}, AB),
        ("date,a,b\n" + COLUMNS + "Total,7,18\n\nSource: ours\n", {}, AB),
        ("Time (s),a,b\n0.1,1,5\n0.2,2,7\n0.3,4,6\n", {}, AB),
        ("id,sort,value\n" + LONG, {}, AB),
        ("shop_id,t,y\n" + LONG.replace("a", "0").replace("b", "1"), {}, NUMBERED),
        ("shop,Jan,Feb,Mar,Total\na,1,2,4,7\nb,5,7,6,18\nTotal,6,9,10,25\n", {}, AB),
        ("shop,size,2003,2002,2001\na,9,4,2,1\nb,9,6,7,5\n", {"header": True}, AB),
        ("id,t,y\nTotal,1,5\na,1,1\na,2,2\nTotal,2,7\n", {}, {"Total": [5, 7], "a": [1, 2]}),
        ("Datum,a,b\n" + COLUMNS, {}, AB),
        (",a,b\n" + COLUMNS, {}, AB),
        (COLUMNS, {}, NUMBERED),
        ("date,101,102\n" + COLUMNS, {}, {"101": [1, 2, 4], "102": [5, 7, 6]}),
        ("date,index,y\n" + COLUMNS, {}, {"index": [1, 2, 4], "y": [5, 7, 6]}),
        ("date,a,b\n" + COLUMNS, {"value_columns": ("b",)}, {"b": [5, 7, 6]}),
        ("year,month,a,b\n2019,12,1,5\n2020,1,2,7\n2020,2,4,6\n", {}, AB),
        ("a,b\n1,5\n2,7\n4,6\n", {}, AB),
        (",a,b\n0,1,5\n1,2,7\n2,4,6\n", {}, AB),
        ("id,x,y,z\na,1,2,4\nb,5,7,6\n", {}, AB),
        ("name,v1,v2,v3\na,1,2,4\nb,5,7,6\n", {}, AB),
        ("country,2001,2002,2003\na,1,2,4\nb,5,7,6\n", {}, AB),
        ("shop,2019-03,2019-01,2019-02\na,4,1,2\nb,6,5,7\n", {}, AB),
        ("a,1,2,4\nb,5,7,6\n", {}, AB),
        ("t0,t1,t2\n1,2,4\n5,7,6\n", {}, NUMBERED),
        ("1,2,4\n5,7,6\n", {"layout": "rows"}, NUMBERED),
        ("0,1,2\n1.0,2.0,4.0\n5.0,7.0,6.0\n", {"layout": "rows"}, NUMBERED),
        ("sensor,t1,t2,t3\n007,1,2,4\n8,5,7,6\n", {}, {"007": [1, 2, 4], "8": [5, 7, 6]}),
        ("product,Jan,Feb,Mar\na,1,2,4\nb,5,7,6\n", {}, AB),
        ("month,a,b\nJan,1,5\nFeb,2,7\nMar,4,6\n", {}, AB),
        ("9,9,9\n1,2,4\n5,7,6\n", {"layout": "rows", "header": True}, NUMBERED),
        (",0,1,2\n0,1,2,4\n1,5,7,6\n", {"layout": "rows"}, NUMBERED),
        ("1 5\n2 7\n4 6\n", {"layout": "columns"}, NUMBERED),
        ("1,2,4\n5,7\n", {"layout": "rows"}, {"0": [1, 2, 4], "1": [5, 7]}),
        ("0,1,2\n5,7,6\n", {"layout": "rows", "header": False}, {"0": [0, 1, 2], "1": [5, 7, 6]}),
        ("price\n1\n2\n4\n", {}, {"price": [1, 2, 4]}),
        ("price\n1,5\n2\n4,25\n", {}, {"price": [1.5, 2, 4.25]}),
        ("1\n2\n4\n", {}, {"0": [1, 2, 4]}),
        ("1,2,4\n", {}, {"0": [1, 2, 4]}),
    ],
)
def test_layouts(read, text, options, expected):
    series = read(text, **options)
    assert by_id(series) == expected
    assert series.labels is None


@pytest.mark.parametrize(
    ("text", "name", "options"),
    [
        ("3,1,2,4\n8,5,7,6\n", "A_TRAIN.csv", {}),
        (" 3.0000000e+000 1 2 4\n 8.0000000e+000 5 7 6\n", "A_TEST", {}),
        ("c,p,q,r\n3,1,2,4\n8,5,7,6\n", "A_TRAIN.csv", {}),
        ("Class,v1,v2,v3\n3,1,2,4\n8,5,7,6\n", "a.csv", {}),
        ("v1,v2,v3,target\n1,2,4,3\n5,7,6,8\n", "a.csv", {"layout": "rows"}),
        ("3,1,2,4\n8,5,7,6\n", "a.csv", {"label_column": "1"}),
        ("1,2,4,3\n5,7,6,8\n", "a.csv", {"label_column": "4"}),
    ],
)
def test_a_row_has_a_label_only_where_something_says_so(read, text, name, options):
    series = read(text, name, **options)
    assert by_id(series) == NUMBERED
    assert [int(label) for label in series.labels] == [3, 8]


def test_values_beside_an_id_are_channels(read):
    series = read("id,t,x,note,y\na,1,1,fine,5\na,2,2,,7\n")
    assert series.channels == ("x", "y")
    assert series.data.tolist() == [[1, 2], [5, 7]]


@pytest.mark.parametrize("name", ["data.csv", "data.parquet"])
def test_kinds_are_channels(read, small_batches, name):
    values = np.arange(120.0).reshape(2, 6, 10)
    index = pd.MultiIndex.from_product(
        [["p", "q"], range(6), range(10)], names=["kind", "id", "time"]
    )
    frame = pd.Series(values.ravel(), index, name="value").reset_index()
    frame = frame.sample(frac=1, random_state=0)
    series = read(frame.to_csv() if name == "data.csv" else frame.to_parquet(), name)
    assert series.channels == ("p", "q")
    assert series.data.tolist() == values.reshape(2, -1).tolist()


def test_a_folder_may_hold_one_time_a_file(tmp_path):
    for day in (1, 2):
        (tmp_path / f"{day}.csv").write_text(f"id,t,y\na,{day},1\nb,{day},2\nc,{day},{day}\n")
    assert by_id(open_input(tmp_path).collection()) == {"a": [1, 1], "b": [2, 2], "c": [1, 2]}


def test_a_kind_of_series_is_no_channel(read):
    series = read("id,kind,y\na,p,1\na,p,2\na,p,4\nb,q,5\nb,q,7\nb,q,6\n")
    assert by_id(series) == AB


def test_odd_pandas_metadata_in_parquet_is_ignored(read):
    frame = pd.DataFrame({"id": list("aabb"), "t": [1, 2, 1, 2], "y": [1.0, 2, 3, 4]})
    table = pa.table(frame)
    for metadata in ("[1]", '{"index_columns": 3}'):
        saved = BytesIO()
        write_table(table.replace_schema_metadata({"pandas": metadata}), saved)
        assert read(saved.getvalue(), "a.parquet").values.tolist() == [1, 2, 3, 4]


def test_labels_of_points_can_be_ignored(read):
    text = "id,t,value,label\na,1,5,ok\na,2,6,odd\n"
    with pytest.raises(InputError, match="series 'a': it has both 'ok' and 'odd'"):
        read(text)
    assert read(text, label_column="none").labels is None


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "1,2,4\n5,7,6\n",
            "2 series in rows or 3 series in columns.*--layout rows or --layout col",
        ),
        ("V1,V2,V3\n1,2,4\n5,7,6\n1,1,1\n2,2,2\n", "--layout rows or --layout columns"),
        ("kind,value\na,1\na,2\nb,3\nb,4\n", "--id-column kind or --layout columns"),
        (
            "date,a\n01/02/2019,1\n01/03/2019,2\n",
            "'01/02/2019'.*--date-order dmy or --date-order mdy",
        ),
        ("t;a\n1;1.234\n2;987\n", "'1.234' may set off decimals or thousands.*--decimal"),
        ("id,t,value\na,1,1\na,2,2\na,1,3\n", "series 'a': it has two values for time 1"),
        ("id,t,value\na,1,1\na,2,oops\n", "series 'a': 'oops' in column 'value' is not a number"),
        ("id,t,value\na,1,1\na,2,inf\n", "series 'a': the value at time 2 is infinite"),
        ("id,t,value\na,1,1\na,2,2\nb,1,1\n", "series 'b': it has only 1 point"),
        ("id,t,value\na,1,1\na,soon,2\n", "series 'a': 'soon' in column 't' is not a time"),
        ("id,t,value\na,1,1,5\na,2,2,5\n", "row 2 has 4 fields, but the header has 3"),
        ('id,t,value\na,1,1\na,2,2\n"b,1,1\nb,2,2\n', "damaged"),
        ("date,a\n" + "2019-01-01,1\n2019-01-02,2\nlater,3\n", "'later' in column 'date'"),
        ("vuosi,a\n" + RAMP, "--time-column vuosi or --layout columns"),
        ("id,km,a\nx," + RAMP.replace("\n", "\nx,")[:-2], "--time-column km or --layout long"),
        ("id,t,a\na,1,5\nb,2,7\nc,3,6\n", "no two rows share their 'id'"),
        ("t,sensor,y\n1,a,1\n2,b,1\n3,a,1\n4,b,1\n", "--id-column sensor"),
        ("id,t,kind,y\n" + "a,1,p,1\na,1,q,1\na,2,p,1\na,2,q,1\n" * 2, "two values for time 1"),
        ("0\n" + "1.5\n" * 10, "--header or --no-header"),
        ("town,t,y\na,1,1\na,2,1\nb,3,1\nb,4,1\n", "--id-column town or --layout columns"),
        ('price\n1\n""\n3\n', "a gap at point 2"),
        ("label,value\na,1\na,2\nb,3\nb,4\n", "--id-column label or --layout columns"),
        ("id,t,value\n", "no rows"),
        ("\n \n", "empty"),
        ("some,words\nand,more\n", "no column of values"),
    ],
)
def test_doubt_and_bad_input_are_named(read, text, message):
    with spelled(as_flag), pytest.raises(InputError, match=f"data.csv: .*{message}"):
        read(text)


def test_a_misspelt_column_gets_the_nearest_name(read):
    with pytest.raises(InputError, match="did you mean 'store'"):
        read("store,t,value\n" + LONG, id_column="stoer")


def test_a_blank_label_is_no_class(read):
    assert read("id,label,t1,t2\na,,1,2\nb,NA,3,4\n").labels.tolist() == [None, "NA"]
