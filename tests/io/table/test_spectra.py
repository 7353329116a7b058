"""Tables of one series a row as a laboratory keeps them: replicates, units and other columns."""

import numpy as np
import pandas as pd
import pytest

from netf_cli.errors import InputError

WAVES = np.arange(900, 940, 2)
VALUES = np.random.default_rng(0).random((6, len(WAVES))).round(4)
SAMPLES = {"Sample ID": list("abcdef")}


def spectra(lab=SAMPLES, spelling="{}", order=slice(None)):
    points = pd.DataFrame(VALUES, columns=[*map(spelling.format, WAVES)]).iloc[:, order]
    return pd.DataFrame(lab).join(points, how="right").to_csv(index=False)


def rows(series):
    return series.data.reshape(len(series), -1).tolist()


@pytest.mark.parametrize("spelling", ["{} nm", "{}nm", "{}.5 cm-1", "{} [nm]", "wl_{}"])
def test_a_number_with_a_unit_is_a_point_and_other_columns_are_none(read, spelling):
    lab = SAMPLES | {"Dry matter (%)": VALUES[:, 0], "CO2": VALUES[:, 1]}
    assert rows(read(spectra(lab, spelling))) == VALUES.tolist()


def test_numbers_with_one_unit_or_with_notes_are_times(read):
    assert rows(read(spectra(SAMPLES, "{} nm", slice(None, None, -1)))) == VALUES.tolist()
    years = read("name,2019,2020 [note 1],2021 (p)\na,1,2,3\nb,4,5,6\n")
    assert years.stamps[:3].tolist() == [2019, 2020, 2021]
    assert rows(read("id,30 s,2 min,1 h\na,1,2,3\nb,4,5,6\n")) == [[1, 2, 3], [4, 5, 6]]


@pytest.mark.parametrize(
    ("name", "options"),
    [("Sample ID", {}), ("Probe", {}), ("id", {}), ("Probe", {"id_column": ("Probe",)})],
)
def test_replicates_are_a_group(read, name, options):
    lab = {name: list("aabbab"), "Fat": [1.5, 1.5, 2.5, 2.5, 1.5, 2.5]}
    series = read(spectra(lab), header=True, label_column="Fat", **options)
    assert series.ids.tolist() == ["a/1", "a/2", "b/1", "b/2", "a/3", "b/3"]
    assert (series.group.tolist(), rows(series)) == (lab[name], VALUES.tolist())
    assert read(spectra(lab), header=True, group_column="none").group is None


def test_a_column_beside_distinct_ids_is_no_group(read):
    assert read(spectra({"Farm": list("xxxyyy")} | SAMPLES), header=True).group is None


@pytest.mark.parametrize("lab", [SAMPLES, {"Probe": list("abcdef"), "Fat (%)": VALUES[:, 0]}])
def test_numbers_in_order_after_names_are_the_header(read, lab):
    assert rows(read(spectra(lab))) == VALUES.tolist()


def test_learned_points_are_picked_by_name(read):
    learned = read(spectra(order=slice(2, None))).read_with
    shuffled = spectra(SAMPLES, "{} nm", np.random.default_rng(0).permutation(len(WAVES)))
    assert rows(read(shuffled, **learned)) == VALUES[:, 2:].tolist()
    with pytest.raises(InputError, match="lacks 2 of the 18 points that were learned: '936'"):
        read(spectra(order=slice(-2)), **learned)


@pytest.mark.parametrize(
    ("first", "later"),
    [
        ("V1,V2,V3", "V1,V2,V3,V4"),
        ("t1,t2,t3", "t1,t2"),
        ("2024-01-01,2024-01-02,2024-01-03", "2024-01-08,2024-01-09"),
    ],
)
def test_dated_and_counted_points_may_differ(read, first, later):
    learned = read(f"id,{first}\na,1,2,3\nb,4,5,6\n").read_with
    values = [7, 9, 8, 5][: later.count(",") + 1]
    assert rows(read(f"id,{later}\nc,{str(values)[1:-1]}\n", **learned)) == [values]


@pytest.mark.parametrize(
    ("cell", "options", "expected"),
    [
        ("-999.0", {"missing_marks": ("-999",)}, np.nan),
        ("n.d.", {"missing_marks": ("n.d.",)}, np.nan),
        ("<0.5", {"flagged": "keep"}, 0.5),
        ("<0.5", {"flagged": "missing"}, np.nan),
    ],
)
def test_marks_and_flags_apply_to_a_target(read, cell, options, expected):
    text = spectra(SAMPLES | {"Fat": [cell, 1.5, 2, 3, 4, 5]})
    labels = read(text, label_column="Fat", **options).labels
    np.testing.assert_array_equal(labels.astype(float), [expected, 1.5, 2, 3, 4, 5])


def test_marks_and_flags_leave_the_codes_of_classes(read):
    codes = ["0", "1", "1a", "0", "1", "1a"]
    series = read(spectra(SAMPLES | {"label": codes}), missing_marks=("0",), flagged="keep")
    assert series.labels.tolist() == codes


def test_a_class_with_and_without_decimals_is_one(read):
    series = read(spectra(SAMPLES | {"label": ["1", "2", "1.0", "2.00", "", "01"]}))
    assert series.labels.tolist() == ["1", "2", "1", "2", None, "01"]


def test_wavelengths_beside_new_spectra_in_columns_are_no_spectrum(read):
    turned = pd.DataFrame(VALUES.T, pd.Index(WAVES, name="nm"), list("abcdef")).to_csv()
    assert (
        rows(read(turned, **read(spectra()).read_with | {"layout": "columns"})) == VALUES.tolist()
    )
