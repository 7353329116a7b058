"""Time netf beside its peers: `python -m benchmarks [--only TEXT] [--seed N] [--out FILE]`."""

import argparse
import compileall
import os
import pkgutil
import sys
from importlib import import_module
from pathlib import Path

# Set before NumPy and Numba load, and inherited by commands, so that each side has one core.
for library in ("OMP", "OPENBLAS", "MKL", "NUMBA", "RAYON"):
    os.environ[f"{library}_NUM_THREADS"] = "1"


def main() -> int:
    import pandas as pd

    from benchmarks.measure import measure

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--only", nargs="+", default=[""], help="cases that have one of these texts"
    )
    parser.add_argument("--seed", type=int, default=0, help="for simulated series and samples")
    parser.add_argument("--out", type=Path, default=Path("netf-out/benchmarks.csv"))
    options = parser.parse_args()

    # pip did so for the peers. Under PYTHONDONTWRITEBYTECODE, our commands would each do it anew.
    compileall.compile_dir(Path(__file__).parents[1] / "netf_cli", quiet=1)
    rows = []
    for module in pkgutil.iter_modules([str(Path(__file__).with_name("cases"))]):
        for case in import_module(f"benchmarks.cases.{module.name}").cases():
            title = f"{module.name}: {case.work}: {case.data}: {case.via}"
            if any(text in title for text in options.only):
                print(title, end=" ", file=sys.stderr, flush=True)
                row = measure(case, options.seed)
                print(f"{row['ratio']:.1f}×" if row else "has no data", file=sys.stderr)
                rows += [row] if row else []
    if not rows:
        parser.error("no case ran")

    cases = pd.DataFrame(rows).sort_values("ratio")
    options.out.parent.mkdir(parents=True, exist_ok=True)
    cases.to_csv(options.out, index=False, float_format="%.4g")
    works = cases.groupby(["work", "via", "peer"], as_index=False).agg(
        cases=("ratio", "size"),
        geometric_mean=("ratio", lambda ratios: ratios.prod() ** (1 / len(ratios))),
        worst=("ratio", "min"),
        best=("ratio", "max"),
        peak_mib=("peak_mib", "max"),
        agree=("agree", "all"),
    )
    for table in (cases, works.sort_values("geometric_mean")):
        print(table.to_string(index=False, float_format="{:.4g}".format), end="\n\n")
    return 0 if cases["agree"].all() else 1


sys.exit(main())
