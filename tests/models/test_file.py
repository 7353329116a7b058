"""`python -m tests.models.test_file` writes the kept files of today's format, if there are none."""

import json
import os
import pickle
import re
import zipfile
from pathlib import Path
from pkgutil import resolve_name

import numpy as np
import pytest
from sklearn.exceptions import NotFittedError
from sklearn.pipeline import make_pipeline

import netf_cli as netf
from netf_cli.models import file
from netf_cli.models.parts import ESTIMATORS

KEPT = Path(__file__).with_name("kept")
Y = np.arange(12) % 2
X, NEW = np.random.default_rng(0).normal(size=(2, 12, 24)) + np.outer(Y, 3 * np.sin(range(24)))
SETTINGS = {
    "DistanceKMeans": {"n_clusters": 2},
    "FeatureKMeans": {"n_clusters": 2},
    "NearestNeighborClassifier": {"rho": 0.3},
    "NetF": {"sets": "qg,shape-kernels", "random_state": np.random.RandomState(1)},
}


def fitted(name, X=X):
    labels = np.array(["a", "=é"], object)[Y] if "Classifier" in name else Y
    X = netf.read(X, transform="diff") if name == "NearestNeighborClassifier" else X
    return resolve_name(f"netf_cli.{ESTIMATORS[name]}")(**SETTINGS.get(name, {})).fit(X, labels)


def answers(model, X=NEW):
    """All the numbers that a model gives."""
    if not hasattr(model, "predictions"):
        return model.transform(X)[:, :200]
    return model.predictions(X).select_dtypes(["number", "bool"]).to_numpy(float)


@pytest.fixture
def saved(tmp_path):
    netf.save(fitted("NearestNeighborClassifier"), tmp_path / "model")
    return tmp_path / "model"


@pytest.mark.parametrize("name", ESTIMATORS)
def test_a_loaded_model_answers_bit_for_bit(name, tmp_path):
    shape = (12, 24) if name in ("AdaptiveSampler", "NearestNeighborClassifier") else (12, 2, 12)
    model, path = fitted(name, X.reshape(shape)), tmp_path / "model.netf"
    netf.save(model, path)
    loaded = netf.load(path)
    np.testing.assert_array_equal(*(answers(one, NEW.reshape(shape)) for one in (model, loaded)))
    assert getattr(loaded, "classes_", Y).tolist() == getattr(model, "classes_", Y).tolist()
    assert not re.search(rb"netf_cli|sklearn\.|numpy\.", path.read_bytes())


def test_a_clusterer_keeps_its_outliers(tmp_path):
    odd = np.vstack([np.tile(np.sin(range(24)), (40, 1)) + NEW.repeat(4, 0)[:40] / 50, 1e3 * X[:1]])
    netf.save(model := netf.SeriesClusterer(2).fit(odd), tmp_path / "model")
    assert (
        netf.load(tmp_path / "model").predict(odd).tolist()
        == model.labels_.tolist()
        == [0] * 40 + [1]
    )


def test_every_estimator_can_be_saved():
    assert {name for name in netf.__all__ if hasattr(getattr(netf, name), "fit")} <= {*ESTIMATORS}


@pytest.mark.parametrize("version", range(1, file.FORMAT + 1))
def test_the_files_of_every_format_answer_as_they_did(version, tmp_path):
    with zipfile.ZipFile(KEPT / f"format_{version}.zip") as archive:
        archive.extractall(tmp_path)
    for path in sorted(tmp_path.glob("*.netf")):
        found = answers(netf.load(path), np.load(tmp_path / "new.npy"))
        np.testing.assert_allclose(found, np.load(path.with_suffix(".npy")), 1e-4, 1e-5)


def test_any_damage_is_refused_or_harmless(saved):
    whole, expected = saved.read_bytes(), answers(netf.load(saved))
    random = np.random.default_rng(0)
    for place in random.integers(len(whole), size=150).tolist():
        flipped = bytes([whole[place] ^ 1 << random.integers(8)])
        saved.write_bytes(whole[:place] + flipped + whole[place + 1 :] * bool(place % 5))
        try:
            np.testing.assert_array_equal(answers(netf.load(saved)), expected)
        except netf.InputError as refusal:
            assert re.search("is damaged|not a model file", str(refusal))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 99, "netf": "9.0"}, "format 99, from netf 9.0.*upgrade"),
        ({"model": 1}, "damaged"),
    ],
)
def test_a_newer_or_edited_file_is_refused(saved, change, message):
    arrays = dict(np.load(saved))
    arrays["netf_model"] = json.dumps(json.loads(arrays["netf_model"].item()) | change).encode()
    with saved.open("wb") as stream:
        np.savez(stream, **arrays)
    with pytest.raises(netf.InputError, match=message):
        netf.load(saved)


@pytest.mark.parametrize(
    ("content", "hint"), [(b"", ""), (b"a,b\n", ""), (pickle.dumps(1), "netf.save")]
)
def test_a_foreign_file_is_refused(saved, content, hint):
    saved.write_bytes(content)
    with pytest.raises(netf.InputError, match=f"not a model file.*{hint}"):
        netf.load(saved)


def test_only_a_fitted_estimator_of_ours_is_saved(tmp_path):
    with pytest.raises(NotFittedError):
        netf.save(netf.FeatureClassifier(), tmp_path / "model")
    with pytest.raises(netf.InputError, match="not a Pipeline"):
        netf.save(make_pipeline(netf.NetF()), tmp_path / "model")
    assert not list(tmp_path.iterdir())


@pytest.mark.skipif(os.name != "posix", reason="needs named pipes")
def test_a_named_pipe_is_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "model.netf")
    with pytest.raises(netf.InputError, match="is a pipe"):
        netf.save(netf.AdaptiveSampler().fit(X), pipe)
    assert pipe.is_fifo()


if __name__ == "__main__":
    KEPT.mkdir(exist_ok=True)
    with zipfile.ZipFile(KEPT / f"format_{file.FORMAT}.zip", "x", zipfile.ZIP_LZMA) as archive:
        for name in ESTIMATORS:
            netf.save(model := fitted(name), path := KEPT / f"{name}.netf")
            archive.write(path, path.name)
            path.unlink()
            with archive.open(f"{name}.npy", "w") as stream:
                np.save(stream, answers(model))
        with archive.open("new.npy", "w") as stream:
            np.save(stream, NEW)
