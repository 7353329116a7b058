"""Measures of graphs. `network` has their table."""
