"""A model file: a NumPy `.npz` archive of plain arrays, one of which is a JSON outline."""

import hashlib
import json
import warnings
import zipfile
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from netf_cli import __version__
from netf_cli.errors import InputError
from netf_cli.files import whole_file
from netf_cli.models.parts import ESTIMATORS, assembled, outline_of

FORMAT = 1

_HEADER = "netf_model"


def save(model: Any, path: str | PathLike[str]) -> None:
    """Write a fitted estimator, with the way that its series were read and prepared.

    The file holds no code, and opens in every later netf. `netf predict` takes it too.
    """
    from sklearn.utils.validation import check_is_fitted

    if not type(model).__module__.startswith("netf_cli."):
        raise InputError(
            f"only netf's estimators can be saved ({', '.join(ESTIMATORS)}),"
            f" not a {type(model).__name__}"
        )
    check_is_fitted(model)
    arrays: dict[str, NDArray[Any]] = {}
    outline = outline_of(model, arrays)
    header = {"format": FORMAT, "netf": __version__, "model": outline}
    text = json.dumps(header | {"sha256": _digest(outline, arrays)})
    with whole_file(Path(path)) as staged, staged.open("wb") as file:
        np.savez(file, allow_pickle=False, **{_HEADER: np.array(text.encode())}, **arrays)


def load(path: str | PathLike[str]) -> Any:
    """The estimator that `save` or `--save` wrote. It predicts exactly as it did then."""
    return named_model(path)[1]


def named_model(path: str | PathLike[str], only_to_predict: bool = False) -> tuple[str, Any]:
    """The estimator's name, and the model. See `assembled` for `only_to_predict`."""
    # NumPy parses an array's header as Python, which warns of some damage.
    quiet = warnings.catch_warnings(action="ignore", category=SyntaxWarning)
    with Path(path).open("rb") as file, quiet:
        try:
            return _model_in(file, only_to_predict)
        except InputError as problem:
            raise InputError(f"{path}: {problem}") from None
        except MemoryError:
            raise
        except Exception:  # The libraries that unpack it have many ways to fail.
            raise InputError(f"{path}: the model file is damaged; save the model again") from None


def _model_in(file: Any, only_to_predict: bool) -> tuple[str, Any]:
    start = file.read(30 + len(_HEADER))
    if not (start.startswith(b"PK") and start.endswith(_HEADER.encode())):
        pickled = "; in Python, unpickle it and use netf.save" * start.startswith(b"\x80")
        raise InputError(f"this is not a model file that netf saved{pickled}")
    file.seek(0)
    with np.load(file, allow_pickle=False) as archive:
        # Nothing is packed, so no file can take more memory than its own size.
        if any(one.compress_type != zipfile.ZIP_STORED for one in archive.zip.infolist()):
            raise ValueError
        header = json.loads(archive[_HEADER].item())
        if header["format"] > FORMAT:
            raise InputError(
                f"the model has format {header['format']}, from netf {header['netf']}, but netf"
                f" {__version__} reads up to format {FORMAT}; upgrade netf"
            )
        arrays = {name: archive[name] for name in archive if name != _HEADER}
    if header["sha256"] != _digest(header["model"], arrays):
        raise ValueError
    return header["model"][0], assembled(header["model"], arrays, only_to_predict)


def _digest(outline: Any, arrays: dict[str, NDArray[Any]]) -> str:
    digest = hashlib.sha256(json.dumps(outline).encode())
    for name, array in arrays.items():
        digest.update(f"{name} {array.dtype.str} {array.shape}".encode())
        digest.update(array.tobytes())
    return digest.hexdigest()
