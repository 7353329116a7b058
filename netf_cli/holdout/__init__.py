"""Honest scores: which series may test which, and what the answers are worth."""
