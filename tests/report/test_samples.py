import numpy as np
import pytest

from netf_cli.collection import Collection
from netf_cli.errors import InputError
from netf_cli.report import samples
from netf_cli.report.samples import plot_samples
from netf_cli.sampling.batch import Sample

pytestmark = pytest.mark.filterwarnings("error")

WAVE = np.sin(np.arange(31.0))


def every_third(collection):
    return [Sample(np.arange(0, len(one), 3), one[::3], 0.5, "exact") for one in collection]


def test_kept_points_lie_over_the_series_at_their_own_times(monkeypatch, tmp_path):
    figures = []
    monkeypatch.setattr(samples, "save_figure", lambda figure, path: figures.append(figure))
    stamps = np.arange(31) ** 2
    collection = Collection.from_series([WAVE] * 8, stamps=np.tile(stamps, 8))
    plot_samples(tmp_path / "kept.png", collection, every_third(collection))
    (figure,) = figures
    assert figure.get_suptitle() == "The first 6 of 8 series"
    series, kept = figure.axes[5].lines
    np.testing.assert_array_equal(series.get_data(), [stamps, WAVE])
    np.testing.assert_array_equal(kept.get_data(), [stamps[::3], WAVE[::3]])
    assert figure.axes[5].get_title("right") == "11 of 31 points, RMS error 0.5"


def test_awkward_series_and_ids_make_a_small_picture(tmp_path):
    noise = np.random.default_rng(0).normal(size=300_001)
    ids = np.array([r"$\frac$", "東京", "x" * 500, ""])
    collection = Collection.from_series([WAVE * 1e-300, WAVE * 1.7e308, WAVE * 0, noise], ids=ids)
    plot_samples(tmp_path / "kept.svg", collection, every_third(collection))
    picture = (tmp_path / "kept.svg").read_text(encoding="utf-8")
    assert r"$\frac$" in picture
    assert "× 1e308" in picture
    assert len(picture) < 500_000


def test_an_unknown_format_is_refused(tmp_path):
    collection = Collection.from_series([WAVE])
    with pytest.raises(InputError, match=r"kept\.csv: a picture's name must end in \.png"):
        plot_samples(tmp_path / "kept.csv", collection, every_third(collection))
    assert not list(tmp_path.iterdir())


def test_zoned_times_are_drawn_as_local_dates(monkeypatch, tmp_path):
    figures = []
    monkeypatch.setattr(samples, "save_figure", lambda figure, path: figures.append(figure))
    days = np.datetime64("2024-03-01T06") + np.arange(31).astype("m8[D]")
    stamps = np.array([f"{day}:00+01:00" for day in days], object)
    collection = Collection.from_series([WAVE], stamps=stamps)
    plot_samples(tmp_path / "kept.png", collection, every_third(collection))
    np.testing.assert_array_equal(figures[0].axes[0].lines[0].get_xdata(), days)
