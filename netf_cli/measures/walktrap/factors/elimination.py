"""Gaussian elimination of 1 - zS, and its inverse where the factors have entries.

Each entry is a high series that counts walks between two nodes, so nothing is ever subtracted. In
a node's column, the *factors* count the walks from it that stay among its descendants and itself,
until they end at itself or step to the ancestor in question. The *inverse* counts all walks.
"""

from numba.extending import register_jitable

from netf_cli.collection import Floats
from netf_cli.jit import inline, routine, signed, unsigned
from netf_cli.lanes import WIDTH, load, splat, store
from netf_cli.lanes.blocks import outer_plus, slanted_sum, zeros
from netf_cli.measures.walktrap.chain import Chain
from netf_cli.measures.walktrap.factors.fronts import Fronts
from netf_cli.measures.walktrap.factors.order import Tree
from netf_cli.measures.walktrap.factors.series import lowered, repeated, times


@register_jitable
def factors_size(fronts: Fronts) -> int:
    """The numbers in the factors, and in the inverse."""
    return len(fronts.desk) * WIDTH


@register_jitable
def room_to_work(n_desks: int) -> int:
    """The numbers in a *triangle*, which has a series for each two desks, and one for each desk."""
    return n_desks * (n_desks + 1) // 2 * WIDTH + n_desks


@inline
def _row(desk: int) -> int:
    """Where a desk's pairs with the desks up to itself begin."""
    return signed(desk) * (signed(desk) + 1) >> 1


@inline
def _between(desk: int, other: int) -> int:
    return _row(max(desk, other)) + signed(min(desk, other))


@routine
def eliminate(chain: Chain, tree: Tree, fronts: Fronts, factors: Floats, triangle: Floats) -> None:
    """Fill in the factors. The triangle collects the walks through eliminated nodes."""
    desk, rising = fronts.desk, fronts.rising
    for at in range(room_to_work(fronts.n_desks)):
        triangle[unsigned(at)] = 0.0
    step_to = triangle[_row(signed(fronts.n_desks)) * WIDTH :]
    for node in range(len(tree.node)):
        first, stop = fronts.start[node], fronts.start[node + 1]
        step_to[desk[first]] = chain.stay[tree.node[node]]
        for edge in rising.edge[rising.start[node] : rising.start[node + 1]]:
            far = desk[fronts.start[rising.ancestor[edge]]]
            step_to[far] = chain.edges.weight[edge]
        for entry in range(first, stop):
            at, step = _between(desk[first], desk[entry]) * WIDTH, step_to[desk[entry]]
            store(factors, entry * WIDTH, load(triangle, at) + lowered(splat(0.0), step))
            store(triangle, at, splat(0.0))
            step_to[desk[entry]] = 0.0
        _link_front(fronts, factors, triangle, signed(first), signed(stop))


@inline
def _link_front(fronts: Fronts, factors: Floats, triangle: Floats, first: int, stop: int) -> None:
    """The column comes with the walks that never return to its node, and gets those that do."""
    returning = repeated(load(factors, first * WIDTH))
    store(factors, first * WIDTH, returning)
    for entry in range(stop - 1, first, -1):
        leaving = times(lowered(returning, 1.0), factors, entry)
        low, row = lowered(leaving, 0.0), _row(fronts.desk[unsigned(entry)])
        for other in range(unsigned(first + 1), unsigned(entry + 1)):
            at = (row + fronts.desk[other]) * WIDTH
            store(triangle, at, load(triangle, at) + times(low, factors, signed(other)))
        store(factors, entry * WIDTH, leaving)


@routine
def invert(fronts: Fronts, factors: Floats, inverse: Floats, triangle: Floats) -> None:
    """Fill in the inverse, from the root down (Takahashi et al. 1973). The triangle has it too."""
    desk = fronts.desk
    for node in range(len(fronts.start) - 2, -1, -1):
        first, stop = signed(fronts.start[node]), signed(fronts.start[node + 1])
        for entry in range(first + 1, stop):
            own, row = load(factors, entry * WIDTH), _row(desk[unsigned(entry)])
            low = lowered(own, 0.0)
            onward = outer_plus(own, load(triangle, (row + desk[unsigned(entry)]) * WIDTH), zeros())
            for other in range(unsigned(first + 1), unsigned(entry)):
                pair, at = row + desk[other], signed(other) * WIDTH
                onward = outer_plus(load(factors, at), load(triangle, pair * WIDTH), onward)
                store(inverse, at, load(inverse, at) + times(low, triangle, pair))
            store(inverse, entry * WIDTH, own + lowered(slanted_sum(onward), 0.0))
        returning, own_desk = load(factors, first * WIDTH), desk[unsigned(first)]
        for entry in range(first + 1, stop):
            walks = load(inverse, entry * WIDTH)
            store(triangle, _between(own_desk, desk[unsigned(entry)]) * WIDTH, walks)
            returning += times(lowered(walks, 0.0), factors, entry)
        store(inverse, first * WIDTH, returning)
        store(triangle, _between(own_desk, own_desk) * WIDTH, returning)
