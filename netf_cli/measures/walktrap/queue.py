"""The queue of merges: a tournament tree over the communities, cheapest first.

A key is one integer: a cost rounded to about 11 digits, then an index. Costs that differ only by
rounding noise therefore tie, and a tie goes to the lower index.
"""

from typing import NamedTuple

import numpy as np

from netf_cli.collection import Ints
from netf_cli.graphs.links import Nodes
from netf_cli.jit import allocating, inline, signed, unsigned

EMPTY = np.iinfo(np.int64).max
_MIN_INDEX_BITS = 16


class Queue(NamedTuple):
    tree: Ints
    """Node i holds the lesser key of nodes 2i and 2i + 1; the second half are the leaves."""
    pair: Nodes
    """Per community, the pair that it is queued for."""
    index_mask: int


@allocating
def new_queue(n_communities: int) -> Queue:
    n_leaves = 1
    while n_leaves <= n_communities:
        n_leaves *= 2
    tree = np.empty(2 * n_leaves, np.int64)
    tree[:] = EMPTY
    return Queue(tree, np.empty(n_communities, np.uint32), max(n_leaves, 1 << _MIN_INDEX_BITS) - 1)


@inline
def is_empty(queue: Queue) -> bool:
    return queue.tree[1] == EMPTY


@inline
def front(queue: Queue) -> int:
    """The community with the least key."""
    return queue.tree[1] & queue.index_mask


@inline
def key_of(queue: Queue, cost: float, index: int) -> int:
    # The bits of a float that is not negative sort as its value does.
    bits = signed(np.float64(cost).view(np.int64))
    return (bits + queue.index_mask // 2) & ~queue.index_mask | index


@inline
def requeue(queue: Queue, community: int, key: int) -> None:
    """Give a community the cost of `key`, or take it out if that is EMPTY."""
    key = key if key == EMPTY else key & ~queue.index_mask | community
    node = unsigned(len(queue.tree) // 2 + community)
    while node > 1:
        queue.tree[node] = key
        key = min(key, queue.tree[node ^ unsigned(1)])
        node >>= unsigned(1)
    queue.tree[1] = key
