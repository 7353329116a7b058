"""Seeded series from NetF's eleven processes, MNetF's six, and two labelled pattern sets."""

from netf_cli.simulate.processes import PAPER_PROCESSES, PROCESSES
from netf_cli.simulate.run import simulate, simulated_batches

__all__ = ["PAPER_PROCESSES", "PROCESSES", "simulate", "simulated_batches"]
