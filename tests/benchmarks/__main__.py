"""Boundary Lab beside scikit-learn and matplotlib. Run `python tests/benchmarks --help`."""

import argparse
import importlib
import os
import subprocess
import sys
import warnings

for variable in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"):
    os.environ[variable] = "1"  # for both sides, as in the app's worker

PARTS = ("library", "window", "limit", "teaching", "launch", "files")

parser = argparse.ArgumentParser(prog="python tests/benchmarks", description=__doc__)
parser.add_argument("parts", nargs="*", default=PARTS, help=f"any of {', '.join(PARTS)}; all by default")
parser.add_argument("--sizes", type=int, nargs="+", default=[200, 2000, 20_000])
parser.add_argument("--only", default="", help="just the methods with this in their title")
parser.add_argument("--seed", type=int, default=0)
parser.add_argument("--whole", action="store_true", help="time scikit-learn's kernel methods on the whole mesh")
options = parser.parse_args()
options.progress = lambda row: print(*row, sep="  ", file=sys.stderr, flush=True)
warnings.filterwarnings("ignore", module="sklearn")
if len(options.parts) == 1:
    sys.exit(not importlib.import_module(options.parts[0]).run(options))
# A process for each part, so that none inherits another's memory or windows.
flags = [
    "--only",
    options.only,
    "--seed",
    str(options.seed),
    *["--whole"] * options.whole,
    "--sizes",
    *map(str, options.sizes),
]
sys.exit(max(subprocess.call([sys.executable, __file__, part, *flags]) for part in options.parts))
