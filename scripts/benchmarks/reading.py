"""From a file to the chosen columns, against pandas given the options that the file needs."""

import gzip
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks import data, seconds, side_by_side, within
from gdviz.data.reading.read import read_table


def forms(count):
    """Each form's name, its text, the x to choose, and pandas' options."""
    x, y = data(count)
    pairs = list(zip(x[:, 0].tolist(), y.tolist(), strict=True))
    clean = [f"{a:.6f},{b:.6f}\n" for a, b in pairs]

    def text(lines, header="x,y\n"):
        return header + "".join(lines)

    def with_line(line, every):
        return text(row + line if at % every == every // 2 else row for at, row in enumerate(clean))

    def after(firsts):
        return text(map("{},{}".format, firsts, clean), "first,x,y\n")

    yield "clean", text(clean), "x", {}
    grouped = text(f'{a:.6f},"{b * 1e4:,.2f}"\n' for a, b in pairs)
    yield "quoted thousands separators", grouped, "x", {"thousands": ","}
    commas = text(clean).replace(",", ";").replace(".", ",")
    yield "decimal commas", commas, "x", {"sep": ";", "decimal": ","}
    yield "one `n.a.`", with_line("n.a.,1\n", count), "x", {"na_values": ["n.a."]}
    yield "`NA` in one row of 100", with_line("NA,1\n", 100), "x", {}
    yield "one ragged row", with_line("1,2,3\n", count), "x", {"on_bad_lines": "skip"}
    yield "a comment every 1,000 rows", with_line("# checked\n", 1000), "x", {"comment": "#"}
    towns = np.random.RandomState(0).choice(["Leeds", "York", "Hull", "Bath"], count)
    yield "a text column", after(towns), "x", {}
    minutes = np.datetime64("2020-01-01T00:00:00") + 60 * np.arange(count)
    yield "dates as x", after(minutes.astype(str)), "first", {"parse_dates": ["first"]}
    total = f"Total,{x.sum():.6f},{y.sum():.6f}\n"
    yield "a totals row", after(towns) + total, "x", {}
    yield "gzip", text(clean), "x", {"compression": "gzip"}
    yield "30 MB of blank lines", with_line("\n" * 30_000_000, count), "x", {}


def first_result(path, x):
    return read_table(path).select([x], "y")


def measure(what, path, count, x, options, target):
    assert first_result(path, x).rows == count, what
    actions = partial(first_result, path, x), partial(pd.read_csv, path, **options)
    times = side_by_side(*(partial(seconds, action) for action in actions), rounds=9)
    return within(f"Reading {count:,} rows, {what}", *times, target)


def rows(counts=(300_000, 3_000_000)):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "data.csv")
        for count in counts:
            for what, text, x, options in forms(count):
                raw = text.encode()
                path.write_bytes(gzip.compress(raw, 1) if "compression" in options else raw)
                yield measure(what, path, count, x, options, 2)
        for count in (10**6, 10**7):
            path.write_text(next(forms(count))[1])
            yield measure("clean", path, count, "x", {}, 1.5)
