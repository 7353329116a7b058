"""Adaptive sampling: keep the points whose straight lines follow a series best."""
