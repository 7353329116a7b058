"""A collection written in any layout reads back unchanged; a damaged file gets a clear error."""

import io
import zipfile

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from netf_cli.errors import InputError
from netf_cli.io.options import ReadOptions
from netf_cli.io.python import as_collection
from netf_cli.io.reading import open_input
from netf_cli.io.writing import write_table
from tests.io import naive

pytestmark = pytest.mark.filterwarnings("error")

NAMES = ["007", "7", "NA", "São", "a,b", 'say "x"', "=1+1", "1.50", "null", "a;b", "it's", "x\ny"]
LABELS = [name for name in NAMES if name != "1.50"]  # which would be a measured number
ARCHIVES = ["A_TRAIN", "A_TRAIN.tsv.gz", "A_TRAIN.txt", "a.ts", "a.tsf", "a.arff"]
FRAMES = [naive.long_frame, naive.rows_frame, naive.columns_frame]

values = st.floats(-1e300, 1e300) | st.integers(-9, 9).map(float)
collections = st.lists(
    st.tuples(
        st.sampled_from(NAMES), st.sampled_from(LABELS), st.lists(values, min_size=2, max_size=9)
    ),
    min_size=1,
    max_size=5,
    unique_by=lambda series: series[0],
).map(lambda rows: tuple(map(list, zip(*rows, strict=True))))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("files")


@pytest.mark.parametrize("name", ["a.csv", "a.tsv.gz", "semicolons.csv", "a.parquet", "a.xlsx"])
@pytest.mark.parametrize("layout", FRAMES)
@settings(max_examples=12)
@given(collections)
def test_tables(folder, layout, name, written):
    ids, labels, series = written
    naive.save_frame(layout(*written), folder / name)
    read = open_input(folder / name).collection()
    assert read.ids.tolist() == ids
    assert read.times is None
    assert read.labels is None if layout is naive.columns_frame else read.labels.tolist() == labels
    assert read.lengths.tolist() == [len(one) for one in series]
    np.testing.assert_allclose(read.values, np.concatenate(series), rtol=1e-15 * ("xlsx" in name))


@pytest.mark.parametrize("layout", FRAMES)
@settings(max_examples=12)
@given(collections, st.randoms())
def test_frames_in_any_order(layout, written, random):
    frame = layout(*written).sample(frac=1, random_state=random.randrange(99))
    assert naive.by_id(as_collection(frame)) == dict(zip(written[0], written[2], strict=True))


@pytest.mark.parametrize("name", ["b.csv", "b.tsv", "b.csv.gz", "b.parquet"])
@settings(max_examples=12)
@given(collections)
def test_our_own_tables_are_exact(folder, name, written):
    write_table(as_collection(naive.long_frame(*written)).to_frame(), folder / name)
    read = open_input(folder / name).collection()
    assert (read.ids.tolist(), read.labels.tolist(), [one.tolist() for one in read]) == written


@pytest.mark.parametrize("name", ARCHIVES)
@settings(max_examples=12)
@given(collections)
def test_archives(folder, name, written):
    series = written[2]
    labels = [number % 3 - 1 for number in range(len(series))]
    (folder / name).write_bytes(naive.archive_file(name, labels, series))
    read = open_input(folder / name).collection()
    assert [one.tolist() for one in read] == series
    assert [int(label) for label in read.labels] == labels


@given(collections)
def test_npy(folder, written):
    np.save(folder / "a.npy", naive.padded(written[2]))
    assert [one.tolist() for one in open_input(folder / "a.npy").collection()] == written[2]


def sound_file(path, series):
    written = [f"s{number}" for number in range(len(series))], [1, 2] * 3, series
    if path.name in ARCHIVES:
        return naive.archive_file(path.name, written[1], series)
    if path.suffix == ".zip":
        with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("A_TRAIN.ts", naive.archive_file("a.ts", written[1], series))
        return packed.getvalue()
    if path.suffix == ".npy":
        np.save(path, series)
    else:
        layout = naive.columns_frame if "semicolons" in path.name else naive.long_frame
        naive.save_frame(layout(*written), path)
    return path.read_bytes()


@pytest.mark.parametrize(
    "name", [*ARCHIVES, "a.csv", "semicolons.csv", "a.npy", "a.zip", "a.parquet", "a.xlsx"]
)
def test_damage_gives_one_line_or_sound_series(tmp_path, name):
    random = np.random.default_rng(0)
    series = random.normal(size=(6, 8)).round(4).tolist()
    sound = sound_file(tmp_path / name, series)
    for _ in range(60):
        start = random.integers(len(sound))
        end = random.choice([start, start + 1, start + 20, len(sound)])
        junk = bytes(random.choice(list(b'\0\xff\n\r\t ,;:"@{?-e.7x'), random.integers(3)).tolist())
        (tmp_path / name).write_bytes(sound[:start] + junk + sound[end:])
        try:
            read = open_input(tmp_path / name, ReadOptions(missing="drop")).collection()
        except InputError as problem:
            assert str(problem).startswith(str(tmp_path / name))
            assert "\n" not in str(problem)
            continue
        assert np.isfinite(read.data).all()
        assert read.lengths.min() >= 2
        if name.endswith((".gz", ".zip")):
            assert [one.tolist() for one in read] == series
        elif name in ARCHIVES and start > sound.find(b"@data") + 5:
            # Damage to one line can join it to the next, and must reach no further.
            assert sum(one.tolist() not in series for one in read) <= 2
