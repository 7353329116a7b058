"""What stands above, below and beside the data. A text table and a workbook give the same."""

import csv
import io

import pytest
from xlsxwriter import Workbook

from netf_cli.errors import InputError
from netf_cli.io.options import ReadOptions
from netf_cli.io.reading import open_input
from tests.io.naive import by_id

AB = {"a": [1.5, 2, 4], "b": [5, 7, 6]}
NUMBERED = {"0": [1.5, 2, 4], "1": [5, 7, 6]}
DATED = "2019-01-13,1.5,5\n2019-01-14,2,7\n2019-01-15,4,6\n"
TIMED = "0,1.5,5\n1,2,7\n2,4,6\n"
ROWS = "a,1.5,2,4\nb,5,7,6\n"
LONG = "a,1,1.5\na,2,2\na,3,4\nb,1,5\nb,2,7\nb,3,6\n"

TABLES = {
    "units": ("date,a,b\nUTC,degC,degC\n" + DATED, AB),
    "units under other names": ("Messpunkt,a,b\n[-],[V],[mA]\n" + DATED, AB),
    "dashes as units": ("id,t,value\n,,-\n" + LONG, AB),
    "logger": ("TOA5,hill,CR9,77,v1\nTIMESTAMP,a,b\nTS,m,kPa\n,Avg,Smp\n" + DATED, AB),
    "settings": ("Rate,100\nGain,2.5\nStarted,2019-01-13\n\nt,a,b\n" + TIMED, AB),
    "settings like data": ("Rate,100,1\nGain,2,1\nid,t,value\n" + LONG, AB),
    "a small table first": ("lat,lon,height,zone\n52.5,13.4,38,GMT\n\ntime,a,b\n" + DATED, AB),
    "long preamble": ("".join(f"key {n},{n}\n" for n in range(90)) + "t,a,b\n" + TIMED, AB),
    "comments": ("# made here\n# by us\nid,t,value\n" + LONG, AB),
    "commented header": ("# t,a,b\n" + TIMED, AB),
    "one field of tickers": ("Price,Close,Close\nTicker,a,b\nDate,,\n" + DATED, AB),
    "fields of one ticker": ("Price,a,b\nTicker,X,X\nDate,,\n" + DATED, AB),
    "named index": ("Price,Close,Close\nTicker,a,b\nt,,\n" + TIMED, AB),
    "fields of tickers": (
        "Price,Low,Low,High\nTicker,a,b,a\nDate,,,\n2019-01-13,1,2,3\n2019-01-14,4,5,6\n",
        {"Low a": [1, 4], "Low b": [2, 5], "High a": [3, 6]},
    ),
    "merged groups": (
        "t,North,,South,\n,wind,rain,wind,rain\n0,1,2,3,4\n1,5,6,7,8\n",
        {"North wind": [1, 5], "North rain": [2, 6], "South wind": [3, 7], "South rain": [4, 8]},
    ),
    "groups above names": ("Details,Values,\ndate,a,b\n" + DATED, AB),
    "falling years": ("Country,2023,2022,2021\na,4,2,1.5\nb,6,7,5\n", AB),
    "census years": ("Country,1990,2000,2005\n" + ROWS, AB),
    "years under a title": ("Source,Our office,,\n,,,\nCountry,2001,2002,2003\n" + ROWS, AB),
    "empty first series": ("Country,2001,2002,2003\nc,..,..,..\n" + ROWS, AB),
    "notes below": ("date,a,b\n" + DATED + "\nAll figures are provisional\n", AB),
    "joined files": ("t,a,b\n0,1.5,5\n1,2,7\n\nt,a,b\n2,4,6\n", AB),
    "mean below": ("date,a,b\n" + DATED + "Mittelwert,2.5,6\n", AB),
    "fenced": ("```csv\nid,t,value\n" + LONG + "```\n", AB),
    "marks as padding": ("t,a,b\n-1,.,***\n" + TIMED + "3,:,--\n", AB),
    "side notes": (
        "".join(
            f"{('Points,12', 'Unit,V')[n] if n < 2 else ','},,{n / 8},{n % 5}\n" for n in range(12)
        ),
        {"0": [n % 5 for n in range(12)]},
    ),
}


def as_workbook(text):
    with Workbook(saved := io.BytesIO(), {"strings_to_numbers": True}) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(csv.reader(io.StringIO(text))):
            sheet.write_row(number, 0, row)
    return saved.getvalue()


@pytest.mark.parametrize("case", TABLES)
def test_the_block_is_found(read, case):
    text, expected = TABLES[case]
    assert by_id(read(text)) == expected
    assert by_id(read(as_workbook(text), "a.xlsx")) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("# time a b\n" + TIMED.replace(",", " "), AB),
        ("# words, and more of them\n#time a b\n#s m m\n" + TIMED.replace(",", "  "), AB),
        ("# some words that name nothing\n" + DATED.replace(",", " "), NUMBERED),
        ("Readings of the lake's two gauges\n" + DATED.replace(",", " "), NUMBERED),
        ("date time\ta\n13 Jan 2019 10:00\t1\n13 Jan 2019 11:00\t2\n", {"a": [1, 2]}),
        ("water level\n1.5\n2\n4\n", {"water level": [1.5, 2, 4]}),
        ("Stand\n1,5\n2,25\n4,75\n", {"Stand": [1.5, 2.25, 4.75]}),
        ("id,t,value\n#1,1,5\n#1,2,6\n", {"#1": [5, 6]}),
        ("t,'=a,'-b\n" + TIMED, {"=a": AB["a"], "-b": AB["b"]}),
        ("id,t,value\n'@x,1,5\n'@x,2,6\n'em,1,7\n'em,2,8\n", {"@x": [5, 6], "'em": [7, 8]}),
    ],
)
def test_text_alone(read, text, expected):
    assert by_id(read(text)) == expected


def test_the_header_row_can_be_given(read):
    text = "Rate,100\n\nGain,2\nwho,reading\na,1\na,2\n"
    for content, name in ((text, "a.csv"), (as_workbook(text), "a.xlsx")):
        assert by_id(read(content, name, header_row=4, id_column=1)) == {"a": [1, 2]}
        assert by_id(read(content, name, header_row=5, header=False, id_column=1)) == {"a": [1, 2]}


def test_a_table_above_another_is_no_title(read):
    with pytest.raises(InputError, match="'time' in column 'day' is not a time"):
        read("day,a,b\n" + DATED + "\ntime,c,d\n" + DATED.replace("2019", "2020"))


def test_the_separator_can_be_given(read):
    text = "t a b\n" + TIMED.replace(",", " ").replace(".", ",")
    assert by_id(read(text, separator="space")) == AB


def test_skipped_rows_are_mentioned(tmp_path):
    (path := tmp_path / "a.csv").write_text(
        "Title\n\ndate,a,b\nUTC,m,m\n" + DATED + "Total,7.5,18\n"
    )
    reading = open_input(path, ReadOptions())
    reading.collection()
    assert "took rows 1, 4 for titles" in reading.summary()
    assert "from 'Total'" in reading.summary()


def test_further_missing_marks(read):
    text = "t,a\n0,1\n1,x\n2,-999.0\n3,4\n"
    assert by_id(read(text, missing_marks=("x", -999), missing="drop")) == {"a": [1, 4]}


@pytest.mark.parametrize("cell", ["2.5 p", "<2.5", "2.5*", "2.5 (e)", "2.5E", '"2,5 p"', "$2.5"])
def test_flagged_numbers(read, cell):
    text = f"t,a\n0,1\n1,{cell}\n2,4\n3,: c\n"
    assert by_id(read(text, flagged="keep")) == {"a": [1, 2.5, 4]}
    assert by_id(read(text, flagged="missing", missing="drop")) == {"a": [1, 4]}
