"""Soups a second and peak memory for large batches, on this machine and on a local Dask cluster."""

import sys
import tempfile
from pathlib import Path

from distributed import LocalCluster
from timing import once

LIFELEX = Path(sys.executable).with_name("lifelex")


def measure(label: str, count: int, *options: str) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        cache, tables = f"LIFELEX_CACHE={scratch}/cache", Path(scratch, "tables")
        run = once(
            "env", cache, LIFELEX, "soups", count, "--seed", "s", "-o", tables, *options, limit=1e5
        )
        assert run
        size = sum(file.stat().st_size for file in tables.glob("*.parquet")) / 2**20
    figures = f"{run.seconds:.1f} | {count / run.seconds:,.0f} | {run.megabytes:.0f} | {size:.1f}"
    print(f"| {label} | {count:,} | {figures} |", flush=True)


if __name__ == "__main__":
    print("| run on | soups | seconds | soups a second | peak MB | tables MB |")
    print("| --- " * 6 + "|")
    for count in (1000, 100_000, 1_000_000, 10_000_000):
        measure("this machine", count)
    with LocalCluster(threads_per_worker=1, dashboard_address=None) as cluster:  # type: ignore[no-untyped-call]
        label = f"Dask, {len(cluster.workers)} workers"
        measure(label, 1_000_000, "--scheduler", cluster.scheduler_address)
