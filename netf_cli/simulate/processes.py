"""The table of processes, with the parameters of Silva et al. (2022), Table 1."""

from collections.abc import Iterable
from typing import NamedTuple

from netf_cli.errors import InputError, unknown_name
from netf_cli.simulate.bivariate import CorrelatedGarch, Var
from netf_cli.simulate.counts import Inar, PoissonHmm
from netf_cli.simulate.linear import Arfima, Arima
from netf_cli.simulate.model import Model
from netf_cli.simulate.patterns import ControlCharts, CylinderBellFunnel
from netf_cli.simulate.threshold import Setar
from netf_cli.simulate.volatility import Egarch, EgarchLogVariance, Garch


class Process(NamedTuple):
    label: str
    """The paper's notation."""
    model: Model


_EGARCH = {"omega": 1e-6, "alpha": 0.1, "gamma": 0.3, "beta": 0.01}

PAPER_PROCESSES = {
    "wn": Process("WN", Arima()),
    "ar1-negative": Process("AR(1)-0.5", Arima(phi=(-0.5,))),
    "ar1-positive": Process("AR(1)0.5", Arima(phi=(0.5,))),
    "ar2": Process("AR(2)", Arima(phi=(1.5, -0.75))),
    "arima": Process("ARIMA", Arima(phi=(0.7,), d=1)),
    "arfima": Process("ARFIMA", Arfima(phi=(0.5,), d=0.4)),
    "setar": Process("SETAR", Setar(alpha=0.5, beta=-1.8, gamma=2, r=-1)),
    "hmm": Process("HMM", PoissonHmm(rates=(10, 15), transitions=((0.9, 0.1), (0.1, 0.9)))),
    "garch": Process("GARCH", Garch(omega=1e-6, alpha=0.1, beta=0.8)),
    "egarch-logvar": Process("EGARCH", EgarchLogVariance(**_EGARCH)),
    "inar": Process("INAR", Inar(alpha=0.5, rate=1)),
}

# Silva et al., arXiv 2301.02333.
_WEAK, _STRONG = ((1, 0.1), (0.1, 1.5)), ((1, 0.86), (0.86, 1.5))

MNETF_PROCESSES = {
    "ibwn": Process("iBWN", Var()),
    "cbwn": Process("cBWN", Var(noise=_STRONG)),
    "wvar": Process("wVAR", Var(intercept=(2.5, 0.5), phi=((0.2, 0.1), (0.02, 0.1)), noise=_WEAK)),
    "svar": Process("sVAR", Var(phi=((0.7, 0.3), (0.02, 0.8)), noise=_STRONG)),
    "wgarch": Process("wGARCH", CorrelatedGarch(noise=_WEAK)),
    "sgarch": Process("sGARCH", CorrelatedGarch(noise=_STRONG)),
}
_FAMILIES = {"all": PAPER_PROCESSES, "mnetf": MNETF_PROCESSES}

PROCESSES = PAPER_PROCESSES | {
    "egarch": Process("EGARCH-returns", Egarch(**_EGARCH)),
    "cbf": Process("CBF", CylinderBellFunnel()),
    "synthetic-control": Process("SyntheticControl", ControlCharts()),
    **MNETF_PROCESSES,
}


def process_name(text: str) -> str:
    """The name of the process that `text` names or labels, in any letter case.

    >>> process_name("AR(1)-0.5"), process_name("Garch")
    ('ar1-negative', 'garch')
    """
    by_label = {process.label: name for name, process in PROCESSES.items()}
    # Names come last, so that "EGARCH" means `egarch` and not the process with that label.
    spellings = by_label | {name: name for name in PROCESSES}
    names = {spelling.casefold(): name for spelling, name in spellings.items()}
    if name := names.get(text.strip().casefold()):
        return name
    raise unknown_name("process", text, [*_FAMILIES, *spellings])


def process_names(processes: str | Iterable[str]) -> list[str]:
    """Names, each once, for a list or comma-separated text, with "all" and "mnetf" spelt out."""
    names: list[str] = []
    for text in processes.split(",") if isinstance(processes, str) else processes:
        names += _FAMILIES.get(text.strip().casefold()) or [process_name(text)]
    if not names:
        raise InputError("name at least one process, or 'all'")
    return list(dict.fromkeys(names))
