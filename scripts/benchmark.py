"""Measure gdviz beside its baselines, in one run, and print the tables of docs/speed.md.

    python scripts/benchmark.py [GROUP ...]

It opens a 1920×1080 window. With no screen: xvfb-run -s "-screen 0 1920x1080x24" python ...
"""

import importlib
import sys

GROUPS = ("solver", "logistic", "frames", "launch", "reading", "page", "check", "rest")

if __name__ == "__main__":
    print("| what | gdviz | baseline | ratio | target |\n|---|---|---|---|---|")
    for group in sys.argv[1:] or GROUPS:
        for row in importlib.import_module(f"benchmarks.{group}").rows():
            print("|", " | ".join(row), "|", flush=True)
