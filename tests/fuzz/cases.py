"""One case reads one damaged file. It passes with a sound result or a one-line refusal."""

import io
import json
import warnings
import zipfile
from functools import cache
from pathlib import Path
from random import Random

import numpy as np

from netf_cli import NearestNeighborClassifier, load, read, save
from netf_cli.errors import InputError
from netf_cli.models.file import _HEADER, _digest, _model_in
from netf_cli.models.parts import outline_of
from tests.fuzz.damage import damaged
from tests.fuzz.sound_files import LABELS, X, sound_files

OPTIONS = [
    *[{}] * 6,
    *[{"missing": "drop", "skip_bad": True}] * 3,
    *({"layout": layout} for layout in ("long", "rows", "columns", "channels")),
    {"missing": "interpolate", "duplicates": "mean"},
    {"id_column": "1"},
    {"time_column": "1", "date_order": "dmy"},
    {"label_column": "2"},
    {"value_columns": ("2",)},
    {"header": False, "decimal": ","},
]
KEPT_MODELS = Path(__file__).parents[1] / "models" / "kept"


def reader_case(random, folder):
    name, sound = random.choice(sorted(sound_files().items()))
    options = random.choice(OPTIONS)
    (path := folder / name).write_bytes(damaged(sound, random))

    def check():
        series = read(path, **options)
        assert np.isfinite(series.data).all() and np.isfinite(series.steps()).all()
        assert series.lengths.min() >= 2
        assert (np.delete(np.diff(series.steps()), series.offsets[1:-1] - 1) > 0).all()
        assert len(set(map(str, series.ids))) == len(series)

    return path, options, check


def model_case(random, folder):
    """Damage that changes a model must be refused, unless it comes with a fresh checksum."""
    name, sound = random.choice(sorted(_sound_models(folder).items()))
    resealed = random.random() < 0.3
    content = _resealed(sound, random) if resealed else damaged(sound, random)
    (path := folder / name).write_bytes(content)

    def check():
        model = load(path)
        assert resealed or _fingerprint(model) == _sound_fingerprint(sound)

    return path, {}, check


@cache
def _sound_models(folder):
    save(NearestNeighborClassifier(dist="ed").fit(X, LABELS), path := folder / "new.netf")
    models = {path.name: path.read_bytes()}
    path.unlink()
    for kept in KEPT_MODELS.glob("*.zip"):
        with zipfile.ZipFile(kept) as archive:
            names = [name for name in archive.namelist() if name.endswith(".netf")]
            models |= {name: archive.read(name) for name in names}
    return models


def _resealed(sound, random):
    with np.load(io.BytesIO(sound)) as archive:
        arrays = dict(archive)
    header = json.loads(arrays.pop(_HEADER).item())
    text = damaged(json.dumps(header["model"]).encode(), random)
    try:
        header["model"] = json.loads(text)
        text = json.dumps(header | {"sha256": _digest(header["model"], arrays)}).encode()
    except ValueError:
        pass
    np.savez(stream := io.BytesIO(), **{_HEADER: np.array(text)}, **arrays)
    return stream.getvalue()


def _fingerprint(model):
    return _digest(outline_of(model, arrays := {}), arrays)


@cache
def _sound_fingerprint(sound):
    return _fingerprint(_model_in(io.BytesIO(sound), only_to_predict=False)[1])


TARGETS = {"readers": reader_case, "models": model_case}


def case(target, number, folder):
    """The file, the options, and a function that raises if netf fails on them."""
    path, options, check = TARGETS[target](Random(number), folder)

    def judged():
        try:
            with warnings.catch_warnings(action="error", category=RuntimeWarning):
                warnings.simplefilter("ignore", UserWarning)  # Of series that were left out.
                check()
        except InputError as refusal:
            assert str(path) in str(refusal), f"the file is not named: {refusal}"
            assert "\n" not in str(refusal), f"several lines: {refusal!r}"
            assert len(str(refusal)) < 1000, f"too long: {refusal}"

    return path, options, judged
