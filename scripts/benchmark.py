"""Measure gdviz beside its baselines, in one run, and print the tables of docs/speed.md.

    python scripts/benchmark.py [GROUP ...]

Its windows go up to 3840×2160. With no screen: xvfb-run -s "-screen 0 3840x2160x24" python ...
"""

import importlib
import sys

GROUPS = (
    "solver",
    "logistic",
    "frames",
    "launch",
    "first_use",
    "reading",
    "page",
    "check",
    "rest",
    "features",
)

if __name__ == "__main__":
    print("| what | gdviz | baseline | ratio | target |\n|---|---|---|---|---|")
    for group in sys.argv[1:] or GROUPS:
        for row in importlib.import_module(f"benchmarks.{group}").rows():
            print("|", " | ".join(row), "|", flush=True)
