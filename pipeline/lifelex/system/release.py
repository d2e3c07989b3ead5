"""Which release this is. Reading the installed metadata would slow every start."""

VERSION = "0.3.0"
