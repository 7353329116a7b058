"""The `table` of all vectors by products of full matrices, for graphs that are nearly complete."""

import numpy as np

from netf_cli.collection import Floats
from netf_cli.measures.walktrap.chain import Chain
from netf_cli.measures.walktrap.table import Table, width_of
from netf_cli.parallel import repeatable_algebra


def dense_size(n_nodes: int) -> int:
    """The numbers that `dense_table` needs room for."""
    return 2 * n_nodes * width_of(n_nodes)


def dense_table(chain: Chain, memory: Floats) -> tuple[Table, Floats]:
    """The table, and the dot product of each two of its rows."""
    n_nodes, (start, target, entry) = len(chain.stay), chain.edges
    width = width_of(n_nodes)
    rows, spare = memory[: 2 * n_nodes * width].reshape(2, n_nodes, width)
    rows[:] = 0.0
    for node in range(n_nodes):
        own = slice(start[node], start[node + 1])
        rows[node, target[own]] = rows[target[own], node] = entry[own]
    np.fill_diagonal(rows, chain.stay)
    matrix, product = rows[:, :n_nodes], spare[:, :n_nodes]
    with repeatable_algebra():  # BLAS needs half the work for a matrix times its own transpose.
        np.matmul(matrix, matrix.T, out=product)
        np.matmul(product, product.T, out=matrix)
        matrix *= chain.scale[:, None]
        np.matmul(matrix, matrix.T, out=product)
    return Table(rows.ravel(), width, width), spare
