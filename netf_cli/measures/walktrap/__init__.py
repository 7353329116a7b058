"""Walktrap (Pons and Latapy 2005), with the merge order and modularity curve that igraph gives.

`merge` joins adjacent `pairs` of communities in the order of the `queue`. It asks for the distances
between communities, which `communities` gets in the cheapest of three ways: from `factors` of the
`chain`'s matrix, from a `table` of all vectors, or from a `walk` for each distance.
"""
