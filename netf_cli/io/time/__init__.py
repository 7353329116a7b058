"""The third stage: cells to times, and times to steps and seasons."""
