"""`.ts` files, laid out as aeon's and sktime's writers lay them out."""

import numpy as np
import pytest

from netf_cli.errors import InputError


def ts(read, header, *rows, **options):
    return read(f"@problemName A\n{header}\n@data\n" + "\n".join(rows) + "\n", "a.ts", **options)


@pytest.mark.parametrize("header", ["@targetlabel false", "@classLabel false"])
@pytest.mark.parametrize("end", ["", ":"])
@pytest.mark.parametrize("row", ["1,2", "1,2:3,4", "(0,1),(1,2):(0,3),(1,4)"])
def test_without_labels(read, header, end, row):
    series = ts(read, f"@timestamps {'(' in row}\n{header}", row + end)
    assert (series.data.tolist(), series.labels) == ([[1, 2], [3, 4]][: 1 + (":" in row)], None)


@pytest.mark.parametrize(
    "labels",
    [
        ["sit down", "stand  up"],
        ["12:30", "noon"],
        ["a, b", "c:d e"],
        ["5'", "#1"],
        ["1.1", "1.10"],
        ["None", "Some"],
        [1, 2],
    ],
)
def test_labels_come_back_as_they_were_written(read, labels):
    header = f"@classLabel true {' '.join(map(str, labels))}"
    series = ts(read, header, *(f"1,2:3,4:{label}" for label in labels))
    assert (series.labels.tolist(), len(series.channels)) == (labels, 2)


def test_a_label_may_be_missing_but_not_cut_short(read):
    header = "@classLabel true sit down"
    assert ts(read, header, "1,2:sit down", "1,2:NaN").labels.tolist() == ["sit down", None]
    assert ts(read, header, "1,2:?").labels is None
    with pytest.raises(InputError, match="its label 'sit do' is not one that the header lists"):
        ts(read, header, "1,2:sit down", "1,2:sit do")


def test_targets_are_numbers(read):
    header = "@targetlabel true"
    assert ts(read, header, "1,2:0.5", "1,2:-1e-05").labels.tolist() == [0.5, -1e-5]
    assert ts(read, header, "1,2:0.5", "1,2:nan").labels.tolist() == [0.5, None]
    with pytest.raises(InputError, match="its target 'high' is not a number"):
        ts(read, header, "1,2:0.5", "1,2:high")
    assert ts(read, header, "1,2:0.5", "1,2:high", skip_bad=True).labels.tolist() == [0.5]


@pytest.mark.parametrize("mark", ["?", "NaN", " ?", "-999"])
def test_missing_values(read, mark):
    options = {"missing": "interpolate", "missing_marks": ("-999",)}
    series = ts(read, "@missing True\n@classLabel false", f"1,{mark},3,{mark}:", **options)
    assert series.values.tolist() == [1, 2, 3]


def test_times(read):
    points = "(2019-01-01 00:00:00,1), (2019-01-01 01:00:00,?), (2019-01-01 02:00:00,3)"
    series = ts(read, "@timeStamps True\n@targetLabel true", f"{points}:2.5", missing="drop")
    assert np.diff(series.stamps).tolist() == [np.timedelta64(2, "h")]
    assert (series.values.tolist(), series.labels.tolist()) == ([1, 3], [2.5])


def test_the_ids_of_a_tsf_file_may_span_attributes(read):
    text = "@attribute g string\n@attribute series_name string\n@data\nA:x:1,2\nB:x:3,4\n"
    assert read(text, "a.tsf", id_column=("g", "series_name")).ids.tolist() == ["A/x", "B/x"]
