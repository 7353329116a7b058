"""Walktrap on a batch of graphs, each by the way to its distances that suits it.

Work is forecast in *steps*: multiplications in one of the processor's lanes. The constants that
begin with `_PER` are what each part was measured to cost in that unit.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from netf_cli.collection import Floats
from netf_cli.graphs import limits
from netf_cli.graphs.batch import Batch
from netf_cli.graphs.links import Nodes
from netf_cli.measures.walktrap import ways
from netf_cli.measures.walktrap.dense import dense_size
from netf_cli.measures.walktrap.factors.fronts import Fronts
from netf_cli.measures.walktrap.factors.order import Tree
from netf_cli.measures.walktrap.factors.sweep import sweep_size
from netf_cli.measures.walktrap.factors.trails import trails_size
from netf_cli.measures.walktrap.merge import Cut
from netf_cli.measures.walktrap.table import table_size
from netf_cli.parallel import scratch, scratch_budget

_FEW_NODES = 256  # Up to here, a table takes less time than the forecast would save.
_PER_TABLE_ENTRY, _PER_EDGE_AND_COLUMN = 32, 8
_PER_USE_OF_BLAS = 3e8
_PER_PLANNED_NODE = 1e4
_PER_PRODUCT = 50  # Of two series.
_PER_MARK = 1000
_PER_SWEPT_PAIR = 1200
_PER_LINK = 50
_PER_TWO_NODES = 20  # Ordering by least degree, where that finds no split.
_WORTH_A_SEARCH = 3e9
_MOST_FILL = 3  # A visibility graph's factors have at most about twice its own entries.
_BYTES_PER_ENTRY = 128
_ALWAYS_AT_HAND = 8 << 20  # Numbers, for which it is not worth asking how much memory is free.


class _Way(NamedTuple):
    steps: float
    size: int
    """The numbers that it needs room for."""
    run: Callable[[Floats], Cut]


_NO_WAY = _Way(np.inf, 0, lambda _: Cut(0, np.nan, np.empty((0, 2), np.uint32)))


def find_communities(batch: Batch, rows: Floats) -> Nodes:
    """Fill each graph's row with the count and the modularity. Returns a lone graph's merges."""
    sizes = batch.bounds[1:] - batch.bounds[:-1]
    is_small = sizes[:, 0] - 1 <= _FEW_NODES
    if len(small := is_small.nonzero()[0]):
        with scratch(8 * table_size(_FEW_NODES)) as memory:
            merges = ways.by_table(batch, small, memory.view(float), rows)
    for index in (~is_small).nonzero()[0].tolist():
        way = _cheapest(batch, index, int(sizes[index, 0]) - 1, int(sizes[index, 1]))
        with scratch(8 * way.size) as memory:
            rows[index, 0], rows[index, 1], merges = way.run(memory.view(float))
    return merges


def _cheapest(batch: Batch, index: int, n_nodes: int, n_edges: int) -> _Way:
    """Forecasts take time too, so each is made only while there is enough left to gain."""
    best = _best(_NO_WAY, _by_tables(batch, index, n_nodes, n_edges))
    least_for_factors = _PER_PLANNED_NODE * n_nodes + 5 * _PER_PRODUCT * n_edges**2 / n_nodes
    splits_in_time = False
    if best.steps > least_for_factors:
        tree, fronts = ways.plan_by_cuts(batch, index, _MOST_FILL * (n_nodes + n_edges))
        best = _best(best, _by_factors(batch, index, tree, fronts))
        splits_in_time = fronts.n_pairs < np.inf
    if best.steps > _WORTH_A_SEARCH and not (splits_in_time and best is not _NO_WAY):
        steps = _PER_LINK * ways.sample_walks(batch, index) * (n_edges + 3 * n_nodes)
        best = _best(best, [_Way(steps, 0, lambda _: ways.by_walks(batch, index))])
        if not splits_in_time and best.steps > least_for_factors + _PER_TWO_NODES * n_nodes**2:
            most_entries = min(scratch_budget() // _BYTES_PER_ENTRY, 1 << 30)
            tree, fronts = ways.plan_by_least_degree(batch, index, most_entries)
            best = _best(best, _by_factors(batch, index, tree, fronts))
    if best is _NO_WAY:
        raise limits.TooLarge(limits.TOO_MUCH_WALKING, index)
    return best


def _best(best: _Way, others: Iterable[_Way]) -> _Way:
    """The cheapest that is within the limit and fits in memory."""
    for way in others:
        is_better = way.steps < best.steps and way.steps <= limits.MAX_WALK_STEPS
        if is_better and (way.size < _ALWAYS_AT_HAND or 8 * way.size <= scratch_budget()):
            best = way
    return best


def _by_tables(batch: Batch, index: int, n_nodes: int, n_edges: int) -> Iterator[_Way]:
    def by_table(memory: Floats) -> Cut:
        rows = np.zeros((index + 1, 2))
        merges = ways.by_table(batch, np.array([index]), memory, rows)
        return Cut(rows[index, 0], rows[index, 1], merges)

    steps = n_nodes * (_PER_TABLE_ENTRY * n_nodes + _PER_EDGE_AND_COLUMN * n_edges)
    yield _Way(steps, table_size(n_nodes), by_table)
    steps = n_nodes**3
    yield _Way(
        _PER_USE_OF_BLAS + steps, dense_size(n_nodes), partial(ways.by_products, batch, index)
    )


def _by_factors(batch: Batch, index: int, tree: Tree, fronts: Fronts) -> Iterator[_Way]:
    plan = batch, index, tree, fronts
    yield _Way(_PER_SWEPT_PAIR * fronts.n_pairs, sweep_size(fronts), partial(ways.by_sweeps, *plan))
    if tree.n_marks < np.iinfo(np.uint32).max:
        n_products = fronts.n_pairs / 2 + len(fronts.desk) * tree.n_marks / len(tree.node)
        steps = _PER_PRODUCT * n_products + _PER_MARK * tree.n_marks
        yield _Way(steps, trails_size(tree, fronts), partial(ways.by_trails, *plan))
