"""Walktrap on a batch of graphs, each by the way to its distances that suits it."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from netf_cli.collection import Floats
from netf_cli.graphs import limits
from netf_cli.graphs.batch import Batch
from netf_cli.graphs.links import Nodes
from netf_cli.measures.walktrap import forecast, ways
from netf_cli.measures.walktrap.dense import dense_size
from netf_cli.measures.walktrap.factors.elimination import factors_size
from netf_cli.measures.walktrap.factors.fronts import Fronts
from netf_cli.measures.walktrap.factors.laying import trails_size
from netf_cli.measures.walktrap.factors.order import Tree
from netf_cli.measures.walktrap.factors.sweep import sweep_size
from netf_cli.measures.walktrap.merge import Cut
from netf_cli.measures.walktrap.table import table_size
from netf_cli.parallel import scratch, scratch_budget

_FEW_NODES = 320  # Up to here, a table takes less time than the forecast would save.
_WORTH_A_SEARCH = 3e9  # Steps.
_MOST_FILL = 3  # A visibility graph's factors have at most about twice its own entries.
_NUMBERS_PER_ENTRY = 16
_MIB = 2**20 // 8  # Sizes count numbers.
_ALWAYS_AT_HAND = 64 * _MIB  # It is not worth asking whether so much memory is free.
_MOST_FOR_ALL_TRAILS = 256 * _MIB  # Past this, the memory costs more than the first sweeps do.
_MOST_FOR_TRAILS = 4608 * _MIB


class _Graph(NamedTuple):
    batch: Batch
    place: int
    n_nodes: int
    n_edges: int
    room: Callable[[], int]
    """The numbers that a way may take. It is read once, so that one made to fit still does."""


class _Way(NamedTuple):
    steps: float
    size: int
    """The numbers that it needs room for."""
    run: Callable[[Floats], Cut]


def find_communities(batch: Batch, rows: Floats) -> Nodes:
    """Fill each graph's row with the count and the modularity. Returns a lone graph's merges."""
    sizes = batch.bounds[1:] - batch.bounds[:-1]
    is_small = sizes[:, 0] - 1 <= _FEW_NODES
    if len(small := is_small.nonzero()[0]):
        with scratch(8 * table_size(_FEW_NODES)) as memory:
            cut = ways.by_table(batch, small, rows, memory.view(float))
    for index in (~is_small).nonzero()[0].tolist():
        room = cache(lambda: scratch_budget() // 8)
        graph = _Graph(batch, index, int(sizes[index, 0]) - 1, int(sizes[index, 1]), room)
        way = min(_open_ways(graph, rows), key=lambda way: way.steps, default=None)
        if way is None:
            raise limits.TooLarge(limits.TOO_MUCH_WALKING, index)
        with scratch(8 * way.size) as memory:
            cut = way.run(memory.view(float))
        rows[index] = cut[:2]
    return cut.merges


def _open_ways(graph: _Graph, rows: Floats) -> list[_Way]:
    """Forecasts take time too, so each is made only while there is enough left to gain."""
    batch, index, n_nodes, n_edges, room = graph
    found = _within_limits(graph, _by_tables(graph, rows))

    def all_take_over(steps: float) -> bool:
        return all(way.steps > steps for way in found)

    if not all_take_over(forecast.least_for_factors(n_nodes, n_edges)):
        return found
    tree, fronts = ways.plan_by_cuts(batch, index, _MOST_FILL * (n_nodes + n_edges))
    if fronts.is_complete:
        found += _within_limits(graph, _by_factors(graph, tree, fronts))
        return found or _within_limits(graph, _by_walks(graph))
    if all_take_over(_WORTH_A_SEARCH):
        found += _within_limits(graph, _by_walks(graph))
    if all_take_over(_WORTH_A_SEARCH + forecast.least_by_degree(n_nodes, n_edges)):
        most_entries = min(room() // _NUMBERS_PER_ENTRY, 1 << 30)
        tree, fronts = ways.plan_by_least_degree(batch, index, most_entries)
        if fronts.is_complete:
            found += _within_limits(graph, _by_factors(graph, tree, fronts))
    return found


def _within_limits(graph: _Graph, offered: Iterable[_Way]) -> list[_Way]:
    return [
        way
        for way in offered
        if way.steps <= limits.MAX_WALK_STEPS
        and (way.size < _ALWAYS_AT_HAND or way.size <= graph.room())
    ]


def _by_tables(graph: _Graph, rows: Floats) -> Iterator[_Way]:
    batch, index, n_nodes, n_edges, _ = graph
    run = partial(ways.by_table, batch, np.array([index]), rows)
    yield _Way(forecast.table(n_nodes, n_edges), table_size(n_nodes), run)
    run = partial(ways.by_products, batch, index)
    yield _Way(forecast.products(n_nodes), dense_size(n_nodes), run)


def _by_walks(graph: _Graph) -> Iterator[_Way]:
    batch, index, n_nodes, n_edges, _ = graph
    steps = forecast.walks(n_nodes, n_edges, ways.sample_walks(batch, index))
    yield _Way(steps, 0, lambda _: ways.by_walks(batch, index))


def _by_factors(graph: _Graph, tree: Tree, fronts: Fronts) -> Iterator[_Way]:
    run = partial(ways.by_factors, graph.batch, graph.place, tree, fronts)
    sweeps_first, trails_only = partial(run, True), partial(run, False)
    factors, sweeps = factors_size(fronts), sweep_size(fronts)
    trails = trails_size(fronts.n_desks, tree.n_marks)
    yield _Way(forecast.sweeps(fronts), factors + sweeps, sweeps_first)
    if trails <= _MOST_FOR_ALL_TRAILS:
        yield _Way(forecast.trails(tree, fronts), factors + max(trails, sweeps), trails_only)
    else:
        later = max(sweeps, min(trails, _MOST_FOR_TRAILS, graph.room() - factors))
        steps = forecast.sweeps_then_trails(tree, fronts, later / trails)
        yield _Way(steps, factors + later, sweeps_first)
