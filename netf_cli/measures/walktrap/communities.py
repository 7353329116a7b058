"""Walktrap on a batch of graphs, each by the way to its distances that is forecast to be cheapest.

The unit of work is the *step*: one multiplication in one of the processor's lanes. The other
constants here are what each part was measured to cost in that unit.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from netf_cli.collection import Floats
from netf_cli.graphs import limits
from netf_cli.graphs.batch import Batch
from netf_cli.graphs.links import Nodes
from netf_cli.measures.walktrap import ways
from netf_cli.measures.walktrap.dense import dense_size
from netf_cli.measures.walktrap.factors.sweep import sweep_size
from netf_cli.measures.walktrap.factors.trails import trails_size
from netf_cli.measures.walktrap.merge import Cut
from netf_cli.measures.walktrap.table import table_size
from netf_cli.parallel import scratch, scratch_budget

_PER_TABLE_ENTRY, _PER_EDGE_AND_COLUMN = 32, 8
_PER_PLAN, _PER_PLANNED_NODE = 1e6, 1e4
_PER_PRODUCT = 50  # Of two series.
_PER_MARK = 1000
_PER_SWEPT_PAIR = 1200
_PER_LINK = 50
_PER_DENSE_PRODUCT, _TO_LOAD_BLAS = 1, 3e8
_FILL = 3  # A visibility graph's factors have at most about twice its entries.
_ALWAYS_AT_HAND = 8 << 20  # Numbers, for which it is not worth asking how much memory is free.


class _Way(NamedTuple):
    steps: float
    size: int
    """The numbers that it needs room for."""
    run: Callable[[Floats], Cut]


def find_communities(batch: Batch, rows: Floats) -> Nodes:
    """Fill each graph's row with the count and the modularity. Returns a lone graph's merges."""
    n_nodes, n_edges = (np.diff(batch.bounds, axis=0) - [1, 0]).T
    others = np.minimum(_least_factor_steps(n_nodes, n_edges), _dense_steps(n_nodes))
    is_small = (_table_steps(n_nodes, n_edges) < others) & (table_size(n_nodes) < _ALWAYS_AT_HAND)
    if is_small.any():
        with scratch(8 * table_size(n_nodes[is_small].max())) as memory:
            merges = ways.by_table(batch, np.flatnonzero(is_small), memory.view(float), rows)
    for index in np.flatnonzero(~is_small).tolist():
        way = _cheapest(batch, index, int(n_nodes[index]), int(n_edges[index]))
        with scratch(8 * way.size) as memory:
            rows[index, 0], rows[index, 1], merges = way.run(memory.view(float))
    return merges


def _table_steps(n_nodes: Any, n_edges: Any) -> Any:
    return 1.0 * n_nodes * (_PER_TABLE_ENTRY * n_nodes + _PER_EDGE_AND_COLUMN * n_edges)


def _dense_steps(n_nodes: Any) -> Any:
    return _TO_LOAD_BLAS + _PER_DENSE_PRODUCT * (1.0 * n_nodes) ** 3


def _least_factor_steps(n_nodes: Any, n_edges: Any) -> Any:
    """Even if elimination added no entry."""
    return _PER_PLAN + _PER_PLANNED_NODE * n_nodes + 5.0 * _PER_PRODUCT * n_edges**2 / n_nodes


def _cheapest(batch: Batch, index: int, n_nodes: int, n_edges: int) -> _Way:
    table = _Way(
        _table_steps(n_nodes, n_edges), table_size(n_nodes), partial(_by_table, batch, index)
    )
    dense = _Way(
        _dense_steps(n_nodes), dense_size(n_nodes), partial(ways.by_products, batch, index)
    )
    found = list(filter(_is_possible, [table, dense]))
    to_beat = min((way.steps for way in found), default=limits.MAX_WALK_STEPS)
    if to_beat > _least_factor_steps(n_nodes, n_edges):
        found += filter(_is_possible, _by_factors(batch, index, n_nodes + n_edges, to_beat))
    if not found:
        steps = _PER_LINK * ways.sample_walks(batch, index) * (n_edges + 3 * n_nodes)
        found += filter(_is_possible, [_Way(steps, 0, lambda _: ways.by_walks(batch, index))])
    if not found:
        raise limits.TooLarge(limits.TOO_MUCH_WALKING, index)
    return min(found, key=lambda way: way.steps)


def _is_possible(way: _Way) -> bool:
    fits = way.size < _ALWAYS_AT_HAND or 8 * way.size <= scratch_budget()
    return fits and way.steps <= limits.MAX_WALK_STEPS


def _by_table(batch: Batch, index: int, memory: Floats) -> Cut:
    rows = np.zeros((index + 1, 2))
    merges = ways.by_table(batch, np.array([index]), memory, rows)
    return Cut(rows[index, 0], rows[index, 1], merges)


def _by_factors(batch: Batch, index: int, n_entries: int, to_beat: float) -> Iterator[_Way]:
    most_pairs = to_beat / _PER_PRODUCT
    tree, fronts = ways.plan_factors(batch, index, True, _FILL * n_entries, most_pairs)
    if fronts.n_pairs == np.inf:
        tree, fronts = ways.plan_factors(batch, index, False, scratch_budget() // 128, most_pairs)
    n_products = fronts.n_pairs / 2 + len(fronts.desk) * tree.n_marks / len(tree.node)
    plan = batch, index, tree, fronts
    yield _Way(_PER_SWEPT_PAIR * fronts.n_pairs, sweep_size(fronts), partial(ways.by_sweeps, *plan))
    steps = _PER_PRODUCT * n_products + _PER_MARK * tree.n_marks
    yield _Way(steps, trails_size(tree, fronts), partial(ways.by_trails, *plan))
