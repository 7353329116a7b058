"""The distance between two communities, by a sweep up the tree from their members.

With x positive at the members of one and negative at those of the other, the squared distance is
xᵀ S⁸ x. Each node in turn adds its own part of that, and sends its amount on to its front. Once all
that is left lies in one column, whose nodes are all linked, the inverse gives the rest. A
`crown`, if there is one, gives it sooner.

A subtree that lies in one community always sends the same. Its root is *whole* from then on: it
stands for the subtree in the community's list, and gets the factors of one node with that effect.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from netf_cli import lanes
from netf_cli.collection import Floats, Ints
from netf_cli.graphs.links import Nodes
from netf_cli.jit import allocating, inline, routine, signed, unsigned
from netf_cli.lanes import WIDTH, load, mirrored, splat, store
from netf_cli.measures.walktrap.chain import Chain, apart
from netf_cli.measures.walktrap.factors.crown import (
    Crown,
    among_parked,
    lowest_anchor,
    no_crown,
    park,
)
from netf_cli.measures.walktrap.factors.elimination import factors_size, invert, room_to_work
from netf_cli.measures.walktrap.factors.fronts import Fronts, Rising
from netf_cli.measures.walktrap.factors.order import Tree
from netf_cli.measures.walktrap.factors.series import LAST, Series, lowered, times

# How much to fetch ahead: members of a community, entries of a column, and entries beyond it.
_FIRST_MEMBERS, _FIRST_ENTRIES, _AHEAD = 4, 6, 32
_NODE = np.dtype(
    [
        ("scale", "f8"),
        ("share", "f8"),  # In the sweep at hand, its community's; otherwise 0.
        ("start", "u4"),
        ("stop", "u4"),  # Of its column.
        ("parent", "u4"),
        ("first", "u4"),  # Of its subtree.
        ("next", "u4"),  # In its community's list.
        ("whole", "?"),
    ],
    align=True,
)


class Sweep(NamedTuple):
    factors: Floats
    inverse: Floats
    entry_node: Nodes
    desk: Nodes
    nodes: NDArray[Any]
    """By place."""
    head: Nodes
    """Per community, the first of its list, in which places rise up to the number of nodes."""
    listed: Nodes
    """Scratch: two communities' lists as one."""
    amounts: Floats
    """Per desk, a series. All are zero between sweeps."""
    seated: Nodes
    """Scratch: per desk, the node whose amount it holds."""
    chosen: Nodes
    """Scratch: some entries of one column."""
    n_products: Ints
    """One number: the products of series that the sweeps have taken."""
    crown: Crown


def sweep_size(fronts: Fronts) -> int:
    """The numbers that `new_sweep` needs room for, beside the factors."""
    return factors_size(fronts) + room_to_work(fronts.n_desks)


@allocating
def new_sweep(
    chain: Chain, tree: Tree, fronts: Fronts, factors: Floats, memory: Floats, squares: Floats
) -> Sweep:
    """`squares` gets each edge's squared distance."""
    n_nodes, size = len(tree.node), len(factors)
    nodes, head = np.empty(n_nodes + 1, _NODE), np.empty(n_nodes, np.uint32)
    for place in range(n_nodes):
        node, head[tree.node[place]] = nodes[place], place
        node.scale, node.share, node.whole = chain.scale[tree.node[place]], 0.0, False
        node.start, node.stop = fronts.start[place], fronts.start[place + 1]
        node.parent, node.first, node.next = tree.parent[place], tree.first[place], n_nodes
    nodes[n_nodes].first = 0
    sweep = Sweep(
        factors,
        memory[:size],
        fronts.node,
        fronts.desk,
        nodes,
        head,
        np.empty(n_nodes + 1, np.uint32),
        lanes.aligned(np.zeros((fronts.n_desks + 1) * WIDTH, np.float64)),
        np.zeros(fronts.n_desks, np.uint32),
        np.empty(fronts.n_desks, np.uint32),
        np.zeros(1, np.int64),
        no_crown(memory),
    )
    invert(fronts, factors, sweep.inverse, memory[size:])
    _fill_squares(sweep, fronts.rising, squares)
    return sweep


@routine
def _fill_squares(sweep: Sweep, rising: Rising, squares: Floats) -> None:
    inverse, entry_at = sweep.inverse, sweep.seated
    for place in range(len(sweep.nodes) - 1):
        node = sweep.nodes[place]
        own = node.scale**2 * inverse[unsigned(node.start * WIDTH + LAST)]
        for entry in range(node.start, node.stop):
            entry_at[sweep.desk[entry]] = entry
        for edge in rising.edge[rising.start[place] : rising.start[place + 1]]:
            other = sweep.nodes[rising.ancestor[edge]]
            both = own + other.scale**2 * inverse[unsigned(other.start * WIDTH + LAST)]
            walks = inverse[unsigned(entry_at[sweep.desk[other.start]] * WIDTH + LAST)]
            squares[edge] = apart(both, node.scale * other.scale * walks)


@inline
def separation(
    sweep: Sweep, one: np.uint32, size: float, other: np.uint32, other_size: float
) -> float:
    nodes, listed = sweep.nodes, sweep.listed
    n_listed = _list_both(sweep, one, other_size, other, -size)
    end = len(nodes) - 1
    anchor = lowest_anchor(sweep.crown, listed[:n_listed], end)
    place, n_passed, n_parked, square = listed[0], 0, 0, splat(0.0)
    while place != end:
        node = nodes[place]
        n_passed += place == listed[unsigned(n_passed)]
        following = listed[unsigned(n_passed)]
        is_below_all = (node.first <= listed[0]) & (nodes[following].first <= place)
        if anchor <= place and node.first <= anchor and not node.whole:
            low, own = _take(sweep, node, node.share, sweep.inverse)
            n_parked, square = park(sweep.crown, n_parked, place, low), square + own
        elif is_below_all and not node.whole and _n_in_front(sweep, node) == n_listed - n_passed:
            square += _rest(sweep, node)
            break
        else:
            square += _send(sweep, node, node.share)
        place = min(node.parent, following)
    for place in listed[:n_listed]:
        nodes[place].share = 0.0
    sweep.n_products[0] += n_parked * n_parked // 2
    between = among_parked(sweep.crown, signed(n_parked)) if n_parked else 0.0
    return max(lanes.total(square) + between, 0.0)


@allocating
def with_crown(sweep: Sweep, crown: Crown) -> Sweep:
    return Sweep(*sweep[:-1], crown)


@inline
def join(sweep: Sweep, kept: np.uint32, gone: np.uint32) -> None:
    nodes, listed = sweep.nodes, sweep.listed
    n_kept = 0
    for index in range(_list_both(sweep, kept, 0.0, gone, 0.0)):
        place = listed[unsigned(n_kept)] = listed[unsigned(index)]
        node, covered, n_before = nodes[place], signed(place), n_kept
        while n_before and _is_next_child(sweep, listed[unsigned(n_before - 1)], place, covered):
            n_before -= 1
            covered = signed(nodes[listed[unsigned(n_before)]].first)
        if n_before < n_kept and covered == node.first:
            _make_whole(sweep, listed[n_before : n_kept + 1])
            listed[unsigned(n_before)], n_kept = place, n_before
        n_kept += 1
    sweep.head[kept], sweep.head[gone], listed[n_kept] = listed[0], len(nodes) - 1, len(nodes) - 1
    for index in range(n_kept):
        nodes[listed[index]].next = listed[index + 1]


@allocating
def members(sweep: Sweep) -> tuple[Nodes, Floats]:
    """Per place, the community that lists it, and its scale: 0 below a whole node."""
    end = len(sweep.head)
    community, scale = np.zeros(end, np.uint32), np.zeros(end, np.float64)
    for own, place in enumerate(sweep.head):
        while place != end:
            community[place], scale[place] = own, sweep.nodes[place].scale
            place = sweep.nodes[place].next
    return community, scale


@routine
def prefetch_coming(sweep: Sweep, coming: Nodes) -> None:
    """Each community's first members, and the front of the last of those. It changes `coming`."""
    nodes, end = sweep.nodes, len(sweep.nodes) - 1
    for community in coming:
        lanes.prefetch(sweep.head, community)
    for index in range(len(coming)):
        coming[index] = sweep.head[coming[index]]
        lanes.prefetch(nodes, coming[index])
        lanes.prefetch(nodes, coming[index] + 2)
    for _ in range(_FIRST_MEMBERS):
        for index in range(len(coming)):
            node = nodes[coming[index]]
            _prefetch_column(sweep, sweep.factors, node)
            coming[index] = node.next if node.next != end else coming[index]
            lanes.prefetch(nodes, coming[index])
    for place in coming:
        for entry in range(np.uint32(nodes[place].start + 1), nodes[place].stop):
            lanes.prefetch(nodes, sweep.entry_node[entry])
    for place in coming:
        for entry in range(np.uint32(nodes[place].start + 1), nodes[place].stop):
            _prefetch_column(sweep, sweep.inverse, nodes[sweep.entry_node[entry]])


@inline
def _prefetch_column(sweep: Sweep, series: Floats, node: Any) -> None:
    lanes.prefetch(sweep.desk, node.start)
    lanes.prefetch(sweep.entry_node, node.start)
    for entry in range(_FIRST_ENTRIES):
        lanes.prefetch(series, (node.start + entry) * WIDTH)


@inline
def _is_next_child(sweep: Sweep, place: np.uint32, parent: np.uint32, covered: int) -> bool:
    """Whether this is a child that stands for all of its subtree, and that ends at `covered`."""
    node = sweep.nodes[place]
    return (place + 1 == covered) & (node.parent == parent) & (node.whole | (node.first == place))


@inline
def _list_both(
    sweep: Sweep, one: np.uint32, share: float, other: np.uint32, other_share: float
) -> int:
    """List the members of both in order, and give them their shares. Returns how many they are."""
    left, right, n_listed = sweep.head[one], sweep.head[other], 0
    while left != right:
        is_left = left < right
        place = sweep.listed[unsigned(n_listed)] = min(left, right)
        node = sweep.nodes[place]
        node.share = share if is_left else other_share
        _prefetch_column(sweep, sweep.factors, node)
        left, right = (node.next if is_left else left), (right if is_left else node.next)
        n_listed += 1
    sweep.listed[n_listed] = left
    return n_listed


@inline
def _n_in_front(sweep: Sweep, node: Any) -> int:
    count = 0
    for entry in range(np.uint32(node.start + 1), node.stop):
        count += sweep.nodes[sweep.entry_node[entry]].share != 0.0
    return count


@inline
def _send(sweep: Sweep, node: Any, share: float) -> Series:
    """Send a node's amount to its front. Returns its part of the square, as the sum of lanes."""
    amounts, factors = sweep.amounts, sweep.factors
    if node.whole:
        for entry in range(np.uint32(node.start + 1), node.stop):
            at = sweep.desk[entry] * WIDTH
            store(amounts, at, load(amounts, at) + splat(share) * load(factors, entry * WIDTH))
        return splat(share * share) * load(factors, node.start * WIDTH)
    low, square = _take(sweep, node, share, factors)
    sweep.n_products[0] += node.stop - node.start
    for entry in range(np.uint32(node.start + 1), node.stop):
        at = sweep.desk[entry] * WIDTH
        lanes.prefetch(factors, (entry + _AHEAD) * WIDTH)
        store(amounts, at, load(amounts, at) + times(low, factors, entry))
    return square


@inline
def _take(sweep: Sweep, node: Any, share: float, walks: Floats) -> tuple[Series, Series]:
    """Clear a node's desk. Returns its amount u, and the term in z⁸ of u² (1 + its `walks`)."""
    at, constant = sweep.desk[node.start] * WIDTH, share * node.scale
    high = load(sweep.amounts, at)
    store(sweep.amounts, at, splat(0.0))
    low = lowered(high, constant)
    square = mirrored(low) * (high + times(low, walks, node.start))
    return low, square + lowered(splat(0.0), constant * lanes.lane(high, LAST))


@inline
def _rest(sweep: Sweep, top: Any) -> Series:
    """The part of the square that the nodes of one column have, alone and in pairs."""
    amounts, square = sweep.amounts, splat(0.0)
    for entry in range(top.start, top.stop):
        _prefetch_column(sweep, sweep.inverse, sweep.nodes[sweep.entry_node[entry]])
    for entry in range(top.start, top.stop):
        node = sweep.nodes[sweep.entry_node[entry]]
        low, own = _take(sweep, node, node.share, sweep.inverse)
        store(amounts, sweep.desk[entry] * WIDTH, mirrored(low))
        sweep.seated[sweep.desk[entry]] = sweep.entry_node[entry]
        square += own
    for entry in range(top.start, top.stop):
        node = sweep.nodes[sweep.entry_node[entry]]
        low = mirrored(load(amounts, sweep.desk[entry] * WIDTH))
        if lanes.any_bit(low):
            n_chosen = _choose_seated(sweep, node)
            sweep.n_products[0] += n_chosen
            for pair in sweep.chosen[:n_chosen]:
                far = load(amounts, sweep.desk[pair] * WIDTH)
                square += times(low + low, sweep.inverse, pair) * far
    for entry in range(top.start, top.stop):
        store(amounts, sweep.desk[entry] * WIDTH, splat(0.0))
    return square


@inline
def _choose_seated(sweep: Sweep, node: Any) -> int:
    """List and fetch the entries of a node's front that have an amount. Returns how many."""
    n_chosen = 0
    for entry in range(np.uint32(node.start + 1), node.stop):
        is_seated = sweep.seated[sweep.desk[entry]] == sweep.entry_node[entry]
        sweep.chosen[unsigned(n_chosen)] = entry
        lanes.prefetch(sweep.inverse, entry * WIDTH * is_seated)
        n_chosen += is_seated
    return n_chosen


@inline
def _make_whole(sweep: Sweep, places: Nodes) -> None:
    """`places` are a node's children, which stand for their subtrees, and then the node."""
    square = splat(0.0)
    for place in places:
        square += _send(sweep, sweep.nodes[place], 1.0)
    node = sweep.nodes[places[-1]]
    for entry in range(np.uint32(node.start + 1), node.stop):
        at = sweep.desk[entry] * WIDTH
        store(sweep.factors, entry * WIDTH, load(sweep.amounts, at))
        store(sweep.amounts, at, splat(0.0))
    store(sweep.factors, node.start * WIDTH, mirrored(lowered(splat(0.0), lanes.total(square))))
    node.scale, node.whole = 1.0, True
