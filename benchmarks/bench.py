"""lifelex and bgolly side by side, as Markdown tables. Needs Debian's `golly` and `time`."""

import json
import os
import random
import sys
import tempfile
import time
from functools import partial
from pathlib import Path
from statistics import geometric_mean
from zipfile import ZipFile

import click
from timing import Timing, bgolly_seconds, once, repeated
from workloads import RULE_WORKLOADS, WORKLOADS, Workload

import lifelex
from lifecore.rule.neighbourhoods import kinds

LIFELEX = Path(sys.executable).with_name("lifelex")
STEPPING = Path(__file__).with_name("stepping.py")
SOUPS = Path(__file__).with_name("soups.py")
STAGES = Path(__file__).with_name("stages.py")
_TICK = 1e-4  # seconds; two start-ups differ by more than this
CORES = os.cpu_count() or 1


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def table(*headings: str) -> None:
    print()
    row(*headings)
    row(*["---"] * len(headings))


def population(timing: Timing) -> int:
    return int(timing.last_line.split()[-1].replace(",", ""))


def step(
    workload: Workload, file: Path, acorn: Path, idle: Timing, golly_idle: float
) -> list[float]:
    """Print a workload's row, and return its ratios on one thread and on all."""
    count, timed = workload.generations, partial(repeated, times=workload.repeats)
    golly = ["bgolly", "-M", "2048", "-m", str(count), "-a"]
    whole = min(timed(LIFELEX, "run", file, "--generations", count))
    inside = [timed(sys.executable, STEPPING, file, count, jobs, acorn) for jobs in (1, CORES)]
    ours = [min(float(run.last_line.split()[0]) for run in runs) for runs in inside]
    theirs: dict[str, Timing] = {}
    # QuickLife cannot read macrocell files.
    algorithms = ["HashLife"] if ".mc" in file.suffixes else ["HashLife", "QuickLife"]
    if lifelex.pattern(file).rule.grid:  # where both go a generation at a time
        algorithms.reverse()
    for algorithm in algorithms:
        # A run is stopped once it cannot be the best, or if HashLife is plainly the wrong choice.
        is_trial = algorithm == "HashLife" != algorithms[-1]
        limit = min(
            [1 + 20 * ours[0] if is_trial else 600, *(1 + t.seconds for t in theirs.values())]
        )
        if runs := timed(*golly, algorithm, file, limit=limit):
            theirs[algorithm] = min(runs)
    hashlife, quicklife = theirs.get("HashLife"), theirs.get("QuickLife")
    if len({population(run) for run in (whole, inside[0][0], inside[1][0], *theirs.values())}) != 1:
        raise SystemExit(f"{workload.name}: the populations differ")
    best = min(theirs.values()).seconds
    ratios = [max(best - golly_idle, _TICK) / seconds for seconds in ours]
    row(
        workload.name,
        f"2^{count.bit_length() - 1}" if count.bit_count() == 1 else f"{count:,}",
        f"{hashlife.seconds:.3f}" if hashlife else "slower",
        f"{quicklife.seconds:.3f}" if quicklife else "slower",
        f"{ours[0]:.3f}",
        *(f"{ratio:.1f}x" for ratio in ratios),
        f"{best / whole.seconds:.2f}x",
        f"{hashlife.megabytes:.0f}" if hashlife else "",
        f"{max(whole.megabytes - idle.megabytes, 0):.0f}",
    )
    return ratios


def stepping(chosen: list[Workload], collection: Path, scratch: Path) -> None:
    idle = min(repeated(LIFELEX, "run", "glider", "--generations", 4))
    acorn = collection / "Life/Methuselahs/acorn.lif"
    golly_idle = min(run for _ in range(10) for run in repeated("bgolly", "-m", 0, acorn)).seconds
    table(
        *("workload", "generations", "HashLife s", "QuickLife s", "lifelex s", "1 thread"),
        *(f"{CORES} threads", "with start-up", "HashLife MB", "lifelex MB"),
    )
    ratios = [
        step(each, each.file(collection, scratch), acorn, idle, golly_idle) for each in chosen
    ]
    means = (f"**{geometric_mean(column):.1f}x**" for column in zip(*ratios, strict=True))
    row("geometric mean", *[""] * 4, *means, *[""] * 3)


def written(folder: Path, patterns: list[lifelex.Pattern]) -> list[Path]:
    folder.mkdir()
    files = [folder / f"{number}.rle" for number in range(len(patterns))]
    for file, pattern in zip(files, patterns, strict=True):
        file.write_text(pattern.to_rle())
    return files


def compare(job: str, ours: float, against: str, theirs: float) -> None:
    row(job, f"{ours:.2f}", against, f"{theirs:.2f}", f"{theirs / ours:.2f}x")


def lexicon(scratch: Path) -> None:
    """bgolly is spared the diagrams that are unsettled or a sawtooth, which it steps slowly."""
    analyze = LIFELEX, "analyze", "--offline", "--no-cache", "-o"

    def seconds(*arguments: Path) -> float:
        return min(run for _ in range(3) for run in repeated(*analyze, *arguments)).seconds

    whole = seconds(scratch / "lexicon")
    rows = lifelex.load("patterns", scratch / "lexicon")
    regular = [lifelex.pattern(rle) for rle in rows.rle[~rows.fate.isin(["unsettled", "sawtooth"])]]
    golly = bgolly_seconds(written(scratch / "regular", regular), "HashLife", 2**20)
    against = f"HashLife, {len(regular)} diagrams to 2^20"
    some = seconds(scratch / "tables", scratch / "regular")
    compare(f"`analyze`, those {len(regular)} diagrams", some, against, golly)
    compare(f"`analyze`, all {len(rows)}", whole, against, golly)


def stages(_: Path) -> None:
    for name, cost in json.loads(min(repeated(sys.executable, STAGES)).last_line).items():
        job = f"{name}, on one core: {cost['work'] / 1e6:.1f} million units"
        row(job, f"{cost['seconds']:.2f}", "", "", "")


def soups(scratch: Path) -> None:
    many = [lifelex.Pattern.random(16, 16, seed=seed) for seed in range(30_000)]
    each = bgolly_seconds(written(scratch / "soups", many[:1000]), "QuickLife", 8192) / 1000
    for count in (1000, len(many)):
        inside = once(sys.executable, SOUPS, count)
        assert inside
        seconds = float(inside.last_line)
        compare(f"`analyze_all`, {count:,} soups", seconds, "QuickLife to 8192", each * count)
    with ZipFile(archive := scratch / "soups.zip", "w") as files:
        for number, soup in enumerate(many):
            files.writestr(f"{number}.rle", soup.to_rle())
    whole = min(repeated(LIFELEX, "analyze", archive, "-o", scratch / "of-soups", times=1))
    compare("`analyze`, the same soups in a zip", whole.seconds, "`analyze_all`", seconds)

    def search(count: int, rule: str, keep: str) -> float:
        options = (
            "--seed",
            "bench",
            "--rule",
            rule,
            "--keep",
            keep,
            "-o",
            scratch / f"{rule}-{keep}",
        )
        return min(repeated(LIFELEX, "soups", count, *options, times=1)).seconds

    compare(
        "`soups`, 30,000 with all their rows",
        search(30_000, "Life", "all"),
        "`analyze_all`",
        seconds,
    )
    life = search(200_000, "Life", "notable") / 200_000
    compare(
        "`soups`, a long search of 200,000", life * 200_000, "QuickLife to 8192", each * 200_000
    )
    for rule, count in (("HighLife", 100_000), ("Seeds", 2000)):
        ours = search(count, rule, "notable")
        compare(f"the same of {count:,} in {rule}", ours, "as many in Life", life * count)


def many_rules(_: Path) -> None:
    """A glider in each of 700 rules, which differ from Life where it does not notice."""
    chance, glider = random.Random(0), lifelex.pattern("glider")

    def some(*counts: int) -> str:
        return "".join(f"{n}{''.join(chance.sample(list(kinds(n)), 2))}" for n in counts)

    rules = (f"B3{some(6, 7)}/S23{some(5, 6, 7)}" for _ in range(700))
    started = time.perf_counter()
    lifelex.analyze_all([glider.with_rule(rule) for rule in rules])
    seconds = time.perf_counter() - started
    row("`analyze_all`, 700 gliders in random rules", f"{seconds:.2f}", "", "", "")


def start_up(scratch: Path) -> None:
    numpy = min(repeated(sys.executable, "-c", "import numpy")).seconds
    for words in (["--help"], ["run", "glider", "--generations", "4"]):
        seconds = min(repeated(LIFELEX, *words)).seconds
        compare(f"`lifelex {' '.join(words[:4])}`", seconds, "`import numpy`", numpy)
    cold = "env", f"NUMBA_CACHE_DIR={scratch / 'kernels'}", sys.executable, "-c"
    seconds = min(repeated(*cold, "import lifecore.fate.decide")).seconds
    row("compiling every kernel", f"{seconds:.1f}", "", "", "")


@click.command()
@click.option("--collection", type=Path, default="/usr/share/golly/Patterns", show_default=True)
@click.option("--only", default="", help="Only the stepping workloads with this in their name.")
@click.option("--life/--no-life", default=True, help="The workloads of Life on the plane.")
@click.option("--rules/--no-rules", default=True, help="Those of other rules and bounded grids.")
@click.option("--stepping/--no-stepping", "steps", default=True)
@click.option("--analysis/--no-analysis", default=True)
@click.option("--quick", is_flag=True, help="Only the Lexicon and its stages, in under a minute.")
def main(
    collection: Path, only: str, life: bool, rules: bool, steps: bool, analysis: bool, quick: bool
) -> None:
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        os.environ["LIFELEX_CACHE"] = str(scratch / "cache")
        for workloads in (
            [WORKLOADS] * life + [RULE_WORKLOADS] * rules if steps and not quick else []
        ):
            if chosen := [workload for workload in workloads if only in workload.name]:
                stepping(chosen, collection, scratch)
        if analysis and not only:
            table("job", "seconds", "against", "seconds", "ratio")
            slower = [soups, start_up] * life + [many_rules] * rules
            for part in [lexicon, stages] * life + ([] if quick else slower):
                part(scratch)


if __name__ == "__main__":
    main()
