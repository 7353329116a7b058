"""Walktrap (Pons and Latapy 2005), with the merge order and modularity curve that igraph gives.

`merge` joins adjacent `pairs` of communities in the order of the `queue`. It asks for the distances
between communities, and `communities` chooses among five `ways` to those: a `table` of all
vectors, made by walks or by `dense` products; sweeps or trails through `factors` of the `chain`'s
matrix; or, failing those, a `walk` for each distance.
"""
