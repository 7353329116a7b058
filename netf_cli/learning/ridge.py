"""Kernel ridge regression, whose answers for held-out series need no second fit.

A series is described by its similarity to each series of the basis. Where those are only some of
the series, this is Nyström's method. One rotation makes the descriptions uncorrelated; then a
penalty only rescales them, so all penalties are tried for the price of one.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.linalg import eigh

from netf_cli.collection import Floats, Ints
from netf_cli.learning.lesson import Lesson
from netf_cli.transform.views import Table

_PENALTIES = np.logspace(-4, 1, 11)
_USUAL_PENALTY = 0.1  # for when no series can be judged
_TIE = 1e-9
_FAINT = 1e-6  # an eigenvalue that single precision could make up
_MOST_IN_DOUBLE = 300  # Single precision is twice as fast, which counts beyond this many series.
_JITTER = 1e-3
_ROWS = 2_048
# A view's values lie within 5 / sqrt(columns) of 0. Times this and rounded, their products add up
# to less than 2**24, which single precision holds exactly, in whatever order BLAS adds them.
_STEPS = 768


class Ridge:
    """A plane through a view's columns."""

    def __init__(self, basis: Table) -> None:
        self._basis = basis

    def describe(self, table: Table) -> Table:
        return table @ self._basis.T

    def fit(self, descriptions: Table, lesson: Lesson) -> Floats:
        """Returns the held-out predictions."""
        weights, self._intercepts, held_out = _solve(descriptions, lesson)
        self._slopes = weights.T.astype(np.float32) @ vars(self).pop("_basis")
        return held_out

    def predict(self, table: Table) -> Floats:
        return _row_by_row(self._slopes, table) + self._intercepts


class CurvedRidge:
    """A smooth surface through a view's columns: similarity is a Gaussian of the distance."""

    def __init__(self, basis: Table) -> None:
        self._basis = np.rint(basis * _STEPS)
        self._squares = np.einsum("ij,ij->i", self._basis, self._basis)

    def describe(self, table: Table) -> Table:
        whole = np.rint(table * _STEPS)
        halved = whole @ self._basis.T
        halved -= np.einsum("ij,ij->i", whole, whole)[:, None] / 2
        halved -= self._squares / 2
        halved /= _STEPS**2
        return np.exp(halved, out=halved)

    def fit(self, descriptions: Table, lesson: Lesson) -> Floats:
        """Returns the held-out predictions."""
        weights, self._intercepts, held_out = _solve(descriptions, lesson)
        self._weights = np.ascontiguousarray(weights.T)
        return held_out

    def predict(self, table: Table) -> Floats:
        return _row_by_row(self._weights, self.describe(table)) + self._intercepts


def _row_by_row(weights: Table, table: Table) -> Floats:
    """`table @ weights.T`. One product of matrices would round a row by its place among others."""
    return (weights @ table[..., None])[..., 0].astype(np.float64)


def _solve(similarities: Table, lesson: Lesson) -> tuple[Floats, Floats, Floats]:
    """Weights of the similarities, intercepts and held-out predictions, at the best penalty."""
    centre = similarities.mean(axis=0, dtype=np.float64)
    whole = len(lesson.basis) == len(similarities)
    rotate = _rotated_whole if whole else _rotated_part
    components, squares, rotation = rotate(similarities, centre, lesson.basis)
    mean = lesson.targets.mean(axis=0)
    path = _Path(components, squares, lesson.targets - mean)
    losses = np.zeros(len(_PENALTIES))
    for rows, errors in path.held_out_errors(_PENALTIES, lesson):
        losses += np.square(errors[lesson.fair[rows]]).sum(axis=(0, 2))
    unusual = np.abs(np.log(_PENALTIES / _USUAL_PENALTY))
    best = _PENALTIES[[np.argmin(losses + _TIE * (1 + losses) * unusual)]]
    held_out = lesson.targets.copy()
    for rows, errors in path.held_out_errors(best, lesson):
        held_out[rows] -= errors[:, 0]
    weights = rotation @ path.slopes(best)[:, 0]
    return weights, mean - centre @ weights, held_out


def _rotated_whole(similarities: Table, centre: Floats, _: Ints) -> tuple[Table, Floats, Floats]:
    """Uncorrelated columns, their sums of squares, and the rotation that gives them."""
    centred = similarities - centre
    centred -= centred.mean(axis=1, keepdims=True)
    precision = np.float32 if len(centred) > _MOST_IN_DOUBLE else np.float64
    squares, axes = eigh(centred.astype(precision), driver="evd")
    clear = squares > _FAINT
    squares, axes = squares[clear].astype(np.float64), axes[:, clear].astype(np.float64)
    axes -= axes.mean(axis=0)  # as they would be but for rounding
    return axes * np.sqrt(squares), squares, axes / np.sqrt(squares)


def _rotated_part(similarities: Table, centre: Floats, basis: Ints) -> tuple[Table, Floats, Floats]:
    """The same for a basis of only some series. The columns take the place of `similarities`."""
    scatter = np.zeros((len(basis), len(basis)))
    for rows in _runs(len(similarities)):
        centred = similarities[rows] - centre
        scatter += centred.T @ centred
    squares, rotation = eigh(scatter, similarities[basis] + _JITTER * np.eye(len(basis)))
    single = rotation.astype(np.float32)
    for rows in _runs(len(similarities)):
        similarities[rows] = (similarities[rows] - centre).astype(np.float32) @ single
    return similarities, squares.clip(0), rotation


class _Path:
    """Ridge regression of centred targets on uncorrelated columns, at any penalties."""

    def __init__(self, components: Table, squares: Floats, targets: Floats) -> None:
        self._components, self._squares, self._targets = components, squares, targets
        self._products = np.zeros((len(squares), targets.shape[1]))
        for rows in _runs(len(targets)):
            self._products += components[rows].T @ targets[rows]

    def slopes(self, penalties: Floats) -> Floats:
        """(columns, penalties, outputs)."""
        return self._products[:, None] / np.add.outer(self._squares, penalties)[..., None]

    def held_out_errors(self, penalties: Floats, lesson: Lesson) -> Iterator[tuple[Ints, Floats]]:
        """Rows, and their errors (rows, penalties, outputs) had their fold not been seen."""
        count, slopes = len(self._targets), self.slopes(penalties)
        shrinking = 1 / np.add.outer(penalties, self._squares)
        for rows, judged in lesson.folds.batches():
            targets, columns = self._targets[rows, None], self._components[rows].astype(np.float64)
            errors = targets - np.tensordot(columns, slopes, 1)
            if rows.shape[1] == count:  # Nothing is left to learn from.
                errors[:] = targets
            elif rows.shape[1] == 1:
                leverages = np.square(columns[:, 0]) @ shrinking.T + 1 / count
                errors /= (1 - leverages)[:, None, :, None]
            else:
                intercept = np.full((*rows.shape, 1), count**-0.5)
                for index, factors in enumerate(np.sqrt(shrinking)):
                    design = np.concatenate([columns * factors, intercept], axis=2)
                    errors[:, :, index] = _unfitted(design, errors[:, :, index])
            yield rows[judged], errors[judged]


def _unfitted(design: Table, errors: Floats) -> Table:
    """(I − D Dᵀ)⁻¹ errors, for a stack of D: solved in whichever of its sides is smaller."""
    (_, rows, columns), transposed = design.shape, design.swapaxes(1, 2)
    if rows <= columns:
        return np.linalg.solve(np.eye(rows) - design @ transposed, errors)
    inner = np.eye(columns) - transposed @ design
    return errors + design @ np.linalg.solve(inner, transposed @ errors)


def _runs(count: int) -> Sequence[slice]:
    return [slice(first, first + _ROWS) for first in range(0, count, _ROWS)]
