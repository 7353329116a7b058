"""One type for a set of series of any lengths: flat arrays, cut by offsets."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from netf_cli.errors import InputError, option

if TYPE_CHECKING:
    import pandas as pd

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Mask = NDArray[np.bool_]

MIN_LENGTH = 2


def offsets_of(lengths: ArrayLike) -> Ints:
    """Where each of several runs, laid end to end, starts; and where the last one ends."""
    return np.concatenate(([0], np.cumsum(lengths, dtype=np.int64)))


class Windows(NamedTuple):
    """Where windows lie in the recordings that they were cut from. Each array is (windows,)."""

    series: NDArray[Any]
    """The recording's id."""
    start: NDArray[Any]
    end: NDArray[Any]
    """The times at which it starts and of its last point; without times, their positions."""
    first: Ints
    stop: Ints
    """It holds the recording's points `first:stop`, which tells the windows that overlap."""


@dataclass(frozen=True, eq=False)
class Collection:
    """Series laid end to end: series i is `data[:, offsets[i]:offsets[i + 1]]`.

    Readers hand out only finite values, rising times, and series of two points or more.
    """

    data: Floats
    """(channels, points), C order."""
    offsets: Ints
    ids: NDArray[Any]
    labels: NDArray[Any] | None = None
    times: Floats | None = None
    """(points,), in units of each series' median step. None when every step is 1."""
    stamps: NDArray[Any] | None = None
    """(points,), the times as the user gave them, for output. None when there were none."""
    frequency: Ints | None = None
    """(series,), points per seasonal cycle. None when unknown, which counts as 1."""
    is_test: NDArray[np.bool_] | None = None
    """(series,), true in the TEST part. None when there is no TRAIN/TEST split."""
    channels: tuple[str, ...] = ("value",)
    source: str = ""
    """The file or data set, as messages should name it."""
    group: NDArray[Any] | None = None
    """(series,), the subject or site that each belongs to. See `groups`."""
    candidates: dict[Any, NDArray[Any]] | None = None
    """Arrays (series,) that may be the groups, by clue and name. Reading makes one `group`."""
    point_labels: NDArray[Any] | None = None
    """(points,), labels that change along a recording. Preparing turns them into `labels`."""
    windows: Windows | None = None
    """None unless these series are windows of longer ones."""
    left_out: tuple[str, ...] = ()
    """A line for each series or window of the input that is not here, with the reason."""
    read_with: dict[str, Any] | None = None
    """The reading options under which further input is read and prepared as this was."""

    @classmethod
    def from_series(cls, series: Sequence[ArrayLike], **fields: Any) -> "Collection":
        """Join clean series, each (points,) or (channels, points). Ids default to 0, 1, ..."""
        arrays = [np.array(one, np.float64, copy=None, ndmin=2) for one in series]
        fields.setdefault("ids", np.arange(len(arrays)))
        offsets = offsets_of([array.shape[1] for array in arrays])
        return cls(np.ascontiguousarray(np.concatenate(arrays, axis=1)), offsets, **fields)

    @classmethod
    def concatenate(cls, parts: Iterable["Collection"]) -> "Collection":
        """Join collections that have the same channels."""
        parts = list(parts)
        if len(parts) == 1:
            return parts[0]

        def joined(name: str) -> NDArray[Any] | None:
            arrays = [getattr(part, name) for part in parts]
            return None if any(array is None for array in arrays) else np.concatenate(arrays)

        def offered(key: Any) -> NDArray[Any]:
            arrays = [(part.candidates or {}).get(key, np.full(len(part), None)) for part in parts]
            return np.concatenate(arrays)

        keys = dict.fromkeys(key for part in parts for key in part.candidates or ())
        placed = [part.windows for part in parts if part.windows]
        uneven = any(part.times is not None for part in parts)
        return replace(
            parts[0],
            data=np.concatenate([part.data for part in parts], axis=1),
            offsets=offsets_of(np.concatenate([part.lengths for part in parts])),
            ids=np.concatenate([part.ids for part in parts]),
            labels=joined("labels"),
            times=np.concatenate([part.steps() for part in parts]) if uneven else None,
            stamps=joined("stamps"),
            frequency=joined("frequency"),
            is_test=joined("is_test"),
            group=joined("group"),
            candidates={key: offered(key) for key in keys} or None,
            point_labels=joined("point_labels"),
            windows=Windows(*map(np.concatenate, zip(*placed, strict=True)))
            if len(placed) == len(parts)
            else None,
        )

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __iter__(self) -> Iterator[Floats]:
        """The values of each series of a one-channel collection, as views."""
        return iter(np.split(self.values, self.offsets[1:-1]))

    def __getitem__(self, which: Any) -> Any:
        """One series' values, or a collection of several. So scikit-learn can split them."""
        which = which[0] if isinstance(which, tuple) else which
        if isinstance(which, int | np.integer):
            data = self.take([int(which)]).data
            return data[0] if len(data) == 1 else data
        return self.take(np.arange(len(self))[which])

    def __repr__(self) -> str:
        kind = "windows" if self.windows else "series"
        return f"<Collection of {len(self):,} {kind}; channels: {', '.join(self.channels)}>"

    @property
    def shape(self) -> tuple[int]:
        return (len(self),)

    @property
    def lengths(self) -> Ints:
        return np.diff(self.offsets)

    @property
    def values(self) -> Floats:
        """The flat values of a one-channel collection."""
        if len(self.channels) > 1:
            raise self.error(
                f"this needs one channel, but there are {len(self.channels)}"
                f" ({', '.join(self.channels)}); choose one with {option('value_columns')}"
            )
        return self.data[0]

    def positions(self) -> Ints:
        """Each point's place within its series, from 0."""
        return np.arange(self.offsets[-1]) - np.repeat(self.offsets[:-1], self.lengths)

    def steps(self) -> Floats:
        """Each point's time in steps, also where the times are regular."""
        return self.positions().astype(np.float64) if self.times is None else self.times

    def take(self, which: ArrayLike | slice) -> "Collection":
        """The series chosen by indices, a mask, or a slice (which copies little at step 1)."""
        rows: Any
        points: Any
        if isinstance(which, slice) and which.step in (None, 1):
            first, last, _ = which.indices(len(self))
            rows, points = slice(first, last), slice(self.offsets[first], self.offsets[last])
            offsets = self.offsets[first : last + 1] - self.offsets[first]
        else:
            rows = np.arange(len(self))[which if isinstance(which, slice) else np.asarray(which)]
            lengths = self.lengths[rows]
            offsets = offsets_of(lengths)
            points = np.arange(offsets[-1]) + np.repeat(self.offsets[rows] - offsets[:-1], lengths)

        def part(array: NDArray[Any] | None, index: Any) -> NDArray[Any] | None:
            return None if array is None else array[index]

        return replace(
            self,
            data=np.ascontiguousarray(self.data[:, points]),
            offsets=offsets,
            ids=self.ids[rows],
            labels=part(self.labels, rows),
            times=part(self.times, points),
            stamps=part(self.stamps, points),
            frequency=part(self.frequency, rows),
            is_test=part(self.is_test, rows),
            group=part(self.group, rows),
            candidates=self.candidates and {key: one[rows] for key, one in self.candidates.items()},
            point_labels=part(self.point_labels, points),
            windows=self.windows and Windows(*(array[rows] for array in self.windows)),
        )

    def runs(self, count: int) -> Iterator["Collection"]:
        """Runs of `count` series, in order."""
        return (self.take(slice(first, first + count)) for first in range(0, len(self), count))

    def chunks(self, points: int, most: int | None = None) -> Iterator["Collection"]:
        """Runs of whole series, in order, each of about `points` points or one longer series.

        No run has more than `most` series.
        """
        first = 0
        while first < len(self):
            fits = int(np.searchsorted(self.offsets, self.offsets[first] + points, "right")) - 1
            last = max(min(fits, first + (most or fits)), first + 1)
            yield self.take(slice(first, last))
            first = last

    def groups(self) -> Ints | None:
        """Codes from 0 of the series that belong together: by `group`, else by their recording.

        None if each stands alone. Series whose group is blank go by their recording too, and so do
        all if there is only one group. So all codes are 0 only for the windows of one recording.
        """
        import pandas as pd

        codes = pd.factorize(self.windows.series)[0] if self.windows else np.arange(len(self))
        if self.group is not None:
            named = pd.factorize(pd.Series(self.group).replace("", None))[0]
            if named.any():
                return pd.factorize(np.where(named < 0, -1 - codes, named))[0].astype(np.int64)
        return codes.astype(np.int64) if self.windows else None

    def id_table(self) -> "pd.DataFrame":
        """The columns that every written table starts with: `id`, and a window's place."""
        import pandas as pd

        columns = {"id": self.ids}
        if self.windows:
            columns |= {name: getattr(self.windows, name) for name in ("series", "start", "end")}
        return pd.DataFrame(columns)

    def to_frame(self) -> "pd.DataFrame":
        """One point a row: the columns of `id_table`, any `label`, the time `t`, and the channels.

        >>> Collection.from_series([[5, 7]], labels=np.array(["up"])).to_frame()
           id label  t  value
        0   0    up  0    5.0
        1   0    up  1    7.0
        """
        import pandas as pd

        table = self.id_table()
        if self.labels is not None:
            table["label"] = self.labels
        table = table.take(np.repeat(np.arange(len(self)), self.lengths)).reset_index(drop=True)
        times = self.times if self.stamps is None else self.stamps
        table["t"] = self.positions() if times is None else times
        return pd.concat([table, pd.DataFrame(self.data.T, columns=list(self.channels))], axis=1)

    def error(self, cause: str, index: int | None = None) -> InputError:
        """An error that names the source and, given its index, the series."""
        series = "" if index is None else f"series {str(self.ids[index])!r}"
        return InputError(": ".join(part for part in (self.source, series, cause) if part))


def checked_series(
    y: ArrayLike, t: ArrayLike | None = None, *, min_length: int = MIN_LENGTH
) -> tuple[Floats, Floats]:
    """One series from a Python caller, as finite values and times in units of the median step."""
    try:
        if (dtype := np.asarray(y).dtype).kind in "cMm":
            raise TypeError(f"it holds {dtype}")
        values = np.array(y, dtype=np.float64)
    except (TypeError, ValueError, OverflowError) as problem:
        raise InputError(f"a series must hold numbers: {problem}") from None
    if isinstance(y, np.ma.MaskedArray):  # A masked value is a gap.
        values[y.mask] = np.nan
    if values.ndim != 1 or len(values) < min_length:
        raise InputError(
            f"a series must be one row of {min_length} or more values, not of shape {values.shape}"
        )
    if not np.isfinite(values).all():
        first = np.flatnonzero(~np.isfinite(values))[0]
        raise InputError(f"a series must be finite, but position {first} holds {values[first]}")
    if t is None:
        return values, np.arange(len(values), dtype=np.float64)
    if np.shape(t) != values.shape:
        raise InputError(f"there are {len(values)} values, but the times have shape {np.shape(t)}")
    return values, in_median_steps(t)


def in_median_steps(t: ArrayLike) -> Floats:
    """One series' rising times (numbers or dates), counted from the first in median steps."""
    times = np.asarray(t)
    with np.errstate(all="ignore"):  # What is not finite is refused below.
        try:
            rising = (times[1:] > times[:-1]).all()
            elapsed = _elapsed(times)
        except (TypeError, ValueError):
            raise InputError("times must be numbers or dates") from None
        if not (rising and np.isfinite(elapsed).all()):
            raise InputError("times must be finite and rise from each point to the next")
        if times.dtype.kind == "f":
            elapsed = _in_ticks(elapsed, times)
        steps = elapsed / np.median(np.diff(elapsed))
        # Beyond this range, the weights of edges would overflow.
        if not (np.diff(steps).min() > 1e-100 and steps[-1] < 1e100):
            raise InputError("the steps between the times differ too much in size")
    return steps


def _elapsed(times: NDArray[Any]) -> Floats:
    """Subtracting first keeps the digits that epoch times would lose as floats."""
    if times.dtype.kind in "iMm":  # Unsigned, a span past half of the type's range still fits.
        times = times.astype(np.int64).view(np.uint64)
    elapsed = times - times[:1]
    if hasattr(elapsed[0], "total_seconds"):
        elapsed = elapsed / elapsed[-1].resolution
    return elapsed.astype(np.float64)


def _in_ticks(elapsed: Floats, times: NDArray[Any]) -> Floats:
    """Times such as 1e9 + 0.1·i are whole ticks of a clock but for their own rounding."""
    rounding = float(np.spacing(np.abs(times).max()))
    if rounding <= 1 and (times == times.round()).all():
        return elapsed
    gaps = np.diff(elapsed)
    finest_decimal = 10.0 ** np.ceil(np.log10(1000 * rounding))
    for tick in (gaps.min(), finest_decimal):
        ticks = np.concatenate(([0.0], np.cumsum(np.round(gaps / tick))))
        drift = np.abs(elapsed - ticks * (elapsed[-1] / ticks[-1])).max()
        if drift <= 4 * rounding and np.diff(ticks).all():
            return ticks
    return elapsed
