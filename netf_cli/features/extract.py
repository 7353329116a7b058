"""Series in, a table of features out: at once, or batch by batch."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from netf_cli.collection import Collection
from netf_cli.errors import InputError, unknown_name
from netf_cli.features import SETS
from netf_cli.features.columns import States, fit_states, meanings, parts_of, set_names, settings_of
from netf_cli.features.feature_set import FeatureSettings
from netf_cli.features.pipeline import Computed, Job, run_steps
from netf_cli.io.options import ReadOptions
from netf_cli.io.python import as_collection
from netf_cli.io.reading import warn_of_left_out

# From a millisecond of work (tsfeatures) to half a second (NetF on smooth series): far more than
# handing a task over costs, and little to lose when a run is stopped.
CHUNK_POINTS = 16_384

_DEFAULTS = FeatureSettings()
_CELLS_PER_FRAME = 2**22


def extract_features(
    X: Any, sets: str | Sequence[str] = "netf", n_jobs: int | None = 1, **settings: Any
) -> pd.DataFrame:
    """Compute features of each series.

    Parameters
    ----------
    X : array, list of series, or pandas or Polars frame
        (series, points), (series, channels, points), series of any lengths, or a long table.
    sets : str or sequence of str
        Feature sets, such as "netf" or "netf,catch22".
    n_jobs : int
        Threads; -1 is all cores. The result does not depend on it.
    **settings
        Those of the sets, such as `quantiles` and `zscore`; `seed`; and how to read `X`:
        `missing`, `resample`, `transform`, `window`, `id_column` and the rest of `read`'s.

    Returns
    -------
    DataFrame of shape (series, features), indexed by id. An undefined feature is NaN.

    Examples
    --------
    >>> extract_features([[1, 3, 2, 5, 4], [2, 1, 2]])["whvg_path_length"].tolist()
    [1.6, 1.0]
    """
    # A caller of this function has nowhere to see a list of skipped series.
    reading = [key for key in ReadOptions.declarations() if key != "skip_bad"]
    options = ReadOptions(**{key: settings.pop(key) for key in reading if key in settings})
    chosen = checked_settings(sets, settings, reading)
    series = as_collection(X, options)
    if not isinstance(X, Collection) or series.left_out != X.left_out:
        warn_of_left_out(series)
    return feature_table(series, sets, chosen, n_jobs)


def checked_settings(
    sets: str | Sequence[str], given: dict[str, Any], others: Sequence[str] = ()
) -> FeatureSettings:
    """Refuse a setting that no set at all has. `others` are keys that the caller also takes."""
    if given.keys() - {"seed", *(one.key for one in settings_of(sets))}:
        known = ["seed", *(one.key for one in settings_of(list(SETS))), *others]
        for key in given:
            if key not in known:
                raise unknown_name("setting", key, known)
    if not (isinstance(seed := given.get("seed", 0), Integral) and int(seed) >= 0):
        raise InputError(f"the seed must be a whole number, 0 or more, not {seed!r}")
    return FeatureSettings(**given)


def feature_table(
    collection: Collection,
    sets: str | Sequence[str],
    settings: FeatureSettings = _DEFAULTS,
    n_jobs: int | None = 1,
    states: States | None = None,
    refused: list[str] | None = None,
) -> pd.DataFrame:
    """(series, features), indexed by id. Without `states`, sets are fitted to this collection.

    Given `refused`, a series that a set refuses has NaN there, and the reason is added to the list.
    """
    if not len(collection):
        raise collection.error("there are no series")
    names = set_names(sets)
    if states is None:
        states = fit_states(collection, names, settings)
    total, skip_bad = len(collection), refused is not None
    ((_, computed),) = _computed([collection], names, settings, states, n_jobs, total, skip_bad)
    if refused is not None:
        refused += [computed.refused[row] for row in sorted(computed.refused)]
    columns = list(meanings(names, collection.channels))
    return pd.DataFrame(computed.values, pd.Index(collection.ids, name="id"), columns, copy=False)


def feature_batches(
    batches: Iterable[Collection],
    sets: str | Sequence[str],
    settings: FeatureSettings = _DEFAULTS,
    n_jobs: int | None = 1,
    skipped: list[str] | None = None,
) -> Iterator[pd.DataFrame]:
    """Frames of the id table, label and features, in order, reading only a few chunks ahead.

    Given `skipped`, a series that a set refuses is left out, and the reason is added there.
    """
    names = set_names(sets)
    states: States = {}
    if any(SETS[name].fit for name in names):
        # Fitting to less than the whole would make the values depend on the size of a batch.
        batches = list(batches)
        states = fit_states(Collection.concatenate(batches), names, settings)
    kept = 0
    total = sum(map(len, batches)) if isinstance(batches, list) else None
    pieces = _small_enough(batches, len(meanings(names)))
    skip_bad = skipped is not None
    for batch, computed in _computed(pieces, names, settings, states, n_jobs, total, skip_bad):
        refused = sorted(computed.refused)
        columns = list(meanings(names, batch.channels))
        frame = pd.DataFrame(computed.values, columns=columns, copy=False)
        no_labels = pd.Series(np.nan, frame.index, dtype="str")
        frame.insert(0, "label", no_labels if batch.labels is None else batch.labels)
        if batch.group is not None:
            frame.insert(0, "group", batch.group)
        frame = pd.concat([batch.id_table(), frame], axis=1)
        if skipped is not None and refused:
            skipped += [computed.refused[row] for row in refused]
            frame = frame.drop(index=refused).reset_index(drop=True)
        kept += len(frame)
        if len(frame):
            yield frame
    if skipped and not kept:
        raise InputError(f"every series was skipped, the first because of this: {skipped[0]}")


def _computed(
    batches: Iterable[Collection],
    names: Sequence[str],
    settings: FeatureSettings,
    states: States,
    n_jobs: int | None,
    total: int | None,
    skip_bad: bool = False,
) -> Iterator[tuple[Collection, Computed]]:
    job = Job("Features", lambda one: one.chunks(CHUNK_POINTS), n_jobs, total, skip_bad, True)
    for first in (rest := iter(batches)):
        parts = parts_of(names, len(first.channels), settings, states)
        yield from run_steps(parts, chain([first], rest), job)


def _small_enough(batches: Iterable[Collection], width: int) -> Iterator[Collection]:
    """Cut the batches whose features, as with thousands of columns, would fill much memory."""
    for batch in batches:
        yield from batch.runs(max(1, _CELLS_PER_FRAME // (width * len(batch.channels))))
