"""`lifelex show`: one pattern's text, fate and picture."""

import shutil
import sys
import textwrap
from contextlib import suppress
from pathlib import Path

from lifecore import Analysis, analyze
from lifecore.display.drawing import png
from lifecore.display.purposes import mechanism_in_words
from lifecore.display.words import counted, detail_in_words, facts_of, fate_in_words, number
from lifelex.cli import identify
from lifelex.lexicon.mechanisms import identified
from lifelex.pictures import terminal
from lifelex.pictures.explosions import advanced, check_reach
from lifelex.pictures.film import MAX_FRAMES, Film, loop, story
from lifelex.pictures.gif import gif
from lifelex.pictures.svg import svg
from lifelex.sources.lookup import Found
from lifelex.system.atomic import replacing
from lifelex.system.console import notice, one_line, printable

_PNG_SIZE = 1600, 1200
_WIDEST_TEXT = 100


def analysis_of(found: Found, effort: float) -> Analysis:
    return identified(analyze(found.pattern, effort), found.hints, effort)


def describe(found: Found, effort: float) -> Analysis:
    """Print a pattern's name and category, its text, and then what else was found."""
    pattern, title = found.pattern, found.file.title or found.name
    print(one_line(title or "Pattern"))
    analysis = analysis_of(found, effort)
    if analysis.category:
        where = f", at {found.place} in its file" if found.place else ""
        print(f"Category: {analysis.category.replace('_', ' ')}{where}")
    first, _, rest = (description := found.description or "").partition("\n")
    if description := rest if first == title else description:
        _print_paragraphs(printable(description))
    if analysis.mechanism:
        _print_paragraphs(mechanism_in_words(vars(analysis.mechanism)))
    box = f"{number(pattern.width)} x {number(pattern.height)}"
    size = f"{counted(pattern.population, 'cell')} in {box}"
    _print_paragraphs(f"{size}, {pattern.rule}. {fate_in_words(facts_of(analysis))}")
    if analysis.detail:
        _print_paragraphs(detail_in_words(analysis.detail))
    for section in (identify.figures, identify.census):
        if lines := list(section(analysis)):
            print("", *lines, sep="\n", flush=True)
    if found.has_more:
        _print_paragraphs(f"There are more diagrams: --diagram {found.diagram + 1} shows the next.")
    return analysis


def draw(
    analysis: Analysis, step: int, generations: int | None, output: Path | None, effort: float = 1
) -> None:
    """Draw a pattern on standard output or in a PNG, SVG or GIF file.

    A still picture is of generation `generations`; an animation runs up to it.
    """
    last, on_terminal = generations or 0, sys.stdout.isatty()
    check_reach(analysis, story(analysis, step, generations).generations[-1], effort)
    if output and output.suffix.lower() == ".png":
        _save(output, png(advanced(analysis, last), *_PNG_SIZE))
    elif output and output.suffix.lower() == ".svg":
        _save(output, svg(advanced(analysis, last)).encode())
    elif output:
        film = loop(analysis, step) if generations is None else None
        _save(output, gif(film or _story(analysis, step, generations)))
    elif on_terminal:
        with suppress(KeyboardInterrupt):  # the usual way to say "seen enough"
            terminal.play(_story(analysis, step, generations))
    elif step > 1:
        terminal.print_frames(_story(analysis, step, generations))
    else:
        terminal.print_frames(Film(advanced(analysis, last), (last,), start=last))


def _story(analysis: Analysis, step: int, generations: int | None) -> Film:
    film = story(analysis, step, generations)
    if generations and (stride := film.generations[1]) > step:
        notice(f"Taking steps of {number(stride)} generations, to keep to {MAX_FRAMES:,} frames")
    return film


def _print_paragraphs(text: str) -> None:
    width = min(shutil.get_terminal_size().columns, _WIDEST_TEXT)
    lines = (textwrap.fill(line, width, break_on_hyphens=False) for line in text.split("\n"))
    print("", *lines, sep="\n", flush=True)


def _save(path: Path, picture: bytes) -> None:
    with replacing(path) as file:
        file.write(picture)
