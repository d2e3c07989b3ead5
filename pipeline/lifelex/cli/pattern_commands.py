"""The commands that take one pattern."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from lifelex.cli import arguments, options, wildcards
from lifelex.system.console import one_line

if TYPE_CHECKING:
    from lifecore import Rule

_FILE = options.NamedPath(dir_okay=False, allow_dash=True, path_type=Path)


@click.command()
@click.argument("pattern", callback=lambda *call: wildcards.pattern(call[-1]))
@click.option(
    "-g",
    "--generations",
    type=arguments.generations,
    metavar="N",
    help="How far: 5206, 2^40 or 1e12. With -o, the default is 0, which converts the file.",
)
@click.option(
    "-o",
    "--output",
    type=_FILE,
    help="Save the result as .rle, .mc or .cells, or any with .gz; - is standard output.",
)
@click.option(
    "--step", type=arguments.step, metavar="K", help="Print every Kth generation on the way."
)
@click.option("--box", is_flag=True, help="Also print the left, top, width and height.")
@options.diagram
@options.rule
@options.jobs
@click.option("--memory", type=arguments.size, metavar="SIZE", help="A cap such as 512M or 2G.")
def run(
    pattern: str,
    generations: int | None,
    output: Path | None,
    step: int | None,
    box: bool,
    diagram: int,
    rule: "Rule | None",
    jobs: int | None,
    memory: int | None,
) -> None:
    """Advance a pattern and print its population.

    PATTERN is a file, a Lexicon name or the start of one, an apgcode, a `source` from a table, or
    - for standard input.
    """
    if generations is None and (step or not output):
        raise click.UsageError("say how far to run it with -g, or give -o alone to convert it")
    from dataclasses import replace

    from lifelex.sources.lookup import find

    file, save, generations = find(pattern, diagram, rule).file, None, generations or 0
    if output:
        from lifelex.cli.save import saver

        try:
            save = saver(output, file.pattern.rule)
        except ValueError as error:
            raise click.UsageError(one_line(str(error))) from error
    line, now = "%d: %d in %d %d %d %d" if box else "%d: %d", 0
    echo = partial(click.echo, err=str(output) == "-")
    for rows in file.pattern.sizes(generations, step, memory) if step else ():
        sizes = enumerate(rows[:, : 5 if box else 1].tolist(), now)
        echo("\n".join([line % (n * (step or 1), *size) for n, size in sizes]))
        now += len(rows)
    is_printed = step and generations % step == 0
    if save or not is_printed:
        end = file.pattern.advance(generations, jobs, memory)
    if not is_printed:
        echo(line % (generations, end.population, *(end.bounds if box else ())))
    if save:
        save(replace(file, pattern=end, generation=file.generation + generations))


@click.command()
@click.argument("pattern", required=False, callback=lambda *call: wildcards.pattern(call[-1]))
@options.diagram
@options.rule
@options.split
@options.gap
@options.effort
@click.option("--json", "as_json", is_flag=True, help="Print its row and its census as JSON.")
@click.option("--step", type=arguments.step, default="1", metavar="N", help="Generations a frame.")
@click.option(
    "-g", "--generations", type=arguments.generations, metavar="N", help="The generation to reach."
)
@click.option("-o", "--output", type=_FILE, help="Write a .png, .svg or .gif.")
def show(
    pattern: str | None,
    diagram: int,
    rule: "Rule | None",
    split: bool,
    gap: int | None,
    effort: float,
    as_json: bool,
    step: int,
    generations: int | None,
    output: Path | None,
) -> None:
    """Identify and draw a pattern.

    PATTERN is as for run. With none, it is a random entry of the Lexicon.
    """
    if output and output.suffix.lower() not in (".png", ".svg", ".gif"):
        raise click.UsageError(one_line(f"{output} must end in .png, .svg or .gif"))
    from lifelex.cli.show import analysis_of, describe, draw
    from lifelex.sources.lookup import find, random_entry

    if pattern is None:
        found = random_entry(diagram, rule)
    else:
        found = find(pattern, diagram, rule, options.splitting(split, gap))
    if as_json:
        from lifelex.cli.as_json import json_of

        click.echo(json_of(found, analysis := analysis_of(found, effort)))
        if output:
            draw(analysis, step, generations, output, effort)
        return
    draw(describe(found, effort), step, generations, output, effort)
    if output:
        click.echo(f"\nWrote {one_line(str(output))}")
