"""Where the marks of `trails` lie. Nodes are named by their places in the tree.

From the last place to the first, each node adds a *run* of marks to its community's trail: one for
each ancestor that is not on it yet, and then its own.
"""

from typing import NamedTuple

import numpy as np

from netf_cli.collection import Floats, Ints
from netf_cli.graphs.links import Nodes
from netf_cli.jit import allocating, signed
from netf_cli.measures.walktrap.factors.order import Tree


class Runs(NamedTuple):
    """Each array has an entry for each place."""

    community: Nodes
    scale: Floats
    """0 for a node that another stands for."""
    top: Nodes
    """The depth at which the run begins. It ends at the node's own."""
    above: Nodes
    """The member whose run has the mark above that."""
    origin: Ints
    """The number of a mark in the run, less its depth."""
    n_marks: int


@allocating
def new_runs(tree: Tree, community: Nodes, scale: Floats) -> Runs:
    n_nodes, n_marks = len(scale), 0
    top, above = np.zeros(n_nodes, np.uint32), np.zeros(n_nodes, np.uint32)
    origin, latest = np.empty(n_nodes, np.int64), np.zeros(n_nodes, np.uint32)
    for place in range(n_nodes - 1, -1, -1):
        if not scale[place]:
            continue
        shared = holder = latest[community[place]]
        if shared:  # Place 0 comes last, so it can stand for none.
            while tree.first[shared] > place:
                shared = tree.parent[shared]
            while top[holder] > tree.depth[shared]:
                holder = above[holder]
            top[place], above[place] = tree.depth[shared] + 1, holder
        origin[place], latest[community[place]] = n_marks + 1 - top[place], place
        n_marks += signed(tree.depth[place]) + 1 - top[place]
    return Runs(community, scale, top, above, origin, n_marks)
