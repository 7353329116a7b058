import numpy as np
import pytest

from netf_cli.errors import InputError
from tests.io.naive import by_id

POINTS = [f"att{number} numeric" for number in (1, 2, 3)]


def arff(read, attributes, *rows, name="a.arff", **options):
    header = "".join(f"@attribute {one}\n" if one != "end" else "@end\n" for one in attributes)
    return read(f"% About\n@relation r\n{header}@data\n" + "\n".join(rows), name, **options)


@pytest.mark.parametrize("place", range(4))
@pytest.mark.parametrize("declared", ["class numeric", "target {7,8}", "activity{ 7, 8 }"])
def test_the_class_may_stand_anywhere(read, place, declared):
    def among(cells, cell):
        return [*cells[:place], cell, *cells[place:]]

    rows = [",".join(among("415", "7")), ",".join(among("926", "8.0"))]
    series = arff(read, among(POINTS, declared), *rows)
    assert (by_id(series), series.labels.tolist()) == ({"0": [4, 1, 5], "1": [9, 2, 6]}, [7, 8])


@pytest.mark.parametrize(
    ("listed", "row", "label"),
    [
        ("'a, b',c", "4,1,5,'a, b'", "a, b"),
        ('"it\'s", c', '4, 1, 5, "it\'s"', "it's"),
        ("'it\\'s'", "4,1,5,'it\\'s' % a remark, 'unclosed", "it's"),
        ("'50\\%','{'", "4,1,5,'50\\%'", "50%"),
        ("'?',c", "4,1,5,'?'", "?"),
        ("'a b',c", "4\t1\t5\t'a b'", "a b"),
        ("a,b", "4 1  5 a", "a"),
        ("a b", "4,1\t5,a,{2.5}", "a"),
        ("sit down,c", "4,1,5,sit down", "sit down"),
    ],
)
def test_rows_are_cut_as_weka_cuts_them(read, listed, row, label):
    series = arff(read, [*POINTS, f"'the class'\t{{{listed}}}"], "% first", row)
    assert (series.values.tolist(), series.labels.tolist()) == ([4, 1, 5], [label])


@pytest.mark.parametrize("name", ["a.arff", "A_TEST.arff"])
def test_a_class_may_be_unknown(read, name):
    attributes = [*POINTS, "target {1,2}"]
    series = arff(read, attributes, "4,1,5,?", "9,2,?,2", name=name)
    assert (by_id(series), series.labels.tolist()) == ({"0": [4, 1, 5], "1": [9, 2]}, [None, 2])
    series = arff(read, attributes, "4,1,5,?", name=name)
    assert (series.values.tolist(), series.labels) == ([4, 1, 5], None)


@pytest.mark.parametrize(
    ("pattern", "dates", "frequency"),
    [
        ("'dd/MM/yyyy'", ["01/02/2020", "01/03/2020", "01/04/2020"], 12),
        ("MM/dd/yy", ["01/02/20", "01/03/20", "01/04/20"], 7),
        ("yyyy", ["1817", "1818", "1819"], 1),
        ("", [f"2020-01-01T0{hour}:00:00" for hour in range(3)], 24),
        ("\"yyyyMMdd'T'HH\"", [f"20200101T0{hour}" for hour in range(3)], 24),
        ('"yyyy-MM-dd HH:mm Z"', [f"'2020-01-01 0{hour}:00 +0100'" for hour in range(3)], 24),
    ],
)
def test_a_date_is_read_by_its_pattern(read, pattern, dates, frequency):
    rows = [f"{n},{date},{2 * n}" for n, date in zip((4, 1, 5), dates, strict=True)]
    series = arff(read, ["north real", f"when date {pattern}", "south integer"], *rows)
    assert by_id(series) == {"north": [4, 1, 5], "south": [8, 2, 10]}
    assert (series.frequency.tolist(), series.times) == ([frequency] * 2, None)


def test_a_long_table_reads_as_its_csv(read):
    rows = [
        f"2020-01-0{day},{day * n},{shop}" for n, shop in enumerate("ab", 1) for day in (1, 2, 3)
    ]
    series = arff(read, ["day date yyyy-MM-dd", "sales numeric", "shop {a,b}"], *rows)
    assert by_id(series) == by_id(read("\n".join(["day,sales,shop", *rows])))
    assert by_id(series) == {"a": [1, 2, 3], "b": [2, 4, 6]}


def test_long_series_read_as_short_ones_do(read):
    values = np.random.default_rng(0).integers(9, size=(2, 300))
    attributes = [*(f"att{number} real" for number in range(300)), "target {7,8}"]
    rows = [",".join(map(str, [*row, label])) for row, label in zip(values, "7?", strict=True)]
    for options in ({}, {"label_column": "target"}):
        series = arff(read, attributes, *rows, **options)
        assert (series.values.tolist(), series.labels.tolist()) == ([*values.flat], [7, None])


def test_a_bag_holds_channels_or_points(read):
    outer = ["class {u,v}", "id string", "bag relational"]
    series = arff(read, [*outer, *POINTS, "end"], "u,a,'4,1,5\\n9,2,6'", "v,b,'3,5,?\\n8,9,?'")
    assert series.data.tolist() == [[4, 1, 5, 3, 5], [9, 2, 6, 8, 9]]
    assert (series.ids.tolist(), series.labels.tolist()) == (["a", "b"], ["u", "v"])
    axes = ["x numeric", "z numeric", "end"]
    series = arff(read, [*outer, *axes], 'u,a,"4,9\\n1,2\\n5,6"', 'v,b,"3,8\\n5,9"')
    np.testing.assert_array_equal(series.data, [[4, 1, 5, 3, 5], [9, 2, 6, 8, 9]])
    assert (series.channels, series.labels.tolist()) == (("x", "z"), ["u", "v"])


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("4,1", "row 1 has 2 fields, not 4"),
        ("4,1,5,u", "row 1: its label 'u' is not one that the header lists"),
        ("4,x,5,up", "'x' in column 'att2' is not a number"),
        ("4,1,5,'u'p", "closing quote"),
        ("{0 4, 3 up}", "sparse"),
    ],
)
def test_refusals(read, row, message):
    with pytest.raises(InputError, match=message):
        arff(read, [*POINTS, "class {up}"], "9,2,6,up", row)
