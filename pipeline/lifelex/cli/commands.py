"""The command line: arguments in, one call, exit status out.

Each command imports what it needs when it runs, so that `--help` and usage errors are instant.
"""

import atexit
import gc
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from io import TextIOWrapper
from threading import current_thread, main_thread
from typing import Any

import click

from lifelex.cli.pattern_commands import run, show
from lifelex.cli.table_commands import analyze, refresh, report, soups, verify
from lifelex.errors import LifelexError
from lifelex.system.console import notice, one_line
from lifelex.system.release import VERSION


@contextmanager
def _tidy_when_stopped() -> Iterator[None]:
    """Makes `kill` and a closed terminal end the workers and clear drafts, as Ctrl-C does."""
    signals = [one for one in signal.Signals if one.name in ("SIGTERM", "SIGHUP")]
    # Under nohup one is ignored, and only the main thread may set any.
    deadly = [one for one in signals if signal.getsignal(one) == signal.SIG_DFL]
    with ExitStack() as restore:
        for one in deadly if current_thread() is main_thread() else ():
            signal.signal(one, lambda number, _: sys.exit(128 + number))
            restore.callback(signal.signal, one, signal.SIG_DFL)
        yield


class _Commands(click.Group):
    def main(self, *arguments: Any, **options: Any) -> Any:
        options["windows_expand_args"] = False  # see `wildcards`
        return super().main(*arguments, **options)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            with _tidy_when_stopped():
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
