"""Distances without vectors, for graphs that a few nodes split into parts, as visibility graphs.

The dot products of the nodes' vectors are the entries of S⁸, which is the term in z⁸ of the inverse
of 1 - zS. Gaussian elimination works on that matrix as on any other, with power `series` in z for
numbers, and a good `order` of the nodes keeps it about as sparse as the graph. `fronts` finds where
the factors have entries, and `elimination` computes them. Distances come from a `sweep` for each,
or from `trails` that are kept. While those are too large, a `crown` shortens the sweeps.
"""
