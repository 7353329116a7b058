"""The parts of the default clusterer. docs/default-clusterer.md describes them as a whole."""
