"""The distances by name. A new one is a file with a `Distance`, and a line in this table."""

from typing import TYPE_CHECKING

from netf_cli.registry import Registry

if TYPE_CHECKING:
    from netf_cli.distances.distance import Distance

DISTANCES: "Registry[Distance]" = Registry(
    "distance",
    __name__,
    {
        "dtw": ".warping:DTW",
        "ed": ".euclidean:ED",
        "dft": ".fourier:DFT",
        "dft-pla": ".fourier:DFT_PLA",
        "sbd": ".shape:SBD",
    },
)
