"""Soups a second and peak memory for large batches, on threads and on a local Dask cluster."""

import sys
import tempfile
from pathlib import Path
from zipfile import ZipFile

from distributed import LocalCluster
from timing import once

from lifecore import Pattern

LIFELEX = Path(sys.executable).with_name("lifelex")


def measure(label: str, count: int, scratch: Path, *options: str) -> None:
    archive, tables = scratch / f"{count}.zip", scratch / "tables"
    with ZipFile(archive, "w") as soups:
        for seed in range(count):
            soups.writestr(f"{seed}.rle", Pattern.random(16, 16, seed=seed).to_rle())
    cache = f"LIFELEX_CACHE={tempfile.mkdtemp(dir=scratch)}"
    run = once("env", cache, LIFELEX, "analyze", archive, "-o", tables, *options)
    assert run
    size = sum(file.stat().st_size for file in tables.glob("*.parquet")) / 2**20
    figures = f"{run.seconds:.1f} | {count / run.seconds:,.0f} | {run.megabytes:.0f} | {size:.1f}"
    print(f"| {label} | {count:,} | {figures} |", flush=True)


if __name__ == "__main__":
    print("| run on | soups | seconds | soups a second | peak MB | tables MB |")
    print("| --- " * 6 + "|")
    with tempfile.TemporaryDirectory() as folder:
        for count in (1000, 100_000):
            measure("threads", count, Path(folder))
        with LocalCluster(threads_per_worker=1, dashboard_address=None) as cluster:  # type: ignore[no-untyped-call]
            label = f"Dask, {len(cluster.workers)} workers"
            measure(label, 100_000, Path(folder), "--scheduler", cluster.scheduler_address)
