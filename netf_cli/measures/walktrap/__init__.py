"""Walktrap (Pons and Latapy 2005), with the merge order and modularity curve that igraph gives.

`walk` spreads the random walks, `vectors` holds where they end, `costs` turns those into merge
costs, and `merge` joins adjacent `pairs` of communities in the order of the `queue`. Where the
`forecast` says that the vectors would be long, `cells` tries to give them in fewer entries.
"""
