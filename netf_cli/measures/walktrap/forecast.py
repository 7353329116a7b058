"""What vectors with an axis for each node would take, from a sample of walks.

The unit of work is the *step*: one walk following one link.
"""

from typing import NamedTuple

from netf_cli.jit import inline, routine, signed
from netf_cli.lanes import WIDTH
from netf_cli.measures.walktrap.costs import Costs
from netf_cli.measures.walktrap.pages import FULL_POOL_ENTRIES, PAGE, n_free
from netf_cli.measures.walktrap.walk import STEPS, explore

_SAMPLES, _NODES_PER_SAMPLE = 64, 512
# Walks that are repeated go one at a time, and several times for each node. That makes them this
# many times dearer at most, which the limit counts, and at least, which `cells` must beat.
_REWALK_MOST, _REWALK_LEAST = 100, 5
_ENTRY_STEPS = 70  # What an entry costs in the merges; twice that once they are far past the cache.
_MANY_ENTRIES = 2e7
# Below this many nodes, or this much work for each, `cells` cannot do better.
_FEW_NODES, _LITTLE_WORK = 1024, 1e5


class Forecast(NamedTuple):
    steps: float
    """Of the walks, given a full pool, so that a machine's memory does not move the limit."""
    fits: bool
    """Whether the pool can hold all vectors."""
    to_beat: float
    """The work of walks and merges, or 0 if it is too little for `cells` to be worth a try."""


@routine
def forecast(costs: Costs) -> Forecast:
    n_nodes = len(costs.order)
    room = n_free(costs.vectors.pages) * PAGE * WIDTH
    reach, links = float(n_nodes), float(len(costs.walk.graph.target))  # At most the whole graph.
    if not _fits(n_nodes, reach, room):
        reach, links = _sample(costs, signed(_SAMPLES))
    elif n_nodes >= _FEW_NODES:
        reach, links = _sample(costs, min(n_nodes // _NODES_PER_SAMPLE, _SAMPLES))
    fits, n_entries, steps = _fits(n_nodes, reach, room), n_nodes * reach, n_nodes * links
    work = steps * (1 if fits else _REWALK_LEAST)
    work += n_entries * _ENTRY_STEPS * (2 if n_entries > _MANY_ENTRIES else 1)
    return Forecast(
        steps * (1 if _fits(n_nodes, reach, signed(FULL_POOL_ENTRIES)) else _REWALK_MOST),
        fits,
        work if n_nodes >= _FEW_NODES and work > _LITTLE_WORK * n_nodes else 0.0,
    )


@inline
def _fits(n_nodes: int, reach: float, room: int) -> bool:
    """Each vector's newest page may be empty."""
    return n_nodes * (reach + PAGE * WIDTH) <= room


@inline
def _sample(costs: Costs, n_samples: int) -> tuple[float, float]:
    """How many nodes a walk reaches, and how many links it follows, on average."""
    reach = links = 0.0
    for sample in range(n_samples):
        first = (2 * sample + 1) * len(costs.order) // (2 * n_samples)
        reach += explore(costs.walk, costs.order[first : first + WIDTH])
        links += costs.walk.ring_links[STEPS - 1]
    return reach / n_samples, links / n_samples
