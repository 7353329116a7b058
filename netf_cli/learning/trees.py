"""Extremely randomised trees, which find the few columns that matter among many that do not."""

from collections.abc import Iterator

import numpy as np
from sklearn.tree import ExtraTreeRegressor

from netf_cli.collection import Floats, Ints
from netf_cli.learning.lesson import Lesson
from netf_cli.transform.views import Table

_ROUNDS = 20
_PARTS = 5  # Each tree of a round is spared one part of the folds, on which it is judged.
_MOST_ROWS = 3_000
_MOST_CANDIDATES = 100


class Trees:
    """Grown by scikit-learn, and kept as arrays."""

    def __init__(self, basis: Table) -> None:
        self._candidates = int(np.clip(basis.shape[1] // 3, 1, _MOST_CANDIDATES))

    def describe(self, table: Table) -> Table:
        return table

    def fit(self, table: Table, lesson: Lesson) -> Floats:
        """Returns each series' prediction by the trees that did not see its fold."""
        random = np.random.default_rng(lesson.seed)
        sums, votes = np.zeros(lesson.targets.shape), np.zeros((len(table), 1))
        trees = []
        for seen, judged in _splits(lesson, random):
            weights = np.bincount(lesson.covering(seen, _MOST_ROWS, random), minlength=len(table))
            grower = ExtraTreeRegressor(
                max_features=self._candidates, random_state=random.integers(2**31)
            )
            trees.append(grower.fit(table, lesson.targets, weights, check_input=False).tree_)
            sums[judged] += trees[-1].value[trees[-1].apply(table)[judged], :, 0]
            votes[judged] += 1
        sizes = [tree.node_count for tree in trees]
        self._roots = np.cumsum([0, *sizes[:-1]])
        children = np.hstack([(tree.children_left, tree.children_right) for tree in trees])
        self._children = np.where(children < 0, -1, children + self._roots.repeat(sizes))
        self._columns = np.concatenate([tree.feature for tree in trees])
        self._thresholds = np.concatenate([tree.threshold for tree in trees])
        self._values = np.concatenate([tree.value[..., 0] for tree in trees], dtype=np.float32)
        return np.where(votes, sums / np.maximum(votes, 1), lesson.targets.mean(axis=0))

    def predict(self, table: Table) -> Floats:
        nodes = np.repeat(self._roots, len(table))
        moving = np.arange(len(nodes))
        while len(moving := moving[self._children[0, nodes[moving]] >= 0]):
            at = nodes[moving]
            right = table[moving % len(table), self._columns[at]] > self._thresholds[at]
            nodes[moving] = self._children[right.astype(np.int64), at]
        total = np.zeros((len(table), self._values.shape[1]))
        for leaves in nodes.reshape(-1, len(table)):
            total += self._values[leaves]
        return total / len(self._roots)


def _splits(lesson: Lesson, random: np.random.Generator) -> Iterator[tuple[Ints, Ints]]:
    """For each tree, the rows that it may see and those that it is judged on."""
    folds, rows = lesson.folds, np.arange(len(lesson.targets))
    n_folds = folds.numbers[-1] + 1
    for _ in range(_ROUNDS):
        parts = (random.permutation(n_folds) % _PARTS)[folds.numbers]
        for part in range(_PARTS):
            seen = np.delete(rows, folds.rows[parts == part])
            judged = folds.rows[(parts == part) & folds.judged]
            yield (seen, judged) if len(seen) else (rows, rows[:0])
