"""The error that lifelex raises on purpose."""


class LifelexError(Exception):
    """A job could not be done. The message is one line that names the thing and the cause."""
