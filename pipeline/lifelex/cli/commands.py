"""The command line: arguments in, one call, exit status out.

Each command imports what it needs when it runs, so that `--help` and usage errors are instant.
"""

import atexit
import gc
import os
import sys
from io import TextIOWrapper
from typing import Any

import click

from lifelex.cli.pattern_commands import run, show
from lifelex.cli.table_commands import analyze, refresh, report, soups, verify
from lifelex.errors import LifelexError
from lifelex.system.console import notice, one_line
from lifelex.system.release import VERSION


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:
            notice("Interrupted")
            sys.exit(130)
        except BrokenPipeError:
            raise
        except Exception as error:
            from lifecore import PatternError

            if isinstance(error, LifelexError | PatternError | OSError | MemoryError):
                raise click.ClickException(one_line(str(error) or "out of memory")) from error
            raise


@click.group(
    cls=_Commands,
    commands=[analyze, soups, refresh, verify, report, run, show],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(VERSION)
def main() -> None:
    """Prove how Game of Life patterns end.

    Exit status: 0 done; 1 failed, with earlier tables untouched; 2 wrong usage; 3 done, but some
    files could not be read.
    """
    gc.set_threshold(200_000)  # rows and imports make many objects, and hardly any cycles
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its idle threads spin as they start
    atexit.register(gc.freeze)  # spares a last, slow collection of all that was loaded
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
