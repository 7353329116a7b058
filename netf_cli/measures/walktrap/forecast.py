"""The work of each way to the distances, in *steps*: multiplications in one lane of the processor.

The constants are what each part was measured to cost in that unit. What all ways share is left out.
"""

from typing import NamedTuple

from netf_cli.measures.walktrap.factors.fronts import Fronts
from netf_cli.measures.walktrap.factors.order import Tree


class _Cost(NamedTuple):
    """Of one item: `near` while there are few, and `far` from `many` on, which no cache holds."""

    near: float
    far: float
    many: float

    def among(self, count: float) -> float:
        return self.near + (self.far - self.near) * min(1, count / self.many)


_TABLE_ENTRY = _Cost(0, 55, 2000)  # By the nodes.
_EDGE_AND_COLUMN = _Cost(3.5, 7, 4e6)
_MARK = _Cost(250, 1750, 400_000)
_ENTRY_ON_PATH = _Cost(50, 250, 20_000)
_PER_USE_OF_BLAS = 3e8
_PER_LINK = 50
_PER_PLANNED_NODE = 8000
_PER_TWO_NODES = 20  # Ordering by least degree, where that finds no split.
_PER_ENTRY, _PER_SWEPT_ENTRY = 500, 2000
_PER_PAIR, _PER_INVERTED_PAIR = 20, 45
_PER_ENTRY_AND_DEPTH = 30
_MOST_PER_SWEPT_PAIR = 12_000  # Where the tree is deep but narrow, sweeps end early.
_LEFT_FOR_TRAILS = 0.4  # The communities for each node, once sweeps have become dear.


def table(n_nodes: int, n_edges: int) -> float:
    per_column = _TABLE_ENTRY.among(n_nodes) * n_nodes + _EDGE_AND_COLUMN.among(n_edges) * n_edges
    return n_nodes * per_column


def products(n_nodes: int) -> float:
    return _PER_USE_OF_BLAS + n_nodes**3


def walks(n_nodes: int, n_edges: int, links_per_walk: float) -> float:
    return _PER_LINK * links_per_walk * (n_edges + 3 * n_nodes)


def least_for_factors(n_nodes: int, n_edges: int) -> float:
    """Before they are planned. Their entries are at least the edges."""
    per_edge = _PER_ENTRY + 2 * (_PER_PAIR + _PER_ENTRY_AND_DEPTH) * n_edges / n_nodes
    return _PER_PLANNED_NODE * n_nodes + per_edge * n_edges


def least_by_degree(n_nodes: int, n_edges: int) -> float:
    return _PER_TWO_NODES * n_nodes**2 + least_for_factors(n_nodes, n_edges)


def trails(tree: Tree, fronts: Fronts) -> float:
    per_entry = _PER_ENTRY + _PER_ENTRY_AND_DEPTH * tree.n_marks / len(tree.node)
    per_mark = _MARK.among(tree.n_marks)
    return _PER_PAIR * fronts.n_pairs + per_entry * len(fronts.desk) + per_mark * tree.n_marks


def sweeps(fronts: Fronts) -> float:
    per_entry = _ENTRY_ON_PATH.among(fronts.n_on_paths / (len(fronts.start) - 1))
    far = min(per_entry * fronts.n_on_paths, _MOST_PER_SWEPT_PAIR * fronts.n_pairs)
    return _PER_INVERTED_PAIR * fronts.n_pairs + _PER_SWEPT_ENTRY * len(fronts.desk) + far


def sweeps_then_trails(tree: Tree, fronts: Fronts, room: float) -> float:
    """`room` is the share of all nodes' trails that fits in memory."""
    by_trails = min(1, room / _LEFT_FOR_TRAILS)
    return by_trails * trails(tree, fronts) + (1 - by_trails) * sweeps(fronts)
