"""This package reads and writes pattern files. A file's content decides its format, not its name.

docs/formats.md says what each reader accepts.

`files` is the front that users call, and the only module here that knows `Pattern`. The others
take and give cells or trees. `Pattern` imports those, so the front is loaded when first asked for.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = [
    "SUFFIXES",
    "NotAPatternError",
    "PatternFile",
    "decode",
    "holds_several",
    "read",
    "read_all",
    "without_suffix",
    "write_cells",
    "write_macrocell",
    "write_rle",
]

if TYPE_CHECKING:
    from lifecore.formats.files import (
        SUFFIXES,
        NotAPatternError,
        PatternFile,
        decode,
        holds_several,
        read,
        read_all,
        without_suffix,
        write_cells,
        write_macrocell,
        write_rle,
    )
else:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        globals()[name] = getattr(import_module("lifecore.formats.files"), name)
        return globals()[name]
