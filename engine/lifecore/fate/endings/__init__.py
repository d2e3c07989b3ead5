"""The kinds of ending, each in a folder with the same four modules.

    check        a subclass of `checking.ending.Ending`, which says whether a guess is true
    certificate  `READERS` and `write`, which take that class from and to JSON
    search       `DECIDER`, a subclass of `searching.deciders.Decider`, which makes the guesses
    describe     `stabilizes_at`, `population_law` and `columns`, which fill in a pattern's row;
                 `fate.columns.DescribeModule` says what each is given and must return

To add an ending, write such a folder and add its name to `ON_THE_PLANE`. `recurrence` is the
smallest one to copy. A module that outgrows one file becomes a package of the same name.

The modules are loaded by name, so that checking a certificate never loads a search.
"""

from collections.abc import Callable, Mapping
from importlib import import_module
from typing import Any, Protocol, cast

from lifecore.fate.checking.ending import Ending
from lifecore.fate.checking.fields import Data

# The search tries them in this order, so the ones that tell most about a pattern come first.
ON_THE_PLANE = (
    "growth",
    "parts",
    "recurrence",
    "collections",
    "cycles",
    "nets",
)
ON_A_GRID = ("grids",)


class CertificateModule(Protocol):
    """What each folder's `certificate` has."""

    # By the "kind" of a proof. Each takes its generation, its other keys and the pattern's run.
    READERS: Mapping[str, Callable[..., Ending]]

    def write(self, ending: Any, run: Any) -> Data:
        """Returns the proof's keys, "kind" and "generation" among them."""


def module_in(folder: str, name: str) -> Any:
    """Returns one of the four modules of an ending's folder."""
    return import_module(f"{__name__}.{folder}.{name}")


def folder_of(ending: Ending) -> str:
    """Returns the name of the folder in which an ending's class is defined."""
    return type(ending).__module__.removeprefix(f"{__name__}.").partition(".")[0]


def certificate_in(folder: str) -> CertificateModule:
    return cast(CertificateModule, module_in(folder, "certificate"))


def written(ending: Ending, run: Any) -> Data:
    """Returns any ending as the plain data of a certificate. docs/certificates.md has the
    format."""
    return certificate_in(folder_of(ending)).write(ending, run)
